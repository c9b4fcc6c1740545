/* The model: the scene as far as it is known, as the sites of a sharp frame would see it. */
#ifndef SR_RENDER_MODEL_H
#define SR_RENDER_MODEL_H

#include "render/pass.h"

/* Three planes of values, at `density` points a pixel. */
typedef struct {
    sr_planes rgb;
    int density;
} sr_sight;

typedef struct {
    superres_rect area; /* on the sensor; its corner is the planes' origin */
    /* A point for each pixel. No solve changes it: frames are weighed against it, and a ghost that
     * had got into it would confirm itself. */
    sr_planes rgb;
    sr_planes fine; /* a point for each cell; has no origin until a round has solved */
} sr_model;

/* The same memory, with the corner of another area as its origin. */
sr_model sr_model_over(const sr_model *model, superres_rect area);

/* The finest picture that it has. */
sr_sight sr_sight_of(const sr_model *model);

/* A solved picture holds sqrt(value + pedestal). */
float sr_pedestal(const sr_analysis *analysis);

/* Makes a solved picture the model's fine planes, over the wanted part. */
void sr_adopt(const sr_pass *pass, sr_scope scope, sr_planes roots, const sr_model *model);

#endif
