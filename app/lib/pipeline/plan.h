/* Divides the memory budget, before any work. */
#ifndef SR_PIPELINE_PLAN_H
#define SR_PIPELINE_PLAN_H

#include "pipeline/merge.h"

/* Sensor pixels: what a large display shows of a picture at scale 2. */
enum { SR_SCREENFUL = 1 << 20 };

typedef struct {
    int width, height; /* sensor pixels */
} sr_region_size;

/* Takes all the device memory that the merge will use, or says how much it would need. */
superres_status sr_plan_memory(sr_merge *merge, uint64_t device_budget, uint64_t host_budget,
                               superres_error *error);

/* The size at which the back end is fastest. */
sr_region_size sr_preferred_region(const sr_merge *merge);

/* Whether the store has room for one frame's part of a region, however that frame is rolled. */
bool sr_region_fits_store(const sr_merge *merge, int width, int height);

#endif
