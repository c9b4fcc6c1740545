#include "analysis/motion/align.h"

#include <math.h>
#include <string.h>

#include "analysis/motion/fit.h"
#include "analysis/motion/likeness.h"
#include "os/parallel.h"

typedef struct {
    sr_frame_state *frames; /* the result */
    sr_batch batch;
    float *stack_counts;
    superres_quality quality;
    int guide; /* the frame that the group in hand is aligned with */
    bool stack_begun;
    int done; /* frames, for the progress */
} aligner;

typedef superres_status (*batch_step)(sr_engine *engine, const sr_analysis *analysis, aligner *work,
                                      superres_error *error);

static aligner lay_out_aligner(const sr_mosaic *mosaic, sr_flow flow, sr_arena *arena, int capacity)
{
    aligner work = {.batch = sr_lay_out_batch(mosaic, flow, arena, capacity)};
    work.stack_counts = sr_arena_take(
        arena, sizeof(float) * work.batch.reference.levels[0].frame_stride / (SR_BLOCK * SR_BLOCK));
    return work;
}

size_t sr_align_bytes(const sr_mosaic *mosaic, int batch)
{
    sr_arena arena = {0};
    lay_out_aligner(mosaic, (sr_flow){0}, &arena, batch);
    return arena.peak;
}

static aligner begin_aligning(sr_engine *engine, const sr_analysis *analysis, sr_request request,
                              sr_frame_state *frames)
{
    const int capacity = sr_frames_at_once(engine, sr_align_bytes);
    sr_arena arena = sr_claim_scratch(engine);
    sr_enter_stage(&engine->device, SR_STAGE_ALIGN);
    aligner work = lay_out_aligner(&engine->mosaic, analysis->flow, &arena, capacity);
    work.frames = frames;
    work.quality = request.quality;
    work.batch.is_stiff = sr_is_long_exposure(request.mode);
    return work;
}

static void fit_batch(sr_engine *engine, const sr_analysis *analysis, sr_batch *b,
                      superres_quality quality)
{
    b->is_hurried =
        quality == SUPERRES_QUALITY_FAST && analysis->frames[b->indices[0]].exposure == 1;
    sr_fit_motion(&engine->device, b);
    sr_measure_bands_args args = {.reference = b->reference.levels[0],
                                  .frames = b->frames.levels[0],
                                  .flow = analysis->flow,
                                  .readings = analysis->places.band_readings,
                                  .count = analysis->places.bands.count};
    memcpy(args.indices, b->indices, sizeof args.indices);
    sr_launch(&engine->device, SR_KERNEL_measure_bands, &args,
              sr_extent(SR_BAND_PARTS, (int)args.count, b->count), 32 * SR_BAND_SPOTS);
}

static superres_status align_batch(sr_engine *engine, const sr_analysis *analysis, aligner *work,
                                   superres_error *error)
{
    sr_batch *b = &work->batch;
    sr_motion motions[SR_BATCH];
    fit_batch(engine, analysis, b, work->quality);
    SR_TRY(sr_read_back(&engine->device, motions, b->motions, b->count * sizeof *motions, error));
    for (int n = 0; n < b->count; n++) {
        sr_frame_state *frame = &work->frames[b->indices[n]];
        frame->motion = motions[n];
        SR_TRY(sr_is_unrelated(engine, &b->reference, &b->frames, n, &motions[n], &frame->unrelated,
                               error));
    }
    return SUPERRES_OK;
}

/* A frame and its guide are both seen at the guide's exposure. `other` is the one that is not made.
 */
static superres_status make_grey(sr_engine *engine, const sr_analysis *analysis,
                                 const aligner *work, int index, int other,
                                 const sr_pyramid *pyramid, int slot, superres_error *error)
{
    const float ceiling = sr_grey_ceiling(analysis, index, other);
    float balance[3];
    for (int color = 0; color < 3; color++)
        balance[color] = analysis->white_balance[color] * analysis->frames[work->guide].exposure;
    return sr_make_grey(engine, analysis, index, balance, ceiling, pyramid, slot, error);
}

/* Fills batches with the frames of a group, and does `step` on each. */
static superres_status for_group(sr_engine *engine, const sr_analysis *analysis, aligner *work,
                                 int group, batch_step step, superres_error *error)
{
    sr_batch *b = &work->batch;
    b->count = 0;
    for (int index = 0; index < analysis->count; index++) {
        if (analysis->frames[index].group != group || index == analysis->reference)
            continue;
        SR_TRY(sr_progress(&engine->listener, "aligning",
                           fmin((double)work->done++ / analysis->count, 1), error));
        SR_TRY(make_grey(engine, analysis, work, index, work->guide, &b->frames, b->count, error));
        b->indices[b->count++] = index;
        if (b->count == b->capacity) {
            SR_TRY(step(engine, analysis, work, error));
            b->count = 0;
        }
    }
    return b->count ? step(engine, analysis, work, error) : SUPERRES_OK;
}

/* A guide that is not the reference is moved onto it, so that every flow starts there. */
static superres_status align_group(sr_engine *engine, const sr_analysis *analysis, aligner *work,
                                   int group, superres_error *error)
{
    const sr_batch *b = &work->batch;
    const bool moves = work->guide != analysis->reference;
    int member = 0;
    while (member < analysis->count &&
           (analysis->frames[member].group != group || member == analysis->reference))
        member++;
    if (member == analysis->count)
        return SUPERRES_OK;
    SR_TRY(make_grey(engine, analysis, work, work->guide, member,
                     moves ? &b->frames : &b->reference, 0, error));
    if (moves) {
        const sr_move_grey_args args = {b->frames.levels[0], b->reference.levels[0], analysis->flow,
                                        work->guide, 0};
        sr_launch(&engine->device, SR_KERNEL_move_grey, &args,
                  sr_extent(args.to.width, args.to.height, 1), 8);
    }
    sr_shrink_pyramid(&engine->device, &b->reference, 1);
    return for_group(engine, analysis, work, group, align_batch, error);
}

/* Where alignment finds a group's exposure to be off, its frames were cut at the wrong brightness,
 * so it is corrected and they are aligned again. Beside clipping a gain shows only in part; how
 * much of the last correction showed tells by how much to go further. */
static superres_status align_exposure(sr_engine *engine, const sr_analysis *analysis, aligner *work,
                                      int group, superres_error *error)
{
    enum { MOST_CORRECTIONS = 4, MOST_HIDDEN = 4 };
    float shown = 0, step = 0; /* logarithms */
    for (int round = 0;; round++) {
        SR_TRY(align_group(engine, analysis, work, group, error));
        const int anchor = sr_anchor_of(analysis, group);
        if (anchor < 0 || round == MOST_CORRECTIONS)
            return SUPERRES_OK;
        const float before = shown;
        shown = logf(analysis->frames[anchor].motion.gain);
        step = shown *
               (round && shown != before ? sr_clamp(step / (before - shown), 1, MOST_HIDDEN) : 1);
        if (sr_abs(step) <= (round ? 1 : 2) * SR_FAINT_BAND)
            return SUPERRES_OK;
        for (int index = 0; index < analysis->count; index++)
            if (analysis->frames[index].group == group)
                work->frames[index].exposure /= expf(step);
    }
}

/* The groups on one side of the reference's, outward. Frames many stops apart have nothing in
 * common but noise and clipping, so each group is guided by a neighbour in exposure. */
static superres_status align_outward(sr_engine *engine, const sr_analysis *analysis, aligner *work,
                                     int step, superres_error *error)
{
    work->guide = analysis->reference;
    for (int group = analysis->frames[work->guide].group + step;
         group >= 0 && group < analysis->groups; group += step) {
        SR_TRY(align_exposure(engine, analysis, work, group, error));
        const int anchor = sr_anchor_of(analysis, group);
        if (anchor >= 0 && sr_abs(log2f(analysis->frames[anchor].exposure /
                                        analysis->frames[work->guide].exposure)) > 1.2f)
            work->guide = anchor;
    }
    return SUPERRES_OK;
}

typedef struct {
    sr_flow flow;
    sr_frame_state *frames;
    sr_node_span *spans;
} census;

static void note_restless(void *user, int index)
{
    const census *c = user;
    int restless = 0;
    for (int row = index * c->flow.rows; row < (index + 1) * c->flow.rows; row++) {
        const sr_node *nodes = c->flow.nodes + (size_t)row * c->flow.columns;
        sr_node_span span = {c->flow.columns, 0};
        for (int column = 0; column < c->flow.columns; column++)
            if (nodes[column].restless) {
                span = (sr_node_span){sr_imin(span.first, column), column + 1};
                restless++;
            }
        c->spans[row] = span;
    }
    c->frames[index].restless = (float)restless / (float)(c->flow.columns * c->flow.rows);
}

superres_status sr_read_back_flow(sr_engine *engine, const sr_analysis *analysis,
                                  sr_frame_state *frames, superres_error *error)
{
    census c = {analysis->host_flow, frames, analysis->places.restless};
    SR_TRY(sr_read_back(&engine->device, c.flow.nodes, analysis->flow.nodes,
                        sizeof(sr_node) * analysis->count * c.flow.rows * c.flow.columns, error));
    sr_parallel_for(analysis->count, note_restless, &c);
    return SUPERRES_OK;
}

superres_status sr_align_frames(sr_engine *engine, const sr_analysis *analysis, sr_request request,
                                sr_frame_state *frames, superres_error *error)
{
    aligner work = begin_aligning(engine, analysis, request, frames);
    sr_fix_no_motion(&engine->device, &work.batch, analysis->reference);
    frames[analysis->reference].motion = (sr_motion){.gain = 1};
    frames[analysis->reference].unrelated = false;
    work.guide = analysis->reference;
    SR_TRY(align_group(engine, analysis, &work, analysis->frames[work.guide].group, error));
    for (int step = -1; step <= 1; step += 2)
        SR_TRY(align_outward(engine, analysis, &work, step, error));
    return sr_read_back_flow(engine, analysis, frames, error);
}

/* Of the finest level, over the frames of the reference's exposure. */
static sr_tally typical_tally(const sr_analysis *analysis, int *frames)
{
    sr_tally sum = {0};
    *frames = 0;
    for (int index = 0; index < analysis->count; index++)
        if (sr_frame_counts(analysis, index) && analysis->frames[index].exposure == 1) {
            sr_add_tally(&sum, analysis->frames[index].motion.tallies[0]);
            ++*frames;
        }
    return sum;
}

static superres_status stack_batch(sr_engine *engine, const sr_analysis *analysis, aligner *work,
                                   superres_error *error)
{
    const sr_batch *b = &work->batch;
    int frames;
    sr_stack_args args = {.frames = b->frames.levels[0],
                          .stack = b->reference.levels[0],
                          .flow = analysis->flow,
                          .counts = work->stack_counts,
                          .frame_count = b->count,
                          .is_first = !work->stack_begun,
                          .tolerance = sr_usual_residual(typical_tally(analysis, &frames))};
    for (int n = 0; n < b->count; n++)
        args.indices[n] = sr_frame_counts(analysis, b->indices[n]) ? b->indices[n] : -1;
    sr_launch(&engine->device, SR_KERNEL_stack, &args,
              sr_extent(args.stack.width / SR_BLOCK, args.stack.height / SR_BLOCK, 1),
              4 * SR_BLOCK * SR_BLOCK * (b->count + 3));
    work->stack_begun = true;
    return SUPERRES_OK;
}

superres_status sr_realign_frames(sr_engine *engine, const sr_analysis *analysis,
                                  sr_request request, sr_frame_state *frames, superres_error *error)
{
    int alike;
    const sr_tally tally = typical_tally(analysis, &alike);
    const bool noisy = tally.agreeing < 0.25f * tally.blocks;
    if (alike < 4 || tally.blocks == 0 || request.quality == SUPERRES_QUALITY_FAST || !noisy)
        return SUPERRES_OK;

    const int reference = analysis->reference, group = analysis->frames[reference].group;
    aligner work = begin_aligning(engine, analysis, request, frames);
    work.guide = reference;
    SR_TRY(
        make_grey(engine, analysis, &work, reference, reference, &work.batch.reference, 0, error));
    SR_TRY(for_group(engine, analysis, &work, group, stack_batch, error));
    sr_shrink_pyramid(&engine->device, &work.batch.reference, 1);
    work.done = 0;
    SR_TRY(for_group(engine, analysis, &work, group, align_batch, error));
    return sr_read_back_flow(engine, analysis, frames, error);
}
