/* The boxes of ISO base media files: HEIF, AVIF, MP4 and QuickTime. */
#ifndef SR_READ_BOXES_H
#define SR_READ_BOXES_H

#include "io/read/cursor.h"
#include "os/input_file.h"

typedef struct {
    char type[5];
    sr_cursor content;
} sr_box;

/* False at the end, and at a box that is not whole. */
bool sr_next_box(sr_cursor *from, sr_box *box);

/* The content of the first of that type; empty and overrun if there is none. */
sr_cursor sr_find_box(sr_cursor among, const char *type);

typedef struct {
    char type[5];
    uint64_t content, end; /* offsets */
    bool is_cut;           /* it would end beyond the file, and `end` is the file's */
    int count;             /* of the boxes so far */
} sr_box_place;

/* Goes on to the box at `box->end`. */
bool sr_next_box_in_file(const sr_file *file, sr_box_place *box);

#endif
