#include "analysis/sky/sky.h"

#include <stdlib.h>

#include "analysis/motion/align.h"
#include "analysis/motion/fit.h"
#include "analysis/motion/likeness.h"
#include "analysis/motion/pair.h"
#include "analysis/sky/tripod.h"

/* Sensor pixels: smaller frames have too few blocks to tell two layers. */
enum { LEAST_SIDE = 4 * SR_NODE_STEP };

enum { EARLY_VOTERS = 5 };

typedef struct {
    sr_engine *engine;
    sr_analysis *analysis;
    sr_batch batch;
    sr_pair pair;
    sr_vote_layers_args vote;
    float *votes; /* a copy of the votes and the credits */
    sr_frame_state
        *drifting; /* the frames, as they are by the drift; none counts until it is followed */
} parting;

static void lay_out_parting(const sr_mosaic *m, sr_flow flow, sr_arena *arena, parting *p)
{
    const sr_tracks grid = sr_track_grid(m, 0);
    p->batch = sr_lay_out_batch(m, flow, arena, 1);
    p->batch.count = 1;
    p->pair = (sr_pair){p->batch.reference, p->batch.frames, 0};
    p->vote = (sr_vote_layers_args){
        .reference = p->pair.reference.levels[0], .frame = p->pair.frame.levels[0], .flow = flow};
    const size_t blocks = (size_t)grid.columns * grid.rows;
    p->vote.votes = sr_arena_take(arena, 2 * blocks * sizeof(float));
    p->vote.credits = p->vote.votes ? p->vote.votes + blocks : NULL;
    p->vote.sides =
        sr_arena_take(arena, sizeof(float) * (grid.columns / 2 + 4) * (grid.rows / 2 + 4));
}

size_t sr_sky_scratch_bytes(const sr_mosaic *mosaic)
{
    sr_arena arena = {0};
    lay_out_parting(mosaic, (sr_flow){0}, &arena, &(parting){0});
    return arena.peak;
}

static void turn_to(parting *p, int index)
{
    p->vote.index = p->batch.indices[0] = index;
    p->vote.tracks = sr_tracks_of(p->analysis, index);
    p->vote.noise = sr_pair_noise(p->analysis, index, 0);
    p->vote.gain = p->analysis->frames[index].motion.gain;
}

static void on_nodes(parting *p, sr_kernel kernel, double bytes_per_node)
{
    sr_launch(&p->engine->device, kernel, &p->vote,
              sr_extent(p->vote.flow.columns, p->vote.flow.rows, 1), bytes_per_node);
}

static void vote(parting *p)
{
    p->vote.voters++;
    on_nodes(p, SR_KERNEL_vote_layers, 2 * SR_NODE_STEP * SR_NODE_STEP);
    on_nodes(p, SR_KERNEL_pool_votes, 20);
}

/* Whether enough blocks are clearly for each layer, and the drift explains most of what moved. */
static superres_status count_votes(parting *p, bool *both, superres_error *error)
{
    const int count = p->vote.tracks.columns * p->vote.tracks.rows;
    SR_TRY(sr_read_back(&p->engine->device, p->votes, p->vote.votes, 2 * sizeof(float) * count,
                        error));
    const float clear = SR_CLEAR_VOTE * (float)p->vote.voters;
    int drifting = 0, still = 0;
    float credit = 0;
    for (int n = 0; n < count; n++) {
        drifting += p->votes[n] > clear;
        still += p->votes[n] < -clear;
        credit += p->votes[count + n];
    }
    *both = credit >= 0 && (float)sr_imin(drifting, still) > SR_LEAST_LAYER * (float)count;
    return SUPERRES_OK;
}

/* The frame that counts and is furthest from the reference, in which the layers differ most. */
static int furthest_frame(const sr_analysis *analysis)
{
    int furthest = analysis->reference;
    for (int index = 0; index < analysis->count; index++)
        if (sr_frame_counts(analysis, index) &&
            abs(index - analysis->reference) > abs(furthest - analysis->reference))
            furthest = index;
    return furthest;
}

/* Each frame starts from the drift of the one before, so the drift may grow without limit. A hand
 * shows after a few frames, which spares the rest. */
static superres_status follow_drift(parting *p, bool *steady, superres_error *error)
{
    const sr_analysis *analysis = p->analysis;
    sr_drift drift = {.sides = p->vote.sides, .before = analysis->reference};
    p->vote.is_fitted = true;
    *steady = false;
    sr_analysis so_far = *analysis;
    so_far.frames = p->drifting;
    p->drifting[analysis->reference] = analysis->frames[analysis->reference];
    for (int index = drift.before; (index = sr_next_outward(analysis, index)) >= 0;) {
        SR_TRY(sr_progress(&p->engine->listener, "parting the sky",
                           (double)p->vote.voters / (analysis->count + 1), error));
        SR_TRY(sr_make_pair(p->engine, analysis, &p->pair, index, error));
        turn_to(p, index);
        drift.pace = sr_pace(analysis, index, drift.before);
        sr_fit_drift(&p->engine->device, &p->batch, &drift, p->vote.gain);
        vote(p);
        sr_frame_state *frame = &p->drifting[index];
        *frame = analysis->frames[index];
        SR_TRY(sr_read_back(&p->engine->device, &frame->motion, p->batch.motions,
                            sizeof frame->motion, error));
        frame->unrelated &= sr_differs_in_detail(&frame->motion, &p->pair.frame);
        if (!frame->unrelated) {
            drift.before = index;
            drift.motion = frame->motion;
        }
        if (p->vote.voters == EARLY_VOTERS && !sr_drifts_steadily(&so_far, SR_EARLY_SLACK))
            return SUPERRES_OK;
    }
    *steady = sr_drifts_steadily(&so_far, 0);
    return SUPERRES_OK;
}

static void part(parting *p)
{
    sr_analysis *analysis = p->analysis;
    for (int index = analysis->reference; (index = sr_next_outward(analysis, index)) >= 0;) {
        turn_to(p, index);
        sr_launch(&p->engine->device, SR_KERNEL_seed_tracks, &p->vote,
                  sr_extent(p->vote.tracks.columns, p->vote.tracks.rows, 1), 16);
        on_nodes(p, SR_KERNEL_part_layers, 52);
        sr_frame_state *frame = &analysis->frames[index];
        frame->unrelated = p->drifting[index].unrelated;
        for (int term = 0; term < 3; term++)
            frame->motion.dx[term] = frame->motion.dy[term] = 0;
    }
}

static superres_status try_parting(parting *p, bool *parted, superres_error *error)
{
    sr_analysis *analysis = p->analysis;
    turn_to(p, furthest_frame(analysis));
    SR_TRY(sr_make_pair(p->engine, analysis, &p->pair, p->vote.index, error));
    vote(p);
    SR_TRY(count_votes(p, parted, error));
    if (!*parted)
        return SUPERRES_OK;
    SR_TRY(follow_drift(p, parted, error));
    if (*parted)
        SR_TRY(count_votes(p, parted, error));
    if (*parted) {
        part(p);
        return sr_read_back_flow(p->engine, analysis, 0, analysis->count, error);
    }
    /* What moved did not move as a sky does. The host still has the flow as it was. */
    sr_write_out(&p->engine->device, analysis->flow.nodes, analysis->host_flow.nodes,
                 sizeof(sr_node) * analysis->count * analysis->flow.columns * analysis->flow.rows);
    return SUPERRES_OK;
}

superres_status sr_part_sky(sr_engine *engine, sr_analysis *analysis, bool *parted,
                            superres_error *error)
{
    *parted = false;
    if (sr_imin(engine->mosaic.width, engine->mosaic.height) < LEAST_SIDE)
        return SUPERRES_OK;
    parting p = {.engine = engine,
                 .analysis = analysis,
                 .votes =
                     malloc(2 * sizeof(float) * analysis->tracks.columns * analysis->tracks.rows),
                 .drifting = calloc(analysis->count, sizeof(sr_frame_state))};
    sr_arena arena = sr_claim_scratch(engine);
    lay_out_parting(&engine->mosaic, analysis->flow, &arena, &p);
    sr_enter_stage(&engine->device, SR_STAGE_TRACK);
    const superres_status status = p.votes && p.drifting ? try_parting(&p, parted, error)
                                                         : sr_fail(error, SUPERRES_ERROR_MEMORY,
                                                                   "no memory to look for a sky");
    free(p.votes);
    free(p.drifting);
    return status;
}
