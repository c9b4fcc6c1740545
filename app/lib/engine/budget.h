/* Divides the memory budget, before any work. */
#ifndef SR_ENGINE_BUDGET_H
#define SR_ENGINE_BUDGET_H

#include "engine/engine.h"

/* Scratch memory: with which the work is not slow, and with which it gains no more. */
typedef struct {
    size_t least, ample;
} sr_scratch_needs;

/* What the stages ask for, in bytes. */
typedef struct {
    size_t lasting, on_host;
    size_t frames;       /* all of them whole; 0 where they may not stay on the device */
    size_t least_window; /* of the store, where they do not */
    sr_scratch_needs resident, windowed;
} sr_needs;

typedef struct {
    size_t least; /* the least budget that would do; if that is more than there is, all else is 0 */
    bool resident;
    size_t store, scratch, total;
} sr_division;

sr_division sr_divide_budget(const sr_needs *needs, size_t budget);

/* Takes all the device memory that the engine will use, or says how much it would need. */
superres_status sr_take_memory(sr_engine *engine, const sr_needs *needs, uint64_t device_budget,
                               uint64_t host_budget, superres_error *error);

#endif
