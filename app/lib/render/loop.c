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
        sr_find_shifts(pass, slots, &round->model, seen, &round->shifting);
    sr_take_frames(pass, slots, round->model.area, round->shifting.dense, round->taken);
}

/* A short streak hardly misleads the flow, so such frames are followed together. */
static bool is_smeared(const sr_pass *pass, int index)
{
    return sr_has_streak(pass, index) &&
           pass->analysis->frames[index].shake.length > SR_SHORT_REACH / 1.5f;
}

superres_status sr_weigh_batch(const sr_pass *pass, const sr_round *round, sr_batch *batch,
                               superres_error *error)
{
    SR_TRY(sr_fetch_batch(pass, sr_area_read(round), batch, error));
    sr_samples samples = {round->taken, round->shifting.dense, round->blurring.worth, 0};
    samples.taken.frame_count = batch->count;
    for (sr_slots slots = {batch, 0, 0}; slots.end < batch->count; slots.first = slots.end) {
        const bool alone = is_smeared(pass, batch->indices[slots.end++]);
        while (!alone && slots.end < batch->count && !is_smeared(pass, batch->indices[slots.end]))
            slots.end++;
        if (!alone)
            follow(pass, round, slots, sr_sight_of(&round->model));
        for (int slot = slots.first; slot < slots.end; slot++) {
            const int index = batch->indices[slot];
            if (!sr_has_streak(pass, index))
                continue;
            sr_blurring blurring = round->blurring;
            blurring.rim = alone ? blurring.rim : SR_PLACE_REACH;
            const sr_sight seen = sr_blur_model(pass, index, &round->model, &blurring);
            if (alone)
                follow(pass, round, slots, seen);
            sr_unshake_frame(pass, index, seen.density, &round->model, &blurring, round->taken,
                             slot);
            samples.streaked |= 1U << slot;
        }
    }
    sr_weigh_frames(pass, batch, &samples, &round->model, &round->weighing);
    return sr_poll(pass, error);
}

superres_status sr_gather(const sr_pass *pass, const sr_round *round, bool finishes,
                          superres_error *error)
{
    const int frames = sr_frames_used(pass->analysis);
    sr_batch batch;
    for (int next = 0, done = 0; done < frames; done += batch.count) {
        batch.count = sr_next_frames(pass->analysis, next, batch.indices);
        SR_TRY(sr_weigh_batch(pass, round, &batch, error));
        sr_taken taken = round->taken;
        taken.frame_count = batch.count;
        sr_hand_over_colors(pass, &batch, &round->model, round->weighing.weights);
        sr_bin_frames(pass, &batch, taken, round->weighing.weights, &round->model, done > 0,
                      finishes && done + batch.count == frames, &round->binning);
        next = batch.indices[batch.count - 1] + 1;
    }
    return SUPERRES_OK;
}

static superres_status descend(const sr_pass *pass, const sr_round *round, superres_error *error)
{
    sr_begin_descending(pass, &round->model, &round->descent);
    for (int index = 0; index < pass->analysis->count; index++) {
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
    const sr_schedule schedule = pass->plan.rounds[n];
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
