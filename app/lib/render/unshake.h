/* Undoes each frame's blur. Its samples get back what its streak takes from a model of the scene,
 * and count less the more that is. The model is the demosaiced reference. If that is blurred
 * itself it is restored first; if not, a draft of the merge takes its place. */
#ifndef SR_RENDER_UNSHAKE_H
#define SR_RENDER_UNSHAKE_H

#include "render/region.h"

/* Fills in what the workload says of shake. */
void sr_plan_unshaking(const sr_pass *pass, sr_workload *workload);

/* Pixels by which a region's margin grows. */
int sr_unshake_margin(sr_workload workload);

/* What the region's surround must cover to serve as the model. */
superres_rect sr_model_area(sr_workload workload, superres_rect area);

/* Places what is needed while gathering. */
void sr_lay_out_unshaking(sr_workload workload, sr_arena *arena, sr_region *region);

/* Corrects the samples of the frames that were just taken, and fills their trust. */
void sr_unshake_frames(const sr_pass *pass, const sr_region *region, const int *indices, int count);

/* Lowers their masks and weights by that trust. */
void sr_discount_frames(const sr_pass *pass, const sr_region *region, int count);

/* Where that pays, solves the region once, to be a finer model when it is gathered again. */
superres_status sr_solve_draft(const sr_pass *pass, sr_region *region, superres_error *error);

#endif
