/* The grey pyramid that frames are compared on. Level 0 has half the sensor's resolution. A value
 * is the root of brightness plus SR_GREY_OFFSET, which levels the noise, and is negated where a
 * sample was clipped. */
#ifndef SR_KERNELS_GREY_H
#define SR_KERNELS_GREY_H

#include "kernels/mosaic.h"

#define SR_GREY_OFFSET 0.01f

/* One level of a batch of frames. */
typedef struct {
    SR_GLOBAL float *pixels;
    int64_t frame_stride;
    int32_t width, height;
} sr_grey_level;

SR_INLINE SR_GLOBAL float *sr_grey_row(SR_ANY sr_grey_level *level, int y, int z)
{
    return level->pixels + z * level->frame_stride + (int64_t)y * level->width;
}

SR_INLINE float sr_grey_between(SR_CONSTANT sr_grey_level *grey, float x, float y, int z)
{
    const float inner_x = sr_clamp(x, 0, (float)grey->width - 1);
    const float inner_y = sr_clamp(y, 0, (float)grey->height - 1);
    const int left = (int)inner_x, right = sr_imin(left + 1, grey->width - 1), top = (int)inner_y;
    SR_GLOBAL const float *upper = sr_grey_row(grey, top, z);
    SR_GLOBAL const float *lower = sr_grey_row(grey, sr_imin(top + 1, grey->height - 1), z);
    return sr_mix(sr_mix(sr_abs(upper[left]), sr_abs(upper[right]), inner_x - (float)left),
                  sr_mix(sr_abs(lower[left]), sr_abs(lower[right]), inner_x - (float)left),
                  inner_y - (float)top);
}

typedef struct {
    sr_raw frame;
    sr_mosaic mosaic;
    sr_grey_level to;
    float balance[3];
    float ceiling; /* frames that clip at different levels look alike when all are cut at one */
} sr_grey_args;
SR_ASSERT_SIZE(sr_grey_args, 128);

/* One more than the balanced value, so that the sign is free to mark clipping. */
SR_INLINE float sr_marked_sample(SR_CONSTANT sr_grey_args *a, SR_CONSTANT sr_raw *raw, float sample,
                                 int color)
{
    const float value = (sample - raw->black) * raw->gain;
    const float raised = sr_min(value, a->ceiling) * sr_by_color(a->balance, color) + 1.0f;
    return value >= a->ceiling ? -raised : raised;
}

SR_INLINE float sr_marked_mean(SR_CONSTANT sr_grey_args *a, float red, float green, float blue)
{
    const float r = sr_marked_sample(a, &a->frame, red, 0),
                g = sr_marked_sample(a, &a->frame, green, 1),
                b = sr_marked_sample(a, &a->frame, blue, 2);
    const float mean = (sr_abs(r) + sr_abs(g) + sr_abs(b)) * (1.0f / 3);
    return sr_min(r, sr_min(g, b)) < 0 ? -mean : mean;
}

/* Binomial; its zero at the Nyquist frequency removes the mosaic's colour carriers. */
SR_INLINE float sr_eight_taps(SR_LOCAL const float *v, int64_t step)
{
    return (sr_abs(v[0]) + sr_abs(v[7 * step]) + 7 * (sr_abs(v[step]) + sr_abs(v[6 * step])) +
            21 * (sr_abs(v[2 * step]) + sr_abs(v[5 * step])) +
            35 * (sr_abs(v[3 * step]) + sr_abs(v[4 * step]))) *
           (1.0f / 128);
}

/* Tile; a point is a pixel of level 0. */
SR_INLINE void sr_grey(SR_CONSTANT sr_grey_args *a, sr_tile tile)
{
    enum { W = 2 * SR_TILE_W + 6, H = 2 * SR_TILE_H + 6 };
    SR_SHARED float sites[H * W];
    SR_SHARED float columns[SR_TILE_H][W];
    SR_CONSTANT sr_raw *raw = &a->frame;
    SR_CONSTANT sr_mosaic *m = &a->mosaic;
    const int left = 2 * tile.x - 3, top = 2 * tile.y - 3;
    const int width = 2 * tile.width + 6, height = 2 * tile.height + 6;

    /* Rows are read whole, and only the rim site by site. */
    const int first = sr_imax(-left, 0), inner = sr_imin(width, m->width - left) - first;
    SR_EACH_ROW (j, height) {
        const int y = sr_fold(top + j, raw->top, raw->bottom, m->period_y, m->inverse_y);
        SR_GLOBAL const uint16_t *row = raw->samples + sr_site(raw, m, left + first, y, 0);
        const uint32_t colors = sr_row_colors(m, y);
        SR_LOCAL float *to = &sites[j * W + first];
        if (m->planes == 1)
            SR_EACH_COLUMN (i, inner)
                to[i] =
                    sr_marked_sample(a, raw, row[i], sr_color_in_row(m, colors, left + first + i));
        else if (m->channels == 1)
            SR_EACH_COLUMN (i, inner)
                to[i] = sr_marked_mean(a, row[i], row[i], row[i]);
        else
            SR_EACH_COLUMN (i, inner)
                to[i] = sr_marked_mean(a, row[3 * i], row[3 * i + 1], row[3 * i + 2]);
    }
    SR_EACH_ROW (j, inner < width ? height : 0)
        SR_EACH_COLUMN (n, width - inner) {
            const int i = n < first ? n : n + inner;
            float samples[3];
            int color;
            SR_UNROLL
            for (int plane = 2; plane >= 0; plane--)
                samples[plane] = sr_folded_sample(raw, m, left + i, top + j, plane, &color);
            sites[j * W + i] = m->planes == 1
                                   ? sr_marked_sample(a, raw, samples[0], color)
                                   : sr_marked_mean(a, samples[0], samples[1], samples[2]);
        }
    SR_BARRIER();
    SR_GRID (i, j, width, tile.height, W, SR_TILE_H) {
        SR_LOCAL const float *column = &sites[2 * j * W + i];
        const float mean = sr_eight_taps(column, W);
        columns[j][i] = sr_min(column[3 * W], column[4 * W]) < 0 ? -mean : mean;
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0) {
        SR_LOCAL const float *row = &columns[j][2 * i];
        const float root = sr_sqrt(sr_max(sr_eight_taps(row, 1) - 1.0f + SR_GREY_OFFSET, 1e-4f));
        sr_grey_row(&a->to, tile.y + j, tile.z)[tile.x + i] =
            sr_min(row[3], row[4]) < 0 ? -root : root;
    }
}

typedef struct {
    sr_grey_level from, to;
} sr_shrink_args;
SR_ASSERT_SIZE(sr_shrink_args, 48);

SR_INLINE float sr_six_taps(SR_ANY float v[6])
{
    const float mean = (sr_abs(v[0]) + sr_abs(v[5]) + 5 * (sr_abs(v[1]) + sr_abs(v[4])) +
                        10 * (sr_abs(v[2]) + sr_abs(v[3]))) *
                       (1.0f / 32);
    return sr_min(v[2], v[3]) < 0 ? -mean : mean;
}

/* Tile; a point is a pixel of the next level, which has half the resolution. */
SR_INLINE void sr_shrink(SR_CONSTANT sr_shrink_args *a, sr_tile tile)
{
    enum { W = 2 * SR_TILE_W + 4 };
    SR_SHARED float columns[SR_TILE_H][W];
    const int left = 2 * tile.x - 2, width = 2 * tile.width + 4;
    const int first = sr_imax(-left, 0), inner = sr_imin(width, a->from.width - left) - first;
    SR_GRID (i, j, inner, tile.height, W, SR_TILE_H) {
        float column[6];
        SR_UNROLL
        for (int k = 0; k < 6; k++) {
            const int y = sr_iclamp(2 * (tile.y + j) - 2 + k, 0, a->from.height - 1);
            column[k] = sr_grey_row(&a->from, y, tile.z)[left + first + i];
        }
        columns[j][first + i] = sr_six_taps(column);
    }
    SR_BARRIER();
    SR_GRID (n, j, width - inner, tile.height, 8, SR_TILE_H)
        columns[j][n < first ? n : n + inner] = columns[j][n < first ? first : first + inner - 1];
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0)
        sr_grey_row(&a->to, tile.y + j, tile.z)[tile.x + i] = sr_six_taps(&columns[j][2 * i]);
}

#endif
