/* What a render is to show, and how. */
#ifndef SR_RENDER_PAINTING_H
#define SR_RENDER_PAINTING_H

#include "render/geometry.h"
#include "render/pass.h"

typedef enum { SR_PAINT_MERGE, SR_PAINT_FRAME, SR_PAINT_ALIGNED_FRAME, SR_PAINT_LAYER } sr_subject;

/* What the last solve left in the scratch memory. */
typedef struct {
    uint64_t claim;       /* of the scratch memory, when it did; 0 for nothing */
    superres_rect wanted; /* on the sensor */
    float fringe_share, learned_sharpen, cut;
} sr_solved;

typedef struct {
    sr_subject subject;
    int frame;
    superres_layer layer;
    sr_geometry geometry;
    sr_color_transform color;
    sr_tone_map tone; /* but for where the pixels lie */
    superres_format format;
    sr_shading_map shading; /* on the device; but for where the pixels lie */
    sr_noise color_noise;   /* smooth_color's limit, where the geometry has a rim */
    sr_solved *solved;      /* kept by the caller from one painting to the next */
} sr_painting;

#endif
