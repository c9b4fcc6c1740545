#include "pipeline/align.h"

#include <math.h>
#include <string.h>

#include "pipeline/fit.h"

typedef struct {
    sr_batch batch;
    sr_pyramid stack;
    float *stack_counts;
    bool stack_begun;
    int done; /* frames, for the progress */
} aligner;

typedef superres_status (*batch_step)(sr_merge *merge, aligner *work, superres_error *error);

static aligner lay_out_aligner(const sr_mosaic *mosaic, sr_arena *arena, int capacity)
{
    aligner work = {.batch = sr_lay_out_batch(mosaic, arena, capacity)};
    work.stack = sr_lay_out_pyramid(mosaic, arena, 1);
    work.stack_counts = sr_arena_take(arena, sizeof(float) * work.stack.levels[0].frame_stride /
                                                 (SR_BLOCK * SR_BLOCK));
    return work;
}

size_t sr_align_bytes(const sr_mosaic *mosaic, int batch)
{
    sr_arena arena = {0};
    lay_out_aligner(mosaic, &arena, batch);
    return arena.peak;
}

/* On the CPU a few frames keep the cores busy, and more would only fall out of cache. */
static aligner begin_aligning(sr_merge *merge)
{
    enum { HOST_BYTES = 128 << 20 };
    const size_t room = merge->device.backend->is_host && merge->scratch_bytes > HOST_BYTES
                            ? HOST_BYTES
                            : merge->scratch_bytes;
    int capacity = sr_iclamp(merge->source.count - 1, 1, SR_BATCH);
    while (capacity > 1 && sr_align_bytes(&merge->mosaic, capacity) > room)
        capacity--;
    sr_arena arena = sr_scratch(merge);
    sr_enter_stage(&merge->device, SR_STAGE_ALIGN);
    return lay_out_aligner(&merge->mosaic, &arena, capacity);
}

static float mean_log_residual(sr_tally tally)
{
    return tally.log_residual / sr_max(tally.blocks, 1);
}

/* Another scene agrees nowhere, and what it leaves unexplained does not fade from level to level as
 * noise does. A blank wall agrees nowhere either, but leaves only noise. */
static bool is_unrelated(const sr_motion *motion, const sr_pyramid *pyramid)
{
    const int level = sr_imin(2, pyramid->top);
    const sr_tally fine = motion->tallies[0], coarse = motion->tallies[level];
    const float possible = (float)pyramid->levels[0].frame_stride / (SR_BLOCK * SR_BLOCK);
    if (possible < 64 ||
        sr_imin(pyramid->levels[0].width, pyramid->levels[0].height) < 4 * SR_BLOCK)
        return false;
    if (fine.blocks < 0.15f * possible)
        return true;
    /* No noise leaves a residual of 4% of white in the blurred grey. */
    if (fine.agreeing < 0.35f * fine.blocks && mean_log_residual(fine) > -9.3f)
        return true;
    return level > 0 && coarse.agreeing < 0.2f * coarse.blocks &&
           fine.agreeing < 0.15f * fine.blocks &&
           mean_log_residual(coarse) > sr_max(mean_log_residual(fine) - 0.5f * (float)level, -20);
}

static void fit_batch(sr_merge *merge, const sr_batch *b)
{
    const bool hurried = merge->settings.quality == SUPERRES_QUALITY_FAST &&
                         merge->frames[b->indices[0]].exposure == 1;
    sr_fit_motion(merge, b, hurried ? 1 : 2);
    sr_measure_bands_args args = {.reference = b->reference.levels[0],
                                  .frames = b->frames.levels[0],
                                  .flow = merge->flow,
                                  .readings = merge->band_readings,
                                  .count = merge->bands.count};
    memcpy(args.indices, b->indices, sizeof args.indices);
    sr_launch(&merge->device, SR_KERNEL_measure_bands, &args,
              sr_extent((int)args.count, b->count, 1), 32 * SR_BAND_SPOTS);
}

static superres_status align_batch(sr_merge *merge, aligner *work, superres_error *error)
{
    const sr_batch *b = &work->batch;
    sr_motion motions[SR_BATCH];
    fit_batch(merge, b);
    SR_TRY(sr_read_back(&merge->device, motions, b->motions, b->count * sizeof *motions, error));
    for (int n = 0; n < b->count; n++) {
        merge->frames[b->indices[n]].motion = motions[n];
        merge->frames[b->indices[n]].unrelated = is_unrelated(&motions[n], &b->frames);
    }
    return SUPERRES_OK;
}

/* A group and the reference are cut at the same brightness, so that clipping looks alike in both.
 */
static superres_status make_grey(sr_merge *merge, int index, int like, const sr_pyramid *pyramid,
                                 int slot, superres_error *error)
{
    const float ceiling = 0.99f / sr_max(merge->frames[like].exposure, 1);
    return sr_make_grey(merge, index, merge->white_balance, ceiling, pyramid, slot, error);
}

/* Fills batches with the frames of the group that `first` begins, and does `step` on each. */
static superres_status for_group(sr_merge *merge, aligner *work, int first, batch_step step,
                                 superres_error *error)
{
    sr_batch *b = &work->batch;
    b->count = 0;
    for (int index = first; index < merge->source.count; index++) {
        if (merge->frames[index].group != merge->frames[first].group || index == merge->reference)
            continue;
        SR_TRY(sr_progress(&merge->listener, "aligning",
                           fmin((double)work->done++ / merge->source.count, 1), error));
        SR_TRY(make_grey(merge, index, first, &b->frames, b->count, error));
        b->indices[b->count++] = index;
        if (b->count == b->capacity) {
            SR_TRY(step(merge, work, error));
            b->count = 0;
        }
    }
    return b->count ? step(merge, work, error) : SUPERRES_OK;
}

static bool begins_group(const sr_merge *merge, int index)
{
    for (int earlier = 0; earlier < index; earlier++)
        if (merge->frames[earlier].group == merge->frames[index].group &&
            earlier != merge->reference)
            return false;
    return index != merge->reference;
}

superres_status sr_read_back_flow(sr_merge *merge, int first, int count, superres_error *error)
{
    const size_t nodes = (size_t)merge->flow.rows * merge->flow.columns;
    return sr_read_back(&merge->device, merge->host_flow.nodes + first * nodes,
                        merge->flow.nodes + first * nodes, count * nodes * sizeof(sr_node), error);
}

superres_status sr_align_frames(sr_merge *merge, superres_error *error)
{
    aligner work = begin_aligning(merge);
    sr_fix_no_motion(merge, merge->reference);
    merge->frames[merge->reference].motion = (sr_motion){.gain = 1};
    merge->frames[merge->reference].unrelated = false;
    for (int first = 0; first < merge->source.count; first++) {
        if (!begins_group(merge, first))
            continue;
        SR_TRY(make_grey(merge, merge->reference, first, &work.batch.reference, 0, error));
        sr_shrink_pyramid(merge, &work.batch.reference, 1);
        SR_TRY(for_group(merge, &work, first, align_batch, error));
    }
    return sr_read_back_flow(merge, 0, merge->source.count, error);
}

/* Of the finest level, over the frames of the reference's exposure. */
static sr_tally typical_tally(const sr_merge *merge, int *frames)
{
    sr_tally sum = {0};
    *frames = 0;
    for (int index = 0; index < merge->source.count; index++)
        if (sr_frame_counts(merge, index) && merge->frames[index].exposure == 1) {
            sr_add_tally(&sum, merge->frames[index].motion.tallies[0]);
            ++*frames;
        }
    return sum;
}

static superres_status stack_batch(sr_merge *merge, aligner *work, superres_error *error)
{
    const sr_batch *b = &work->batch;
    int frames;
    sr_stack_args args = {.reference = b->reference.levels[0],
                          .frames = b->frames.levels[0],
                          .stack = work->stack.levels[0],
                          .flow = merge->flow,
                          .counts = work->stack_counts,
                          .frame_count = b->count,
                          .is_first = !work->stack_begun,
                          .tolerance = exp2f(mean_log_residual(typical_tally(merge, &frames)))};
    for (int n = 0; n < b->count; n++)
        args.indices[n] = sr_frame_counts(merge, b->indices[n]) ? b->indices[n] : -1;
    sr_launch(&merge->device, SR_KERNEL_stack, &args,
              sr_extent(args.stack.width / SR_BLOCK, args.stack.height / SR_BLOCK, 1),
              4 * SR_BLOCK * SR_BLOCK * (b->count + 3));
    work->stack_begun = true;
    return SUPERRES_OK;
}

superres_status sr_realign_frames(sr_merge *merge, superres_error *error)
{
    int frames, first = 0;
    const sr_tally tally = typical_tally(merge, &frames);
    const bool noisy = tally.agreeing < 0.25f * tally.blocks;
    const superres_quality quality = merge->settings.quality;
    if (frames < 4 || tally.blocks == 0 || quality == SUPERRES_QUALITY_FAST ||
        (quality == SUPERRES_QUALITY_NORMAL && !noisy))
        return SUPERRES_OK;
    while (merge->frames[first].group != merge->frames[merge->reference].group)
        first++;

    aligner work = begin_aligning(merge);
    SR_TRY(make_grey(merge, merge->reference, first, &work.batch.reference, 0, error));
    SR_TRY(make_grey(merge, merge->reference, first, &work.stack, 0, error));
    SR_TRY(for_group(merge, &work, first, stack_batch, error));
    sr_shrink_pyramid(merge, &work.stack, 1);
    work.batch.reference = work.stack;
    work.done = 0;
    SR_TRY(for_group(merge, &work, first, align_batch, error));
    return sr_read_back_flow(merge, 0, merge->source.count, error);
}
