#include "analysis/motion/tracks.h"

#include "analysis/motion/align.h"
#include "analysis/motion/pair.h"

enum { COARSEST_LEVEL = 3 };

typedef struct {
    sr_pair pair;
    sr_track *spare[2];
} tracker;

static tracker lay_out_tracker(const sr_mosaic *m, sr_arena *arena)
{
    const sr_tracks grid = sr_track_grid(m, 0);
    tracker work = {.pair.reference = sr_lay_out_pyramid(m, arena, 1)};
    work.pair.frame = sr_lay_out_pyramid(m, arena, 1);
    for (int n = 0; n < 2; n++)
        work.spare[n] = sr_arena_take(arena, sizeof(sr_track) * grid.columns * grid.rows);
    return work;
}

size_t sr_tracks_scratch_bytes(const sr_mosaic *mosaic)
{
    sr_arena arena = {0};
    lay_out_tracker(mosaic, &arena);
    return arena.peak;
}

/* `before` is the frame that was tracked last, or the reference. */
static void track_frame(sr_engine *engine, const sr_analysis *analysis, const tracker *work,
                        int index, int before)
{
    /* A level's first round takes the coarser tracks, and the later ones spread what was found. */
    static const struct {
        int level, radius;
    } rounds[] = {{COARSEST_LEVEL, 3}, {2, 3}, {1, 2}, {1, 0}, {0, 0}, {0, 5}, {0, 0}};
    enum { ROUNDS = sizeof rounds / sizeof *rounds };
    sr_search_args args = {.flow = analysis->flow,
                           .pose = sr_pose_of(&analysis->frames[index].motion, &engine->mosaic),
                           .index = index};
    args.pace = sr_pace(analysis, index, before);
    if (args.pace > 0)
        args.before = sr_tracks_of(analysis, before);
    if (analysis->sky > 0)
        args.layers = sr_tracks_of(analysis, index);
    for (args.round = 0; args.round < ROUNDS; args.round++) {
        const int level = rounds[args.round].level;
        args.reference = work->pair.reference.levels[level];
        args.frame = work->pair.frame.levels[level];
        if (sr_imin(args.frame.width, args.frame.height) <= SR_BLOCK)
            continue;
        args.from = args.to;
        args.from_level = args.from.blocks ? args.level : level;
        args.level = level;
        args.radius = rounds[args.round].radius;
        args.noise = sr_pair_noise(analysis, index, level);
        args.to = sr_track_grid(&engine->mosaic, level);
        args.is_last = args.round == ROUNDS - 1;
        args.to.blocks =
            args.is_last ? sr_tracks_of(analysis, index).blocks : work->spare[args.round % 2];
        sr_launch(&engine->device, SR_KERNEL_search, &args,
                  sr_extent(args.to.columns, args.to.rows, 1), 8 * SR_BLOCK * SR_BLOCK + 16);
    }
    sr_launch(&engine->device, SR_KERNEL_note_reach, &args,
              sr_extent(analysis->flow.columns, analysis->flow.rows, 1), 48);
}

/* Outward from the reference, so that a subject which moves steadily is followed further and
 * further. */
superres_status sr_track_frames(sr_engine *engine, sr_analysis *analysis, superres_error *error)
{
    sr_arena arena = sr_claim_scratch(engine);
    tracker work = lay_out_tracker(&engine->mosaic, &arena);
    int before = analysis->reference, done = 0;
    for (int index = before; (index = sr_next_outward(analysis, index)) >= 0;) {
        SR_TRY(sr_progress(&engine->listener, "tracking", (double)done++ / analysis->count, error));
        if (analysis->frames[index].restless == 0)
            continue;
        sr_enter_stage(&engine->device, SR_STAGE_TRACK);
        SR_TRY(sr_make_pair(engine, analysis, &work.pair, index, error));
        track_frame(engine, analysis, &work, index, before);
        before = analysis->frames[index].unrelated ? before : index;
    }
    return sr_read_back_flow(engine, analysis, 0, analysis->count, error);
}
