/* Restates stored numbers, with their tables and many black and white levels, as samples with one
 * black and one white. Whole offsets and powers of two are used where they can be, so that equal
 * measurements stay equal. Values below black survive, and clipped samples stay clipped. */
#ifndef SR_READ_LEVELS_H
#define SR_READ_LEVELS_H

#include "io/read/reader.h"

enum { SR_MAX_PLANES = 3, SR_SPAN = 1024 };

/* Up to SR_SPAN neighbours in one row and plane of the active area. */
typedef struct {
    int x, y, plane, count;
    float values[SR_SPAN];
} sr_span;

/* A further change to each span, such as DNG's opcodes make. */
typedef struct {
    void (*apply)(const void *user, sr_span *span); /* NULL for none */
    const void *user;
    bool is_curve; /* it decides anew what is clipped */
} sr_retouch;

typedef struct {
    int width, height, planes;
    bool is_float;
    float *table; /* looked up first; NULL for none */
    int table_size;
    int black_width, black_height;
    float black[SUPERRES_MAX_PATTERN * SUPERRES_MAX_PATTERN * SR_MAX_PLANES]; /* [y][x][plane] */
    float *black_by_column, *black_by_row; /* added to the pattern; NULL for none */
    float white[SR_MAX_PLANES];
    sr_retouch stored, linear; /* before the table; and last, with black at 0 and white at 1 */

    /* Set by sr_levels_plan. */
    float per_count[SR_MAX_PLANES]; /* the share of white that one stored count is */
    float new_black, new_white;
    bool unchanged; /* stored numbers of up to 16 bits are samples already */
} sr_levels;

superres_status sr_levels_plan(sr_levels *levels, superres_error *error);

/* Frees the table and the blacks by column and row. */
void sr_levels_free(sr_levels *levels);

/* Writes the span's place in `samples`, which are the whole frame, and spoils its values. */
void sr_restate_span(const sr_levels *levels, sr_span *span, uint16_t *samples);

/* Restates a frame of stored numbers in place, on all cores. */
superres_status sr_restate_frame(const sr_levels *levels, uint16_t *samples, sr_watch *watch,
                                 superres_error *error);

#endif
