/* The scene without its passers-by. Frames that show the background agree with each other exactly,
 * however far apart in time, while a mover agrees at best with its next few frames. So the frames
 * vote, patch by patch, and the background can win where less than half of them show it. */
#ifndef SR_KERNELS_PLATE_H
#define SR_KERNELS_PLATE_H

#include "kernels/quarters.h"
#include "kernels/reject.h"
#include "kernels/warp.h"

/* Planes for each voter, per patch. The first three are its mean red, green and blue. */
enum {
    SR_BALLOT_DOUBT = 3, /* the variance of those; 0 where the voter sees nothing */
    SR_BALLOT_SUPPORT,   /* by the others that agree */
    SR_BALLOT_DISTANCE,  /* from all others, in sigmas */
    SR_BALLOT_WEIGHT,    /* in the plate */
    SR_BALLOT_PLANES
};

/* Planes of the outcome, per patch, 0 to 1: the reference shows the background; no frames agree. */
enum { SR_OUTCOME_KEPT, SR_OUTCOME_OPEN, SR_OUTCOME_PLANES };

enum { SR_VOTE_REACH = 3 }; /* patches */

typedef struct {
    sr_planes warped, ballot;
    sr_noise noise;
} sr_fill_ballot_args;
SR_ASSERT_SIZE(sr_fill_ballot_args, 40);

/* Tile; a point is a patch. */
SR_INLINE void sr_fill_ballot(SR_CONSTANT sr_fill_ballot_args *a, sr_tile tile)
{
    enum { AREA = SR_PATCH * SR_PATCH };
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j;
        float level = 0, contrast = 0, weight = 1;
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            float sum = 0, squares = 0;
            SR_UNROLL
            for (int n = 0; n < AREA; n++) {
                const float value = *sr_at(&a->warped, SR_PATCH * x + n % SR_PATCH,
                                           SR_PATCH * y + n / SR_PATCH, color);
                sum += value / AREA;
                squares += value * value / AREA;
            }
            *sr_at(&a->ballot, x, y, color) = sum;
            level += sum / 3;
            contrast += sr_max(squares - sum * sum, 0) / 3;
        }
        SR_UNROLL
        for (int n = 0; n < AREA; n++)
            weight = sr_min(weight, *sr_at(&a->warped, SR_PATCH * x + n % SR_PATCH,
                                           SR_PATCH * y + n / SR_PATCH, SR_WARPED_WEIGHT));
        const float doubt = SR_WARP_NOISE * sr_variance(a->noise, level) +
                            SR_WARP_ALIAS * contrast + SR_GAIN_SLACK * level * level;
        *sr_at(&a->ballot, x, y, SR_BALLOT_DOUBT) = weight > 0 ? doubt + 1e-12f : 0;
    }
}

typedef struct {
    sr_planes ballots; /* [voter], in order of time */
    sr_planes outcome;
    int32_t voters, reference; /* the latter among the former */
} sr_vote_args;
typedef sr_vote_args sr_elect_args;
SR_ASSERT_SIZE(sr_vote_args, 40);

/* The chi-squared of two voters' difference in a patch; 0 if one sees nothing. */
SR_INLINE float sr_dissent(SR_GLOBAL const float *one, SR_GLOBAL const float *other, int64_t plane)
{
    const float own = one[SR_BALLOT_DOUBT * plane], others = other[SR_BALLOT_DOUBT * plane];
    const float squares = sr_square(one[0] - other[0]) + sr_square(one[plane] - other[plane]) +
                          sr_square(one[2 * plane] - other[2 * plane]);
    const float seen = sr_min(own, others) > 0 ? 1.0f / 3 : 0.0f;
    return seen * squares / (own + others + 1e-20f);
}

SR_INLINE float sr_consent(float dissent)
{
    return sr_ramp(dissent / SR_DISSENT_FROM, 3, 1);
}

SR_INLINE SR_GLOBAL float *sr_ballot_at(SR_CONSTANT sr_planes *ballots, int x, int y, int voter,
                                        int plane)
{
    return sr_at(ballots, x, y, SR_BALLOT_PLANES * voter + plane);
}

/* Tile; a point is a patch, and z counts voters. A mover of one colour agrees with itself in a
 * patch, but seldom all around it. */
SR_INLINE void sr_vote(SR_CONSTANT sr_vote_args *a, sr_tile tile)
{
    enum {
        RIM = SR_VOTE_REACH,
        SIDE = 2 * RIM + 1,
        W = SR_TILE_W + 2 * RIM,
        H = SR_TILE_H + 2 * RIM
    };
    SR_SHARED float dissent[H * W], rows[H * W], support[H * W], distance[H * W], others[H * W];
    SR_EACH (i, j, tile, 0, 0)
        support[j * W + i] = distance[j * W + i] = others[j * W + i] = 0;
    for (int other = 0; other < a->voters; other++) {
        if (other == tile.z)
            continue;
        SR_BARRIER();
        SR_EACH (i, j, tile, 2 * RIM, 2 * RIM) {
            const int x = tile.x + i - RIM, y = tile.y + j - RIM;
            dissent[j * W + i] =
                sr_dissent(sr_ballot_at(&a->ballots, x, y, tile.z, 0),
                           sr_ballot_at(&a->ballots, x, y, other, 0), a->ballots.plane);
        }
        SR_BARRIER();
        SR_EACH (i, j, tile, 0, 2 * RIM) {
            float sum = 0;
            SR_UNROLL
            for (int k = 0; k < SIDE; k++)
                sum += sr_consent(dissent[j * W + i + k]);
            rows[j * W + i] = sum;
        }
        SR_BARRIER();
        const float apart = sr_abs((float)(other - tile.z));
        SR_EACH (i, j, tile, 0, 0) {
            const int n = j * W + i;
            const float near = sr_tent(&dissent[n + RIM * W + RIM], W);
            const float seen =
                *sr_ballot_at(&a->ballots, tile.x + i, tile.y + j, other, SR_BALLOT_DOUBT) > 0
                    ? 1.0f
                    : 0.0f;
            float around = 0;
            SR_UNROLL
            for (int k = 0; k < SIDE; k++)
                around += rows[n + k * W] / (SIDE * SIDE);
            support[n] += seen * apart * sr_consent(near) * sr_square(sr_square(around));
            distance[n] += seen * sr_sqrt(near);
            others[n] += seen;
        }
    }
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j, n = j * W + i;
        const float seen =
            *sr_ballot_at(&a->ballots, x, y, tile.z, SR_BALLOT_DOUBT) > 0 ? 1.0f : 0.0f;
        *sr_ballot_at(&a->ballots, x, y, tile.z, SR_BALLOT_SUPPORT) = seen * support[n];
        *sr_ballot_at(&a->ballots, x, y, tile.z, SR_BALLOT_DISTANCE) =
            (1 - seen) * 1e4f + 0.1f + distance[n] / sr_max(others[n], 1);
    }
}

/* The greatest dissent in a patch and its neighbours, where those count less. */
SR_INLINE float sr_dissent_around(SR_CONSTANT sr_planes *ballots, int x, int y, int one, int other)
{
    float worst = 0;
    SR_UNROLL
    for (int n = 0; n < 9; n++) {
        const int i = x + n % 3 - 1, j = y + n / 3 - 1;
        worst =
            sr_max(worst, (n == 4 ? 1.0f : 0.5f) * sr_dissent(sr_ballot_at(ballots, i, j, one, 0),
                                                              sr_ballot_at(ballots, i, j, other, 0),
                                                              ballots->plane));
    }
    return worst;
}

/* Point; a point is a patch. The plate is the mean of the voters that agree with the best
 * supported. Where none has support, as on water, it is a mean in which the outlying ones count
 * little. */
SR_INLINE void sr_elect(SR_CONSTANT sr_elect_args *a, int x, int y, int z)
{
    int leader = a->reference;
    float most = 0, nearest = 1e9f;
    for (int voter = 0; voter < a->voters; voter++) {
        const float support = *sr_ballot_at(&a->ballots, x, y, voter, SR_BALLOT_SUPPORT);
        leader = support > most ? voter : leader;
        most = sr_max(most, support);
        nearest = sr_min(nearest, *sr_ballot_at(&a->ballots, x, y, voter, SR_BALLOT_DISTANCE));
    }
    const float decided = sr_min(most / SR_DECISIVE_SUPPORT, 1);
    for (int voter = 0; voter < a->voters; voter++) {
        const float consent = sr_consent(sr_dissent_around(&a->ballots, x, y, voter, leader));
        const float central =
            sr_square(nearest / *sr_ballot_at(&a->ballots, x, y, voter, SR_BALLOT_DISTANCE));
        *sr_ballot_at(&a->ballots, x, y, voter, SR_BALLOT_WEIGHT) =
            sr_mix(0.1f * central * central * central, consent, decided);
        if (voter == a->reference)
            *sr_at(&a->outcome, x, y, SR_OUTCOME_KEPT) = decided * consent;
    }
    *sr_at(&a->outcome, x, y, SR_OUTCOME_OPEN) = 1 - decided;
}

typedef struct {
    sr_planes warped;  /* or, to finish, the reference's view */
    sr_planes weights; /* one plane of patches; to finish, SR_OUTCOME_KEPT */
    sr_planes sums;    /* as a warped frame's planes */
    int32_t resume, unused;
} sr_add_to_plate_args;
typedef sr_add_to_plate_args sr_finish_plate_args;
SR_ASSERT_SIZE(sr_add_to_plate_args, 56);

/* Bilinear, at a pixel; x and y are at least -SR_PATCH. */
SR_INLINE float sr_between_patches(SR_CONSTANT sr_planes *patches, int x, int y)
{
    const int across = x + SR_PATCH + SR_PATCH / 2, down = y + SR_PATCH + SR_PATCH / 2;
    const int n = (down / SR_PATCH - 2) * patches->stride + across / SR_PATCH - 2;
    SR_GLOBAL const float *upper = patches->origin, *lower = upper + patches->stride;
    const float right = ((float)(across % SR_PATCH) + 0.5f) / SR_PATCH;
    return sr_mix(sr_mix(upper[n], upper[n + 1], right), sr_mix(lower[n], lower[n + 1], right),
                  ((float)(down % SR_PATCH) + 0.5f) / SR_PATCH);
}

/* Tile; a point is a pixel. Without `resume`, the sums start anew. */
SR_INLINE void sr_add_to_plate(SR_CONSTANT sr_add_to_plate_args *a, sr_tile tile)
{
    for (int plane = 0; plane < SR_WARPED_PLANES && !a->resume; plane++)
        SR_EACH (i, j, tile, 0, 0)
            *sr_at(&a->sums, tile.x + i, tile.y + j, plane) = 0;
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j;
        const float weight =
            sr_between_patches(&a->weights, x, y) * *sr_at(&a->warped, x, y, SR_WARPED_WEIGHT);
        SR_UNROLL
        for (int color = 0; color < 3; color++)
            *sr_at(&a->sums, x, y, color) += weight * *sr_at(&a->warped, x, y, color);
        *sr_at(&a->sums, x, y, SR_WARPED_WEIGHT) += weight;
    }
}

/* Tile; a point is a pixel. */
SR_INLINE void sr_finish_plate(SR_CONSTANT sr_finish_plate_args *a, sr_tile tile)
{
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j;
        const float weight = *sr_at(&a->sums, x, y, SR_WARPED_WEIGHT);
        const float share = (1 - sr_between_patches(&a->weights, x, y)) / (weight + 1e-9f);
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            SR_GLOBAL float *view = sr_at(&a->warped, x, y, color);
            *view += share * (*sr_at(&a->sums, x, y, color) - weight * *view);
        }
    }
}

typedef struct {
    sr_planes roots, plate;
    sr_planes open; /* SR_OUTCOME_OPEN */
    float pedestal;
    int32_t unused;
} sr_blend_plate_args;
SR_ASSERT_SIZE(sr_blend_plate_args, 56);

/* Tile; a point is a pixel, and z counts colours. Where no frames agree, the solve has no samples,
 * and the plate itself is the picture. */
SR_INLINE void sr_blend_plate(SR_CONSTANT sr_blend_plate_args *a, sr_tile tile)
{
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j;
        float quarters[4];
        const float none[4] = {0, 0, 0, 0};
        sr_quarters_of(sr_at(&a->plate, x, y, tile.z), a->plate.stride, quarters);
        sr_blend_roots(sr_at(&a->roots, 2 * x, 2 * y, tile.z), a->roots.stride, a->pedestal, none,
                       quarters, sr_between_patches(&a->open, x, y));
    }
}

#endif
