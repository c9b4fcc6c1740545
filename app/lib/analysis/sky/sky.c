#include "analysis/sky/sky.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/motion/fit.h"
#include "analysis/motion/pair.h"
#include "analysis/sky/tripod.h"

enum { FEWEST_STARS = 6, THINNING = 5, TRIPOD_VOTERS = 4 };

/* Both layers in one frame. */
typedef struct {
    sr_motion motions[SR_LAYERS];
    int slot;     /* of their flows, in the batch's */
    float moment; /* seconds from the reference */
    float misfit; /* the sum of their mean log residuals */
} layers;

typedef struct {
    sr_engine *engine;
    const sr_analysis *analysis;
    sr_frame_state *frames;
    sr_batch batch;
    sr_pair pair;
    sr_vote_layers_args args;
    sr_sky_block *blocks; /* a copy on the host */
    layers last;          /* that were found */
} parting;

static void lay_out_parting(const sr_mosaic *m, sr_arena *arena, parting *p)
{
    sr_flow flow = {NULL, sr_ceil_div(m->width, SR_NODE_STEP) + 3,
                    sr_ceil_div(m->height, SR_NODE_STEP) + 3};
    flow.nodes = sr_arena_take(arena, sizeof(sr_node) * 2 * SR_LAYERS * flow.columns * flow.rows);
    p->batch = sr_lay_out_batch(m, flow, arena, 1);
    p->batch.count = 1;
    p->pair = (sr_pair){p->batch.reference, p->batch.frames, 0};
    const sr_tracks grid = sr_track_grid(m, 0);
    p->args.reference = p->pair.reference.levels[0];
    p->args.frame = p->pair.frame.levels[0];
    p->args.blocks = sr_arena_take(arena, sizeof(sr_sky_block) * grid.columns * grid.rows);
    p->args.leans = sr_arena_take(arena, sizeof(float) * grid.columns * grid.rows);
    p->batch.mask = (sr_layer_mask){p->args.leans, grid.columns, grid.rows, 0, 0};
}

size_t sr_sky_scratch_bytes(const sr_mosaic *mosaic)
{
    sr_arena arena = {0};
    lay_out_parting(mosaic, &arena, &(parting){0});
    return arena.peak;
}

/* a times `first`, b times `second`, and c times what the latter adds when it moves the former. */
static sr_motion combine(const parting *p, const sr_motion *first, const sr_motion *second, float a,
                         float b, float c)
{
    const sr_mosaic *m = &p->engine->mosaic;
    const float cross = 2 * c / hypotf((float)m->width, (float)m->height);
    sr_motion sum = {0};
    for (int n = 0; n < 3; n++) {
        const float x = first->dx[n], y = first->dy[n];
        sum.dx[n] = a * x + b * second->dx[n] + cross * (second->dx[1] * x + second->dx[2] * y);
        sum.dy[n] = a * y + b * second->dy[n] + cross * (second->dy[1] * x + second->dy[2] * y);
    }
    return sum;
}

static sr_motion chained(const parting *p, sr_motion first, sr_motion second)
{
    return combine(p, &first, &second, 1, 1, 1);
}

/* The motion kept up `times` as long, which bends its path; -1 undoes it. */
static sr_motion repeated(const parting *p, sr_motion motion, float times)
{
    return combine(p, &motion, &motion, times, 0, times * (times - 1) / 2);
}

/* The added tenths order frames that have one time, or none. */
static float moment_of(const parting *p, int index)
{
    const int reference = p->analysis->reference;
    return (float)(sr_frame_of(p->engine, index)->info.capture_time -
                   sr_frame_of(p->engine, reference)->info.capture_time +
                   0.1 * (index - reference));
}

static superres_status fit_layer(parting *p, int layer, sr_layer_start start, layers *found,
                                 superres_error *error)
{
    start.motion.gain = p->last.motions[layer].gain;
    start.slot = p->last.slot + layer;
    start.pose = sr_pose_of(&p->last.motions[layer], &p->engine->mosaic);
    p->batch.indices[0] = found->slot + layer;
    p->batch.mask.side = layer == SR_SKY ? 1 : -1;
    sr_fit_layer(&p->engine->device, &p->batch, &start);
    return sr_read_back(&p->engine->device, &found->motions[layer], p->batch.motions,
                        sizeof(sr_motion), error);
}

static float misfit_of(const layers *found, int layer)
{
    return sr_mean_log_residual(found->motions[layer].tallies[0]);
}

/* The ground starts from `camera`, and the sky from the ground and its own drift. Dark ground fits
 * a little motion by chance, so it stands still unless that is clearly worse. */
static superres_status fit_layers(parting *p, sr_motion camera, sr_motion drift, float pace,
                                  layers *found, superres_error *error)
{
    const sr_layer_start still = {.is_final = true}, ground = {camera, .pace = (float)(pace > 0)};
    SR_TRY(fit_layer(p, SR_GROUND, still, found, error));
    const float at_rest = misfit_of(found, SR_GROUND);
    SR_TRY(fit_layer(p, SR_GROUND, ground, found, error));
    if (misfit_of(found, SR_GROUND) >= at_rest - SR_LAYER_SLACK / 2)
        SR_TRY(fit_layer(p, SR_GROUND, still, found, error));
    camera = at_rest != 0 ? found->motions[SR_GROUND] : camera; /* there may be no ground */
    SR_TRY(fit_layer(p, SR_SKY, (sr_layer_start){chained(p, drift, camera), .pace = pace}, found,
                     error));
    found->misfit = misfit_of(found, SR_GROUND) + misfit_of(found, SR_SKY);
    return SUPERRES_OK;
}

/* The sky drifts on at its pace. The camera has stayed where it was; or else alignment has found
 * it, by the ground or by the sky. */
static superres_status find_layers(parting *p, int index, layers *found, superres_error *error)
{
    const layers *last = &p->last;
    *found = (layers){.slot = SR_LAYERS - last->slot, .moment = moment_of(p, index)};
    const float pace = last->moment != 0 ? found->moment / last->moment : 0;
    const sr_motion ground = last->motions[SR_GROUND], own = p->analysis->frames[index].motion;
    const sr_motion drift =
        repeated(p, chained(p, last->motions[SR_SKY], repeated(p, ground, -1)), pace);
    const sr_motion cameras[] = {repeated(p, ground, pace > 0), own,
                                 chained(p, repeated(p, drift, -1), own)};
    int best = 0;
    float least = INFINITY;
    for (int n = 0; n < 3; n++) {
        SR_TRY(fit_layers(p, cameras[n], drift, pace, found, error));
        if (found->misfit < last->misfit + SR_LAYER_SLACK)
            return SUPERRES_OK;
        best = found->misfit < least - SR_LAYER_SLACK / 4 ? n : best;
        least = best == n ? found->misfit : least;
    }
    return fit_layers(p, cameras[best], drift, pace, found, error);
}

static sr_flow flow_in(sr_flow flow, int slot)
{
    flow.nodes += (size_t)slot * flow.columns * flow.rows;
    return flow;
}

static superres_status turn_to(parting *p, int index, superres_error *error)
{
    p->args.flows[SR_OWN_FLOW] = flow_in(p->analysis->flow, index);
    p->args.tracks = sr_tracks_of(p->analysis, index);
    p->args.noise = sr_pair_noise(p->analysis, index, 0);
    return sr_make_pair(p->engine, p->analysis, &p->pair, index, error);
}

static void on_blocks(parting *p, sr_kernel kernel)
{
    sr_launch(&p->engine->device, kernel, &p->args,
              sr_extent(p->args.tracks.columns, p->args.tracks.rows, 1), 8 * SR_BLOCK * SR_BLOCK);
}

/* The frame votes, or else is parted. One that fits far worse, as under a cloud, leads no other. */
static superres_status visit(parting *p, int index, bool votes, superres_error *error)
{
    layers found;
    SR_TRY(turn_to(p, index, error));
    SR_TRY(find_layers(p, index, &found, error));
    const bool is_sound = p->last.moment == 0 || found.misfit < p->last.misfit + 4 * SR_LAYER_SLACK;
    p->last = is_sound ? found : p->last;
    for (int layer = 0; layer < SR_LAYERS; layer++)
        p->args.flows[layer] = flow_in(p->batch.flow, found.slot + layer);
    p->args.pose = sr_pose_of(&found.motions[SR_GROUND], &p->engine->mosaic);
    p->args.voters += votes;
    on_blocks(p, votes ? SR_KERNEL_vote_layers : SR_KERNEL_seed_tracks);
    if (!votes) {
        sr_launch(&p->engine->device, SR_KERNEL_part_layers, &p->args,
                  sr_extent(p->batch.flow.columns, p->batch.flow.rows, 1), 96);
        p->frames[index].motion = found.motions[SR_GROUND];
        p->frames[index].unrelated &= !is_sound;
    }
    return SUPERRES_OK;
}

/* Outward from the reference, so the drift may grow without limit; first to the side that has no
 * pause. Voters lie ever further apart. */
static superres_status follow_layers(parting *p, bool votes, superres_error *error)
{
    const int reference = p->analysis->reference, count = p->analysis->count;
    const bool later_first = reference > 0 && reference < count - 1 &&
                             moment_of(p, reference + 1) < -moment_of(p, reference - 1);
    p->last = (layers){{{.gain = 1}, {.gain = 1}}, .misfit = -INFINITY};
    for (int layer = 0; layer < SR_LAYERS; layer++)
        sr_fix_no_motion(&p->engine->device, &p->batch, layer);
    for (int side = 0, done = 0; side < 2; side++)
        for (int away = 1;; away += 1 + votes * away / THINNING) {
            const int index = reference + (side == later_first ? -away : away);
            if (index < 0 || index >= count)
                break;
            SR_TRY(sr_progress(&p->engine->listener, votes ? "finding the sky" : "parting the sky",
                               (double)done++ / count, error));
            SR_TRY(visit(p, index, votes, error));
        }
    return SUPERRES_OK;
}

/* Over the blocks. */
typedef struct {
    int stars, wins, losses; /* the last two of the layers against the frames' own flows */
    float sky, star_votes;
} tally;

static superres_status read_tally(parting *p, tally *sums, superres_error *error)
{
    const int count = p->args.tracks.columns * p->args.tracks.rows;
    SR_TRY(sr_read_back(&p->engine->device, p->blocks, p->args.blocks, sizeof *p->blocks * count,
                        error));
    tally all = {0};
    int sky = 0;
    for (const sr_sky_block *block = p->blocks; block < p->blocks + count; block++) {
        all.stars += block->is_starry;
        all.wins += block->credit > SR_CLEAR_VOTE;
        all.losses += block->credit < -SR_CLEAR_VOTE;
        sky += block->sky ? __builtin_popcount(block->sky) : 0;
        for (int n = 0; n < SR_BLOCK_PATCHES && block->is_starry; n++)
            all.star_votes += (float)block->patches[n];
    }
    all.sky = (float)sky / (float)(SR_BLOCK_PATCHES * count);
    *sums = all;
    return SUPERRES_OK;
}

static superres_status spot_stars(parting *p, superres_error *error)
{
    p->pair.ceiling = 0;
    SR_TRY(turn_to(p, p->analysis->reference, error));
    on_blocks(p, SR_KERNEL_spot_stars);
    on_blocks(p, SR_KERNEL_count_votes);
    return SUPERRES_OK;
}

/* The Milky Way may look like ground, but from a tripod it is seen to move. If it is the stars that
 * stand, a mount follows them, and these votes are void. */
static superres_status vote_on_tripod(parting *p, superres_error *error)
{
    bool still = false;
    tally sums;
    SR_TRY(sr_find_still_ground(p->engine, p->analysis, &still, error));
    SR_TRY(spot_stars(p, error)); /* the scratch was taken */
    for (int n = 0; n < TRIPOD_VOTERS && still; n++) {
        SR_TRY(turn_to(p, n * (p->analysis->count - 1) / (TRIPOD_VOTERS - 1), error));
        p->args.flows[SR_GROUND] = flow_in(p->analysis->flow, p->analysis->reference);
        p->args.flows[SR_SKY] = p->args.flows[SR_OWN_FLOW];
        on_blocks(p, SR_KERNEL_vote_layers);
    }
    SR_TRY(read_tally(p, &sums, error));
    return sums.star_votes < 0 ? spot_stars(p, error) : SUPERRES_OK;
}

static superres_status try_parting(parting *p, superres_mode mode, float *share,
                                   superres_error *error)
{
    const int blocks = p->analysis->tracks.columns * p->analysis->tracks.rows;
    tally sums;
    SR_TRY(spot_stars(p, error));
    SR_TRY(read_tally(p, &sums, error));
    if ((float)sums.stars < sr_max(FEWEST_STARS, SR_LEAST_STARS * (float)blocks))
        return SUPERRES_OK;
    SR_TRY(vote_on_tripod(p, error));
    SR_TRY(follow_layers(p, true, error));
    on_blocks(p, SR_KERNEL_count_votes);
    SR_TRY(read_tally(p, &sums, error));
    if (sums.stars < FEWEST_STARS || sums.stars + sums.wins < 2 * sums.losses)
        return SUPERRES_OK;
    if (mode == SUPERRES_MODE_MEAN && sums.sky > 1 - SR_PIN_SHARE)
        return SUPERRES_OK; /* there is no ground to hold */
    *share = sums.sky;
    p->args.holds_ground = p->batch.is_stiff = sr_is_long_exposure(mode);
    return follow_layers(p, false, error);
}

superres_status sr_part_sky(sr_engine *engine, const sr_analysis *analysis, superres_mode mode,
                            sr_frame_state *frames, float *share, superres_error *error)
{
    *share = 0;
    parting p = {
        .engine = engine,
        .analysis = analysis,
        .frames = frames,
        .blocks = malloc(sizeof(sr_sky_block) * analysis->tracks.columns * analysis->tracks.rows)};
    if (!p.blocks)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to look for a sky");
    sr_arena arena = sr_claim_scratch(engine);
    lay_out_parting(&engine->mosaic, &arena, &p);
    sr_enter_stage(&engine->device, SR_STAGE_TRACK);
    const superres_status status = try_parting(&p, mode, share, error);
    free(p.blocks);
    return status;
}
