/* Lossy JPEG through libjpeg, for JPEG files and for the tiles of a DNG. */
#ifndef SR_READ_JPEG_STREAM_H
#define SR_READ_JPEG_STREAM_H

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include "io/read/reader.h"

typedef superres_status sr_jpeg_user(struct jpeg_decompress_struct *jpeg, void *user,
                                     superres_error *error);

/* Reads the header, keeping EXIF and ICC markers, and calls `use`. That is abandoned if libjpeg
 * fails or finds damage, so it must own nothing; libjpeg's own pools are freed. */
superres_status sr_with_jpeg(const uint8_t *bytes, size_t size, sr_jpeg_user *use, void *user,
                             superres_error *error);

/* Starts decompressing, and gives a row to read into. */
JSAMPARRAY sr_jpeg_start(struct jpeg_decompress_struct *jpeg);

#endif
