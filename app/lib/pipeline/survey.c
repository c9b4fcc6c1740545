#include "pipeline/survey.h"

#include <stdlib.h>

#include "base/statistics.h"
#include "pipeline/exposure.h"
#include "pipeline/pyramid.h"
#include "pipeline/store.h"

enum { MOST_CELLS = 48, OUTLINE_SIDE = 96 };

static sr_survey_args lay_out_survey(const sr_mosaic *mosaic, sr_arena *arena, int frames,
                                     sr_pyramid *pyramid)
{
    *pyramid = sr_lay_out_pyramid(mosaic, arena, 1);
    sr_survey_args args = {.grey = pyramid->levels[0]};
    args.columns = sr_iclamp((args.grey.width - 2) / 8, 1, MOST_CELLS);
    args.rows = sr_iclamp((args.grey.height - 2) / 8, 1, MOST_CELLS);
    args.cells = sr_arena_take(arena, sizeof *args.cells * frames * args.columns * args.rows);
    return args;
}

size_t sr_survey_bytes(const sr_mosaic *mosaic, int frames)
{
    sr_arena arena = {0};
    sr_pyramid pyramid;
    lay_out_survey(mosaic, &arena, frames, &pyramid);
    return arena.peak;
}

/* Keeps the cell among the frame's crispest, which are in falling order. */
static void rank_spot(sr_frame_state *frame, sr_spot spot)
{
    for (int rank = 0; rank < SR_CRISP_SPOTS; rank++)
        if (spot.crispness > frame->crisp[rank].crispness) {
            const sr_spot displaced = frame->crisp[rank];
            frame->crisp[rank] = spot;
            spot = displaced;
        }
}

static void summarize(sr_frame_state *frame, sr_histogram *histogram, const sr_survey_cell *cells,
                      const sr_survey_args *grid)
{
    const int count = grid->columns * grid->rows;
    for (int n = 0; n < count; n++) {
        const float crispness = cells[n].curvature[0] + cells[n].curvature[1];
        sr_count_level(histogram, cells[n].level);
        frame->level += sr_abs(cells[n].level) / (float)count;
        for (int axis = 0; axis < 2; axis++)
            frame->curvature[axis] += cells[n].curvature[axis] / (float)count;
        if (cells[n].level > 0 && crispness > frame->crisp[SR_CRISP_SPOTS - 1].crispness)
            rank_spot(frame,
                      (sr_spot){(2 * (n % grid->columns) + 1) * grid->grey.width / grid->columns,
                                (2 * (n / grid->columns) + 1) * grid->grey.height / grid->rows,
                                crispness});
    }
}

/* Shake blurs along one direction, so a frame is as sharp as its worse axis. Only frames of one
 * exposure can be compared, since noise counts as detail. */
static void rate_sharpness(sr_merge *merge, float *values)
{
    for (int index = 0; index < merge->source.count; index++) {
        sr_frame_state *frame = &merge->frames[index];
        frame->sharpness = 1e9f;
        for (int axis = 0; axis < 2; axis++) {
            int count = 0;
            for (int other = 0; other < merge->source.count; other++)
                if (other == index ||
                    (merge->frames[other].enabled && merge->frames[other].group == frame->group))
                    values[count++] = merge->frames[other].curvature[axis];
            const float typical = sr_quantile(values, count, 0.5f);
            frame->sharpness =
                sr_min(frame->sharpness, (frame->curvature[axis] + 1e-12f) / (typical + 1e-12f));
        }
    }
}

static superres_status survey_each(sr_merge *merge, const sr_survey_args *first,
                                   const sr_pyramid *pyramid, superres_error *error)
{
    sr_survey_args args = *first;
    for (int index = 0; index < merge->source.count; index++) {
        SR_TRY(
            sr_progress(&merge->listener, "surveying", (double)index / merge->source.count, error));
        merge->frames[index].exposure = 1;
        SR_TRY(sr_make_grey(merge, index, merge->white_balance, 0.99f, pyramid, 0, error));
        sr_launch(&merge->device, SR_KERNEL_survey, &args, sr_extent(args.columns, args.rows, 1),
                  4.0 * (double)args.grey.frame_stride / (args.columns * args.rows));
        args.cells += (size_t)args.columns * args.rows;
    }
    return SUPERRES_OK;
}

superres_status sr_survey_frames(sr_merge *merge, superres_error *error)
{
    const size_t frames = merge->source.count;
    sr_arena arena = sr_scratch(merge);
    sr_pyramid pyramid;
    const sr_survey_args args = lay_out_survey(&merge->mosaic, &arena, (int)frames, &pyramid);
    const int per_frame = args.columns * args.rows;
    sr_enter_stage(&merge->device, SR_STAGE_SURVEY);
    SR_TRY(survey_each(merge, &args, &pyramid, error));

    sr_survey_cell *cells = malloc(frames * per_frame * sizeof *cells);
    sr_histogram *histograms = calloc(frames, sizeof *histograms);
    float *values = malloc(frames * sizeof *values);
    const superres_status status =
        cells && histograms && values
            ? sr_read_back(&merge->device, cells, args.cells, frames * per_frame * sizeof *cells,
                           error)
            : sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to survey the frames");
    if (status == SUPERRES_OK) {
        for (size_t index = 0; index < frames; index++)
            summarize(&merge->frames[index], &histograms[index], cells + index * per_frame, &args);
        sr_group_exposures(merge, histograms);
        rate_sharpness(merge, values);
    }
    free(cells);
    free(histograms);
    free(values);
    return status;
}

superres_status sr_map_defects(sr_merge *merge, superres_error *error)
{
    const sr_mosaic *m = &merge->mosaic;
    int indices[SR_DEFECT_FRAMES];
    const int count =
        sr_spread_frames(merge, merge->frames[merge->reference].group, SR_DEFECT_FRAMES, indices);
    /* In fewer frames a defect cannot be told from detail; RGB frames have been mended. */
    if (count < 3 || m->channels > 1)
        return SUPERRES_OK;

    sr_enter_stage(&merge->device, SR_STAGE_DEFECTS);
    sr_find_defects_args args = {.mosaic = *m, .map = merge->defects};
    const int step = sr_store_rows(merge, count) - 2;
    for (int y = 0; y < m->height; y += step) {
        const superres_rect band = {0, y, m->width, sr_imin(step, m->height - y)};
        sr_store_clear(merge);
        for (int n = 0; n < count; n++)
            SR_TRY(sr_fetch(merge, indices[n], sr_grown(band, 1), &args.frames[n], error));
        for (int n = count; n < SR_DEFECT_FRAMES; n++)
            args.frames[n] = args.frames[n - count];
        sr_launch(&merge->device, SR_KERNEL_find_defects, &args, sr_range_of(band, 1), 2 * count);
    }
    merge->has_defects = true;
    sr_mend_store(merge);
    return SUPERRES_OK;
}

static bool jumps_to_white(const sr_merge *merge, const sr_row_peaks *peaks, int count, int color)
{
    const float *gains = merge->white_balance;
    const float balanced_white = sr_min(gains[0], sr_min(gains[1], gains[2])) / gains[color];
    float brightest = 0, clipped = 0;
    for (int n = 0; n < count; n++) {
        brightest = sr_max(brightest, peaks[n].brightest[color]);
        clipped += peaks[n].clipped[color];
    }
    return clipped >= 8 && balanced_white < 0.9f && sr_abs(brightest / balanced_white - 1) < 0.03f;
}

superres_status sr_find_early_clipping(sr_merge *merge, superres_error *error)
{
    enum { MOST_ROWS = 256 };
    const sr_mosaic *m = &merge->mosaic;
    if (merge->clipping_known || m->planes > 1)
        return SUPERRES_OK;
    /* An odd step meets every row of the pattern. */
    const sr_find_peaks_args all = {.mosaic = *m,
                                    .peaks = (sr_row_peaks *)merge->scratch,
                                    .row_step = sr_ceil_div(m->height, MOST_ROWS) | 1};
    const int rows = m->height / all.row_step, step = merge->store.resident ? rows : 1;
    merge->solved.valid = false;
    sr_enter_stage(&merge->device, SR_STAGE_SURVEY);
    for (int row = 0; row < rows; row += step) {
        sr_find_peaks_args args = all;
        sr_store_clear(merge);
        SR_TRY(sr_fetch(merge, merge->reference,
                        (superres_rect){0, row * all.row_step, m->width, 1}, &args.frame, error));
        sr_launch(&merge->device, SR_KERNEL_find_peaks, &args,
                  (sr_range){0, row, SR_PEAK_PARTS, row + step, 1}, 2.0 * m->width / SR_PEAK_PARTS);
    }
    sr_row_peaks peaks[MOST_ROWS * SR_PEAK_PARTS];
    const int count = rows * SR_PEAK_PARTS;
    SR_TRY(sr_read_back(&merge->device, peaks, all.peaks, count * sizeof *peaks, error));
    merge->clips_early = jumps_to_white(merge, peaks, count, SUPERRES_RED) ||
                         jumps_to_white(merge, peaks, count, SUPERRES_BLUE);
    merge->clipping_known = true;
    return SUPERRES_OK;
}

superres_status sr_outline_reference(sr_merge *merge, superres_error *error)
{
    const sr_mosaic *m = &merge->mosaic;
    const int step =
        sr_imax(sr_ceil_div(sr_imax(m->width, m->height), OUTLINE_SIDE), SR_OUTLINE_SPOT);
    const int columns = sr_imax(m->width / step, 1), rows = sr_imax(m->height / step, 1);
    sr_outline_args args = {.mosaic = *m, .pixels = (sr_rgb *)merge->scratch, columns, step};
    merge->solved.valid = false;
    sr_enter_stage(&merge->device, SR_STAGE_SURVEY);
    for (int row = 0; row < rows; row++) {
        const superres_rect strip = {0, row * step, m->width, SR_OUTLINE_SPOT};
        sr_store_clear(merge);
        SR_TRY(sr_fetch(merge, merge->reference, strip, &args.frame, error));
        sr_launch(&merge->device, SR_KERNEL_outline, &args, (sr_range){0, row, columns, row + 1, 1},
                  2 * SR_OUTLINE_SPOT * SR_OUTLINE_SPOT);
    }
    const size_t bytes = sizeof(sr_rgb) * columns * rows;
    merge->outline = malloc(bytes);
    merge->outline_count = columns * rows;
    if (!merge->outline)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory for an outline of the picture");
    return sr_read_back(&merge->device, merge->outline, args.pixels, bytes, error);
}
