/* Brightness, clipping and sharpness of a frame, on a coarse grid, before anything is aligned. */
#ifndef SR_KERNELS_SURVEY_H
#define SR_KERNELS_SURVEY_H

#include "kernels/grey.h"

enum { SR_PROBED_SIDE = 8, SR_PROBED_SITES = SR_PROBED_SIDE * SR_PROBED_SIDE };

/* What a small square of sites holds, as stored. */
typedef struct {
    float mean[3];
    float deviation; /* the mean distance of green from its mean */
    uint16_t highest[3];
    uint8_t crowd[3]; /* samples within the tolerance of the highest */
} sr_light_probe;

enum { SR_PROBE_MIDDLE, SR_PROBE_BRIGHTEST, SR_PROBES };

typedef struct {
    sr_light_probe probes[SR_PROBES];
    float curvature[2]; /* of the grey picture: mean squared second difference, along x and y */
} sr_survey_cell;

typedef struct {
    sr_raw frame;
    sr_mosaic mosaic;
    sr_grey_level grey;
    SR_GLOBAL sr_survey_cell *cells; /* [row][column] */
    int32_t columns, rows;
    int32_t tolerance, unused; /* counts */
} sr_survey_args;
SR_ASSERT_SIZE(sr_survey_args, 136);

/* Where a cell begins in the grey picture, whose outermost pixels belong to no cell. */
SR_INLINE int sr_cell_start(int cell, int cells, int size)
{
    return 1 + cell * (size - 2) / cells;
}

/* Every third row tells as much as all do. */
enum { SR_SURVEY_ROW_STEP = 3 };

SR_INLINE void sr_measure_curvature(SR_CONSTANT sr_grey_level *grey, sr_tile cell,
                                    SR_GLOBAL float curvature[2])
{
    float along_x = 0, along_y = 0;
    int count = 0;
    for (int y = cell.y; y < cell.y + cell.height; y += SR_SURVEY_ROW_STEP, count += cell.width) {
        SR_GLOBAL const float *at = sr_grey_row(grey, y, 0) + cell.x;
        for (int x = 0; x < cell.width; x++) {
            const float twice = 2 * sr_abs(at[x]);
            along_x += sr_square(sr_abs(at[x - 1]) + sr_abs(at[x + 1]) - twice);
            along_y += sr_square(sr_abs(at[x - grey->width]) + sr_abs(at[x + grey->width]) - twice);
        }
    }
    curvature[0] = along_x / (float)count;
    curvature[1] = along_y / (float)count;
}

/* Positive floats are ordered as their bits are, and the low bits make room for the place. */
SR_INLINE void sr_find_brightest(SR_CONSTANT sr_grey_level *grey, sr_tile cell, int *x, int *y)
{
    enum { PLACE = 0xfff };
    int best = -1;
    for (int row = cell.y; row < cell.y + cell.height; row += SR_SURVEY_ROW_STEP) {
        SR_GLOBAL const float *at = sr_grey_row(grey, row, 0) + cell.x;
        int in_row = 0;
        for (int i = 0; i < sr_imin(cell.width, PLACE); i++)
            in_row = sr_imax(in_row, (int)(sr_bits(sr_abs(at[i])) & ~(uint32_t)PLACE) | i);
        *y = in_row > best ? row : *y;
        best = sr_imax(best, in_row);
    }
    *x = cell.x + (best & PLACE);
}

/* Around pixel (x, y) of the grey picture. */
SR_INLINE sr_light_probe sr_probe_light(SR_CONSTANT sr_survey_args *a, int x, int y)
{
    SR_CONSTANT sr_mosaic *m = &a->mosaic;
    const int left = sr_iclamp(2 * x + 1 - SR_PROBED_SIDE / 2, 0, m->width - SR_PROBED_SIDE);
    const int top = sr_iclamp(2 * y + 1 - SR_PROBED_SIDE / 2, 0, m->height - SR_PROBED_SIDE);
    int samples[SR_PROBED_SITES], colors[SR_PROBED_SITES];
    sr_light_probe probe = {{0, 0, 0}, 0, {0, 0, 0}, {0, 0, 0}};
    SR_UNROLL
    for (int color = 0; color < 3; color++) {
        for (int j = 0; j < SR_PROBED_SIDE && color < m->planes; j++) {
            SR_GLOBAL const uint16_t *row =
                a->frame.samples + sr_site(&a->frame, m, left, top + j, color);
            const uint32_t row_colors = sr_row_colors(m, top + j);
            SR_VECTORIZE
            for (int i = 0; i < SR_PROBED_SIDE; i++) {
                samples[j * SR_PROBED_SIDE + i] = row[i * m->channels];
                colors[j * SR_PROBED_SIDE + i] = sr_color_in_row(m, row_colors, left + i) + color;
            }
        }
        int sum = 0, count = 0, highest = 0, crowd = 0, distances = 0;
        for (int n = 0; n < SR_PROBED_SITES; n++) {
            const int own = colors[n] == color;
            sum += own * samples[n];
            count += own;
            highest = sr_imax(highest, own * samples[n]);
        }
        for (int n = 0; n < SR_PROBED_SITES; n++) {
            const int own = colors[n] == color, off = count * samples[n] - sum;
            crowd += own & (samples[n] >= highest - a->tolerance);
            distances += own * sr_imax(off, -off);
        }
        probe.mean[color] = (float)sum / (float)count;
        probe.highest[color] = (uint16_t)highest;
        probe.crowd[color] = (uint8_t)crowd;
        if (color == 1)
            probe.deviation = (float)distances / (float)(count * count);
    }
    return probe;
}

/* Point; a point is a cell. z counts its probes, and then its curvature. */
SR_INLINE void sr_survey(SR_CONSTANT sr_survey_args *a, int column, int row, int z)
{
    const int left = sr_cell_start(column, a->columns, a->grey.width);
    const int top = sr_cell_start(row, a->rows, a->grey.height);
    const sr_tile area = {left, top, 0, sr_cell_start(column + 1, a->columns, a->grey.width) - left,
                          sr_cell_start(row + 1, a->rows, a->grey.height) - top};
    SR_GLOBAL sr_survey_cell *cell = &a->cells[row * a->columns + column];
    if (z == SR_PROBES) {
        sr_measure_curvature(&a->grey, area, cell->curvature);
        return;
    }
    int x = left + area.width / 2, y = top + area.height / 2;
    if (z == SR_PROBE_BRIGHTEST)
        sr_find_brightest(&a->grey, area, &x, &y);
    cell->probes[z] = sr_probe_light(a, x, y);
}

typedef struct {
    float brightest[3]; /* of the unclipped samples, with white at 1 */
    float clipped[3];   /* how many are not */
} sr_row_peaks;

typedef struct {
    sr_raw frame;
    sr_mosaic mosaic;
    SR_GLOBAL sr_row_peaks *peaks;
    int32_t row_step, unused;
} sr_find_peaks_args;
SR_ASSERT_SIZE(sr_find_peaks_args, 104);

enum { SR_PEAK_PARTS = 8 };

/* Point; x counts the parts of a row of a mosaic, and y every `row_step`th row. */
SR_INLINE void sr_find_peaks(SR_CONSTANT sr_find_peaks_args *a, int part, int row, int z)
{
    SR_CONSTANT sr_mosaic *m = &a->mosaic;
    const int y = row * a->row_step, end = (part + 1) * m->width / SR_PEAK_PARTS;
    const uint32_t colors = sr_row_colors(m, y);
    sr_row_peaks peaks = {{0, 0, 0}, {0, 0, 0}};
    for (int x = part * m->width / SR_PEAK_PARTS; x < end; x++) {
        const float sample = a->frame.samples[sr_site(&a->frame, m, x, y, 0)];
        const float value = (sample - a->frame.black) * a->frame.gain;
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            const bool own = sr_color_in_row(m, colors, x) == color,
                       clipped = sample >= a->frame.white;
            peaks.brightest[color] = sr_max(peaks.brightest[color], own && !clipped ? value : 0);
            peaks.clipped[color] += own && clipped ? 1.0f : 0.0f;
        }
    }
    a->peaks[row * SR_PEAK_PARTS + part] = peaks;
}

#endif
