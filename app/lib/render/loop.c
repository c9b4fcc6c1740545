#include "render/loop.h"

#include "render/composite.h"
#include "render/take.h"

static superres_status seed(const sr_pass *pass, const sr_region *region, superres_error *error)
{
    const sr_seeding *s = &region->seeding;
    SR_TRY(sr_demosaic(pass->engine, pass->analysis, &s->view, pass->analysis->reference,
                       pass->plan.cut, error));
    if (pass->plan.round_count == 0)
        return SUPERRES_OK;
    SR_TRY(sr_make_composite(pass, &s->warping, &region->model, error));
    if (pass->plan.mode == SUPERRES_MODE_MEDIAN)
        SR_TRY(sr_make_plate(pass, &s->voting, s->outcome, &region->rounds[0].model, error));
    return SUPERRES_OK;
}

/* Takes the samples of frames that all see the model as `seen`. */
static void follow(const sr_pass *pass, const sr_round *round, sr_slots slots, sr_sight seen)
{
    if (round->shifting.area.width)
        sr_find_shifts(pass, slots, round->schedule.is_rough, &round->model, seen,
                       &round->shifting);
    sr_take_frames(pass, slots, round->model.area, round->shifting.dense, round->taken);
}

superres_status sr_weigh_batch(const sr_pass *pass, const sr_round *round, sr_batch *batch,
                               superres_error *error)
{
    SR_TRY(sr_fetch_batch(pass, sr_area_read(round), batch, error));
    const sr_model *model = &round->model;
    for (sr_slots slots = {batch, 0, 0}; slots.end < batch->count; slots.first = slots.end) {
        const int index = batch->indices[slots.end++];
        const bool alone = sr_is_smeared(pass, index);
        while (!alone && slots.end < batch->count &&
               !sr_is_smeared(pass, batch->indices[slots.end]))
            slots.end++;
        follow(pass, round, slots,
               alone ? sr_blur_model(pass, index, model, &round->blurring) : sr_sight_of(model));
        sr_unshake_frames(pass, slots, model, &round->blurring, round->taken);
    }
    sr_samples samples = {round->taken, round->shifting.dense, round->blurring.worth,
                          sr_discount_frames(pass, batch, model, &round->blurring)};
    samples.taken.frame_count = batch->count;
    sr_weigh_frames(pass, batch, &samples, model, &round->weighing);
    return sr_poll(pass, error);
}

/* The first frame from `index` on that takes part in the round, or else the burst's count. */
static int next_frame(const sr_analysis *analysis, const sr_round *round, int index)
{
    while (index < analysis->count &&
           !(sr_frame_counts(analysis, index) &&
             (index == analysis->reference ||
              analysis->frames[index].shake.length <= round->schedule.longest_streak)))
        index++;
    return index;
}

superres_status sr_gather(const sr_pass *pass, const sr_round *round, bool finishes,
                          superres_error *error)
{
    const sr_analysis *analysis = pass->analysis;
    const int first = next_frame(analysis, round, 0);
    for (int next = first; next < analysis->count;) {
        sr_batch batch = {0};
        for (; next < analysis->count && batch.count < round->batch;
             next = next_frame(analysis, round, next + 1))
            batch.indices[batch.count++] = next;
        SR_TRY(sr_weigh_batch(pass, round, &batch, error));
        next = next_frame(analysis, round, batch.indices[batch.count - 1] + 1);
        sr_taken taken = round->taken;
        taken.frame_count = batch.count;
        sr_hand_over_colors(pass, &batch, &round->model, round->weighing.weights);
        sr_bin_frames(pass, &batch, taken, round->weighing.weights, &round->model,
                      batch.indices[0] != first, finishes && next == analysis->count,
                      &round->binning);
    }
    return SUPERRES_OK;
}

static superres_status descend(const sr_pass *pass, const sr_round *round, superres_error *error)
{
    sr_begin_descending(pass, &round->model, &round->descent);
    for (int n = 0; n < pass->analysis->count; n++) {
        const int index = (pass->analysis->reference + n) % pass->analysis->count;
        if (!sr_frame_counts(pass->analysis, index))
            continue;
        sr_batch batch = {1, {index}, {{0}}};
        SR_TRY(sr_fetch_batch(pass, sr_area_read(round), &batch, error));
        const sr_sight seen = sr_blur_model(pass, index, &round->model, &round->blurring);
        follow(pass, round, (sr_slots){&batch, 0, 1}, seen);
        sr_carry_back(pass, index, round->taken, seen.rgb, &round->model, &round->descent);
        SR_TRY(sr_poll(pass, error));
    }
    sr_descend(pass, &round->model, &round->descent, round->blurring.blurred);
    return SUPERRES_OK;
}

static superres_status run_round(const sr_pass *pass, const sr_region *region, int n,
                                 superres_error *error)
{
    const sr_round *round = &region->rounds[n];
    const sr_schedule schedule = round->schedule;
    if (sr_sweep_count(schedule) == 0)
        return descend(pass, round, error);
    SR_TRY(sr_gather(pass, round, true, error));
    sr_remove_fringes(pass, round->model.area, &round->binning);
    sr_pack_cells(pass, schedule, round->binning.cells, &round->solving);
    SR_TRY(sr_solve(pass, schedule, &round->model, &round->solving, error));
    if (round != sr_last_round(pass, region))
        sr_adopt(pass, round->solving.scope, round->solving.roots, &region->model);
    return SUPERRES_OK;
}

superres_status sr_prepare_model(const sr_pass *pass, const sr_region *region,
                                 superres_error *error)
{
    SR_TRY(seed(pass, region, error));
    for (int n = 0; n < pass->plan.round_count - 1; n++)
        SR_TRY(run_round(pass, region, n, error));
    return SUPERRES_OK;
}

superres_status sr_run_loop(const sr_pass *pass, const sr_region *region, superres_error *error)
{
    SR_TRY(sr_prepare_model(pass, region, error));
    return pass->plan.round_count ? run_round(pass, region, pass->plan.round_count - 1, error)
                                  : SUPERRES_OK;
}
