/* Measures of one picture, on all cores. No result depends on their number. */
#ifndef BENCH_METRICS_H
#define BENCH_METRICS_H

#include <superres/types.h>

/* Turns RGB_FLOAT camera values, in place, into display values from 0 to 1: times `gains`, clipped
 * and, with `srgb`, coded as sRGB. */
void bench_to_display(const superres_image *image, const float gains[3], bool srgb);

/* The mean of the green channel of an RGB_FLOAT or RGB8 image, white being 1. */
double bench_mean_green(const superres_image *image);

typedef struct bench_likeness {
    double psnr; /* dB, over red, green and blue; at most 100 */
    double ssim; /* of luma, with the Gaussian window of Wang et al. 2004 */
} bench_likeness;

/* Compares display values with a truth of the same size, without `border` pixels at each side. Each
 * image is RGB_FLOAT or RGB8. Both figures are NaN if nothing is left, or without memory. */
bench_likeness bench_compare(const superres_image *image, const superres_image *truth, int border);

/* The finest detail that RGB_FLOAT camera values, times `gains`, show of the chart's star, in line
 * pairs a sensor pixel. The centre is in sensor pixels. Detail counts while it keeps a tenth of its
 * contrast and is stronger than noise, aliases and false colour together. NaN if no ring does. */
double bench_star_resolution(const superres_image *image, const float gains[3], double scale,
                             double centre_x, double centre_y);

#endif
