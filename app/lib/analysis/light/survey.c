#include "analysis/light/survey.h"

#include "analysis/light/clipping.h"
#include "analysis/light/exposure.h"
#include "analysis/light/reference.h"
#include "analysis/motion/pyramid.h"
#include "base/statistics.h"
#include "os/parallel.h"

/* A row of cells must fit in the smallest store, so a very tall frame has more of them. */
enum { MOST_CELLS = 48, TALLEST_CELL = 128 };

static sr_survey_args lay_out_survey(const sr_mosaic *mosaic, sr_arena *arena, int frames)
{
    sr_survey_args args = {.mosaic = *mosaic,
                           .grey = sr_lay_out_pyramid(mosaic, arena, 1).levels[0]};
    args.columns = sr_iclamp((args.grey.width - 2) / 8, 1, MOST_CELLS);
    args.rows = sr_imax(sr_iclamp((args.grey.height - 2) / 8, 1, MOST_CELLS),
                        sr_ceil_div(args.grey.height, TALLEST_CELL));
    args.cells = sr_arena_take(arena, sizeof *args.cells * frames * args.columns * args.rows);
    return args;
}

static size_t cell_bytes(const sr_survey_args *grid, int frames)
{
    return sizeof *grid->cells * frames * grid->columns * grid->rows;
}

/* The cells, and after them each frame's limits and one more value. */
static size_t copy_bytes(const sr_survey_args *grid, int frames)
{
    return cell_bytes(grid, frames) + sizeof(float) * 4 * frames;
}

size_t sr_survey_bytes(const sr_mosaic *mosaic, int frames)
{
    sr_arena arena = {0};
    const sr_survey_args grid = lay_out_survey(mosaic, &arena, frames);
    sr_arena_take(&arena, copy_bytes(&grid, frames));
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

typedef struct {
    sr_frame_state *frames;
    const sr_survey_args *grid;
    const sr_probes *probes;
} spot_search;

static void find_crisp_spots(void *user, int index)
{
    const spot_search *search = user;
    const sr_survey_args *grid = search->grid;
    const int count = grid->columns * grid->rows;
    const sr_survey_cell *cells = search->probes->cells + (size_t)index * count;
    sr_frame_state *frame = &search->frames[index];
    for (int n = 0; n < count; n++) {
        const float crispness = cells[n].curvature[0] + cells[n].curvature[1];
        for (int axis = 0; axis < 2; axis++)
            frame->curvature[axis] += cells[n].curvature[axis] / (float)count;
        if (crispness > frame->crisp[SR_CRISP_SPOTS - 1].crispness &&
            !sr_probe_clips(&cells[n].probes[SR_PROBE_MIDDLE], search->probes->limits[index]))
            rank_spot(frame,
                      (sr_spot){(2 * (n % grid->columns) + 1) * grid->grey.width / grid->columns,
                                (2 * (n / grid->columns) + 1) * grid->grey.height / grid->rows,
                                crispness});
    }
}

/* Shake blurs along one direction, so a frame is as sharp as its worse axis. Only frames of one
 * exposure can be compared, since noise counts as detail. */
static void rate_sharpness(sr_frame_state *frames, int frame_count, float *values)
{
    for (int index = 0; index < frame_count; index++) {
        sr_frame_state *frame = &frames[index];
        frame->sharpness = 1e9f;
        for (int axis = 0; axis < 2; axis++) {
            int count = 0;
            for (int other = 0; other < frame_count; other++)
                if (frames[other].group == frame->group)
                    values[count++] = frames[other].curvature[axis];
            const float typical = sr_quantile(values, count, 0.5f);
            frame->sharpness =
                sr_min(frame->sharpness, (frame->curvature[axis] + 1e-12f) / (typical + 1e-12f));
        }
    }
}

static superres_status survey_frame(sr_engine *engine, const float balance[3], int index,
                                    sr_survey_args args, superres_error *error)
{
    const int spare_rows = sr_store_rows(&engine->store, 1) / 2 - SR_GREY_REACH - 2;
    const int step = sr_imax(spare_rows / sr_ceil_div(args.grey.height, args.rows), 1);
    args.tolerance = sr_clip_tolerance(&sr_frame_of(engine, index)->info);
    args.cells += (size_t)index * args.columns * args.rows;
    for (int row = 0; row < args.rows; row += step) {
        const int end = sr_imin(row + step, args.rows);
        const int top = sr_cell_start(row, args.rows, args.grey.height) - 1;
        const int rows = sr_cell_start(end, args.rows, args.grey.height) + 1 - top;
        const superres_rect sites = {0, 2 * top, engine->mosaic.width, 2 * rows};
        sr_store_clear(&engine->store);
        SR_TRY(sr_store_fetch(&engine->store, index, 1, sr_grown(sites, SR_GREY_REACH), &args.frame,
                              error));
        sr_grey_rows(engine, &args.frame, balance, 0.99f, args.grey, top, rows);
        sr_launch(&engine->device, SR_KERNEL_survey, &args,
                  (sr_range){0, row, args.columns, end, SR_PROBES + 1},
                  4.0 * (double)args.grey.frame_stride / (args.columns * args.rows) /
                      (SR_PROBES + 1));
    }
    return SUPERRES_OK;
}

superres_status sr_survey_frames(sr_engine *engine, bool trusts_tags, sr_frame_state *frames,
                                 int *groups, superres_error *error)
{
    const int count = engine->source.count;
    sr_arena arena = sr_claim_scratch(engine);
    const sr_survey_args grid = lay_out_survey(&engine->mosaic, &arena, count);
    sr_probes probes = {.count = SR_PROBES * grid.columns * grid.rows};
    sr_mean_balance(engine, probes.balance);
    sr_enter_stage(&engine->device, SR_STAGE_SURVEY);
    for (int index = 0; index < count; index++) {
        SR_TRY(sr_progress(&engine->listener, "surveying", (double)index / count, error));
        SR_TRY(survey_frame(engine, probes.balance, index, grid, error));
    }

    char *copy;
    SR_TRY(sr_take_host_room(engine, &arena, copy_bytes(&grid, count), &copy, error));
    SR_TRY(sr_read_back(&engine->device, copy, grid.cells, cell_bytes(&grid, count), error));
    probes.cells = (const sr_survey_cell *)copy;
    probes.limits = (float(*)[3])(copy + cell_bytes(&grid, count));
    sr_find_limits(engine, &probes);
    SR_TRY(sr_group_exposures(engine, frames, groups, &probes, trusts_tags, error));
    sr_adopt_limits(engine, frames, &probes);
    sr_parallel_for(count, find_crisp_spots, &(spot_search){frames, &grid, &probes});
    rate_sharpness(frames, count, probes.limits[count]);
    return SUPERRES_OK;
}
