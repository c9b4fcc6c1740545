#include "render/model.h"

#include <math.h>

sr_model sr_model_over(const sr_model *model, superres_rect area)
{
    const int x = area.x - model->area.x, y = area.y - model->area.y;
    return (sr_model){area, sr_moved(model->rgb, x, y, 0), sr_moved(model->fine, 2 * x, 2 * y, 0)};
}

sr_sight sr_sight_of(const sr_model *model)
{
    return model->fine.origin ? (sr_sight){model->fine, 2} : (sr_sight){model->rgb, 1};
}

/* High enough that noise about black stays within the roots' range. A bracket's black comes from
 * its longest frames. */
float sr_pedestal(const sr_analysis *analysis)
{
    const sr_noise noise = sr_balanced_noise(analysis, analysis->reference, analysis->balance[1]);
    return (SR_PEDESTAL + SR_PEDESTAL_NOISE * sqrtf(noise.offset)) / analysis->longest;
}

void sr_adopt(const sr_pass *pass, sr_scope scope, sr_planes roots, const sr_model *model)
{
    const sr_model here = sr_model_over(model, scope.area);
    const superres_rect solved = sr_wanted_points(scope, 1, -1);
    const sr_adopt_roots_args args = {roots,
                                      here.fine,
                                      here.rgb,
                                      solved.x,
                                      solved.y,
                                      solved.x + solved.width,
                                      solved.y + solved.height,
                                      sr_pedestal(pass->analysis),
                                      0};
    sr_enter_stage(&pass->engine->device, SR_STAGE_SOLVE);
    sr_launch(&pass->engine->device, SR_KERNEL_adopt_roots, &args,
              sr_range_of(sr_points_of(model->area, scope.area, 2), 3), 9);
}
