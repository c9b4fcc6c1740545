/* For each pixel, a 3 x 3 colour block that bounds the normal matrix from above. Dividing by it
 * leaves no eigenvalue over 1, whatever the burst, so fixed Chebyshev coefficients are safe. */
#ifndef SR_KERNELS_PRECONDITION_H
#define SR_KERNELS_PRECONDITION_H

#include "kernels/prior.h"

/* The block as L D L', two numbers a plane: l10 and 1 / d0, l20 and 1 / d1, l21 and 1 / d2. */
enum { SR_FACTOR_PLANES = 3 };

typedef struct {
    sr_planes roots, prior, bounds, factors;
} sr_precondition_args;
SR_ASSERT_SIZE(sr_precondition_args, 64);

/* Tile; a point is a pixel. */
SR_INLINE void sr_precondition(const sr_precondition_args *a, sr_tile tile)
{
    enum { W = SR_TILE_W + 1, H = SR_TILE_H + 1, RR = 0, RG, RB, GG, GB, BB, ENTRIES };
    SR_SHARED float cells[ENTRIES][H * W];
    SR_EACH (i, j, tile, 1, 1) {
        const sr_prior p = sr_load_prior(&a->prior, tile.x + i - 1, tile.y + j - 1);
        const float xy = p.xx * p.slant, yy = xy * p.slant + p.rest;
        const float stiffest = sr_max((p.xx + yy) / 2 + sr_sqrt(sr_square((p.xx - yy) / 2) + xy * xy),
                                      p.twist_weight);
        const float first[3] = {-p.tint[0], 1, 0}, second[3] = {-p.tint[1], 0, 1};
        float u[3], v[3];
        sr_from_opponent(first, u);
        sr_from_opponent(second, v);
        const float bright = (stiffest + 16 * p.bend_weight) / 3, tinted = stiffest * p.chroma;
        cells[RR][j * W + i] = bright + tinted * (u[0] * u[0] + v[0] * v[0]);
        cells[RG][j * W + i] = bright + tinted * (u[0] * u[1] + v[0] * v[1]);
        cells[RB][j * W + i] = bright + tinted * (u[0] * u[2] + v[0] * v[2]);
        cells[GG][j * W + i] = bright + tinted * (u[1] * u[1] + v[1] * v[1]);
        cells[GB][j * W + i] = bright + tinted * (u[1] * u[2] + v[1] * v[2]);
        cells[BB][j * W + i] = bright + tinted * (u[2] * u[2] + v[2] * v[2]);
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j, n = j * W + i;
        float m[ENTRIES], data[3];
        SR_UNROLL
        for (int k = 0; k < ENTRIES; k++)
            m[k] = cells[k][n] + cells[k][n + 1] + cells[k][n + W] + cells[k][n + W + 1];
        SR_UNROLL
        for (int color = 0; color < 3; color++)
            data[color] =
                4 * sr_square(*sr_at(&a->roots, x, y, color)) * *sr_at(&a->bounds, x, y, color);
        const float inverse0 = 1 / (m[RR] + data[0]), l10 = m[RG] * inverse0, l20 = m[RB] * inverse0;
        const float inverse1 = 1 / (m[GG] + data[1] - l10 * m[RG]);
        const float coupling = m[GB] - l20 * m[RG], l21 = coupling * inverse1;
        const float inverse2 = 1 / (m[BB] + data[2] - l20 * m[RB] - l21 * coupling);
        *sr_at(&a->factors, x, y, 0) = sr_pack(l10, inverse0);
        *sr_at(&a->factors, x, y, 1) = sr_pack(l20, inverse1);
        *sr_at(&a->factors, x, y, 2) = sr_pack(l21, inverse2);
    }
}

/* Divides `v` by the block of pixel (x, y). */
SR_INLINE void sr_divide_by_block(const sr_planes *factors, int x, int y, float v[3])
{
    const float a = *sr_at(factors, x, y, 0), b = *sr_at(factors, x, y, 1);
    const float c = *sr_at(factors, x, y, 2), l10 = sr_first(a), l20 = sr_first(b);
    const float green = v[1] - l10 * v[0];
    v[2] = (v[2] - l20 * v[0] - sr_first(c) * green) * sr_second(c);
    v[1] = green * sr_second(b) - sr_first(c) * v[2];
    v[0] = v[0] * sr_second(a) - l10 * v[1] - l20 * v[2];
}

#endif
