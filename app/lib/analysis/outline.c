#include "analysis/outline.h"

#include <stdlib.h>

enum { OUTLINE_SIDE = 96 };

superres_status sr_outline_reference(sr_engine *engine, sr_analysis *analysis,
                                     superres_error *error)
{
    const sr_mosaic *m = &engine->mosaic;
    const int step =
        sr_imax(sr_ceil_div(sr_imax(m->width, m->height), OUTLINE_SIDE), SR_OUTLINE_SPOT);
    const int columns = sr_imax(m->width / step, 1), rows = sr_imax(m->height / step, 1);
    sr_outline_args args = {
        .mosaic = *m, .pixels = (sr_rgb *)sr_claim_scratch(engine).memory, columns, step};
    sr_enter_stage(&engine->device, SR_STAGE_SURVEY);
    for (int row = 0; row < rows; row++) {
        const superres_rect strip = {0, row * step, m->width, SR_OUTLINE_SPOT};
        sr_store_clear(&engine->store);
        SR_TRY(sr_fetch(engine, analysis, analysis->reference, strip, &args.frame, error));
        sr_launch(&engine->device, SR_KERNEL_outline, &args,
                  (sr_range){0, row, columns, row + 1, 1}, 2 * SR_OUTLINE_SPOT * SR_OUTLINE_SPOT);
    }
    const size_t bytes = sizeof(sr_rgb) * columns * rows;
    analysis->outline = malloc(bytes);
    analysis->outline_columns = columns;
    analysis->outline_rows = rows;
    if (!analysis->outline)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory for an outline of the picture");
    return sr_read_back(&engine->device, analysis->outline, args.pixels, bytes, error);
}
