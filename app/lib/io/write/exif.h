/* The EXIF block of PNG and JPEG: a TIFF structure without a picture, which libtiff cannot write.
 */
#ifndef SR_WRITE_EXIF_H
#define SR_WRITE_EXIF_H

#include "io/write/metadata.h"

typedef struct {
    uint32_t size;
    uint8_t bytes[3 * SR_MAX_TAGS * (12 + SR_TAG_CAPACITY) + sizeof(sr_notes) + 64];
} sr_exif_block;

void sr_encode_exif(const sr_metadata *metadata, sr_exif_block *block);

#endif
