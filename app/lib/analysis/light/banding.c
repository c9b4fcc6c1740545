#include "analysis/light/banding.h"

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
static void find_gains(const sr_analysis *analysis, const sr_band_reading *readings, float *gains)
{
    const size_t count = analysis->bands.count;
    float *common = gains + analysis->count * count, mean = 0;
    for (size_t band = 0; band < count; band++)
        gains[analysis->reference * count + band] = common[band] = 1;
    for (int index = 0; index < analysis->count; index++) {
        if (index == analysis->reference)
            continue;
        const size_t first = index * count;
        smooth_gains(readings + first, (int)count, gains + first);
        for (size_t band = 0; band < count && sr_frame_counts(analysis, index); band++)
            common[band] += analysis->frames[index].motion.gain /
                            (gains[first + band] * readings[first + band].flow_gain);
    }
    for (size_t band = 0; band < count; band++)
        mean += common[band] / (float)count;
    for (size_t band = 0; band < count; band++)
        common[band] /= mean;
}

superres_status sr_even_out_bands(sr_engine *engine, sr_analysis *analysis, superres_error *error)
{
    const size_t count = analysis->bands.count, frames = analysis->count;
    if (sr_frames_used(analysis) < 2)
        return SUPERRES_OK;
    sr_band_reading *readings = malloc(frames * count * sizeof *readings);
    float *gains = malloc((frames + 1) * count * sizeof *gains);
    const superres_status status =
        readings && gains ? sr_read_back(&engine->device, readings, analysis->band_readings,
                                         frames * count * sizeof *readings, error)
                          : sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to even out banding");
    int banded = 0;
    for (int index = 0; index < (int)frames && status == SUPERRES_OK; index++)
        banded +=
            index != analysis->reference && sr_frame_counts(analysis, index) &&
            is_banded(readings + index * count, (int)count, analysis->frames[index].motion.gain);
    analysis->has_bands = 3 * banded >= sr_frames_used(analysis);
    if (analysis->has_bands) {
        find_gains(analysis, readings, gains);
        sr_write_out(&engine->device, analysis->bands.gains, gains,
                     (frames + 1) * count * sizeof *gains);
    }
    free(readings);
    free(gains);
    return status;
}
