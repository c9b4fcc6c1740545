/* From the loop's result to the picture that is developed. */
#ifndef SR_RENDER_FINISH_H
#define SR_RENDER_FINISH_H

#include "render/develop.h"
#include "render/region.h"

/* Gives the roots their grain, and what the mode lays over them. */
superres_status sr_finish_roots(const sr_pass *pass, const sr_region *region,
                                superres_error *error);

/* The merge as values, sharpened, for an output at `scale`. The roots stay as they are. */
sr_sensor_picture sr_finished_picture(const sr_pass *pass, const sr_region *region, double scale);

/* The model's planes, whatever was put there. */
sr_sensor_picture sr_model_picture(const sr_region *region);

#endif
