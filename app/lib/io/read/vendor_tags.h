/* What LibRaw knows of a file besides its samples. */
#ifndef SR_READ_VENDOR_TAGS_H
#define SR_READ_VENDOR_TAGS_H

#include <libraw.h>

#include "io/read/reader.h"

#define SR_LIBRAW_REMEDY                                                                           \
    "build superres with a newer LibRaw (conda-forge and Homebrew have the latest; see "           \
    "docs/formats.md), or convert the files with Adobe DNG Converter or dnglab"

/* Colour and the capture, and a caveat for a camera that LibRaw does not know. */
void sr_read_vendor_tags(const libraw_data_t *raw, sr_header *header);

#endif
