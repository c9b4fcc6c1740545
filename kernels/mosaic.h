/* Raw samples, and the colour that each one measures. */
#ifndef SR_KERNELS_MOSAIC_H
#define SR_KERNELS_MOSAIC_H

#include "kernels/math.h"

/* The most frames in one launch, where z counts them. */
enum { SR_BATCH = 24 };

/* What all frames of a burst share. */
typedef struct {
    int32_t width, height;
    int32_t channels; /* stored per site */
    int32_t planes;   /* measured per site: 1 under a mosaic, else 3 (monochrome feeds all three) */
    int32_t period_x, period_y;
    float inverse_x, inverse_y; /* of the periods */
    uint32_t colors[4];         /* two bits a site, sixteen a row */
} sr_mosaic;
SR_ASSERT_SIZE(sr_mosaic, 48);

/* The part of a frame that is on the device. */
typedef struct {
    SR_GLOBAL uint16_t *samples; /* at (left, top); aligned to 4 bytes */
    int32_t stride;              /* samples */
    int32_t left, top, right, bottom;
    float black, white;
    float gain; /* from sample less black to the reference's exposure, with white at 1 */
} sr_raw;
SR_ASSERT_SIZE(sr_raw, 40);

SR_INLINE bool sr_is_on_sensor(SR_CONSTANT sr_mosaic *m, int x, int y)
{
    return x >= 0 && y >= 0 && x < m->width && y < m->height;
}

/* Of a position that is not negative. */
SR_INLINE int sr_phase(int position, int period, float inverse)
{
    return position - period * (int)(((float)position + 0.5f) * inverse);
}

/* The colours of row y's sites, from the low bits up. */
SR_INLINE uint32_t sr_row_colors(SR_CONSTANT sr_mosaic *m, int y)
{
    const int row = sr_phase(y, m->period_y, m->inverse_y);
    const uint32_t first = m->colors[0], second = m->colors[1];
    const uint32_t third = m->colors[2], fourth = m->colors[3];
    const uint32_t upper = row < 2 ? first : second, lower = row < 6 ? third : fourth;
    return (row < 4 ? upper : lower) >> 16 * (row & 1);
}

SR_INLINE int sr_color_in_row(SR_CONSTANT sr_mosaic *m, uint32_t row_colors, int x)
{
    return (int)(row_colors >> 2 * sr_phase(x, m->period_x, m->inverse_x) & 3);
}

SR_INLINE int sr_color_at(SR_CONSTANT sr_mosaic *m, int x, int y)
{
    return sr_color_in_row(m, sr_row_colors(m, y), x);
}

/* The nearest position within [low, high) that has the same place in the pattern. */
SR_INLINE int sr_fold(int position, int low, int high, int period, float inverse)
{
    const int before = low + period - 1 - sr_phase(sr_imax(low - 1 - position, 0), period, inverse);
    const int after = high - period + sr_phase(sr_imax(position - high, 0), period, inverse);
    const int below_high = position < high ? position : after;
    return position < low ? before : below_high;
}

SR_INLINE int sr_site(SR_ANY sr_raw *raw, SR_CONSTANT sr_mosaic *m, int x, int y, int plane)
{
    return (y - raw->top) * raw->stride + (x - raw->left) * m->channels +
           sr_imin(plane, m->channels - 1);
}

SR_INLINE float sr_by_color(SR_ANY float values[3], int color)
{
    const float red = values[0], green = values[1], blue = values[2];
    const float other = color == 1 ? green : blue;
    return color == 0 ? red : other;
}

/* The sample of plane `plane` at (x, y), or at a like site if that lies outside the window. */
SR_INLINE float sr_folded_sample(SR_CONSTANT sr_raw *raw, SR_CONSTANT sr_mosaic *m, int x, int y,
                                 int plane, int *color)
{
    const int inner_x = sr_fold(x, raw->left, raw->right, m->period_x, m->inverse_x);
    const int inner_y = sr_fold(y, raw->top, raw->bottom, m->period_y, m->inverse_y);
    *color = sr_color_at(m, inner_x, inner_y) + plane;
    return raw->samples[sr_site(raw, m, inner_x, inner_y, plane)];
}

#endif
