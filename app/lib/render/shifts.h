/* A flow for each pixel of a region, where the smooth flow is restless. */
#ifndef SR_RENDER_SHIFTS_H
#define SR_RENDER_SHIFTS_H

#include "render/pass.h"

/* Pixels around a region that its flow depends on, in whole blocks of the tracks. */
enum { SR_SHIFT_MARGIN = 48 };

/* The planes have a point for each patch. */
typedef struct {
    superres_rect
        area; /* on the sensor: the region's and the margin; no width where there is no need */
    sr_planes guide, basis, shifts[2], found;
    sr_planes dense; /* the result, as in dense.h, with the region's origin */
} sr_shifting;

sr_shifting sr_lay_out_shifting(sr_arena *arena, superres_rect area, int batch);

/* From the demosaiced reference over the whole area. Comes before the next. */
void sr_make_guide(const sr_pass *pass, const sr_shifting *shifting, sr_planes reference);

/* Fills `dense` for these frames, whose windows must hold the area. */
void sr_find_shifts(const sr_pass *pass, const sr_shifting *shifting, float cut,
                    const sr_raw *frames, const int *indices, int count);

#endif
