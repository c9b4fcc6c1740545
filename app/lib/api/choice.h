#ifndef SR_API_CHOICE_H
#define SR_API_CHOICE_H

#include "backend/backend.h"

/* Starts the back end that the options name, or the best. If that is the CPU for want of a GPU,
 * `fallback` says why in one line. */
superres_status sr_choose_backend(const superres_context_options *options, sr_backend **backend,
                                  superres_error *fallback, superres_error *error);

#endif
