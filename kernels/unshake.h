/* Gives a shaken frame's samples back what its streak took, as a sharp picture tells it: the
 * model. */
#ifndef SR_KERNELS_UNSHAKE_H
#define SR_KERNELS_UNSHAKE_H

#include "kernels/reject.h"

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
                                      int place, int density)
{
    float across[4], down[4];
    sr_lagrange_weights((float)((sr_place_x(place) - SR_PLACE_CENTER) * density) / 128, across);
    sr_lagrange_weights((float)((sr_place_y(place) - SR_PLACE_CENTER) * density) / 128, down);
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

typedef struct {
    sr_taken taken;
    sr_planes change; /* the model less the same as the frame would blur it */
    sr_planes model;  /* at one point a pixel */
    sr_planes trust;  /* 0 to 1: a factor of each sample's weight */
    sr_noise noise, reference_noise;
    int32_t frame, density;         /* its slot in the batch; points a pixel of `change` */
    float bright_noise, tint_noise; /* in `change`, over the reference's variance */
    float doubt;                    /* share of the change's square that is taken for its error */
    float darkest;                  /* share of the model below which no change takes a sample */
} sr_unshake_args;
SR_ASSERT_SIZE(sr_unshake_args, 120);

SR_INLINE void sr_unshake_run(SR_CONSTANT sr_unshake_args *a, int x, int y, int density)
{
    SR_GLOBAL const uint16_t *places = sr_taken_places(&a->taken, x, y, a->frame);
    SR_GLOBAL const float *change = sr_at(&a->change, density * x, density * y, 0);
    SR_GLOBAL const float *green = sr_at(&a->model, x, y, 1);
    SR_GLOBAL float *trust = sr_at(&a->trust, x, y, 0);
    float changes[3][SR_LANES];
    SR_EACH_LANE (lane) {
        const sr_reading r =
            sr_read_at_place(&a->change, change + density * lane, places[lane], density);
        SR_GLOBAL const float *at = green + lane;
        const float slope = sr_square(at[1] - at[0]) + sr_square(at[a->model.stride] - at[0]);
        /* What is no more than the model's own noise would put that into every frame. */
        const float noise = sr_variance(a->reference_noise, at[0]);
        const float sure = sr_max(r.brightness - a->bright_noise * noise, 0);
        const float sure_tint = sr_max(r.tint - a->tint_noise * noise, 0);
        const float bright = sr_brightness(r.rgb[0], r.rgb[1], r.rgb[2]);
        SR_UNROLL
        for (int color = 0; color < 3; color++)
            changes[color][lane] = bright * sure / (r.brightness + 1e-20f) +
                                   (r.rgb[color] - bright) * sure_tint / (r.tint + 1e-20f);
        const float variance = sr_variance(a->noise, at[0]) + SR_SLACK * SR_SLACK * slope;
        trust[lane] = variance / (variance + a->doubt * (sure + sure_tint));
    }
    for (int plane = 0; plane < a->taken.planes; plane++) {
        SR_GLOBAL float *values = sr_taken_values(&a->taken, x, y, a->frame, plane);
        SR_EACH_LANE (lane) {
            const float rgb[3] = {changes[0][lane], changes[1][lane], changes[2][lane]};
            SR_GLOBAL const float *at = green + lane;
            const float model[3] = {at[-a->model.plane], at[0], at[a->model.plane]};
            const int color = sr_place_color(places[lane]) + plane;
            /* Beside a bright thing, a slight error of the streak would leave a black rim. */
            const float floor = sr_min(values[lane], a->darkest * sr_by_color(model, color));
            values[lane] = sr_max(values[lane] + sr_by_color(rgb, color), floor);
        }
    }
}

/* Run; a point is a pixel. A clipped sample is too large to change. */
SR_INLINE void sr_unshake(SR_CONSTANT sr_unshake_args *a, int x, int y, int z)
{
    if (a->density == 1)
        sr_unshake_run(a, x, y, 1);
    else
        sr_unshake_run(a, x, y, 2);
}

typedef struct {
    sr_planes trust, worth;
} sr_discount_args;
SR_ASSERT_SIZE(sr_discount_args, 32);

/* Point; a point is a patch. Its worth is the harmonic mean of its samples' trust. */
SR_INLINE void sr_discount(SR_CONSTANT sr_discount_args *a, int x, int y, int z)
{
    float doubt = 0;
    SR_UNROLL
    for (int n = 0; n < SR_PATCH * SR_PATCH; n++)
        doubt += 1 / *sr_at(&a->trust, SR_PATCH * x + n % SR_PATCH, SR_PATCH * y + n / SR_PATCH, 0);
    *sr_at(&a->worth, x, y, 0) = SR_PATCH * SR_PATCH / doubt;
}

#endif
