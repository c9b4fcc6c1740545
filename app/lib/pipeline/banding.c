#include "pipeline/banding.h"

#include <stdlib.h>

/* Bands run through the whole picture, unlike things that moved, and span several rows, unlike
 * aliasing: many readings must stand out together with those a little further down. */
static bool is_banded(const sr_band_reading *readings, int count, float overall_gain)
{
    int known = 0, standing_out = 0;
    for (int band = 0; band + 2 < count; band++) {
        const sr_band_reading a = readings[band], b = readings[band + 2];
        const float product =
            (a.gain * a.flow_gain / overall_gain - 1) * (b.gain * b.flow_gain / overall_gain - 1);
        known += a.variance < 1 && b.variance < 1;
        standing_out += product > a.variance + b.variance + 1e-4f;
    }
    return known >= 16 && 3 * standing_out > known;
}

/* Each band leans on its neighbours, and on no change, as far as its own reading is unsure. */
static void smooth_gains(const sr_band_reading *readings, int count, float *gains)
{
    static const float taps[] = {1, 0.5f, 0.06f};
    for (int band = 0; band < count; band++) {
        float sum = 0, weights = 1 / sr_square(0.1f);
        for (int near = sr_imax(band - 2, 0); near <= sr_imin(band + 2, count - 1); near++) {
            const float weight = taps[abs(near - band)] / (readings[near].variance + 1e-4f);
            sum += weight * (readings[near].gain - 1);
            weights += weight;
        }
        gains[band] = 1 + sum / weights;
    }
}

/* The frames are matched to the reference, bands and all. Their own bands cancel in the mean, so
 * the mean of their gains is the reference's banding, which the merge is rid of at the end. */
static void find_gains(const sr_merge *merge, const sr_band_reading *readings, float *gains)
{
    const size_t count = merge->bands.count;
    float *common = gains + merge->source.count * count, mean = 0;
    for (size_t band = 0; band < count; band++)
        gains[merge->reference * count + band] = common[band] = 1;
    for (int index = 0; index < merge->source.count; index++) {
        if (index == merge->reference)
            continue;
        const size_t first = index * count;
        smooth_gains(readings + first, (int)count, gains + first);
        for (size_t band = 0; band < count && sr_frame_counts(merge, index); band++)
            common[band] += merge->frames[index].motion.gain /
                            (gains[first + band] * readings[first + band].flow_gain);
    }
    for (size_t band = 0; band < count; band++)
        mean += common[band] / (float)count;
    for (size_t band = 0; band < count; band++)
        common[band] /= mean;
}

superres_status sr_even_out_bands(sr_merge *merge, superres_error *error)
{
    const size_t count = merge->bands.count, frames = merge->source.count;
    if (sr_frames_used(merge) < 2)
        return SUPERRES_OK;
    sr_band_reading *readings = malloc(frames * count * sizeof *readings);
    float *gains = malloc((frames + 1) * count * sizeof *gains);
    const superres_status status =
        readings && gains ? sr_read_back(&merge->device, readings, merge->band_readings,
                                         frames * count * sizeof *readings, error)
                          : sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to even out banding");
    int banded = 0;
    for (int index = 0; index < (int)frames && status == SUPERRES_OK; index++)
        banded += index != merge->reference && sr_frame_counts(merge, index) &&
                  is_banded(readings + index * count, (int)count, merge->frames[index].motion.gain);
    merge->has_bands = 3 * banded >= sr_frames_used(merge);
    if (merge->has_bands) {
        find_gains(merge, readings, gains);
        sr_write_out(&merge->device, merge->bands.gains, gains,
                     (frames + 1) * count * sizeof *gains);
    }
    free(readings);
    free(gains);
    return status;
}
