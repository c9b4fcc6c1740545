/* Enlarged crops of the renders, side by side, for judging by eye. */
#ifndef BENCH_CROPS_H
#define BENCH_CROPS_H

#include "bench/renders.h"

/* Draws a labelled RGB8 sheet from display values: a row for each of the places where the merge and
 * one frame differ most, a column for each method and for `truth` if that has pixels. The caller
 * frees the sheet's pixels. Fails with MEMORY. */
superres_status bench_draw_crops(const bench_renders *renders, const superres_image *truth,
                                 superres_image *sheet, superres_error *error);

#endif
