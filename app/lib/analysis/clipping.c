#include "analysis/clipping.h"

static bool jumps_to_white(const sr_analysis *analysis, const sr_row_peaks *peaks, int count,
                           int color)
{
    const float *gains = analysis->white_balance;
    const float balanced_white = sr_min(gains[0], sr_min(gains[1], gains[2])) / gains[color];
    float brightest = 0, clipped = 0;
    for (int n = 0; n < count; n++) {
        brightest = sr_max(brightest, peaks[n].brightest[color]);
        clipped += peaks[n].clipped[color];
    }
    return clipped >= 8 && balanced_white < 0.9f && sr_abs(brightest / balanced_white - 1) < 0.03f;
}

superres_status sr_find_early_clipping(sr_engine *engine, sr_analysis *analysis,
                                       superres_error *error)
{
    enum { MOST_ROWS = 256 };
    const sr_mosaic *m = &engine->mosaic;
    if (m->planes > 1)
        return SUPERRES_OK;
    /* An odd step meets every row of the pattern. */
    const sr_find_peaks_args all = {.mosaic = *m,
                                    .peaks = (sr_row_peaks *)sr_claim_scratch(engine).memory,
                                    .row_step = sr_ceil_div(m->height, MOST_ROWS) | 1};
    const int rows = m->height / all.row_step, step = engine->store.resident ? rows : 1;
    sr_enter_stage(&engine->device, SR_STAGE_SURVEY);
    for (int row = 0; row < rows; row += step) {
        sr_find_peaks_args args = all;
        sr_store_clear(&engine->store);
        SR_TRY(sr_fetch(engine, analysis, analysis->reference,
                        (superres_rect){0, row * all.row_step, m->width, 1}, &args.frame, error));
        sr_launch(&engine->device, SR_KERNEL_find_peaks, &args,
                  (sr_range){0, row, SR_PEAK_PARTS, row + step, 1}, 2.0 * m->width / SR_PEAK_PARTS);
    }
    sr_row_peaks peaks[MOST_ROWS * SR_PEAK_PARTS];
    const int count = rows * SR_PEAK_PARTS;
    SR_TRY(sr_read_back(&engine->device, peaks, all.peaks, count * sizeof *peaks, error));
    analysis->clips_early = jumps_to_white(analysis, peaks, count, SUPERRES_RED) ||
                            jumps_to_white(analysis, peaks, count, SUPERRES_BLUE);
    return SUPERRES_OK;
}
