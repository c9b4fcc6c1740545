/* A picture to be written, and the writer of each format. */
#ifndef SR_WRITE_PICTURE_H
#define SR_WRITE_PICTURE_H

#include <superres/save.h>

#include "base/frame.h"
#include "color/transform.h"
#include "os/output_file.h"

typedef struct sr_picture {
    int width, height; /* as stored: a DNG's are in sensor orientation */
    superres_format format;
    superres_save_options options; /* with the defaults filled in */
    const sr_frame *reference;
    const superres_settings *settings;
    const char *xmp; /* a packet; NULL for none */
    sr_scene scene;  /* of a DNG */

    /* Passes all rows to `sink`, once. A DNG's are camera colour over the scene's headroom. */
    superres_status (*stream)(const struct sr_picture *picture, superres_band_sink sink, void *user,
                              superres_error *error);
    void *source;
} sr_picture;

static inline size_t sr_picture_row_bytes(const sr_picture *picture)
{
    return (size_t)picture->width * superres_pixel_size(picture->format);
}

static inline uint64_t sr_picture_bytes(const sr_picture *picture)
{
    return (uint64_t)picture->height * sr_picture_row_bytes(picture);
}

superres_status sr_write_tiff(const sr_picture *picture, sr_output *output, superres_error *error);
superres_status sr_write_png(const sr_picture *picture, sr_output *output, superres_error *error);
superres_status sr_write_jpeg(const sr_picture *picture, sr_output *output, superres_error *error);
superres_status sr_write_dng(const sr_picture *picture, sr_output *output, superres_error *error);

#endif
