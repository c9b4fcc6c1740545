/* From the cells of a region to the picture that explains them. */
#ifndef SR_RENDER_SOLVE_H
#define SR_RENDER_SOLVE_H

#include "render/model.h"

typedef struct {
    sr_scope scope;
    sr_planes readings, bounds; /* the cells, packed */
    sr_planes previous, prior;
    sr_planes roots; /* the result */
} sr_solving;

int sr_solve_reach(sr_schedule schedule);

/* The cells are not needed once this has made the readings. */
void sr_pack_cells(const sr_pass *pass, sr_schedule schedule, sr_planes cells,
                   const sr_solving *solving);

/* Starts from the model. */
superres_status sr_solve(const sr_pass *pass, sr_schedule schedule, const sr_model *model,
                         const sr_solving *solving, superres_error *error);

/* Chebyshev's recurrence, which shrinks errors alike at all eigenvalues from the lowest up. */
typedef struct {
    float step, momentum, rho;
} sr_stride;

/* The first comes after one that is all zero. */
sr_stride sr_next_stride(sr_schedule schedule, sr_stride before);

#endif
