/* What the solve believes of pictures. For the 2 x 2 pixels of each cell it charges
 *
 *     E(brightness) + chroma * sum over two colour differences of E(difference - tint * brightness)
 *
 * where E(p) = grad(p)' K grad(p) + twist_weight * twist(p)^2, and for each pixel
 * bend_weight * laplacian(brightness)^2. */
#ifndef SR_KERNELS_PRIOR_H
#define SR_KERNELS_PRIOR_H

#include "kernels/planes.h"

enum { SR_PRIOR_ACROSS, SR_PRIOR_ALONG, SR_PRIOR_WEIGHTS, SR_PRIOR_TINT, SR_PRIOR_STIFFNESS, SR_PRIOR_PLANES };

/* K is held factored, so that rounding leaves it positive:
 * grad' K grad = xx * (x + slant * y)^2 + rest * y^2. */
typedef struct {
    float xx, slant, rest, twist_weight;
    float chroma, bend_weight;
    float tint[2];
} sr_prior;

/* `largest` is the larger eigenvalue of K. The stiffness is the most that the cell adds to the
 * normal matrix at each of its pixels, for brightness and for the colour differences. */
SR_INLINE void sr_store_prior(const sr_planes *planes, int x, int y, const sr_prior *p, float largest)
{
    const float stiffest = sr_max(largest, p->twist_weight);
    *sr_at(planes, x, y, SR_PRIOR_STIFFNESS) =
        sr_pack((stiffest + 16 * p->bend_weight) / 3, stiffest * p->chroma);
    *sr_at(planes, x, y, SR_PRIOR_ACROSS) = sr_pack(p->xx, p->slant);
    *sr_at(planes, x, y, SR_PRIOR_ALONG) = sr_pack(p->rest, p->twist_weight);
    *sr_at(planes, x, y, SR_PRIOR_WEIGHTS) = sr_pack(p->chroma, p->bend_weight);
    *sr_at(planes, x, y, SR_PRIOR_TINT) = sr_pack(p->tint[0], p->tint[1]);
}

SR_INLINE sr_prior sr_load_prior(const sr_planes *planes, int x, int y)
{
    const float a = *sr_at(planes, x, y, SR_PRIOR_ACROSS), b = *sr_at(planes, x, y, SR_PRIOR_ALONG);
    const float c = *sr_at(planes, x, y, SR_PRIOR_WEIGHTS), d = *sr_at(planes, x, y, SR_PRIOR_TINT);
    const sr_prior p = {sr_first(a), sr_second(a), sr_first(b),
                        sr_second(b), sr_first(c), sr_second(c), {sr_first(d), sr_second(d)}};
    return p;
}

/* An orthonormal basis: brightness, red less blue, and both less green. */
SR_INLINE void sr_to_opponent(const float rgb[3], float opponent[3])
{
    opponent[0] = (rgb[0] + rgb[1] + rgb[2]) * 0.57735027f;
    opponent[1] = (rgb[0] - rgb[2]) * 0.70710678f;
    opponent[2] = (rgb[0] - 2 * rgb[1] + rgb[2]) * 0.40824829f;
}

SR_INLINE void sr_from_opponent(const float opponent[3], float rgb[3])
{
    const float bright = opponent[0] * 0.57735027f, outer = bright + opponent[2] * 0.40824829f;
    rgb[0] = outer + opponent[1] * 0.70710678f;
    rgb[1] = bright - opponent[2] * 0.81649658f;
    rgb[2] = outer - opponent[1] * 0.70710678f;
}

/* A cell's pixels, and their differences along x, along y and crosswise, in the opponent basis. */
typedef struct {
    float corners[4][3];
    float x[3], y[3], twist[3];
} sr_quartet;

SR_INLINE void sr_load_quartet(const sr_planes *roots, int x, int y, sr_quartet *q)
{
    float along_x[3], along_y[3], twist[3];
    SR_UNROLL
    for (int color = 0; color < 3; color++) {
        const float *at = sr_at(roots, x, y, color);
        const float first = at[0], right = at[1], lower = at[roots->stride];
        const float last = at[roots->stride + 1];
        q->corners[0][color] = first;
        q->corners[1][color] = right;
        q->corners[2][color] = lower;
        q->corners[3][color] = last;
        along_x[color] = ((last - first) + (right - lower)) / 2;
        along_y[color] = ((last - first) - (right - lower)) / 2;
        twist[color] = ((first + last) - (right + lower)) / 2;
    }
    sr_to_opponent(along_x, q->x);
    sr_to_opponent(along_y, q->y);
    sr_to_opponent(twist, q->twist);
}

#endif
