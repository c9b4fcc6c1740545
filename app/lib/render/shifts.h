/* A flow for each pixel of a region, where the smooth flow is restless. */
#ifndef SR_RENDER_SHIFTS_H
#define SR_RENDER_SHIFTS_H

#include "render/batch.h"
#include "render/model.h"

/* In whole blocks of the tracks. The model is read SR_EXPECT_REACH further. */
enum { SR_SHIFT_REACH = 32 };

/* The planes have a point for each patch. All zero where there is no need. */
typedef struct {
    superres_rect area; /* on the sensor: the region's, and the reach */
    sr_planes guide, basis, shifts[2], found;
    int32_t *rows;   /* as in sr_shifts_args */
    sr_planes dense; /* the result, as in dense.h, with the region's origin */
} sr_shifting;

sr_shifting sr_lay_out_shifting(sr_arena *arena, superres_rect area, int frames);

/* Fills `dense` for frames that would all see the model as `seen`, which has the region's origin.
 */
void sr_find_shifts(const sr_pass *pass, sr_slots slots, bool is_rough, const sr_model *model,
                    sr_sight seen, const sr_shifting *shifting);

#endif
