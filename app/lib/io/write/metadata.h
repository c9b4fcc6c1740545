/* What every format says of the capture. */
#ifndef SR_WRITE_METADATA_H
#define SR_WRITE_METADATA_H

#include "base/frame.h"
#include "io/write/seal.h"
#include "io/write/tags.h"

/* An empty `exif` or `gps` is not written. */
typedef struct {
    sr_tags main, exif, gps;
} sr_metadata;

/* Fills `metadata` from `frame`; with `strip`, only with the Software tag. */
void sr_describe_capture(const sr_frame *frame, bool strip, bool is_srgb, sr_metadata *metadata);

/* Adds the resolution that TIFF and EXIF require of a developed picture. */
void sr_describe_resolution(sr_tags *main);

#endif
