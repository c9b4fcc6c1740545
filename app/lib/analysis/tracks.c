#include "analysis/tracks.h"

#include "analysis/align.h"
#include "analysis/pyramid.h"

enum { COARSEST_LEVEL = 3 };

/* Of a sample's variance, what the grey picture's blur leaves. */
static const float GREY_VARIANCE = 0.044f;

typedef struct {
    sr_pyramid reference, frame;
    sr_track *spare[2];
    float ceiling; /* at which the reference's pyramid was cut; 0 before there is one */
} tracker;

sr_tracks sr_track_grid(const sr_mosaic *m, int level)
{
    return (sr_tracks){NULL, sr_ceil_div(m->width, SR_TRACK_STEP << level),
                       sr_ceil_div(m->height, SR_TRACK_STEP << level)};
}

static tracker lay_out_tracker(const sr_mosaic *m, sr_arena *arena)
{
    const sr_tracks grid = sr_track_grid(m, 0);
    tracker work = {.reference = sr_lay_out_pyramid(m, arena, 1)};
    work.frame = sr_lay_out_pyramid(m, arena, 1);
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

static float restless_share(const sr_flow *flow, int index)
{
    const int count = flow->columns * flow->rows;
    int restless = 0;
    for (int n = 0; n < count; n++)
        restless += flow->nodes[(size_t)index * count + n].restless != 0;
    return (float)restless / (float)count;
}

static sr_tracks tracks_of(const sr_analysis *analysis, int index)
{
    sr_tracks tracks = analysis->tracks;
    tracks.blocks += (size_t)index * tracks.columns * tracks.rows;
    return tracks;
}

/* Both are cut at the same brightness, so that clipping looks alike in them. */
static superres_status make_pyramids(sr_engine *engine, const sr_analysis *analysis, tracker *work,
                                     int index, superres_error *error)
{
    const float ceiling = sr_grey_ceiling(analysis, index, analysis->reference);
    if (ceiling != work->ceiling) {
        SR_TRY(sr_make_grey(engine, analysis, analysis->reference, analysis->white_balance, ceiling,
                            &work->reference, 0, error));
        sr_shrink_pyramid(&engine->device, &work->reference, 1);
        work->ceiling = ceiling;
    }
    SR_TRY(sr_make_grey(engine, analysis, index, analysis->white_balance, ceiling, &work->frame, 0,
                        error));
    sr_shrink_pyramid(&engine->device, &work->frame, 1);
    return SUPERRES_OK;
}

static sr_noise grey_noise(const sr_analysis *analysis, int index, int level)
{
    const float *gains = analysis->white_balance,
                balance = (gains[0] + 2 * gains[1] + gains[2]) / 4;
    const sr_noise own = sr_balanced_noise(analysis, index, balance);
    const sr_noise base = sr_balanced_noise(analysis, analysis->reference, balance);
    const float share = GREY_VARIANCE / (float)(1 << 2 * level);
    return (sr_noise){share * (own.scale + base.scale), share * (own.offset + base.offset)};
}

/* `before` is the frame that was tracked last on this side of the reference, or the reference. */
static void track_frame(sr_engine *engine, const sr_analysis *analysis, const tracker *work,
                        int index, int before)
{
    /* A level's first round takes the coarser tracks, and the later ones spread what was found. */
    static const struct {
        int level, radius;
    } rounds[] = {{COARSEST_LEVEL, 3}, {2, 3}, {1, 2}, {1, 0}, {0, 0}, {0, 5}, {0, 0}};
    enum { ROUNDS = sizeof rounds / sizeof *rounds };
    sr_search_args args = {.flow = analysis->flow,
                           .pose = sr_pose_of(analysis, &engine->mosaic, index),
                           .index = index};
    if (before != analysis->reference) {
        args.before = tracks_of(analysis, before);
        args.pace = (float)(index - analysis->reference) / (float)(before - analysis->reference);
    }
    for (args.round = 0; args.round < ROUNDS; args.round++) {
        const int level = rounds[args.round].level;
        args.reference = work->reference.levels[level];
        args.frame = work->frame.levels[level];
        if (sr_imin(args.frame.width, args.frame.height) <= SR_BLOCK)
            continue;
        args.from = args.to;
        args.from_level = args.from.blocks ? args.level : level;
        args.level = level;
        args.radius = rounds[args.round].radius;
        args.noise = grey_noise(analysis, index, level);
        args.to = sr_track_grid(&engine->mosaic, level);
        args.is_last = args.round == ROUNDS - 1;
        args.to.blocks =
            args.is_last ? tracks_of(analysis, index).blocks : work->spare[args.round % 2];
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
    int done = 0;
    for (int step = -1; step <= 1; step += 2)
        for (int before = analysis->reference, index = before + step;
             index >= 0 && index < analysis->count; index += step) {
            sr_frame_state *frame = &analysis->frames[index];
            frame->restless = frame->unrelated ? 0 : restless_share(&analysis->host_flow, index);
            if (frame->restless == 0)
                continue;
            SR_TRY(sr_progress(&engine->listener, "tracking", (double)done++ / analysis->count,
                               error));
            sr_enter_stage(&engine->device, SR_STAGE_TRACK);
            SR_TRY(make_pyramids(engine, analysis, &work, index, error));
            track_frame(engine, analysis, &work, index, before);
            before = index;
        }
    return done ? sr_read_back_flow(engine, analysis, 0, analysis->count, error) : SUPERRES_OK;
}
