#ifndef SR_API_TRIAL_H
#define SR_API_TRIAL_H

#include "backend/backend.h"

/* Merges a tiny burst on `backend` and on the CPU. Fails with DEVICE if the pictures differ. */
superres_status sr_try_against_cpu(sr_backend *backend, superres_error *error);

#endif
