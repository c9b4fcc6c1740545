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
SR_INLINE float sr_eight_taps(SR_LOCAL const float *v)
{
    return (sr_abs(v[0]) + sr_abs(v[7]) + 7 * (sr_abs(v[1]) + sr_abs(v[6])) +
            21 * (sr_abs(v[2]) + sr_abs(v[5])) + 35 * (sr_abs(v[3]) + sr_abs(v[4]))) *
           (1.0f / 128);
}

/* Of a site in the window, or of a like one. */
SR_INLINE float sr_marked_site(SR_CONSTANT sr_grey_args *a, int x, int y)
{
    float samples[3];
    int color;
    SR_UNROLL
    for (int plane = 2; plane >= 0; plane--)
        samples[plane] = sr_folded_sample(&a->frame, &a->mosaic, x, y, plane, &color);
    return a->mosaic.planes == 1 ? sr_marked_sample(a, &a->frame, samples[0], color)
                                 : sr_marked_mean(a, samples[0], samples[1], samples[2]);
}

enum { SR_GREY_ROWS = 4, SR_SITE_ROWS = 2 * SR_GREY_ROWS }; /* of a turn, so that loads overlap */

/* Rows of a strip's sites, from (left, top) on. Only those beside the frame go one by one. */
SR_INLINE void sr_read_sites(SR_CONSTANT sr_grey_args *a, int left, int top, int count,
                             float sites[SR_SITE_ROWS][SR_OWN])
{
    SR_CONSTANT sr_raw *raw = &a->frame;
    SR_CONSTANT sr_mosaic *m = &a->mosaic;
    const int first = sr_imax(-left, 0), end = sr_imin(count, m->width - left);
    SR_GLOBAL const uint16_t *rows[SR_SITE_ROWS];
    uint32_t colors[SR_SITE_ROWS];
    SR_UNROLL
    for (int j = 0; j < SR_SITE_ROWS; j++) {
        const int y = sr_fold(top + j, raw->top, raw->bottom, m->period_y, m->inverse_y);
        rows[j] = raw->samples + sr_site(raw, m, left + first, y, 0);
        colors[j] = sr_row_colors(m, y);
    }
#define SR_READ_EACH(from, to, site)                                                               \
    SR_BETWEEN (i, from, to) {                                                                     \
        SR_UNROLL                                                                                  \
        for (int j = 0, n = i - first; j < SR_SITE_ROWS; j++)                                      \
            sites[j][SR_MINE(i)] = ((void)n, site);                                                \
    }
    if (m->planes == 1) {
        SR_READ_EACH(first, end,
                     sr_marked_sample(a, raw, rows[j][n], sr_color_in_row(m, colors[j], left + i)))
    } else if (m->channels == 1) {
        SR_READ_EACH(first, end, sr_marked_mean(a, rows[j][n], rows[j][n], rows[j][n]))
    } else {
        SR_READ_EACH(first, end,
                     sr_marked_mean(a, rows[j][3 * n], rows[j][3 * n + 1], rows[j][3 * n + 2]))
    }
    SR_KEEP_ROLLED
    for (int side = first > 0 ? 0 : 1; side < (end < count ? 2 : 1); side++) {
        SR_READ_EACH(side ? end : 0, side ? count : first, sr_marked_site(a, left + i, top + j))
    }
#undef SR_READ_EACH
}

/* Strip; x counts sites, of which two make a pixel of level 0, and y counts rows of that level. */
SR_INLINE void sr_grey(SR_CONSTANT sr_grey_args *a, sr_tile strip)
{
    SR_SHARED float columns[SR_GREY_ROWS][SR_STRIP_COLUMNS];
    /* Of the next three rows: their sums so far. Of the last two: whether their sites clip. */
    float pending[3][SR_OWN] = {{0}}, marks[2][SR_OWN] = {{0}}, sites[SR_SITE_ROWS][SR_OWN] = {{0}};
    const int count = strip.width + 2 * SR_STRIP_RIM, end = strip.y + strip.height;
    SR_KEEP_ROLLED
    for (int top = strip.y - 3; top < end; top += SR_GREY_ROWS) {
        sr_read_sites(a, strip.x - SR_STRIP_RIM, 2 * top + 3, count, sites);
        SR_BARRIER();
        SR_ACROSS_OR_MORE (i, count) {
            const int me = SR_MINE(i);
            SR_UNROLL
            for (int j = 0; j < SR_GREY_ROWS; j++) {
                const float upper = sr_abs(sites[2 * j][me]), lower = sr_abs(sites[2 * j + 1][me]);
                const float mean = (pending[0][me] + 7 * upper + lower) / 128;
                columns[j][i] = marks[0][me] < 0 ? -mean : mean;
                pending[0][me] = pending[1][me] + 35 * upper + 21 * lower;
                pending[1][me] = pending[2][me] + 21 * upper + 35 * lower;
                pending[2][me] = upper + 7 * lower;
                marks[0][me] = sr_min(marks[1][me], sites[2 * j][me]);
                marks[1][me] = sites[2 * j + 1][me];
            }
        }
        SR_BARRIER();
        for (int y = sr_imax(top, strip.y); y < sr_imin(top + SR_GREY_ROWS, end); y++) {
            SR_GLOBAL float *to = sr_grey_row(&a->to, y, 0) + strip.x / 2;
            SR_ACROSS (i, strip.width / 2) {
                SR_LOCAL const float *row = &columns[y - top][SR_STRIP_RIM - 3 + 2 * i];
                const float root =
                    sr_sqrt(sr_max(sr_eight_taps(row) - 1.0f + SR_GREY_OFFSET, 1e-4f));
                to[i] = sr_min(row[3], row[4]) < 0 ? -root : root;
            }
        }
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
