#include "analysis/motion/tracks.h"

#include "analysis/motion/pair.h"

/* A level's first round takes the coarser tracks, and the last one spreads what was found. */
static const struct {
    int level, radius;
} ROUNDS[] = {{3, 3}, {2, 3}, {1, 2}, {0, 3}, {0, 0}};
enum { LAST = sizeof ROUNDS / sizeof *ROUNDS - 1 };

/* A frame takes hints from the round before of the frame before. The rounds of that frame outlast
 * its batch, so the size of a batch changes nothing. */
typedef struct {
    sr_pair pair;
    int capacity, count, indices[SR_BATCH]; /* of the batch */
    int done, before;      /* frames of earlier batches; the last of them, or the reference */
    sr_track *rings[LAST]; /* of each round, for one frame more than a batch has */
} tracker;

static tracker lay_out_tracker(const sr_mosaic *m, sr_arena *arena, int capacity)
{
    tracker work = {.pair.reference = sr_lay_out_pyramid(m, arena, 1), .capacity = capacity};
    work.pair.frame = sr_lay_out_pyramid(m, arena, capacity);
    for (int round = 0; round < LAST; round++) {
        const sr_tracks grid = sr_track_grid(m, ROUNDS[round].level);
        work.rings[round] =
            sr_arena_take(arena, sizeof(sr_track) * grid.columns * grid.rows * (capacity + 1));
    }
    return work;
}

size_t sr_tracks_scratch_bytes(const sr_mosaic *mosaic, int batch)
{
    sr_arena arena = {0};
    lay_out_tracker(mosaic, &arena, batch);
    return arena.peak;
}

/* `slot` may be -1, for the frame before the batch. Round -1 has no blocks. */
static sr_tracks tracks_in(const sr_mosaic *m, const tracker *work, int round, int slot)
{
    if (round < 0)
        return (sr_tracks){0};
    sr_tracks tracks = sr_track_grid(m, ROUNDS[round].level);
    tracks.blocks = work->rings[round] + (size_t)((work->done + slot) % (work->capacity + 1)) *
                                             tracks.columns * tracks.rows;
    return tracks;
}

static void track_batch(sr_engine *engine, const sr_analysis *analysis, tracker *work)
{
    const sr_mosaic *m = &engine->mosaic;
    if (work->count == 0)
        return;
    sr_shrink_pyramid(&engine->device, &work->pair.frame, work->count);
    sr_search_args args = {.flow = analysis->flow};
    for (int round = 0, last = -1; round <= LAST; round++) {
        const int level = ROUNDS[round].level;
        args.reference = work->pair.reference.levels[level];
        args.frame = work->pair.frame.levels[level];
        if (sr_imin(args.frame.width, args.frame.height) <= SR_BLOCK)
            continue;
        args.from_level = last < 0 ? level : args.level;
        args.level = level;
        args.round = round;
        args.radius = ROUNDS[round].radius;
        args.is_last = round == LAST;
        for (int slot = 0; slot < work->count; slot++) {
            const int index = work->indices[slot];
            const float pace =
                sr_pace(analysis, index, slot ? work->indices[slot - 1] : work->before);
            const sr_tracks own = sr_tracks_of(analysis, index);
            args.frames[slot] =
                (sr_tracked_frame){.to = args.is_last ? own : tracks_in(m, work, round, slot),
                                   .hints = {tracks_in(m, work, last, slot),
                                             tracks_in(m, work, pace > 0 ? last : -1, slot - 1)},
                                   .layers = analysis->sky > 0 ? own : (sr_tracks){0},
                                   .pose = sr_pose_of(&analysis->frames[index].motion, m),
                                   .noise = sr_pair_noise(analysis, index, level),
                                   .pace = pace,
                                   .index = index};
        }
        const sr_tracks grid = args.frames[0].to;
        sr_launch(&engine->device, SR_KERNEL_search, &args,
                  sr_extent(grid.columns, grid.rows, work->count), 8 * SR_BLOCK * SR_BLOCK + 16);
        last = round;
    }
    if (args.is_last)
        sr_launch(&engine->device, SR_KERNEL_note_reach, &args,
                  sr_extent(analysis->flow.columns, analysis->flow.rows, work->count), 48);
    work->before = work->indices[work->count - 1];
    work->done += work->count;
    work->count = 0;
}

/* Outward from the reference, so that a subject which moves steadily is followed further and
 * further. */
superres_status sr_track_frames(sr_engine *engine, const sr_analysis *analysis,
                                superres_error *error)
{
    sr_arena arena = sr_claim_scratch(engine);
    tracker work = lay_out_tracker(&engine->mosaic, &arena,
                                   sr_frames_at_once(engine, sr_tracks_scratch_bytes));
    const int reference = work.before = analysis->reference;
    sr_enter_stage(&engine->device, SR_STAGE_TRACK);
    for (int index = reference; (index = sr_next_outward(analysis, index)) >= 0;) {
        SR_TRY(
            sr_progress(&engine->listener, "tracking", (double)work.done / analysis->count, error));
        if (analysis->frames[index].restless == 0)
            continue;
        const float ceiling = sr_grey_ceiling(analysis, index, reference);
        if (work.count == work.capacity || ceiling != work.pair.ceiling)
            track_batch(engine, analysis, &work);
        SR_TRY(sr_add_to_pair(engine, analysis, &work.pair, index, work.count, error));
        work.indices[work.count++] = index;
    }
    track_batch(engine, analysis, &work);
    return SUPERRES_OK;
}
