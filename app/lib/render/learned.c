#include "render/learned.h"

#include <math.h>

#include "engine/pattern.h"

static sr_sites sites_of(const sr_mosaic *mosaic)
{
    if (sr_is_bayer(mosaic))
        return SR_SITES_BAYER;
    if (mosaic->planes == 1)
        return SR_SITES_OTHER_MOSAIC;
    return mosaic->channels == 1 ? SR_SITES_GREY : SR_SITES_RGB;
}

void sr_correct_roots(const sr_pass *pass, const sr_model *model, const sr_solving *solved,
                      const sr_correction *correction)
{
    if (!pass->plan.network)
        return;
    const sr_analysis *analysis = pass->analysis;
    const float pedestal = sr_pedestal(analysis);
    const sr_solution solution = {.roots = solved->roots,
                                  .readings = solved->readings,
                                  .reference = model->rgb,
                                  .pedestal = pedestal,
                                  .least_root = SR_LEAST_ROOT * sqrtf(pedestal),
                                  .noise = sr_merged_noise(analysis),
                                  .frames = sr_frames_used(analysis),
                                  .sites = sites_of(&pass->engine->mosaic),
                                  .lens_blur = analysis->lens_blur,
                                  .streak = pass->plan.median_streak,
                                  .is_developed = pass->plan.is_developed,
                                  .restoring = pass->plan.restoring,
                                  .sharpen = pass->plan.learned_sharpen,
                                  .denoise = sr_max(pass->plan.denoise, 1)};
    sr_enter_stage(&pass->engine->device, SR_STAGE_NETWORK);
    sr_correct_solution(&pass->engine->device, &solution, correction);
}
