/* libtiff writing into an sr_output: what TIFF and DNG share. A failure is remembered and makes the
 * later calls do nothing, so only the calls that return a status need checking. */
#ifndef SR_WRITE_TIFF_FILE_H
#define SR_WRITE_TIFF_FILE_H

#include <tiffio.h>

#include "io/write/metadata.h"
#include "os/output_file.h"

typedef struct {
    TIFF *handle;
    sr_output *output;
    uint64_t position;
    size_t row_bytes; /* of the image being written */
    int rows_per_strip;
    char failure[256]; /* libtiff's first complaint; else empty */
} sr_tiff_writer;

typedef struct {
    int width, height, samples, bits; /* 32 bits are floats */
    int photometric, compression;
    int rows_per_strip;          /* 0 chooses */
    int tile_width, tile_height; /* 0 for strips */
} sr_tiff_layout;

/* Whether this many bytes of pixels, with their tags and a preview, may pass 4 GiB. */
bool sr_tiff_needs_big(uint64_t pixel_bytes);

/* Also writes `metadata`, whose main tags go to the first image. `file` must stay where it is until
 * it is closed, which is needed only after success. */
superres_status sr_tiff_begin(sr_tiff_writer *file, sr_output *output, bool is_big,
                              const sr_metadata *metadata, superres_error *error);

void sr_tiff_set_layout(sr_tiff_writer *file, sr_tiff_layout layout);

/* Takes note of what a libtiff call returned. */
void sr_tiff_require(sr_tiff_writer *file, bool succeeded);

/* Writes uncompressed rows straight from `rows`, top to bottom. `stride` is in bytes. */
void sr_tiff_write_rows(sr_tiff_writer *file, int y, int count, const void *rows, size_t stride);

/* Ends the image; the next calls describe another. */
void sr_tiff_end_image(sr_tiff_writer *file);

superres_status sr_tiff_status(const sr_tiff_writer *file, superres_error *error);

/* Returns `status` if that is a failure, else the file's. */
superres_status sr_tiff_finish(sr_tiff_writer *file, superres_status status, superres_error *error);

#endif
