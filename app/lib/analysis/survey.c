#include "analysis/survey.h"

#include <stdlib.h>

#include "analysis/exposure.h"
#include "analysis/pyramid.h"
#include "base/statistics.h"

enum { MOST_CELLS = 48 };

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
        frame->blown += cells[n].level < 0 ? 1 / (float)count : 0;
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
static void rate_sharpness(sr_analysis *analysis, float *values)
{
    for (int index = 0; index < analysis->count; index++) {
        sr_frame_state *frame = &analysis->frames[index];
        frame->sharpness = 1e9f;
        for (int axis = 0; axis < 2; axis++) {
            int count = 0;
            for (int other = 0; other < analysis->count; other++)
                if (other == index || (analysis->frames[other].enabled &&
                                       analysis->frames[other].group == frame->group))
                    values[count++] = analysis->frames[other].curvature[axis];
            const float typical = sr_quantile(values, count, 0.5f);
            frame->sharpness =
                sr_min(frame->sharpness, (frame->curvature[axis] + 1e-12f) / (typical + 1e-12f));
        }
    }
}

static superres_status survey_each(sr_engine *engine, sr_analysis *analysis,
                                   const sr_survey_args *first, const sr_pyramid *pyramid,
                                   superres_error *error)
{
    sr_survey_args args = *first;
    for (int index = 0; index < analysis->count; index++) {
        SR_TRY(sr_progress(&engine->listener, "surveying", (double)index / analysis->count, error));
        analysis->frames[index].exposure = 1;
        SR_TRY(sr_make_grey(engine, analysis, index, analysis->white_balance, 0.99f, pyramid, 0,
                            error));
        sr_launch(&engine->device, SR_KERNEL_survey, &args, sr_extent(args.columns, args.rows, 1),
                  4.0 * (double)args.grey.frame_stride / (args.columns * args.rows));
        args.cells += (size_t)args.columns * args.rows;
    }
    return SUPERRES_OK;
}

superres_status sr_survey_frames(sr_engine *engine, sr_analysis *analysis, superres_error *error)
{
    const size_t frames = analysis->count;
    sr_arena arena = sr_claim_scratch(engine);
    sr_pyramid pyramid;
    const sr_survey_args args = lay_out_survey(&engine->mosaic, &arena, (int)frames, &pyramid);
    const int per_frame = args.columns * args.rows;
    sr_enter_stage(&engine->device, SR_STAGE_SURVEY);
    SR_TRY(survey_each(engine, analysis, &args, &pyramid, error));

    sr_survey_cell *cells = malloc(frames * per_frame * sizeof *cells);
    sr_histogram *histograms = calloc(frames, sizeof *histograms);
    float *values = malloc(frames * sizeof *values);
    const superres_status status =
        cells && histograms && values
            ? sr_read_back(&engine->device, cells, args.cells, frames * per_frame * sizeof *cells,
                           error)
            : sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to survey the frames");
    if (status == SUPERRES_OK) {
        for (size_t index = 0; index < frames; index++)
            summarize(&analysis->frames[index], &histograms[index], cells + index * per_frame,
                      &args);
        sr_group_exposures(engine, analysis, histograms);
        rate_sharpness(analysis, values);
    }
    free(cells);
    free(histograms);
    free(values);
    return status;
}
