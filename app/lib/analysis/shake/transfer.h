/* How each frame passes each frequency in one zone, but for a factor that all frames share. */
#ifndef SR_ANALYSIS_TRANSFER_H
#define SR_ANALYSIS_TRANSFER_H

#include "analysis/shake/spectrum.h"
#include "kernels/mosaic.h"
#include "kernels/variance.h"
#include "kernels/waves.h"

enum { SR_MOST_CROPS = 8 };

typedef struct {
    sr_spectrum spectrum;
    float noise;     /* at each frequency */
    float unclipped; /* share of its pixels */
    float weight;    /* one over its misfit */
} sr_crop;

typedef struct {
    sr_crop crops[SR_MOST_CROPS];
    float trust; /* 0 to 1: less for the short frames of a bracket, as far as their noise matters */
    sr_spectrum transfer;
    float power[SR_MOST_FREQUENCIES], noise_power[SR_MOST_FREQUENCIES]; /* over the scenes' */
} sr_frame_crops;

typedef struct {
    sr_waves waves;
    int side; /* pixels of a crop: SR_PERIOD, or half that */
    int crop_count, frame_count;
    sr_frame_crops *frames;               /* the first is the reference */
    sr_spectrum scenes[SR_MOST_CROPS];    /* what the frames' crops have in common */
    float band[SR_MOST_FREQUENCIES];      /* squared cycles a pixel, or 0 where not in use */
    float precision[SR_MOST_FREQUENCIES]; /* of the transfers */
    float unrest; /* 0 to 1: how plainly the frames differ otherwise than by blur */
    float misfit_over_noise;
    float breadth;     /* share of the band that the texture fills */
    bool is_explained; /* the streaks account for how the frames differ, as no blur would not */
    float bandwidth; /* cycles a pixel: the radius of a disc as large as what is more than noise */
} sr_zone_crops;

/* Sets the frequencies up to `top` cycles a pixel, for the crops' side. */
void sr_choose_band(sr_zone_crops *zone, float top);

/* Above the scene's coarse shapes, and below where noise and aliasing take over. */
static inline bool sr_is_middle_band(const sr_zone_crops *zone, int n)
{
    return zone->band[n] > sr_square(0.08f) && zone->band[n] < sr_square(0.2f);
}

/* Fills `side` x `side` values, [pixel][wave]: a cosine and a sine of 0, 1, 2... cycles a crop,
 * under a Hann window. */
void sr_window_waves(int side, float *waves);

/* How many of those the kernels take for a band of `top` cycles a crop. */
static inline int sr_wave_rows(int top)
{
    return (2 * top + 1 + SR_WAVES_AT_ONCE) / SR_WAVES_AT_ONCE * SR_WAVES_AT_ONCE;
}

/* Fills a crop from its sums and tallies (kernels/waves.h). */
void sr_read_crop(const sr_zone_crops *zone, const float *sums, sr_noise noise, sr_crop *crop);

/* From the crops to the transfers and their precision. */
void sr_measure_transfers(sr_zone_crops *zone);

#endif
