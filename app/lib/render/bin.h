/* From weighed samples to the cells of a region. */
#ifndef SR_RENDER_BIN_H
#define SR_RENDER_BIN_H

#include "render/batch.h"
#include "render/model.h"

enum { SR_BIN_REACH = SR_DEFRINGE_REACH / 2 };

typedef struct {
    sr_planes sums;    /* of the batches so far, if the plan keeps them */
    sr_planes fringed; /* the cells of red and of blue before they are moved; the last round alone
                          has them */
    sr_planes cells;   /* the result */
} sr_binning;

/* Adds a batch to the sums; with `finishes`, makes the cells instead. */
void sr_bin_frames(const sr_pass *pass, const sr_batch *batch, sr_taken taken, sr_planes weights,
                   const sr_model *model, bool resumes, bool finishes, const sr_binning *binning);

/* Completes the cells, with the plan's share of the lens's fringes removed. */
void sr_remove_fringes(const sr_pass *pass, superres_rect area, const sr_binning *binning);

#endif
