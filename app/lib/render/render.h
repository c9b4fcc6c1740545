/* Pass 2: cuts the output into bands and tiles that fit the plan, and delivers them. */
#ifndef SR_RENDER_RENDER_H
#define SR_RENDER_RENDER_H

#include "render/paint.h"

/* Sensor pixels: what a large display shows of a picture at scale 2. */
enum { SR_SCREENFUL = 1 << 20 };

typedef struct {
    int width, height; /* sensor pixels */
} sr_region_size;

/* Sensor pixels: of a region that a GPU paints straight into an image. */
enum { SR_TALLEST_REGION = 1344 };

/* The size at which the back end is fastest. */
sr_region_size sr_preferred_region(bool on_host);

/* Paints the part of the output whose corner is (x, y) into `image`. */
superres_status sr_render_image(const sr_pass *pass, const sr_painting *painting, int x, int y,
                                const superres_image *image, superres_error *error);

superres_status sr_render_bands(const sr_pass *pass, const sr_painting *painting,
                                superres_band_sink sink, void *user, superres_error *error);

#endif
