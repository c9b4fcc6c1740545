/* Shift and roll of whole frames, by phase correlation of thumbnails with the reference's, turned
 * to each of a few angles. */
#ifndef SR_KERNELS_PREALIGN_H
#define SR_KERNELS_PREALIGN_H

#include "kernels/grey.h"
#include "kernels/motion.h"

enum { SR_THUMB = 64, SR_ANGLES = 9 };

typedef struct {
    float real, imaginary;
} sr_complex;

/* Radians. Half a step moves a thumbnail's edge by under a pixel, which alignment then finds. */
SR_INLINE float sr_angle(int index)
{
    const int steps = index - SR_ANGLES / 2;
    return (float)steps * 0.048f;
}

SR_INLINE sr_complex sr_rotation(float small_angle)
{
    const float squared = small_angle * small_angle;
    const sr_complex turn = {1 - squared / 2 + squared * squared / 24,
                             small_angle * (1 - squared / 6)};
    return turn;
}

/* From -SR_THUMB / 2 up. */
SR_INLINE float sr_signed_index(int index)
{
    return (float)(index < SR_THUMB / 2 ? index : index - SR_THUMB);
}

SR_INLINE float sr_detail_at(SR_CONSTANT sr_grey_level *grey, float x, float y, int z)
{
    const float around = sr_grey_between(grey, x - 2, y, z) + sr_grey_between(grey, x + 2, y, z) +
                         sr_grey_between(grey, x, y - 2, z) + sr_grey_between(grey, x, y + 2, z);
    return sr_grey_between(grey, x, y, z) - around / 4;
}

typedef struct {
    sr_grey_level grey;
    SR_GLOBAL sr_complex *thumbs;
    float step;     /* grey pixels to a thumbnail's pixel */
    int32_t turned; /* z counts angles of the first frame, instead of frames */
} sr_thumbnail_args;
SR_ASSERT_SIZE(sr_thumbnail_args, 40);

/* Point. High-passed and windowed, so that the picture's edges, which never move, do not count;
 * and evened in contrast, so that a lamp counts by its area and not by its light. */
SR_INLINE void sr_thumbnail(SR_CONSTANT sr_thumbnail_args *a, int x, int y, int z)
{
    const sr_complex turn = sr_rotation(a->turned ? -sr_angle(z) : 0.0f);
    const float half_width = (float)a->grey.width / 2, half_height = (float)a->grey.height / 2;
    const float u = ((float)x - 31.5f) * a->step, v = ((float)y - 31.5f) * a->step;
    const float at_x = half_width - 0.5f + turn.real * u - turn.imaginary * v;
    const float at_y = half_height - 0.5f + turn.imaginary * u + turn.real * v;
    const int frame = a->turned ? 0 : z;
    const float detail = sr_detail_at(&a->grey, at_x, at_y, frame);
    float contrast = SR_THUMB_FLOOR + sr_abs(detail);
    SR_UNROLL
    for (int n = 0; n < 4; n++)
        contrast += sr_abs(sr_detail_at(&a->grey, at_x + (n % 2 ? -1.5f : 1.5f),
                                        at_y + (n / 2 ? -1.5f : 1.5f), frame));
    const float window =
        sr_max(1 - sr_square(u / half_width), 0) * sr_max(1 - sr_square(v / half_height), 0);
    const sr_complex value = {window * detail / contrast, 0};
    a->thumbs[(z * SR_THUMB + y) * SR_THUMB + x] = value;
}

typedef struct {
    SR_GLOBAL const sr_complex *turned, *frames; /* spectra */
    SR_GLOBAL sr_complex *products;              /* [frame][angle] */
} sr_cross_power_args;
SR_ASSERT_SIZE(sr_cross_power_args, 24);

/* Run; z counts frames times angles. Scaled so that equal pictures correlate to 1. */
SR_INLINE void sr_cross_power(SR_CONSTANT sr_cross_power_args *a, int x, int y, int z)
{
    const float sigma = 0.2f * SR_THUMB, area = 6.2832f * sigma * sigma;
    const int row = y * SR_THUMB + x, size = SR_THUMB * SR_THUMB;
    SR_EACH_LANE (lane) {
        const sr_complex f = a->frames[z / SR_ANGLES * size + row + lane];
        const sr_complex t = a->turned[z % SR_ANGLES * size + row + lane];
        const float real = f.real * t.real + f.imaginary * t.imaginary;
        const float imaginary = f.imaginary * t.real - f.real * t.imaginary;
        const float frequency =
            sr_square(sr_signed_index(x + lane)) + sr_square(sr_signed_index(y));
        const float weight = sr_exp2(-0.7213f * frequency / (sigma * sigma)) /
                             (area * (sr_sqrt(real * real + imaginary * imaginary) + 1e-7f));
        a->products[z * size + row + lane].real = real * weight;
        a->products[z * size + row + lane].imaginary = imaginary * weight;
    }
}

typedef struct {
    float height, x, y;
} sr_peak;

typedef struct {
    SR_GLOBAL const sr_complex *correlations; /* [frame][angle] */
    SR_GLOBAL sr_peak *peaks;                 /* [frame][angle][column] */
} sr_column_peaks_args;
SR_ASSERT_SIZE(sr_column_peaks_args, 16);

/* Point; a point is a column, at an angle. Of equal peaks, as in a repeating pattern, the one with
 * the least motion wins. */
SR_INLINE void sr_column_peaks(SR_CONSTANT sr_column_peaks_args *a, int x, int angle, int z)
{
    SR_GLOBAL const sr_complex *image =
        a->correlations + (z * SR_ANGLES + angle) * SR_THUMB * SR_THUMB;
    sr_peak best = {-1, sr_signed_index(x), 0};
    for (int y = 0; y < SR_THUMB; y++) {
        const float distance = sr_abs(best.x) + sr_abs(sr_signed_index(y));
        const float height =
            image[y * SR_THUMB + x].real / (1 + 0.04f * distance + 2 * sr_abs(sr_angle(angle)));
        if (height > best.height) {
            best.height = height;
            best.y = sr_signed_index(y);
        }
    }
    a->peaks[(z * SR_ANGLES + angle) * SR_THUMB + x] = best;
}

/* Sums of a row's contrast, times 1, x, y and the squared distance from the corner. */
typedef struct {
    float all, x, y, squares;
} sr_contrast;

typedef struct {
    sr_grey_level reference, frames;
    SR_GLOBAL sr_contrast *rows; /* [reference, and then each frame][SR_THUMB] */
    float step;                  /* as in sr_thumbnail_args */
    int32_t unused;
} sr_sum_contrast_args;
SR_ASSERT_SIZE(sr_sum_contrast_args, 64);

/* Point; x counts rows of a thumbnail without a window, and y the reference and then the frames. */
SR_INLINE void sr_sum_contrast(SR_CONSTANT sr_sum_contrast_args *a, int row, int picture, int z)
{
    const sr_grey_level grey = picture ? a->frames : a->reference;
    const int y = (int)((float)row * a->step);
    sr_contrast sums = {0, 0, 0, 0};
    SR_UNROLL_ON_GPU
    for (int x = 1; x < grey.width - 1 && y > 0 && y < grey.height - 1; x++) {
        SR_GLOBAL const float *at = sr_grey_row(&grey, y, sr_imax(picture - 1, 0)) + x;
        const float slope = sr_abs(sr_abs(at[1]) - sr_abs(at[-1])) +
                            sr_abs(sr_abs(at[grey.width]) - sr_abs(at[-grey.width]));
        const float contrast = slope * slope * slope, u = (float)x / a->step,
                    v = (float)y / a->step;
        sums.all += contrast;
        sums.x += contrast * u;
        sums.y += contrast * v;
        sums.squares += contrast * (u * u + v * v);
    }
    a->rows[picture * SR_THUMB + row] = sums;
}

/* Where a picture's contrast lies; `height` is how widely it is spread. In a thumbnail's pixels. */
SR_INLINE sr_peak sr_subject_of(SR_GLOBAL const sr_contrast *rows)
{
    sr_contrast sums = {1e-20f, 0, 0, 1e-10f};
    SR_UNROLL_ON_GPU
    for (int row = 0; row < SR_THUMB; row++) {
        sums.all += rows[row].all;
        sums.x += rows[row].x;
        sums.y += rows[row].y;
        sums.squares += rows[row].squares;
    }
    const float x = sums.x / sums.all, y = sums.y / sums.all;
    const sr_peak subject = {sr_sqrt(sr_max(sums.squares / sums.all - x * x - y * y, 0)), x, y};
    return subject;
}

typedef struct {
    SR_GLOBAL const sr_peak *peaks;
    SR_GLOBAL const sr_contrast *contrasts;
    SR_GLOBAL sr_motion *motions;
    float pixel, radius; /* a thumbnail's pixel and the frame's half diagonal, in sensor pixels */
    float least_height;  /* below this a peak is chance, and the frame starts from no motion */
    int32_t unused;
} sr_choose_pose_args;
SR_ASSERT_SIZE(sr_choose_pose_args, 40);

/* Point; one for each frame. */
SR_INLINE void sr_choose_pose(SR_CONSTANT sr_choose_pose_args *a, int frame, int y, int z)
{
    sr_peak best = {a->least_height, 0, 0};
    int angle = SR_ANGLES / 2;
    for (int n = 0; n < SR_ANGLES * SR_THUMB; n++) {
        const sr_peak peak = a->peaks[frame * SR_ANGLES * SR_THUMB + n];
        if (peak.height > best.height) {
            best = peak;
            angle = n / SR_THUMB;
        }
    }
    /* A lone subject may lie anywhere, also under the window's edge or over half a frame away. It
     * is followed unless the correlation has found a ground that moves otherwise. */
    const sr_peak from = sr_subject_of(a->contrasts),
                  to = sr_subject_of(a->contrasts + (frame + 1) * SR_THUMB);
    const float far_x = to.x - from.x, far_y = to.y - from.y;
    const bool lone = sr_max(from.height, to.height) < SR_LONE_SPREAD;
    if (lone && best.height <= SR_GROUND_PEAK * a->least_height) {
        best.x = far_x;
        best.y = far_y;
        angle = SR_ANGLES / 2;
    } else if (lone) {
        const float turns_x = (float)sr_floor((far_x - best.x) / SR_THUMB + 0.5f),
                    turns_y = (float)sr_floor((far_y - best.y) / SR_THUMB + 0.5f);
        const bool wrapped = sr_abs(best.x + SR_THUMB * turns_x - far_x) +
                                 sr_abs(best.y + SR_THUMB * turns_y - far_y) <
                             4;
        best.x += wrapped ? SR_THUMB * turns_x : 0;
        best.y += wrapped ? SR_THUMB * turns_y : 0;
    }
    const sr_complex turn = sr_rotation(sr_angle(angle));
    const float stretch = (turn.real - 1) * a->radius, shear = turn.imaginary * a->radius;
    const sr_motion motion = {{best.x * a->pixel, stretch, -shear},
                              {best.y * a->pixel, shear, stretch},
                              1,
                              {{0, 0, 0, 0, 0, 0, 0}}};
    a->motions[frame] = motion;
}

#endif
