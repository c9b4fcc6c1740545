/* Gives a shaken frame's samples back what its streak took, as a sharp picture tells it: the
 * model. */
#ifndef SR_KERNELS_UNSHAKE_H
#define SR_KERNELS_UNSHAKE_H

#include "kernels/reject.h"
#include "kernels/streak.h"

/* Points around a pixel's first that reading at a place needs. */
enum { SR_PLACE_REACH = 2 };

typedef struct {
    float rgb[3];
    float brightness, tint; /* their mean squares nearby */
} sr_reading;

SR_INLINE float sr_brightness(float red, float green, float blue)
{
    return (red + 2 * green + blue) / 4;
}

SR_INLINE float sr_brightness_at(SR_CONSTANT sr_planes *rgb, SR_GLOBAL const float *red)
{
    return sr_brightness(red[0], red[rgb->plane], red[2 * (int64_t)rgb->plane]);
}

/* Lagrange's weights of the points from -1 to 2, which also hold outside the middle two. */
SR_INLINE void sr_lagrange_weights(float t, float weights[4])
{
    const float inner = t * (t - 1), outer = (t + 1) * (t - 2);
    weights[0] = inner * (t - 2) * (-1.0f / 6);
    weights[1] = outer * (t - 1) * 0.5f;
    weights[2] = outer * t * -0.5f;
    weights[3] = inner * (t + 1) * (1.0f / 6);
}

/* Three planes at a sample's place; `at` is the point in the middle of its pixel. */
SR_INLINE sr_reading sr_read_at_place(SR_CONSTANT sr_planes *rgb, SR_GLOBAL const float *at,
                                      int place)
{
    float across[4], down[4];
    sr_lagrange_weights((float)(sr_place_x(place) - SR_PLACE_CENTER) / 128, across);
    sr_lagrange_weights((float)(sr_place_y(place) - SR_PLACE_CENTER) / 128, down);
    sr_reading reading = {{0, 0, 0}, 0, 0};
    SR_UNROLL
    for (int n = 0; n < 16; n++) {
        const int i = n % 4, j = n / 4;
        SR_GLOBAL const float *point = at + (int64_t)(j - 1) * rgb->stride + i - 1;
        const float red = point[0], green = point[rgb->plane],
                    blue = point[2 * (int64_t)rgb->plane];
        const float weight = across[i] * down[j];
        reading.rgb[0] += weight * red;
        reading.rgb[1] += weight * green;
        reading.rgb[2] += weight * blue;
        if ((i + j) % 2 == 0) {
            reading.brightness += sr_square(sr_brightness(red, green, blue)) / 8;
            reading.tint += (sr_square(red - green) + sr_square(blue - green)) / 16;
        }
    }
    return reading;
}

/* What both ways of unshaking have in common. */
typedef struct {
    sr_taken taken;
    sr_planes model;  /* at one point a pixel */
    sr_planes doubts; /* [slot], for each column of a patch: the sum of sr_added_doubt */
    sr_noise reference_noise;
    float bright_noise, tint_noise; /* in a change, over the reference's variance */
    float doubt;                    /* share of a change's square that is taken for its error */
    float darkest;                  /* share of the model below which no change takes a sample */
} sr_unshaking;

/* How much a change of this square adds to the variance of a sample at `green` in the model. */
SR_INLINE float sr_added_doubt(SR_CONSTANT sr_unshaking *u, sr_noise noise,
                               SR_GLOBAL const float *green, float square)
{
    const float slope =
        sr_square(green[1] - green[0]) + sr_square(green[u->model.stride] - green[0]);
    return u->doubt * square / (sr_variance(noise, green[0]) + SR_SLACK * SR_SLACK * slope);
}

/* A clipped sample is too large to change. Beside a bright thing, a slight error of the streak
 * would leave a black rim. */
SR_INLINE float sr_changed_sample(SR_CONSTANT sr_unshaking *u, SR_GLOBAL const float *green,
                                  int color, float value, float change)
{
    const float model[3] = {green[-u->model.plane], green[0], green[u->model.plane]};
    return sr_max(value + change, sr_min(value, u->darkest * sr_by_color(model, color)));
}

typedef struct {
    sr_unshaking common;
    sr_planes change; /* the model less the same as the frame would blur it */
    sr_noise noise;
    int32_t slot, unused;
} sr_unshake_args;
SR_ASSERT_SIZE(sr_unshake_args, 120);

SR_INLINE void sr_unshake_row(SR_CONSTANT sr_unshake_args *a, int x, int y, float doubts[SR_LANES])
{
    SR_CONSTANT sr_unshaking *u = &a->common;
    SR_GLOBAL const uint16_t *places = sr_taken_places(&u->taken, x, y, a->slot);
    SR_GLOBAL const float *change = sr_at(&a->change, x, y, 0);
    SR_GLOBAL const float *green = sr_at(&u->model, x, y, 1);
    float changes[3][SR_LANES];
    sr_foresee(sr_taken_places(&u->taken, x, y + SR_PATCH, a->slot), 2 * SR_LANES);
    sr_foresee(sr_taken_values(&u->taken, x, y + SR_PATCH, a->slot, 0), 4 * SR_LANES);
    SR_UNROLL
    for (int color = 0; color < 3; color++) {
        sr_foresee(sr_at(&u->model, x, y + SR_PATCH, color), 4 * SR_LANES);
        sr_foresee(sr_at(&a->change, x, y + SR_PATCH + 2, color), 4 * SR_LANES);
    }
    SR_EACH_LANE (lane) {
        const sr_reading r = sr_read_at_place(&a->change, change + lane, places[lane]);
        /* What is no more than the model's own noise would put that into every frame. */
        const float noise = sr_variance(u->reference_noise, green[lane]);
        const float sure = sr_max(r.brightness - u->bright_noise * noise, 0);
        const float sure_tint = sr_max(r.tint - u->tint_noise * noise, 0);
        const float bright = sr_brightness(r.rgb[0], r.rgb[1], r.rgb[2]);
        SR_UNROLL
        for (int color = 0; color < 3; color++)
            changes[color][lane] = bright * sure / (r.brightness + 1e-20f) +
                                   (r.rgb[color] - bright) * sure_tint / (r.tint + 1e-20f);
        doubts[lane] += sr_added_doubt(u, a->noise, green + lane, sure + sure_tint);
    }
    for (int plane = 0; plane < u->taken.planes; plane++) {
        SR_GLOBAL float *values = sr_taken_values(&u->taken, x, y, a->slot, plane);
        SR_EACH_LANE (lane) {
            const float rgb[3] = {changes[0][lane], changes[1][lane], changes[2][lane]};
            const int color = sr_place_color(places[lane]) + plane;
            values[lane] =
                sr_changed_sample(u, green + lane, color, values[lane], sr_by_color(rgb, color));
        }
    }
}

/* Run; a point is a column of a patch. */
SR_INLINE void sr_unshake(SR_CONSTANT sr_unshake_args *a, int x, int row, int z)
{
    float doubts[SR_LANES] = {0};
    SR_KEEP_ROLLED
    for (int j = 0; j < SR_PATCH; j++)
        sr_unshake_row(a, x, SR_PATCH * row + j, doubts);
    SR_GLOBAL float *to = sr_at(&a->common.doubts, x, row, a->slot);
    SR_EACH_LANE (lane)
        to[lane] = doubts[lane];
}

typedef struct {
    sr_unshaking common;
    sr_planes fine; /* a solved model, at a point for each cell */
    sr_filter filters[SR_BATCH];
    sr_noise noises[SR_BATCH];
    int32_t slots[SR_BATCH];
    int32_t left, top; /* of the planes' origin, on the sensor */
    int32_t count, unused;
} sr_unshake_finely_args;
SR_ASSERT_SIZE(sr_unshake_finely_args, 1368);

/* Cells along a row that are done for each lane. A CPU does both of a pixel's and picks one, which
 * is far quicker than to gather. A kind of sample is one that the same cells serve. */
enum { SR_SPANNED = SR_LANES > 1 ? 2 : 1, SR_SPAN = SR_SPANNED * SR_LANES };

/* The model less itself under the streak, for a span of cells from each of `rows` on. */
SR_INLINE void sr_subtract_streak(SR_CONSTANT sr_unshake_finely_args *a, SR_CONSTANT sr_filter *f,
                                  int x, int y, SR_GLOBAL const float *rows[SR_PATCH],
                                  float changes[SR_PATCH][SR_SPAN])
{
    const int column = sr_panel_at(f->across, a->left + x), row = sr_panel_at(f->down, a->top + y);
    SR_GLOBAL const sr_tap *taps = sr_panel_taps(f, column, row);
    const float lower = sr_panel_share(f->down, row, (float)(a->top + y) + 1.5f);
    float right[SR_SPAN];
    SR_VECTORIZE
    for (int i = 0; i < SR_SPAN; i++) {
        const int pixel = a->left + x + i / SR_SPANNED;
        right[i] = sr_panel_share(f->across, column, (float)pixel);
        SR_UNROLL
        for (int j = 0; j < SR_PATCH; j++)
            changes[j][i] = rows[j][i];
    }
    SR_KEEP_ROLLED
    for (int n = SR_TAP_GROUP; n < SR_TAP_GROUP + taps->dx; n += SR_TAP_GROUP) {
        const sr_tap_group group = sr_blend_taps(taps + n, lower, -a->fine.stride, -1);
        SR_VECTORIZE
        for (int i = 0; i < SR_SPAN; i++) {
            SR_UNROLL
            for (int j = 0; j < SR_PATCH; j++)
                changes[j][i] = -sr_add_taps(-changes[j][i], &group, right[i], rows[j] + i);
        }
    }
}

/* Of each sample of a run of patches, in its own cell; `colors` are filled too. */
SR_INLINE void sr_find_changes(SR_CONSTANT sr_unshake_finely_args *a, int n, int x, int y,
                               int plane, int colors[SR_PATCH][SR_LANES],
                               float changes[SR_PATCH][SR_LANES])
{
    int kinds[SR_PATCH][SR_LANES], rights[SR_PATCH][SR_LANES], undone[SR_PATCH];
    SR_UNROLL
    for (int j = 0; j < SR_PATCH; j++) {
        SR_GLOBAL const uint16_t *places = sr_taken_places(&a->common.taken, x, y + j, a->slots[n]);
        sr_foresee(places + SR_PATCH * a->common.taken.width, 2 * SR_LANES);
        sr_foresee(sr_taken_values(&a->common.taken, x, y + j, a->slots[n], plane), 4 * SR_LANES);
        int present = 0;
        SR_EACH_LANE (lane) {
            const int place = places[lane];
            colors[j][lane] = sr_place_color(place) % SR_NO_COLOR;
            rights[j][lane] = sr_place_x(place) >> 6;
            kinds[j][lane] =
                4 * colors[j][lane] + 2 * (sr_place_y(place) >> 6) + rights[j][lane] / SR_SPANNED;
            present |= 1 << kinds[j][lane];
            changes[j][lane] = 0;
        }
        undone[j] = present;
    }
    do {
        SR_GLOBAL const float *rows[SR_PATCH];
        int kind[SR_PATCH];
        float spans[SR_PATCH][SR_SPAN];
        SR_UNROLL
        for (int j = 0; j < SR_PATCH; j++) {
            kind[j] = undone[j] ? __builtin_ctz(undone[j]) : kinds[j][0];
            undone[j] &= undone[j] - 1;
            rows[j] = sr_at(&a->fine, 2 * x + kind[j] % 2, 2 * (y + j) + kind[j] / 2 % 2,
                            plane + kind[j] / 4);
        }
        sr_subtract_streak(a, &a->filters[n], x, y, rows, spans);
        SR_UNROLL
        for (int j = 0; j < SR_PATCH; j++)
            SR_EACH_LANE (lane) {
                const float first = spans[j][SR_SPANNED * lane],
                            last = spans[j][SR_SPANNED * (lane + 1) - 1];
                const float change = rights[j][lane] ? last : first;
                changes[j][lane] = kinds[j][lane] == kind[j] ? change : changes[j][lane];
            }
    } while (SR_LANES > 1 && (undone[0] | undone[1] | undone[2] | undone[3]));
}

/* Run; a point is a column of a patch, and y counts frames within rows. A solved model has so
 * little noise, and such fine points, that each sample needs the change only of its own cell and
 * colour. */
SR_INLINE void sr_unshake_finely(SR_CONSTANT sr_unshake_finely_args *a, int x, int rows, int z)
{
    SR_CONSTANT sr_unshaking *u = &a->common;
    const int n = rows % a->count, y = SR_PATCH * (rows / a->count), slot = a->slots[n];
    const sr_noise noise = a->noises[n];
    float doubts[SR_LANES] = {0};
    for (int plane = 0; plane < u->taken.planes; plane++) {
        int colors[SR_PATCH][SR_LANES];
        float changes[SR_PATCH][SR_LANES];
        sr_find_changes(a, n, x, y, plane, colors, changes);
        SR_UNROLL
        for (int j = 0; j < SR_PATCH; j++) {
            SR_GLOBAL float *values = sr_taken_values(&u->taken, x, y + j, slot, plane);
            SR_GLOBAL const float *green = sr_at(&u->model, x, y + j, 1);
            SR_EACH_LANE (lane) {
                const float square = sr_square(changes[j][lane]);
                const float sure =
                    square / (square + 1e-20f +
                              u->bright_noise * sr_variance(u->reference_noise, green[lane]));
                doubts[lane] += sr_added_doubt(u, noise, green + lane, sure * square);
                values[lane] = sr_changed_sample(u, green + lane, colors[j][lane] + plane,
                                                 values[lane], sure * changes[j][lane]);
            }
        }
    }
    SR_GLOBAL float *to = sr_at(&u->doubts, x, y / SR_PATCH, slot);
    SR_EACH_LANE (lane)
        to[lane] = doubts[lane] / (float)u->taken.planes;
}

typedef struct {
    sr_planes doubts, worth;
} sr_discount_args;
SR_ASSERT_SIZE(sr_discount_args, 32);

/* Tile; a point is a patch, and z counts slots. Its worth is one over its samples' mean variance.
 */
SR_INLINE void sr_discount(SR_CONSTANT sr_discount_args *a, sr_tile tile)
{
    SR_EACH (i, j, tile, 0, 0) {
        SR_GLOBAL const float *doubts =
            sr_at(&a->doubts, SR_PATCH * tile.x, tile.y + j, tile.z) + SR_PATCH * i;
        *sr_at(&a->worth, tile.x + i, tile.y + j, tile.z) =
            1 / (1 + (doubts[0] + doubts[1] + doubts[2] + doubts[3]) / (SR_PATCH * SR_PATCH));
    }
}

#endif
