/* Brightness and sharpness of a frame, on a coarse grid, before anything is aligned. */
#ifndef SR_KERNELS_SURVEY_H
#define SR_KERNELS_SURVEY_H

#include "kernels/grey.h"

typedef struct {
    float level;        /* of a small spot, with the frame's white at 1; negative if clipped */
    float curvature[2]; /* mean squared second difference, along x and y */
} sr_survey_cell;

typedef struct {
    sr_grey_level grey;
    sr_survey_cell *cells; /* [frame][row][column] */
    int32_t columns, rows;
} sr_survey_args;
SR_ASSERT_SIZE(sr_survey_args, 40);

/* Point; a point is a cell. The picture's outermost pixels belong to no cell. */
SR_INLINE void sr_survey(const sr_survey_args *a, int column, int row, int z)
{
    enum { SPOT = 4 };
    const int inner_width = a->grey.width - 2, inner_height = a->grey.height - 2;
    const int left = 1 + column * inner_width / a->columns, top = 1 + row * inner_height / a->rows;
    const int width = 1 + (column + 1) * inner_width / a->columns - left;
    const int height = 1 + (row + 1) * inner_height / a->rows - top;

    /* Every third row tells sharpness as well as all do. */
    float along_x = 0, along_y = 0;
    int count = 0;
    for (int y = top; y < top + height; y += 3, count += width) {
        const float *at = sr_grey_row(&a->grey, y, z) + left;
        for (int x = 0; x < width; x++) {
            const float west = sr_abs(at[x - 1]), east = sr_abs(at[x + 1]),
                        twice = 2 * sr_abs(at[x]);
            const float north = sr_abs(at[x - a->grey.width]),
                        south = sr_abs(at[x + a->grey.width]);
            along_x += sr_square(west + east - twice);
            along_y += sr_square(north + south - twice);
        }
    }
    float sum = 0, least = 1;
    for (int n = 0; n < SPOT * SPOT; n++) {
        const float value = sr_grey_row(&a->grey, top + n / SPOT, z)[left + n % SPOT];
        sum += value * value - SR_GREY_OFFSET;
        least = sr_min(least, value);
    }
    const float level = sr_max(sum / (SPOT * SPOT), 1e-6f), share = 1.0f / (float)count;
    const sr_survey_cell cell = {least < 0 ? -level : level, {along_x * share, along_y * share}};
    a->cells[(z * a->rows + row) * a->columns + column] = cell;
}

typedef struct {
    sr_raw frame;
    sr_mosaic mosaic;
    sr_rgb *pixels;
    int32_t columns, step; /* a pixel for every `step` sites */
} sr_outline_args;
SR_ASSERT_SIZE(sr_outline_args, 104);

enum { SR_OUTLINE_SPOT = 12 };

/* Point; a point is a pixel of a small picture in camera RGB, for the automatic colour settings. */
SR_INLINE void sr_outline(const sr_outline_args *a, int column, int row, int z)
{
    float sums[3] = {0}, counts[3] = {0};
    for (int n = 0; n < SR_OUTLINE_SPOT * SR_OUTLINE_SPOT; n++)
        for (int plane = 0; plane < a->mosaic.planes; plane++) {
            int color;
            const float sample =
                sr_folded_sample(&a->frame, &a->mosaic, column * a->step + n % SR_OUTLINE_SPOT,
                                 row * a->step + n / SR_OUTLINE_SPOT, plane, &color);
            sums[color] += (sample - a->frame.black) * a->frame.gain;
            counts[color]++;
        }
    const sr_rgb mean = {sums[0] / counts[0], sums[1] / counts[1], sums[2] / counts[2]};
    a->pixels[row * a->columns + column] = mean;
}

typedef struct {
    float brightest[3]; /* of the unclipped samples, with white at 1 */
    float clipped[3];   /* how many are not */
} sr_row_peaks;

typedef struct {
    sr_raw frame;
    sr_mosaic mosaic;
    sr_row_peaks *peaks;
    int32_t row_step, unused;
} sr_find_peaks_args;
SR_ASSERT_SIZE(sr_find_peaks_args, 104);

enum { SR_PEAK_PARTS = 8 };

/* Point; x counts the parts of a row of a mosaic, and y every `row_step`th row. */
SR_INLINE void sr_find_peaks(const sr_find_peaks_args *a, int part, int row, int z)
{
    const sr_mosaic *m = &a->mosaic;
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
