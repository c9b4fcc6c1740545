/* Packs the cells into readings, and finds how stiffly those tie each pixel, at most. With the
 * prior's stiffness this gives a 3 x 3 colour block that bounds the normal matrix from above:
 * dividing by it leaves no eigenvalue over 1, whatever the burst, so fixed Chebyshev coefficients
 * are safe. */
#ifndef SR_KERNELS_BOUND_H
#define SR_KERNELS_BOUND_H

#include "kernels/readings.h"

typedef struct {
    sr_planes cells, readings, bounds;
    float pedestal;
    int32_t unused;
} sr_bound_args;
SR_ASSERT_SIZE(sr_bound_args, 56);

/* A bound is kept as ten bits of a float from 1 to 2^32, rounded up; a word holds three. */
SR_INLINE uint32_t sr_encode_bound(float bound, int color)
{
    return (((sr_bits(sr_clamp(bound, 1, 4e9f)) - sr_bits(1)) >> 18) + 1) << (10 * color);
}

SR_INLINE float sr_decode_bound(float word, int color)
{
    return sr_from_bits(((sr_bits(word) >> (10 * color) & 1023) << 18) + sr_bits(1));
}

/* How much a cell reads of each of the four pixels along an axis. Returns their sum. */
SR_INLINE float sr_footprint(float d, float shares[4])
{
    const sr_taps taps = sr_taps_at(d);
    shares[0] = sr_abs(taps.before) / 2;
    shares[1] = (taps.before + taps.at) / 2;
    shares[2] = (taps.at + taps.after) / 2;
    shares[3] = sr_abs(taps.after) / 2;
    return shares[0] + shares[1] + shares[2] + shares[3];
}

/* The means and the codes of each colour. */
SR_INLINE void sr_ask_for_cells(SR_CONSTANT sr_planes *cells, int x, int y, int count,
                                sr_early_row rows[3][2])
{
    SR_UNROLL
    for (int n = 0; n < 6; n++)
        rows[n / 2][n % 2] =
            sr_ask_for(sr_at(cells, 0, 0, (n % 2 ? SR_CELL_CODE : SR_CELL_MEAN) + n / 2),
                       y * cells->stride + x, count);
}

/* Strip; a point is a pixel. By Cauchy-Schwarz, a cell that reads the pixels with shares s adds no
 * more to the normal matrix than the diagonal weight * |s| * sum(|s|). */
SR_INLINE void sr_bound(SR_CONSTANT sr_bound_args *a, sr_tile strip)
{
    /* What each column's cells add to the four columns they read: in the row that is complete, and
     * in the three rows to come. */
    SR_SHARED float complete[3][4][SR_STRIP_COLUMNS];
    float pending[3][4][3][SR_OWN] = {{{{0}}}}, words[3][SR_OWN];
    const int left = strip.x - SR_STRIP_RIM, count = strip.width + 2 * SR_STRIP_RIM;
    sr_early_row coming[3][2];
    sr_ask_for_cells(&a->cells, left, strip.y - 2, count, coming);
    SR_KEEP_ROLLED
    for (int y = strip.y - 2; y <= strip.y + strip.height; y++) {
        sr_early_row cells[3][2];
        SR_UNROLL
        for (int n = 0; n < 6; n++)
            cells[n / 2][n % 2] = coming[n / 2][n % 2];
        sr_ask_for_cells(&a->cells, left, y + 1, count, coming);
        SR_UNROLL
        for (int color = 0; color < 3; color++)
            SR_ACROSS_AHEAD (i, count, coming[color], 2) {
                words[color][SR_MINE(i)] = sr_encode_reading(
                    sr_point_of(cells[color][0], i),
                    sr_decode_centroid(sr_point_of(cells[color][1], i)), a->pedestal);
                const sr_cell_reading c =
                    sr_decode_reading(words[color][SR_MINE(i)], 1, a->pedestal);
                float across[4], down[4];
                const float weight =
                    c.weight * sr_footprint(c.dx, across) * sr_footprint(c.dy, down);
                SR_UNROLL
                for (int k = 0; k < 4; k++) {
                    float(*rows)[SR_OWN] = pending[color][k];
                    complete[color][k][i] = rows[0][SR_MINE(i)] + weight * across[k] * down[0];
                    rows[0][SR_MINE(i)] = rows[1][SR_MINE(i)] + weight * across[k] * down[1];
                    rows[1][SR_MINE(i)] = rows[2][SR_MINE(i)] + weight * across[k] * down[2];
                    rows[2][SR_MINE(i)] = weight * across[k] * down[3];
                }
            }
        const bool is_own_row = y >= strip.y && y < strip.y + strip.height;
        SR_UNROLL
        for (int color = 0; color < 3; color++)
            SR_BETWEEN (i, SR_STRIP_RIM, is_own_row ? SR_STRIP_RIM + strip.width : 0)
                *sr_at(&a->readings, left + i, y, color) = words[color][SR_MINE(i)];
        SR_BARRIER();
        SR_ACROSS (i, y > strip.y ? strip.width : 0) {
            const int n = i + SR_STRIP_RIM;
            uint32_t word = 0;
            SR_UNROLL
            for (int color = 0; color < 3; color++)
                word |= sr_encode_bound(complete[color][0][n + 1] + complete[color][1][n] +
                                            complete[color][2][n - 1] + complete[color][3][n - 2],
                                        color);
            *sr_at(&a->bounds, strip.x + i, y - 1, 0) = sr_from_bits(word);
        }
        SR_BARRIER();
    }
}

#endif
