/* From a picture on the sensor to pixels of the output: resampling, colour and tone. */
#ifndef SR_RENDER_DEVELOP_H
#define SR_RENDER_DEVELOP_H

#include "render/painting.h"

/* Three planes: sensor position p is point density * (p - the area's corner) + phase. */
typedef struct {
    sr_planes planes;
    superres_rect area, valid; /* on the sensor */
    int density;
    float phase;
} sr_sensor_picture;

typedef struct {
    superres_rect tile; /* of the output */
    char *pixels;       /* device memory, at the tile's corner */
    size_t stride;      /* bytes */
} sr_canvas;

/* The room in which a tile is resampled. */
sr_planes sr_lay_out_grid(sr_arena *arena, const sr_geometry *geometry, superres_rect tile);

void sr_develop_tile(const sr_pass *pass, const sr_painting *painting, sr_sensor_picture from,
                     sr_planes room, sr_canvas to);

/* A develop kernel's colour: camera colour is folded into the gains. */
void sr_set_develop_color(sr_develop_args *args, const sr_color_transform *color,
                          const float gains[3]);

#endif
