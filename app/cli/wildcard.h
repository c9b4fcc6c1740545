/* A shell turns `--flat flat_*` into one flat and a run of paths, which would spoil the burst. */
#ifndef SR_CLI_WILDCARD_H
#define SR_CLI_WILDCARD_H

#include "common/options.h"

/* Moves such runs from `paths`, which is `options->paths`, to their calibration, and refuses those
 * that may be either. `options` was parsed from `words`, and points into them. */
superres_status sr_reclaim_wildcards(int count, const char *const *words, const char **paths,
                                     sr_options *options, superres_error *error);

#endif
