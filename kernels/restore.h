/* Where the reference is itself shaken: the terms of a deconvolution of brightness from all frames.
 */
#ifndef SR_KERNELS_RESTORE_H
#define SR_KERNELS_RESTORE_H

#include "kernels/unshake.h"

enum { SR_FRAME_RESIDUAL, SR_REFERENCE_RESIDUAL, SR_SCENE_CHANGE, SR_RESIDUAL_PLANES };

typedef struct {
    sr_planes model, descent, residual;
    sr_planes floor; /* [colour]: the least that the step may leave; then its share of the step */
    sr_noise noise;  /* of the reference */
    int32_t width, height;
    float stiffness; /* the charge for a squared slope, over that for a squared residual */
    float edge;      /* squared slope over the noise's variance at which that has fallen to half */
    float darkest;   /* the floor, over the least value nearby */
    int32_t unused;
} sr_begin_descent_args;
SR_ASSERT_SIZE(sr_begin_descent_args, 96);

enum { SR_FLOOR_REACH = 8 };

/* Returns the least that a step may leave of one colour, and gives the mean nearby. What is dark
 * counts only if a whole square is, unlike a camera's halo; and flat ground cannot sink. */
SR_INLINE float sr_floor_at(SR_CONSTANT sr_begin_descent_args *a, SR_GLOBAL const float *at,
                            float *mean)
{
    float points[25], sum = 0, least = at[0], greatest = at[0];
    SR_UNROLL
    for (int n = 0; n < 25; n++) {
        const int64_t step = (int64_t)(n / 5 - 2) * a->model.stride + n % 5 - 2;
        sum += points[n] = at[SR_FLOOR_REACH / 2 * step];
    }
    SR_UNROLL
    for (int square = 0; square < 16; square++) {
        const int n = square + square / 4;
        const float highest =
            sr_max(sr_max(points[n], points[n + 1]), sr_max(points[n + 5], points[n + 6]));
        least = sr_min(least, highest);
        greatest = sr_max(greatest, highest);
    }
    *mean = sum / 25;
    return least - (1 - a->darkest) * sr_min(sr_abs(least), 2 * (greatest - least));
}

/* Tile, also of the rim, which is cleared. The prior's pull toward a smooth picture. */
SR_INLINE void sr_begin_descent(SR_CONSTANT sr_begin_descent_args *a, sr_tile tile)
{
    const int64_t steps[4] = {1, -1, a->model.stride, -a->model.stride};
    SR_EACH_ROW (j, tile.height) {
        const int y = tile.y + j;
        const float stiffness = y >= 0 && y < a->height ? a->stiffness : 0;
        SR_GLOBAL const float *model = sr_at(&a->model, tile.x, y, 0);
        SR_GLOBAL float *descent = sr_at(&a->descent, tile.x, y, 0),
                        *residual = sr_at(&a->residual, tile.x, y, 0);
        SR_GLOBAL float *floor = sr_at(&a->floor, tile.x, y, 0);
        SR_EACH_COLUMN (i, tile.width) {
            const float here = sr_brightness_at(&a->model, model + i);
            float pull = 0;
            SR_UNROLL
            for (int n = 0; n < 4; n++) {
                const float rise = sr_brightness_at(&a->model, model + i + steps[n]) - here;
                const float edge = a->edge * sr_variance(a->noise, here + rise / 2);
                pull += rise * edge / (edge + rise * rise);
            }
            descent[i] = (unsigned)(tile.x + i) < (unsigned)a->width ? stiffness * pull : 0;
            SR_UNROLL
            for (int64_t plane = 0; plane < SR_RESIDUAL_PLANES; plane++)
                residual[plane * a->residual.plane + i] = 0;
            float means[3];
            SR_UNROLL
            for (int64_t color = 0; color < 3; color++) {
                floor[color * a->floor.plane + i] =
                    sr_floor_at(a, model + color * a->model.plane + i, &means[color]);
                means[color] = sr_max(means[color], 0) + sr_sqrt(a->noise.offset) + 1e-6f;
            }
            /* A step errs in proportion to the light nearby, which would swamp what is far dimmer.
             */
            const float around = sr_brightness(means[0], means[1], means[2]);
            const float own = sr_square(sr_max(here, 0)) + a->noise.offset;
            const float sure = 1 / (1 + sr_square(sr_square(around / 3) / own));
            /* What a streak spreads has the hue of the light nearby. Equal steps in all colours
             * would leave red rims around a yellow window. */
            SR_UNROLL
            for (int64_t color = 0; color < 3; color++)
                floor[(3 + color) * a->floor.plane + i] = sure * means[color] / around;
        }
    }
}

typedef struct {
    sr_taken taken;    /* of one frame */
    sr_planes blurred; /* the model, as that frame would show it */
    sr_planes residual;
    float ceilings[3]; /* where the model is clipped */
    int32_t unused;
} sr_find_residual_args;
SR_ASSERT_SIZE(sr_find_residual_args, 80);

/* Run; a point is a pixel. */
SR_INLINE void sr_find_residual(SR_CONSTANT sr_find_residual_args *a, int x, int y, int z)
{
    SR_GLOBAL const uint16_t *places = sr_taken_places(&a->taken, x, y, 0);
    SR_GLOBAL const float *blurred = sr_at(&a->blurred, x, y, 0);
    float expected[3][SR_LANES], sums[SR_LANES];
    SR_EACH_LANE (lane) {
        const sr_reading r = sr_read_at_place(&a->blurred, blurred + lane, places[lane]);
        SR_UNROLL
        for (int color = 0; color < 3; color++)
            expected[color][lane] = r.rgb[color];
        sums[lane] = 0;
    }
    for (int plane = 0; plane < a->taken.planes; plane++) {
        SR_GLOBAL const float *values = sr_taken_values(&a->taken, x, y, 0, plane);
        const float share = a->taken.planes == 1 ? 1 : plane == 1 ? 0.5f : 0.25f;
        SR_EACH_LANE (lane) {
            const int color = sr_place_color(places[lane]) + plane;
            const float rgb[3] = {expected[0][lane], expected[1][lane], expected[2][lane]};
            const bool tells =
                (color < SR_NO_COLOR) & (values[lane] < sr_by_color(a->ceilings, color));
            const float gap = values[lane] - sr_by_color(rgb, color);
            sums[lane] += tells ? share * gap : 0;
        }
    }
    SR_GLOBAL float *residual = sr_at(&a->residual, x, y, 0);
    SR_EACH_LANE (lane)
        residual[lane] = sums[lane];
}

typedef struct {
    sr_convolve_args frame;     /* its residual, under the reference's streak */
    sr_convolve_args reference; /* and the other way round */
    sr_planes change;
} sr_cross_residuals_args;
SR_ASSERT_SIZE(sr_cross_residuals_args, 256);

/* Run. Blurs commute, so the two differ only where the scene changed, however wrong the model. */
SR_INLINE void sr_cross_residuals(SR_CONSTANT sr_cross_residuals_args *a, int x, int y, int z)
{
    float frame[1][SR_LANES] = {{0}}, reference[1][SR_LANES] = {{0}};
    sr_sum_taps(&a->frame, x, y, -1, 1, frame);
    sr_sum_taps(&a->reference, x, y, -1, 1, reference);
    SR_GLOBAL float *change = sr_at(&a->change, x, y, 0);
    SR_EACH_LANE (lane)
        change[lane] = frame[0][lane] - reference[0][lane];
}

typedef struct {
    sr_planes change, model, residual;
    sr_noise noise;  /* the variance that a mean change may reach on flat ground */
    float tolerance; /* and the share of the squared contrast nearby */
    int32_t unused;
} sr_drop_changes_args;
SR_ASSERT_SIZE(sr_drop_changes_args, 64);

enum { SR_CHANGE_REACH = 1, SR_CONTRAST_REACH = 4 };

/* Run. Leaves the residual out where the frame shows something else than the reference. */
SR_INLINE void sr_drop_changes(SR_CONSTANT sr_drop_changes_args *a, int x, int y, int z)
{
    enum { R = SR_CHANGE_REACH, SIDE = 2 * R + 1 };
    SR_GLOBAL const float *changes = sr_at(&a->change, x, y, 0), *green = sr_at(&a->model, x, y, 1);
    SR_GLOBAL float *residual = sr_at(&a->residual, x, y, 0);
    SR_EACH_LANE (lane) {
        float change = 0, contrast = 0;
        SR_UNROLL
        for (int n = 0; n < SIDE * SIDE; n++)
            change += changes[lane + (int64_t)(n / SIDE - R) * a->change.stride + n % SIDE - R] *
                      (1.0f / (SIDE * SIDE));
        SR_UNROLL
        for (int n = 0; n < 9; n++) {
            const int64_t step = (n / 3 - 1) * a->model.stride + n % 3 - 1;
            contrast +=
                sr_square(green[lane + SR_CONTRAST_REACH * step] - green[lane]) * (1.0f / 9);
        }
        const float limit = sr_variance(a->noise, green[lane]) + a->tolerance * contrast;
        residual[lane] /= 1 + sr_square(change * change / limit);
    }
}

typedef struct {
    sr_planes from, floor, model;
} sr_end_descent_args;
SR_ASSERT_SIZE(sr_end_descent_args, 48);

/* Run. A slight error beside a bright thing would be a black halo, so nothing falls below the
 * floor. */
SR_INLINE void sr_end_descent(SR_CONSTANT sr_end_descent_args *a, int x, int y, int z)
{
    SR_GLOBAL const float *from = sr_at(&a->from, x, y, 0), *floor = sr_at(&a->floor, x, y, 0);
    SR_GLOBAL float *model = sr_at(&a->model, x, y, 0);
    SR_UNROLL
    for (int64_t color = 0; color < 3; color++)
        SR_EACH_LANE (lane)
            model[color * a->model.plane + lane] =
                sr_max(from[color * a->from.plane + lane], floor[color * a->floor.plane + lane]);
}

#endif
