/* How much memory the two passes ask of the plan. */
#ifndef SR_PIPELINE_NEEDS_H
#define SR_PIPELINE_NEEDS_H

#include "engine/budget.h"
#include "render/plan.h"

/* `table_bytes` are those of the largest gain map and the local tone. */
sr_needs sr_needs_of(const sr_mosaic *mosaic, int frames, sr_wishes wishes, bool on_host,
                     size_t table_bytes);

/* The most mosaic frames of this size that stay on a GPU with this budget. */
int sr_frame_capacity(uint64_t device_budget, int width, int height);

#endif
