/* A small copy of a DNG's picture, gathered as the bands go by. */
#ifndef SR_WRITE_PREVIEW_H
#define SR_WRITE_PREVIEW_H

#include "io/write/picture.h"

typedef struct {
    const sr_picture *picture;
    int reduction; /* pixels of the picture along one side of one of the preview */
    int width, height;
    sr_rgb *pixels; /* camera RGB with the reference's white at 1, once all bands are in */
} sr_preview;

/* Fails with MEMORY. */
superres_status sr_preview_create(const sr_picture *picture, sr_preview *preview,
                                  superres_error *error);
void sr_preview_destroy(sr_preview *preview);

/* `band` is RGB16. */
void sr_preview_add(sr_preview *preview, int y, const superres_image *band);

/* As 8-bit sRGB, for the caller to free; NULL without memory. */
uint8_t *sr_preview_develop(const sr_preview *preview);

#endif
