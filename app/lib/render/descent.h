/* A round without sweeps: the transposed streaks carry each frame's residual back, and the inverse
 * of their summed power turns that into a step of the model. It reaches frequencies that sweeps,
 * which know no streaks, would take dozens of rounds for. */
#ifndef SR_RENDER_DESCENT_H
#define SR_RENDER_DESCENT_H

#include "render/model.h"

/* What lies further away pulls too little to be seen. */
enum { SR_DESCENT_REACH = SR_INVERSE_REACH };

typedef struct {
    int rim; /* pixels around the area that the filters read */
    sr_planes residual, descent, floor;
} sr_descent;

sr_descent sr_lay_out_descent(sr_arena *arena, superres_rect area, int streak_reach);

void sr_begin_descending(const sr_pass *pass, const sr_model *model, const sr_descent *descent);

/* Adds what the frame in the first slot asks of the model, which it sees as `seen`. The reference
 * must come first. */
void sr_carry_back(const sr_pass *pass, int index, sr_taken taken, sr_planes seen,
                   const sr_model *model, const sr_descent *descent);

/* Changes the model. `spare` is three planes over its area. */
void sr_descend(const sr_pass *pass, const sr_model *model, const sr_descent *descent,
                sr_planes spare);

#endif
