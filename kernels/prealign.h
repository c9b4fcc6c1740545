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

typedef struct {
    sr_grey_level grey;
    sr_complex *thumbs;
    float step;     /* grey pixels to a thumbnail's pixel */
    int32_t turned; /* z counts angles of the first frame, instead of frames */
} sr_thumbnail_args;
SR_ASSERT_SIZE(sr_thumbnail_args, 40);

/* Point. High-passed and windowed, so that the picture's edges, which never move, do not count;
 * and evened in contrast, so that a lamp counts by its area and not by its light. */
SR_INLINE void sr_thumbnail(const sr_thumbnail_args *a, int x, int y, int z)
{
    const sr_complex turn = sr_rotation(a->turned ? -sr_angle(z) : 0.0f);
    const float half_width = (float)a->grey.width / 2, half_height = (float)a->grey.height / 2;
    const float u = ((float)x - 31.5f) * a->step, v = ((float)y - 31.5f) * a->step;
    const float at_x = half_width - 0.5f + turn.real * u - turn.imaginary * v;
    const float at_y = half_height - 0.5f + turn.imaginary * u + turn.real * v;
    const int frame = a->turned ? 0 : z;
    const float here = sr_grey_between(&a->grey, at_x, at_y, frame);
    float detail = 0, contrast = SR_THUMB_FLOOR;
    SR_UNROLL
    for (int n = 0; n < 4; n++) {
        const float side = n % 2 ? -2.0f : 2.0f;
        const float gap = here - sr_grey_between(&a->grey, at_x + (n < 2 ? side : 0),
                                                 at_y + (n < 2 ? 0 : side), frame);
        detail += gap / 4;
        contrast += sr_abs(gap) / 4;
    }
    const float window =
        sr_max(1 - sr_square(u / half_width), 0) * sr_max(1 - sr_square(v / half_height), 0);
    const sr_complex value = {window * detail / contrast, 0};
    a->thumbs[(z * SR_THUMB + y) * SR_THUMB + x] = value;
}

typedef struct {
    const sr_complex *turned, *frames; /* spectra */
    sr_complex *products;              /* [frame][angle] */
} sr_cross_power_args;
SR_ASSERT_SIZE(sr_cross_power_args, 24);

/* Run; z counts frames times angles. Scaled so that equal pictures correlate to 1. */
SR_INLINE void sr_cross_power(const sr_cross_power_args *a, int x, int y, int z)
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
    const sr_complex *correlations; /* [frame][angle] */
    sr_peak *peaks;                 /* [frame][angle][column] */
} sr_column_peaks_args;
SR_ASSERT_SIZE(sr_column_peaks_args, 16);

/* Point; a point is a column, at an angle. Of equal peaks, as in a repeating pattern, the one with
 * the least motion wins. */
SR_INLINE void sr_column_peaks(const sr_column_peaks_args *a, int x, int angle, int z)
{
    const sr_complex *image = a->correlations + (z * SR_ANGLES + angle) * SR_THUMB * SR_THUMB;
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

typedef struct {
    const sr_peak *peaks;
    sr_motion *motions;
    float pixel, radius; /* a thumbnail's pixel and the frame's half diagonal, in sensor pixels */
    float least_height;  /* below this a peak is chance, and the frame starts from no motion */
    int32_t unused;
} sr_choose_pose_args;
SR_ASSERT_SIZE(sr_choose_pose_args, 32);

/* Point; one for each frame. */
SR_INLINE void sr_choose_pose(const sr_choose_pose_args *a, int frame, int y, int z)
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
    const sr_complex turn = sr_rotation(sr_angle(angle));
    const float stretch = (turn.real - 1) * a->radius, shear = turn.imaginary * a->radius;
    const sr_motion motion = {{best.x * a->pixel, stretch, -shear},
                              {best.y * a->pixel, shear, stretch},
                              1,
                              {{0, 0, 0, 0, 0}}};
    a->motions[frame] = motion;
}

#endif
