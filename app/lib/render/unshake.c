#include "render/unshake.h"

#include "render/gather.h"
#include "render/restore.h"
#include "render/solve.h"

/* Pixels around the wanted part in which the draft is solved too. */
enum { DRAFT_MARGIN = 16 };

void sr_plan_unshaking(const sr_pass *pass, sr_workload *workload)
{
    const sr_shake *shake = &pass->analysis->shake;
    if (!shake->found)
        return;
    const bool merges = pass->method.mode == SUPERRES_MODE_MERGE;
    workload->shaken = true;
    workload->streak_reach = shake->reach;
    workload->restores = merges && shake->restores;
    /* The dense flow would follow the long streaks rather than the scene. */
    workload->restless &= !workload->restores;
    /* Where places are unsure too, a draft gains too little for the time of the normal quality. */
    const superres_quality least = sr_restless_share(pass->analysis) > SR_UNSURE_SHARE
                                       ? SUPERRES_QUALITY_BEST
                                       : SUPERRES_QUALITY_NORMAL;
    workload->drafts = merges && !shake->restores && shake->is_common && workload->quality >= least;
}

int sr_unshake_margin(sr_workload workload)
{
    return workload.drafts ? DRAFT_MARGIN : 0;
}

superres_rect sr_model_area(sr_workload workload, superres_rect area)
{
    if (workload.restores)
        return sr_grown(sr_around_places(sr_restored_area(area)),
                        sr_imax(workload.streak_reach, SR_INVERSE_REACH) + SR_FLOOR_REACH);
    return workload.shaken ? sr_grown(sr_around_places(area), workload.streak_reach) : area;
}

void sr_lay_out_unshaking(sr_workload workload, sr_arena *arena, sr_region *region)
{
    const int width = region->area.width, height = region->area.height;
    const int density = workload.drafts ? 2 : 1;
    sr_unshaking *s = &region->shake;
    s->trust = sr_arena_planes(arena, width, height, 0, region->batch);
    s->change = sr_lay_out_around_places(arena, density * width, density * height);
    if (workload.drafts)
        s->draft = sr_arena_planes(arena, 2 * width, 2 * height, 32 + 2 * SR_SHORT_REACH, 3);
}

static void unshake_frame(const sr_pass *pass, const sr_region *region, int index, int slot)
{
    sr_device *device = &pass->engine->device;
    const sr_analysis *analysis = pass->analysis;
    const sr_unshaking *s = &region->shake;
    const superres_rect area = region->area;
    const bool fine = s->drafted && analysis->frames[index].shake.reach <= SR_SHORT_REACH;
    const int density = fine ? 2 : 1;
    const sr_convolve_args blur = {.filter = sr_streak_filter(&analysis->shake, index, density),
                                   .from = fine ? s->draft : region->view.rgb,
                                   .to = s->change,
                                   .left = area.x,
                                   .top = area.y,
                                   .gain = -1,
                                   .own = 1};
    sr_launch(device, SR_KERNEL_convolve, &blur,
              sr_range_of(sr_around_places(
                              (superres_rect){0, 0, density * area.width, density * area.height}),
                          1),
              24);

    const float green = analysis->balance[SUPERRES_GREEN];
    const float noisy = fine ? SR_DRAFT_NOISE : 1;
    const sr_unshake_args args = {.taken = region->taken,
                                  .change = s->change,
                                  .model = region->view.rgb,
                                  .trust = s->trust,
                                  .noise = sr_balanced_noise(analysis, index, green),
                                  .reference_noise =
                                      sr_balanced_noise(analysis, analysis->reference, green),
                                  .frame = slot,
                                  .density = density,
                                  .bright_noise = noisy * SR_CHANGE_NOISE,
                                  .tint_noise = noisy * SR_CHANGE_TINT_NOISE,
                                  .doubt = fine                       ? SR_DRAFT_DOUBT
                                           : analysis->shake.restores ? SR_RESTORED_DOUBT
                                                                      : SR_VIEW_DOUBT};
    sr_launch(device, SR_KERNEL_unshake, &args, sr_extent(area.width, area.height, 1),
              10 + 8 * region->taken.planes + 12 * density * density);
}

void sr_unshake_frames(const sr_pass *pass, const sr_region *region, const int *indices, int count)
{
    sr_device *device = &pass->engine->device;
    const sr_stage stage = device->stage;
    sr_enter_stage(device, SR_STAGE_SHAKE);
    for (int slot = 0; slot < count; slot++)
        unshake_frame(pass, region, indices[slot], slot);
    sr_enter_stage(device, stage);
}

void sr_discount_frames(const sr_pass *pass, const sr_region *region, int count)
{
    const sr_discount_args args = {region->shake.trust, region->masks, region->weights};
    const superres_rect patches = {0, 0, region->area.width / SR_PATCH,
                                   region->area.height / SR_PATCH};
    sr_launch(&pass->engine->device, SR_KERNEL_discount, &args,
              sr_range_of(sr_grown(patches, -SR_REJECT_REACH), count), 80);
}

superres_status sr_solve_draft(const sr_pass *pass, sr_region *region, superres_error *error)
{
    if (!sr_workload_of(pass).drafts)
        return SUPERRES_OK;
    sr_pass quick = *pass;
    quick.method = (sr_method){SUPERRES_QUALITY_FAST, pass->method.mode, SR_DRAFT_DENOISE,
                               pass->method.rehearses};
    sr_region wider = *region;
    wider.wanted = sr_grown(region->wanted, DRAFT_MARGIN);
    SR_TRY(sr_gather_cells(&quick, &wider, 0, error));
    SR_TRY(sr_solve(&quick, &wider, error));
    const superres_rect solved = sr_wanted_points(&wider, 2, 0);
    const sr_adopt_draft_args args = {.roots = region->roots,
                                      .model = region->shake.draft,
                                      .x0 = solved.x,
                                      .y0 = solved.y,
                                      .x1 = solved.x + solved.width,
                                      .y1 = solved.y + solved.height,
                                      .pedestal = sr_pedestal(pass->analysis)};
    const superres_rect cells = {0, 0, 2 * region->area.width, 2 * region->area.height};
    sr_enter_stage(&pass->engine->device, SR_STAGE_SHAKE);
    sr_launch(&pass->engine->device, SR_KERNEL_adopt_draft, &args,
              sr_range_of(sr_grown(sr_around_places(cells), 2 * SR_SHORT_REACH), 3), 8);
    region->shake.drafted = true;
    return SUPERRES_OK;
}
