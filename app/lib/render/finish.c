#include "render/finish.h"

#include <math.h>

#include "render/grain.h"
#include "render/loop.h"
#include "render/sharpen.h"

superres_status sr_finish_roots(const sr_pass *pass, const sr_region *region, superres_error *error)
{
    if (pass->plan.round_count == 0)
        return SUPERRES_OK;
    const sr_finishing *f = &region->finishing;
    const sr_round *last = sr_last_round(pass, region);
    const sr_planes roots = last->solving.roots;
    sr_correct_roots(pass, &last->model, &last->solving, &f->correction);
    sr_restore_grain(pass, f->grained, last->solving.readings, f->misfits, roots);
    if (sr_is_long_exposure(pass->plan.mode))
        SR_TRY(sr_expose_long(pass, f->exposed, &f->piling, roots, error));
    if (pass->plan.mode == SUPERRES_MODE_MEDIAN)
        sr_lay_plate(pass, f->exposed, region->seeding.outcome, &last->model, roots);
    return SUPERRES_OK;
}

sr_sensor_picture sr_model_picture(const sr_region *region)
{
    return (sr_sensor_picture){region->model.rgb, region->model.area,
                               region->finishing.sharpened.wanted, 1, 0};
}

static void unroot(const sr_pass *pass, const sr_finishing *f, sr_planes roots, float spread)
{
    const sr_unroot_args args = {.roots = roots,
                                 .values = f->values,
                                 .bands = pass->analysis->banding.merge,
                                 .left = f->sharpened.area.x,
                                 .top = f->sharpened.area.y,
                                 .pedestal = sr_pedestal(pass->analysis),
                                 .spread = spread};
    sr_launch(&pass->engine->device, SR_KERNEL_unroot, &args,
              sr_range_of(sr_wanted_points(f->sharpened, 2, SR_SHARPEN_REACH), 3), 8);
}

sr_sensor_picture sr_finished_picture(const sr_pass *pass, const sr_region *region, double scale)
{
    const sr_finishing *f = &region->finishing;
    sr_enter_stage(&pass->engine->device, SR_STAGE_DEVELOP);
    sr_sensor_picture made = sr_model_picture(region);
    float pedestal = 0;
    if (pass->plan.round_count) {
        /* At scale 1 this is the mean of each 2 x 2 pixels. */
        const float spread = (float)fmax(1 / scale - 0.5, 0);
        made = (sr_sensor_picture){sr_last_round(pass, region)->solving.roots, f->sharpened.area,
                                   f->sharpened.wanted, 2, 0.5f - spread};
        /* Sharpening can take the roots as they are, which spares a pass over them. */
        if (pass->plan.sharpen > 0 && spread == 0 && !pass->analysis->banding.merge.gains) {
            pedestal = sr_pedestal(pass->analysis);
        } else {
            unroot(pass, f, made.planes, spread);
            made.planes = f->values;
        }
    }
    if (pass->plan.sharpen > 0) {
        sr_undo_blur(pass, made.planes, pedestal, f->sharp,
                     sr_wanted_points(f->sharpened, made.density, 0), made.density);
        made.planes = f->sharp;
    }
    return made;
}
