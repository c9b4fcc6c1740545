#include "render/plate.h"

#include <stdlib.h>

#include "render/solve.h"

enum { FEWEST_VOTERS = 3 };

_Static_assert(SR_VIEW_RIM <= SR_PATCH / 2 && (1 + SR_VOTE_REACH) * SR_PATCH <= SR_WARP_RIM_Y,
               "the ballots reach around the view");

typedef struct {
    int indices[SR_MOST_VOTERS];
    int count, reference;
} electorate;

/* The reference takes the place of the voter nearest to it. */
static electorate choose_voters(const sr_analysis *analysis)
{
    electorate voters = {0};
    voters.count = sr_spread_frames(analysis, -1, SR_MOST_VOTERS, voters.indices);
    for (int n = 1; n < voters.count; n++)
        if (abs(voters.indices[n] - analysis->reference) <
            abs(voters.indices[voters.reference] - analysis->reference))
            voters.reference = n;
    voters.indices[voters.reference] = analysis->reference;
    return voters;
}

static superres_status hold_vote(const sr_pass *pass, const sr_region *region,
                                 const electorate *voters, superres_error *error)
{
    const sr_analysis *analysis = pass->analysis;
    sr_device *device = &pass->engine->device;
    const superres_rect elected = sr_grown(
        (superres_rect){0, 0, region->area.width / SR_PATCH, region->area.height / SR_PATCH}, 1);
    const superres_rect patches = sr_grown(elected, SR_VOTE_REACH);
    const superres_rect pixels = {SR_PATCH * patches.x, SR_PATCH * patches.y,
                                  SR_PATCH * patches.width, SR_PATCH * patches.height};
    const float balance = (analysis->balance[0] + analysis->balance[1] + analysis->balance[2]) / 3;
    for (int n = 0; n < voters->count; n++) {
        SR_TRY(
            sr_warp_part(pass, &region->warping, voters->indices[n], pixels, region->cut, error));
        const sr_fill_ballot_args args = {
            region->warping.warped, sr_planes_from(region->ballots, 0, 0, SR_BALLOT_PLANES * n),
            sr_balanced_noise(analysis, voters->indices[n], balance)};
        sr_enter_stage(device, SR_STAGE_REJECT);
        sr_launch(device, SR_KERNEL_fill_ballot, &args, sr_range_of(patches, 1), 272);
    }
    const sr_vote_args args = {region->ballots, region->outcome, voters->count, voters->reference};
    sr_launch(device, SR_KERNEL_vote, &args, sr_range_of(elected, voters->count),
              16 * voters->count);
    sr_launch(device, SR_KERNEL_elect, &args, sr_range_of(elected, 1), 28 * voters->count);
    return SUPERRES_OK;
}

superres_status sr_make_plate(const sr_pass *pass, const sr_region *region, superres_error *error)
{
    sr_device *device = &pass->engine->device;
    const electorate voters = choose_voters(pass->analysis);
    if (voters.count < FEWEST_VOTERS)
        return SUPERRES_OK;
    SR_TRY(hold_vote(pass, region, &voters, error));
    const superres_rect pixels =
        sr_grown((superres_rect){0, 0, region->area.width, region->area.height}, SR_VIEW_RIM);
    for (int n = 0; n < voters.count; n++) {
        SR_TRY(sr_warp_part(pass, &region->warping, voters.indices[n], pixels, region->cut, error));
        const sr_add_to_plate_args args = {
            region->warping.warped,
            sr_planes_from(region->ballots, 0, 0, SR_BALLOT_PLANES * n + SR_BALLOT_WEIGHT),
            region->plate, n > 0, 0};
        sr_enter_stage(device, SR_STAGE_REJECT);
        sr_launch(device, SR_KERNEL_add_to_plate, &args, sr_range_of(pixels, 1), 48);
    }
    const sr_finish_plate_args args = {
        .warped = region->view.rgb, .weights = region->outcome, .sums = region->plate};
    sr_launch(device, SR_KERNEL_finish_plate, &args, sr_range_of(pixels, 1), 40);
    return SUPERRES_OK;
}

void sr_lay_plate(const sr_pass *pass, const sr_region *region)
{
    const sr_blend_plate_args args = {region->roots, region->view.rgb,
                                      sr_planes_from(region->outcome, 0, 0, SR_OUTCOME_OPEN),
                                      sr_pedestal(pass->analysis), 0};
    if (sr_frames_used(pass->analysis) >= FEWEST_VOTERS)
        sr_launch(&pass->engine->device, SR_KERNEL_blend_plate, &args,
                  sr_range_of(sr_wanted_points(region, 1, (SR_SHARPEN_REACH + 2) / 2), 3), 36);
}
