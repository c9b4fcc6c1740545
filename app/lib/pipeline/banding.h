#ifndef SR_PIPELINE_BANDING_H
#define SR_PIPELINE_BANDING_H

#include "pipeline/merge.h"

/* Turns the readings that alignment left into `merge->bands`, if the burst has banding at all. */
superres_status sr_even_out_bands(sr_merge *merge, superres_error *error);

#endif
