/* Pass 2 for one region:
 *
 *     model = the reference, a bracket's composite, or the median's plate
 *     in each round: blur the model by each frame's streak, follow it there, weigh, bin, solve
 *                    model = the result */
#ifndef SR_RENDER_LOOP_H
#define SR_RENDER_LOOP_H

#include "render/region.h"

/* Seeds the model, and runs every round but the last. */
superres_status sr_prepare_model(const sr_pass *pass, const sr_region *region,
                                 superres_error *error);

static inline const sr_round *sr_last_round(const sr_pass *pass, const sr_region *region)
{
    return &region->rounds[pass->plan.round_count - 1];
}

/* Fetches, follows and weighs as many of the batch's frames as fit, and lowers its count to that.
 */
superres_status sr_weigh_batch(const sr_pass *pass, const sr_round *round, sr_batch *batch,
                               superres_error *error);

/* Bins all frames: into the cells, or without `finishes` only into the sums. */
superres_status sr_gather(const sr_pass *pass, const sr_round *round, bool finishes,
                          superres_error *error);

/* The whole loop. Leaves the picture in the last round's roots, or without rounds in the model. */
superres_status sr_run_loop(const sr_pass *pass, const sr_region *region, superres_error *error);

#endif
