#ifndef SR_API_CONTEXT_H
#define SR_API_CONTEXT_H

#include <superres/context.h>

#include "backend/backend.h"
#include "engine/workspace.h"

struct superres_context {
    sr_backend *backend;
    uint64_t memory_limit; /* the user's, or 0 */
    uint64_t device_budget, host_budget;
    sr_workspace workspace;
    superres_error fallback; /* why AUTO took the CPU; else all zero */
};

#endif
