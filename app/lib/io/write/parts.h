/* Stepping through the chunks of a PNG or the segments of a JPEG's header. */
#ifndef SR_WRITE_PARTS_H
#define SR_WRITE_PARTS_H

#include "os/input_file.h"

#define SR_JPEG_EXIF "\xff\xe1"
#define SR_JPEG_SCAN "\xff\xda"

enum { SR_EXIF_SIGNATURE_BYTES = sizeof "Exif\0" };

typedef struct {
    char name[5];        /* a chunk's type or a segment's marker */
    uint64_t data, size; /* in bytes; `data` is 0 before the first part */
} sr_part;

bool sr_is_png(const sr_file *file);
bool sr_is_jpeg(const sr_file *file);

/* Both give false at the end of the file, or of what makes sense in it. */
bool sr_next_png_chunk(const sr_file *file, sr_part *part);
bool sr_next_jpeg_segment(const sr_file *file, sr_part *part);

bool sr_part_is(const sr_part *part, const char *name);
bool sr_is_exif_segment(const sr_file *file, const sr_part *part);
bool sr_is_software_chunk(const sr_file *file, const sr_part *part);

#endif
