#include "network/correction.h"

#include <math.h>
#include <string.h>

#include "engine/rect.h"

enum { TALLIED_RIM = SR_TALLY_SIDE * SR_TALLY_REACH };
_Static_assert(SR_NETWORK_STEP % SR_TALLY_SIDE == 0, "steps hold whole squares");

static superres_rect answered_for(superres_rect pixels)
{
    const superres_rect r = sr_grown(pixels, TALLIED_RIM);
    const int step = SR_NETWORK_STEP;
    return sr_rect_between(sr_round_down(r.x, step), sr_round_down(r.y, step),
                           sr_round_up(r.x + r.width, step), sr_round_up(r.y + r.height, step));
}

superres_rect sr_read_to_correct(const sr_network *network, superres_rect pixels)
{
    return sr_grown(answered_for(pixels), sr_network_reach(network) + SR_FEATURE_REACH);
}

sr_correction sr_lay_out_correction(const sr_network *network, sr_arena *arena,
                                    superres_rect pixels)
{
    const superres_rect whole = answered_for(pixels);
    const sr_planes scales =
        sr_arena_planes(arena, whole.width, whole.height, sr_network_reach(network), 1);
    const sr_planes tallies = sr_arena_planes(arena, whole.width / SR_TALLY_SIDE,
                                              whole.height / SR_TALLY_SIDE, 0, 3 * SR_TALLIES);
    return (sr_correction){whole, sr_lay_out_network(network, arena, whole.width, whole.height),
                           scales, tallies};
}

/* Each is held to the range that training covers. */
static void state_facts(const sr_solution *s, sr_noise noise, float facts[SR_CHANNEL_GROUP])
{
    const float stated[SR_CHANNEL_GROUP] = {
        1,
        sr_clamp(log2f(sr_variance(noise, 0.18f) / 2e-5f) / 5, -2, 2),
        sr_min(log2f((float)s->frames / 6) / 2, 1),
        s->frames == 1,
        sr_clamp(4 * s->lens_blur - 2, -1, 2),
        1 - s->sharpen,
        s->sites == SR_SITES_OTHER_MOSAIC,
        s->sites == SR_SITES_GREY,
        s->sites == SR_SITES_RGB,
        sr_min(s->streak / 4, 2),
        s->restoring};
    memcpy(facts, stated, sizeof stated);
}

static sr_planes from_corner(sr_planes planes, const sr_correction *correction, int density)
{
    return sr_planes_from(planes, density * correction->pixels.x, density * correction->pixels.y,
                          0);
}

void sr_describe_solution(sr_device *device, const sr_solution *solution,
                          const sr_correction *correction, float facts[SR_CHANNEL_GROUP])
{
    /* Asked to smooth more, the network is told of more noise, as the solve in effect was. */
    const float more = solution->denoise;
    /* Against a longer burst, the reference's noise would look like stars that were lost. */
    const float reference_share = sr_min(SR_TRAINED_FRAMES / (float)solution->frames, 1);
    const sr_features_args args = {from_corner(solution->roots, correction, 2),
                                   from_corner(solution->readings, correction, 2),
                                   from_corner(solution->reference, correction, 1),
                                   correction->run.tensors[0],
                                   correction->scales,
                                   {more * solution->noise.scale, more * solution->noise.offset},
                                   solution->pedestal,
                                   1 / more,
                                   reference_share,
                                   0};
    const superres_rect answer = {0, 0, correction->pixels.width, correction->pixels.height};
    sr_launch(device, SR_KERNEL_features, &args,
              sr_range_of(sr_grown(answer, sr_network_reach(correction->run.network)), 1), 176);
    state_facts(solution, args.noise, facts);
}

/* At the edge of a light that a camera has clipped and sharpened, the full answer is a comb. */
static float largest_scale(const sr_solution *solution)
{
    return solution->is_developed ? 0.14f / (1 + solution->restoring) : INFINITY;
}

void sr_correct_solution(sr_device *device, const sr_solution *solution,
                         const sr_correction *correction)
{
    float facts[SR_CHANNEL_GROUP];
    sr_describe_solution(device, solution, correction, facts);
    const sr_correct_args args = {sr_run_network(device, &correction->run, facts),
                                  correction->scales,
                                  from_corner(solution->roots, correction, 2),
                                  correction->tallies,
                                  solution->least_root,
                                  solution->sites == SR_SITES_GREY,
                                  largest_scale(solution),
                                  0};
    const superres_rect answer = {0, 0, correction->pixels.width, correction->pixels.height};
    sr_launch(device, SR_KERNEL_tally_light, &args, sr_range_of(answer, 3), 26);
    sr_launch(device, SR_KERNEL_correct, &args, sr_range_of(sr_grown(answer, -TALLIED_RIM), 3), 42);
}
