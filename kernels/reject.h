/* The weight of each frame in each patch: does it show what the reference shows, allowing for noise
 * and for aliasing, which grows with texture but cancels in a wide mean of all colours? */
#ifndef SR_KERNELS_REJECT_H
#define SR_KERNELS_REJECT_H

#include "kernels/compare.h"
#include "kernels/variance.h"

typedef struct {
    sr_noise noise;
    float blur;       /* weighs on the frame as this share of the texture would, were it noise */
    float strictness; /* 1 as a rule, and 0 for a frame that is never rejected */
} sr_frame_trust;

typedef struct {
    sr_planes excess, guide;
    sr_planes masks;   /* [frame]: 0 to 1 */
    sr_planes weights; /* [frame]: the mask times the frame's precision over the reference's */
    sr_frame_trust frames[SR_BATCH];
    sr_planes dense; /* as in dense.h; without `is_dense` it is read but not used */
    sr_planes worth; /* [frame]: a further factor of the mask, for the frames in `streaked` */
    uint32_t is_dense, streaked;
    sr_noise reference_noise;
    /* Below `suited`, a bracket's composite is made of ever longer frames, down to one whose
     * exposure is the reference's over `shortest_share`. */
    float suited, shortest_share;
    float slack;     /* as in sr_bin_args */
    float row_noise; /* as in sr_banding */
    float suspicion; /* 0 to 1: how far calm places are taken for restless ones that were missed */
    float wariness;  /* share by which surprise counts more in restless places */
} sr_reject_args;
SR_ASSERT_SIZE(sr_reject_args, 520);

SR_INLINE float sr_tent(SR_ANY float *at, int64_t stride)
{
    return (at[-stride - 1] + at[-stride + 1] + at[stride - 1] + at[stride + 1] +
            2 * (at[-1] + at[1] + at[-stride] + at[stride]) + 4 * at[0]) /
           16;
}

/* As SR_FREEDOM; it is 0 only where the smooth flow holds. */
SR_INLINE float sr_freedom_at(SR_CONSTANT sr_reject_args *a, int x, int y, int frame)
{
    return sr_from_bits(sr_bits(*sr_at(&a->dense, x, y, SR_SPLIT_PLANES * frame + SR_FREEDOM)) *
                        a->is_dense);
}

/* No mean along a row lessens this, which matters in the dark. It was measured on the grey picture,
 * whose blur takes about half. */
SR_INLINE float sr_row_variance(SR_CONSTANT sr_reject_args *a, float level)
{
    return 2 * a->row_noise * sr_square(sr_min(level, 0.18f));
}

/* Tile; a point is a patch, and z counts frames. Reads SR_REJECT_REACH patches beyond its range. */
enum { SR_REJECT_REACH = 2 };
SR_INLINE void sr_reject(SR_CONSTANT sr_reject_args *a, sr_tile tile)
{
    enum { RIM = SR_REJECT_REACH, W = SR_TILE_W + 2 * RIM, H = SR_TILE_H + 2 * RIM };
    SR_SHARED float excess[SR_EXCESS_PLANES][H * W], allowed[H * W], surprise[H * W];
    const sr_frame_trust frame = a->frames[tile.z];
    const float calm_aliasing = sr_mix(1, SR_RESTLESS_ALIAS, a->suspicion);
    SR_EACH (i, j, tile, 2 * RIM, 2 * RIM) {
        const int x = tile.x + i - RIM, y = tile.y + j - RIM;
        SR_UNROLL
        for (int k = 0; k < SR_EXCESS_PLANES; k++)
            excess[k][j * W + i] = *sr_at(&a->excess, x, y, SR_EXCESS_PLANES * tile.z + k);
        allowed[j * W + i] = *sr_at(&a->guide, x, y, SR_TEXTURE);
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 2, 2) {
        const int n = (j + RIM - 1) * W + i + RIM - 1;
        const float level =
            sr_tent(sr_at(&a->guide, tile.x + i - 1, tile.y + j - 1, SR_LEVEL), a->guide.stride);
        /* Where the scene is restless, a difference is less likely to be aliasing. */
        const bool restless = sr_freedom_at(a, tile.x + i - 1, tile.y + j - 1, tile.z) > 0;
        const float aliasing = restless ? SR_RESTLESS_ALIAS : calm_aliasing;
        const float near_alias = aliasing * SR_NEAR_ALIAS, wide_alias = aliasing * SR_WIDE_ALIAS;
        const float share = level < a->suited ? sr_max(level / a->suited, a->shortest_share) : 1;
        const float own_noise = share * (a->reference_noise.scale * sr_max(level, 0) +
                                         share * a->reference_noise.offset);
        const float noise =
            own_noise + sr_variance(frame.noise, level) + SR_GAIN_SLACK * level * level;
        const float texture = sr_max(sr_tent(&allowed[n], W) - SR_NOISE_TEXTURE * own_noise, 0);
        const float near_texture = sr_max(texture, allowed[n] - 2 * own_noise);
        const float rows = sr_row_variance(a, level);
        /* Each is a chi-squared of about one degree of freedom: a squared mean, over the noise left
         * in that mean and the share of the texture that aliasing leaves in it. */
        const float near =
            sr_square(excess[SR_EXCESS][n]) / (noise / 16 + rows + near_alias * near_texture);
        const float wide = sr_square(sr_tent(&excess[SR_EXCESS][n], W)) /
                           (noise / 114 + rows + wide_alias * texture);
        const float tint = (sr_square(sr_tent(&excess[SR_EXCESS_RED][n], W)) +
                            sr_square(sr_tent(&excess[SR_EXCESS_GREEN][n], W))) /
                           (noise / 40 + rows + SR_TINT_ALIAS * texture);
        const float rough =
            excess[SR_EXCESS_SQUARED][n] / (noise / 4 + rows + SR_ROUGH_ALIAS * near_texture);
        surprise[n] = sr_max(sr_max(near, wide), sr_max(tint, rough));
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j;
        SR_LOCAL const float *at = &surprise[(j + RIM) * W + i + RIM];
        const float beside = sr_max(sr_max(at[-1], at[1]), sr_max(at[-W], at[W]));
        const float worst = sr_max(at[0], SR_REJECT_SPREAD * beside) * frame.strictness;
        const float freedom = sr_freedom_at(a, x, y, tile.z);
        const float calm = sr_ramp(worst, 3 * SR_REJECT_FROM, SR_REJECT_FROM),
                    restless =
                        sr_ramp(worst * (1 + a->wariness), SR_RESTLESS_SURE, SR_RESTLESS_FROM);
        const float mask = sr_square(freedom > 0 ? restless : calm);
        const float level = *sr_at(&a->guide, x, y, SR_LEVEL);
        const float texture = *sr_at(&a->guide, x, y, SR_TEXTURE), slack = a->slack * texture;
        const float sharp = sr_variance(frame.noise, level) + slack;
        /* A place that the dense flow found is less sure, the more so the worse its samples fit. */
        const float squares = sr_tent(&excess[SR_EXCESS_SQUARED][(j + RIM) * W + i + RIM], W);
        const float misfit =
            sr_max(squares - SR_MISFIT_NOISE * sharp - SR_MISFIT_ALIAS * texture, 0);
        /* So is a bracket's long frame anywhere, until it counts no more than the reference. */
        const float lead =
            sr_max(sr_variance(a->reference_noise, level) - sr_variance(frame.noise, level), 0);
        const float astray = freedom * (SR_DENSE_SLACK * texture + SR_MISFIT_SHARE * misfit) +
                             sr_min(SR_MISFIT_SHARE * misfit, lead);
        const float worth = *sr_at(&a->worth, x, y, tile.z);
        /* Blur takes nothing from flat ground, whose texture is the reference's noise. */
        const float detail =
            sr_max(texture - SR_NOISE_TEXTURE * sr_variance(a->reference_noise, level) -
                       sr_row_variance(a, level),
                   0);
        const float trust =
            mask * (a->streaked >> tile.z & 1 ? worth : 1) / (sharp + frame.blur * detail + astray);
        *sr_at(&a->masks, x, y, tile.z) = trust * sharp;
        *sr_at(&a->weights, x, y, tile.z) =
            trust * (sr_variance(a->reference_noise, level) + slack);
    }
}

#endif
