/* What the solve believes of pictures. For the 2 x 2 pixels of each cell it charges
 *
 *     E(brightness) + chroma * (E(first colour difference) + E(second colour difference))
 *     E = across * |gradient|^2 + (along . gradient)^2 + twist_weight * twist^2
 *
 * so smoothing is weak across an edge and strong along it. Gradients are taken along the cell's two
 * diagonals, and the twist is what a plane through the four pixels leaves. */
#ifndef SR_KERNELS_PRIOR_H
#define SR_KERNELS_PRIOR_H

#include "kernels/planes.h"

enum { SR_PRIOR_PLANES = 2 };

typedef struct {
    float across, chroma;
    float along[2];
} sr_prior;

/* `along` is the squared length of that vector. */
SR_INLINE float sr_twist_weight(float across, float along)
{
    return SR_TWIST_ACROSS * across + SR_TWIST_ALONG * along;
}

SR_INLINE void sr_store_prior(SR_CONSTANT sr_planes *planes, int x, int y, sr_prior p)
{
    *sr_at(planes, x, y, 0) = sr_pack(p.across, p.chroma);
    *sr_at(planes, x, y, 1) = sr_pack(p.along[0], p.along[1]);
}

SR_INLINE sr_prior sr_unpack_prior(float weights, float along)
{
    const sr_prior p = {sr_first(weights), sr_second(weights), {sr_first(along), sr_second(along)}};
    return p;
}

SR_INLINE sr_prior sr_load_prior(SR_CONSTANT sr_planes *planes, int x, int y)
{
    return sr_unpack_prior(*sr_at(planes, x, y, 0), *sr_at(planes, x, y, 1));
}

/* A cell's pixels by colour, and their differences: down to the right, up to the right, and the
 * twist. The first two are sqrt(2) times the gradient, the last twice the twist. */
typedef struct {
    float corners[3][4]; /* upper left, upper right, lower left, lower right */
    float falling[3], rising[3], twist[3];
} sr_quartet;

SR_INLINE void sr_fill_quartet(SR_ANY float *upper, SR_ANY float *lower, int color, sr_quartet *q)
{
    float *corners = q->corners[color];
    corners[0] = upper[0];
    corners[1] = upper[1];
    corners[2] = lower[0];
    corners[3] = lower[1];
    q->falling[color] = corners[3] - corners[0];
    q->rising[color] = corners[1] - corners[2];
    q->twist[color] = (corners[0] + corners[3]) - (corners[1] + corners[2]);
}

SR_INLINE float sr_sum_of_colors(const float v[3])
{
    return v[0] + v[1] + v[2];
}

#endif
