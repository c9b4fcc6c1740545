/* How a frame's samples differ from the demosaiced reference, in patches of 4 x 4 pixels. */
#ifndef SR_KERNELS_COMPARE_H
#define SR_KERNELS_COMPARE_H

#include "kernels/planes.h"
#include "kernels/take.h"

/* Planes for each frame, of means over a patch: the samples' excess over the reference, the same
 * for red less blue and for green less both, and its square. */
enum { SR_EXCESS, SR_EXCESS_RED, SR_EXCESS_GREEN, SR_EXCESS_SQUARED, SR_EXCESS_PLANES };

/* Planes for the reference: its brightness, and its mean squared slope per pixel. */
enum { SR_LEVEL, SR_TEXTURE, SR_GUIDE_PLANES };

typedef struct {
    sr_taken taken;
    sr_planes reference, excess, guide;
    float ceilings[SR_BATCH]; /* where either the frame or the reference clips, before balancing */
    float balance[3];
    float red_weight, green_weight; /* one over twice the share of red sites; over that of green */
    float cut;                      /* as in sr_calibrate_args */
} sr_compare_args;
SR_ASSERT_SIZE(sr_compare_args, 200);

/* From `ceiling` on, a value tells only that there is at least so much light. Below, it is held
 * against all of `expected`: a dark thing in a bracket's long frame is far from a bright one in the
 * reference, however low that frame clips. */
SR_INLINE float sr_gap_below(float ceiling, float value, float expected)
{
    return value < ceiling ? value - expected : sr_max(ceiling - expected, 0);
}

/* A GPU's block has threads for several frames, whose loads then overlap. */
enum { SR_COMPARED_AT_ONCE = SR_LANES == 1 ? 4 : 1 };

/* Sums the columns of each patch; `sums` holds one number for each column and row of patches. */
SR_INLINE void sr_store_patches(SR_LOCAL float sums[][SR_TILE_H / SR_PATCH][SR_TILE_W], int count,
                                sr_tile tile, SR_CONSTANT sr_planes *to, int first_plane,
                                float scale)
{
    const int rows = tile.height / SR_PATCH;
    SR_GRID (i, n, tile.width / SR_PATCH, count * rows, SR_TILE_W / SR_PATCH,
             SR_COMPARED_AT_ONCE * SR_TILE_H) {
        SR_LOCAL const float *columns = &sums[n / rows][n % rows][SR_PATCH * i];
        *sr_at(to, tile.x / SR_PATCH + i, tile.y / SR_PATCH + n % rows, first_plane + n / rows) =
            (columns[0] + columns[1] + columns[2] + columns[3]) * scale;
    }
}

/* Tile; a point is a pixel, and the range is a multiple of SR_PATCH. */
SR_INLINE void sr_compare(SR_CONSTANT sr_compare_args *a, sr_tile tile)
{
    SR_SHARED float expected[3][SR_TILE_H][SR_TILE_W], slopes[2][SR_TILE_H][SR_TILE_W];
    SR_SHARED float sums[SR_COMPARED_AT_ONCE * SR_EXCESS_PLANES][SR_TILE_H / SR_PATCH][SR_TILE_W];
    const int rows = tile.height / SR_PATCH, stride = a->reference.stride;
    SR_GRID (i, row, tile.width, rows, SR_TILE_W, SR_TILE_H / SR_PATCH) {
        float level = 0, texture = 0;
        SR_UNROLL
        for (int k = 0; k < SR_PATCH; k++) {
            const int j = SR_PATCH * row + k;
            SR_GLOBAL const float *green = sr_at(&a->reference, tile.x + i, tile.y + j, 1);
            const float red = green[-a->reference.plane], blue = green[a->reference.plane];
            expected[0][j][i] = red;
            expected[1][j][i] = green[0];
            expected[2][j][i] = blue;
            slopes[0][j][i] = (green[1] - green[-1]) / 256;
            slopes[1][j][i] = (green[stride] - green[-stride]) / 256;
            level += (red + 2 * green[0] + blue) / 4;
            SR_UNROLL
            for (int color = -1; color <= 1; color++) {
                SR_GLOBAL const float *at = green + color * a->reference.plane;
                texture += (sr_square(at[1] - at[0]) + sr_square(at[stride] - at[0])) / 6;
            }
        }
        sums[SR_LEVEL][row][i] = level;
        sums[SR_TEXTURE][row][i] = texture;
    }
    SR_BARRIER();
    sr_store_patches(sums, SR_GUIDE_PLANES, tile, &a->guide, 0, 1.0f / (SR_PATCH * SR_PATCH));

    const int planes = a->taken.planes;
    for (int pass = 0; pass / planes * SR_COMPARED_AT_ONCE < a->taken.frame_count; pass++) {
        const int first = pass / planes * SR_COMPARED_AT_ONCE, plane = pass % planes;
        const int count = sr_imin(a->taken.frame_count - first, SR_COMPARED_AT_ONCE);
        SR_BARRIER();
        SR_GRID (i, n, tile.width, count * rows, SR_TILE_W,
                 SR_COMPARED_AT_ONCE * SR_TILE_H / SR_PATCH) {
            const int slot = n / rows, row = n % rows, frame = first + slot;
            const float frame_ceiling = a->ceilings[frame];
            float all = 0, red = 0, green = 0, squares = 0;
            SR_UNROLL
            for (int k = 0; k < SR_PATCH; k++) {
                const int j = SR_PATCH * row + k, x = tile.x + i, y = tile.y + j;
                const int place = *sr_taken_places(&a->taken, x, y, frame);
                const int color = sr_place_color(place) + plane;
                const float rgb[3] = {expected[0][j][i], expected[1][j][i], expected[2][j][i]};
                const float guess = sr_by_color(rgb, color) +
                                    slopes[0][j][i] * (float)(sr_place_x(place) - SR_PLACE_CENTER) +
                                    slopes[1][j][i] * (float)(sr_place_y(place) - SR_PLACE_CENTER);
                const float ceiling =
                    sr_min(frame_ceiling * sr_by_color(a->balance, color), a->cut);
                const float value = *sr_taken_values(&a->taken, x, y, frame, plane);
                const float gap = sr_gap_below(ceiling, value, guess);
                const float excess = color >= SR_NO_COLOR ? 0 : gap;
                const float to_red[3] = {a->red_weight, 0, -a->red_weight};
                const float to_green[3] = {-a->red_weight / 2, a->green_weight / 2,
                                           -a->red_weight / 2};
                all += excess;
                red += excess * sr_by_color(to_red, color);
                green += excess * sr_by_color(to_green, color);
                squares += excess * excess;
            }
            const float found[SR_EXCESS_PLANES] = {all, red, green, squares};
            SR_UNROLL
            for (int k = 0; k < SR_EXCESS_PLANES; k++) {
                SR_LOCAL float *sum = &sums[SR_EXCESS_PLANES * slot + k][row][i];
                const float so_far = *sum;
                *sum = found[k] + (plane > 0 ? so_far : 0);
            }
        }
        SR_BARRIER();
        if (plane == planes - 1)
            sr_store_patches(sums, SR_EXCESS_PLANES * count, tile, &a->excess,
                             SR_EXCESS_PLANES * first,
                             1.0f / (float)(SR_PATCH * SR_PATCH * planes));
    }
}

#endif
