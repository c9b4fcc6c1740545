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

/* The first places the guide and the result, which outlast a solve; the second the rest. */
sr_shifting sr_lay_out_guide(sr_arena *arena, superres_rect area, int batch);
sr_shifting sr_lay_out_shifts(sr_arena *arena, sr_shifting shifting, int batch);

/* Either fills the guide from a picture whose origin is the area's corner. */
void sr_guide_by_reference(const sr_pass *pass, const sr_shifting *shifting, sr_planes rgb);
void sr_guide_by_rehearsal(const sr_pass *pass, const sr_shifting *shifting, sr_planes roots,
                           float pedestal);

/* Fills `dense` for these frames, whose windows must hold the area. */
void sr_find_shifts(const sr_pass *pass, const sr_shifting *shifting, float cut,
                    const sr_raw *frames, const int *indices, int count);

#endif
