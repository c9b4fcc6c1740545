#include "analysis/light/outline.h"

#include <stdlib.h>
#include <string.h>

superres_status sr_outline_frame(sr_engine *engine, const sr_analysis *analysis, int index,
                                 int side, bool aligned, sr_frame_outline *outline,
                                 superres_error *error)
{
    enum { PIECE_WIDTH = 512 }; /* a strip so long fits in any store, however the frame is rolled */
    const sr_mosaic *m = &engine->mosaic;
    const int step = sr_imax(sr_ceil_div(sr_imax(m->width, m->height), SR_OUTLINE_SIDE), side);
    const int columns = outline->columns = sr_imax(m->width / step, 1);
    const int rows = outline->rows = sr_imax(m->height / step, 1);
    sr_outline_args args = {.mosaic = *m,
                            .flow = aligned ? analysis->flow : (sr_flow){0},
                            .spots = (sr_outline_spot *)sr_claim_scratch(engine).memory,
                            index,
                            columns,
                            rows,
                            side};
    const bool whole = engine->store.resident;
    const int across = whole || !aligned ? columns : sr_imax(PIECE_WIDTH / step, 1),
              down = whole ? rows : 1;
    sr_enter_stage(&engine->device, SR_STAGE_SURVEY);
    for (int row = 0; row < rows; row += down)
        for (int column = 0; column < columns; column += across) {
            const sr_range piece = {column, row, sr_imin(column + across, columns), row + down, 1};
            const int y = (2 * row + 1) * m->height / (2 * rows);
            const superres_rect line = sr_rect_between(column * m->width / columns, y,
                                                       piece.x1 * m->width / columns, y + 1);
            sr_store_clear(&engine->store);
            SR_TRY(
                sr_fetch(engine, analysis, index,
                         sr_grown(aligned ? sr_follow_flow(analysis, index, line) : line, side / 2),
                         &args.frame, error));
            sr_launch(&engine->device, SR_KERNEL_outline, &args, piece, 2 * side * side);
        }
    return sr_read_back(&engine->device, outline->spots, args.spots,
                        sizeof *args.spots * columns * rows, error);
}

static void undo_shading(const sr_shading *shading, const sr_overview *outline)
{
    const int columns = outline->columns, rows = outline->rows;
    const float across = (float)(shading->columns - 1) / (float)columns,
                down = (float)(shading->rows - 1) / (float)rows;
    const sr_placement grid = {
        shading->columns, shading->rows, {across / 2, across, 0}, {down / 2, 0, down}};
    for (int n = 0; n < columns * rows; n++) {
        const sr_among among = sr_place_pixel(&grid, n % columns, n / columns);
        outline->pixels[n].r *= sr_blend_nodes(shading->gains, 3, SUPERRES_RED, &among);
        outline->pixels[n].g *= sr_blend_nodes(shading->gains, 3, SUPERRES_GREEN, &among);
        outline->pixels[n].b *= sr_blend_nodes(shading->gains, 3, SUPERRES_BLUE, &among);
    }
}

/* From the shortest exposure to the longest, each takes over the spots that it does not clip. */
static superres_status fill_outline(sr_engine *engine, const sr_analysis *analysis,
                                    sr_overview *outline, sr_frame_outline *frame,
                                    superres_error *error)
{
    enum { SIDE = 12 };
    const bool aligned = analysis->known & SR_FIND_MOTION;
    bool filled[SR_OUTLINE_SPOTS] = {false};
    for (int group = 0; group < (aligned ? analysis->groups : 1); group++) {
        const int index = aligned ? sr_anchor_of(analysis, group) : analysis->reference;
        if (index < 0)
            continue;
        SR_TRY(sr_outline_frame(engine, analysis, index, SIDE, index != analysis->reference, frame,
                                error));
        const float ceiling =
            0.98f * analysis->frames[index].white / analysis->frames[index].exposure;
        for (int n = 0; n < frame->columns * frame->rows; n++) {
            const sr_outline_spot *spot = &frame->spots[n];
            if (spot->highest >= 0 && (spot->highest < ceiling || !filled[n])) {
                outline->pixels[n] = (sr_rgb){spot->mean[0], spot->mean[1], spot->mean[2]};
                filled[n] = true;
            }
        }
        outline->columns = frame->columns;
        outline->rows = frame->rows;
    }
    const sr_shading *shading = &sr_frame_of(engine, analysis->reference)->shading;
    if (shading->gains)
        undo_shading(shading, outline);
    return SUPERRES_OK;
}

superres_status sr_outline_merge(sr_engine *engine, const sr_analysis *analysis,
                                 sr_overview *outline, superres_error *error)
{
    *outline = (sr_overview){.pixels = analysis->places.outline};
    memset(outline->pixels, 0, SR_OUTLINE_SPOTS * sizeof *outline->pixels);
    sr_frame_outline *frame = malloc(sizeof *frame);
    const superres_status status =
        frame ? fill_outline(engine, analysis, outline, frame, error)
              : sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory for an outline of the picture");
    free(frame);
    return status;
}
