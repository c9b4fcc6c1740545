#include "render/plate.h"

#include <stdlib.h>

enum { FEWEST_VOTERS = 3, MOST_VOTERS = 48 };

_Static_assert(SR_VIEW_RIM <= SR_PATCH / 2 && (1 + SR_VOTE_REACH) * SR_PATCH <= SR_WARP_RIM_Y,
               "the ballots reach around the view");

typedef struct {
    int indices[MOST_VOTERS];
    int count, reference;
} electorate;

sr_voting sr_lay_out_voting(sr_arena *arena, superres_rect area, int frames)
{
    sr_voting v = {.warping = sr_lay_out_warping(arena, area)};
    v.warping.source.is_rough = true; /* ballots and the plate are means, which need no polish */
    v.ballots = sr_arena_cover(arena, sr_grown(sr_patches_of(area), 1 + SR_VOTE_REACH),
                               SR_BALLOT_PLANES * sr_imin(frames, MOST_VOTERS));
    v.plate = sr_arena_planes(arena, area.width, area.height, SR_VIEW_RIM, SR_WARPED_PLANES);
    return v;
}

sr_planes sr_lay_out_outcome(sr_arena *arena, superres_rect area)
{
    return sr_arena_cover(arena, sr_grown(sr_patches_of(area), 1), SR_OUTCOME_PLANES);
}

/* The reference takes the place of the voter nearest to it. */
static electorate choose_voters(const sr_analysis *analysis)
{
    electorate voters = {0};
    voters.count = sr_spread_frames(analysis, -1, MOST_VOTERS, voters.indices);
    for (int n = 1; n < voters.count; n++)
        if (abs(voters.indices[n] - analysis->reference) <
            abs(voters.indices[voters.reference] - analysis->reference))
            voters.reference = n;
    voters.indices[voters.reference] = analysis->reference;
    return voters;
}

static superres_status hold_vote(const sr_pass *pass, const sr_voting *voting, sr_planes outcome,
                                 const electorate *voters, superres_error *error)
{
    const sr_analysis *analysis = pass->analysis;
    sr_device *device = &pass->engine->device;
    const superres_rect elected = sr_grown(sr_patches_of(voting->warping.area), 1);
    const superres_rect patches = sr_grown(elected, SR_VOTE_REACH);
    const superres_rect pixels = {SR_PATCH * patches.x, SR_PATCH * patches.y,
                                  SR_PATCH * patches.width, SR_PATCH * patches.height};
    const float balance = (analysis->balance[0] + analysis->balance[1] + analysis->balance[2]) / 3;
    for (int n = 0; n < voters->count; n++) {
        SR_TRY(sr_warp_part(pass, &voting->warping, voters->indices[n], pixels, error));
        const sr_fill_ballot_args args = {
            voting->warping.warped, sr_planes_from(voting->ballots, 0, 0, SR_BALLOT_PLANES * n),
            sr_balanced_noise(analysis, voters->indices[n], balance)};
        sr_enter_stage(device, SR_STAGE_REJECT);
        sr_launch(device, SR_KERNEL_fill_ballot, &args, sr_range_of(patches, 1), 272);
    }
    const sr_vote_args args = {voting->ballots, outcome, voters->count, voters->reference};
    sr_launch(device, SR_KERNEL_vote, &args, sr_range_of(elected, voters->count),
              16 * voters->count);
    sr_launch(device, SR_KERNEL_elect, &args, sr_range_of(elected, 1), 28 * voters->count);
    return SUPERRES_OK;
}

superres_status sr_make_plate(const sr_pass *pass, const sr_voting *voting, sr_planes outcome,
                              const sr_model *model, superres_error *error)
{
    sr_device *device = &pass->engine->device;
    const electorate voters = choose_voters(pass->analysis);
    if (voters.count < FEWEST_VOTERS)
        return SUPERRES_OK;
    SR_TRY(hold_vote(pass, voting, outcome, &voters, error));
    const superres_rect pixels = sr_grown(sr_all_points(model->area, 1), SR_VIEW_RIM);
    for (int n = 0; n < voters.count; n++) {
        SR_TRY(sr_warp_part(pass, &voting->warping, voters.indices[n], pixels, error));
        const sr_add_to_plate_args args = {
            voting->warping.warped,
            sr_planes_from(voting->ballots, 0, 0, SR_BALLOT_PLANES * n + SR_BALLOT_WEIGHT),
            voting->plate, n > 0, 0};
        sr_enter_stage(device, SR_STAGE_REJECT);
        sr_launch(device, SR_KERNEL_add_to_plate, &args, sr_range_of(pixels, 1), 48);
    }
    const sr_finish_plate_args args = {
        .warped = model->rgb, .weights = outcome, .sums = voting->plate};
    sr_launch(device, SR_KERNEL_finish_plate, &args, sr_range_of(pixels, 1), 40);
    return SUPERRES_OK;
}

void sr_lay_plate(const sr_pass *pass, sr_scope scope, sr_planes outcome, const sr_model *model,
                  sr_planes roots)
{
    const sr_blend_plate_args args = {roots, model->rgb,
                                      sr_planes_from(outcome, 0, 0, SR_OUTCOME_OPEN),
                                      sr_pedestal(pass->analysis), 0};
    if (sr_frames_used(pass->analysis) >= FEWEST_VOTERS)
        sr_launch(&pass->engine->device, SR_KERNEL_blend_plate, &args,
                  sr_range_of(sr_wanted_points(scope, 1, 0), 3), 36);
}
