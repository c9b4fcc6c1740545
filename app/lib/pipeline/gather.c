#include "pipeline/gather.h"

#include <string.h>

#include "pipeline/noise.h"
#include "pipeline/store.h"

/* A multiple of every period that a pattern may have, and more than any margin. */
enum { ALL_PERIODS = 840 };

/* The variance of a sample's position, in pixels squared; and that of the error which reading a
 * cell at its centroid makes even on flat ground, in the solve's values. */
static const float SLACK = 0.045f * 0.045f, MISFIT = 7e-7f;

bool sr_is_bayer(const sr_mosaic *m)
{
    return m->planes == 1 && m->period_x == 2 && m->period_y == 2 &&
           (sr_color_at(m, 0, 0) == 1 ? sr_color_at(m, 1, 1) == 1
                                      : sr_color_at(m, 1, 0) == 1 && sr_color_at(m, 0, 1) == 1);
}

superres_status sr_demosaic(sr_merge *merge, const sr_region *region, int index,
                            superres_error *error)
{
    sr_device *device = &merge->device;
    const sr_mosaic *m = &merge->mosaic;
    const superres_rect area = region->area, rgb = {-2, -2, area.width + 4, area.height + 4};
    const superres_rect green = sr_grown(rgb, SR_RED_BLUE_REACH);
    sr_enter_stage(device, SR_STAGE_DEMOSAIC);
    sr_calibrate_args calibrate = {.mosaic = *m,
                                   .to = m->planes == 1 ? region->samples : region->reference,
                                   .left = area.x,
                                   .top = area.y,
                                   .cut = region->cut};
    memcpy(calibrate.balance, merge->balance, sizeof calibrate.balance);
    sr_store_clear(merge);
    SR_TRY(
        sr_fetch(merge, index, sr_grown(area, SR_GREEN_REACH - green.x), &calibrate.frame, error));
    if (m->planes == 3) {
        sr_launch(device, SR_KERNEL_calibrate, &calibrate, sr_range_of(rgb, 3), 6);
        return SUPERRES_OK;
    }
    sr_launch(device, SR_KERNEL_calibrate, &calibrate,
              sr_range_of(sr_grown(green, SR_GREEN_REACH), 1), 6);
    const sr_bayer_green_args args = {region->samples, region->reference, *m, area.x + ALL_PERIODS,
                                      area.y + ALL_PERIODS};
    const bool bayer = sr_is_bayer(m);
    sr_launch(device, bayer ? SR_KERNEL_bayer_green : SR_KERNEL_any_green, &args,
              sr_range_of(green, 1), 8);
    sr_launch(device, bayer ? SR_KERNEL_bayer_red_blue : SR_KERNEL_any_red_blue, &args,
              sr_range_of(rgb, 1), 16);
    return SUPERRES_OK;
}

static sr_taken taken_frames(const sr_region *region, int count)
{
    sr_taken taken = region->taken;
    taken.frame_count = count;
    return taken;
}

static superres_status take(sr_merge *merge, const sr_region *region, const int *indices,
                            int *count, superres_error *error)
{
    sr_take_args args = {.mosaic = merge->mosaic,
                         .flow = merge->flow,
                         .bands = merge->has_bands ? merge->bands : (sr_bands){0},
                         .defects = merge->has_defects ? merge->defects : (sr_defect_map){0},
                         .taken = region->taken,
                         .left = region->area.x,
                         .top = region->area.y};
    memcpy(args.balance, merge->balance, sizeof args.balance);
    sr_store_clear(merge);
    for (int n = 0; n < *count; n++) {
        const superres_rect rect =
            merge->store.resident ? region->area : sr_follow_flow(merge, indices[n], region->area);
        if (n > 0 && !sr_store_has_room(merge, rect)) {
            *count = n;
            break;
        }
        SR_TRY(sr_fetch(merge, indices[n], rect, &args.frames[n], error));
        args.indices[n] = indices[n];
    }
    sr_launch(&merge->device, SR_KERNEL_take, &args,
              sr_extent(region->area.width, region->area.height / SR_TAKE_ROWS, *count),
              SR_TAKE_ROWS * (2 * merge->mosaic.channels + 4 * merge->mosaic.planes + 2));
    return SUPERRES_OK;
}

/* The level at which a frame clips, with the reference's white at 1. */
static float ceiling_of(const sr_merge *merge, int index)
{
    return merge->frames[index].motion.gain / merge->frames[index].exposure;
}

float sr_share_of_color(const sr_mosaic *m, int color)
{
    int sites = 0;
    for (int n = 0; n < m->period_x * m->period_y; n++)
        sites += sr_color_at(m, n % m->period_x, n / m->period_x) == color;
    return m->planes == 3 ? 1.0f / 3 : (float)sites / (float)(m->period_x * m->period_y);
}

/* Fills the excess of the batch's frames from `slot` on. */
static void compare(sr_merge *merge, const sr_region *region, const int *indices, int count,
                    int slot)
{
    sr_compare_args args = {.taken = taken_frames(region, count),
                            .reference = region->reference,
                            .excess = region->excess,
                            .guide = region->guide,
                            .cut = region->cut,
                            .red_weight = 0.5f / sr_share_of_color(&merge->mosaic, SUPERRES_RED),
                            .green_weight = 1 / sr_share_of_color(&merge->mosaic, SUPERRES_GREEN)};
    args.excess.origin = sr_at(&region->excess, 0, 0, SR_EXCESS_PLANES * slot);
    memcpy(args.balance, merge->balance, sizeof args.balance);
    for (int n = 0; n < count; n++)
        args.ceilings[n] = 0.98f * sr_min(ceiling_of(merge, indices[n]), 1);
    sr_launch(&merge->device, SR_KERNEL_compare, &args,
              sr_extent(region->area.width, region->area.height, 1),
              12 + count * (4 * merge->mosaic.planes + 3));
}

superres_status sr_begin_gathering(sr_merge *merge, const sr_region *region, superres_error *error)
{
    SR_TRY(sr_demosaic(merge, region, merge->reference, error));
    sr_enter_stage(&merge->device, SR_STAGE_REJECT);
    if (merge->settings.mode != SUPERRES_MODE_MEDIAN)
        return SUPERRES_OK;
    int indices[SR_BATCH];
    const int voters = sr_spread_frames(merge, -1, region->batch, indices);
    for (int done = 0, count; done < voters; done += count) {
        count = voters - done;
        SR_TRY(take(merge, region, indices + done, &count, error));
        compare(merge, region, indices + done, count, done);
    }
    const sr_consensus_args args = {region->excess, region->consensus, voters, 0};
    sr_launch(&merge->device, SR_KERNEL_consensus, &args,
              sr_extent(region->area.width / SR_PATCH, region->area.height / SR_PATCH, 1),
              16 * (voters + 1));
    return SUPERRES_OK;
}

/* Frames of one burst differ by a fifth in sharpness without having been shaken. */
static float blur_of(const sr_frame_state *frame)
{
    return 8 * sr_square(sr_max(0.8f / sr_max(frame->sharpness, 0.05f) - 1, 0));
}

superres_status sr_weigh_frames(sr_merge *merge, const sr_region *region, const int *indices,
                                int *count, superres_error *error)
{
    sr_enter_stage(&merge->device, SR_STAGE_REJECT);
    SR_TRY(take(merge, region, indices, count, error));
    compare(merge, region, indices, *count, 0);

    const superres_mode mode = merge->settings.mode;
    const float balance = (merge->balance[0] + 2 * merge->balance[1] + merge->balance[2]) / 4;
    sr_reject_args args = {.excess = region->excess,
                           .guide = region->guide,
                           .consensus =
                               mode == SUPERRES_MODE_MEDIAN ? region->consensus : region->excess,
                           .masks = region->masks,
                           .weights = region->weights,
                           .reference_noise = sr_balanced_noise(merge, merge->reference, balance),
                           .slack = SLACK,
                           .consent = mode == SUPERRES_MODE_MEDIAN ? 1 : 0};
    for (int n = 0; n < *count; n++) {
        const bool trusted = mode == SUPERRES_MODE_MEAN ||
                             (mode == SUPERRES_MODE_MERGE && indices[n] == merge->reference);
        args.frames[n] = (sr_frame_trust){sr_balanced_noise(merge, indices[n], balance),
                                          blur_of(&merge->frames[indices[n]]), trusted ? 0 : 1};
    }
    const superres_rect patches = {0, 0, region->area.width / SR_PATCH,
                                   region->area.height / SR_PATCH};
    sr_launch(&merge->device, SR_KERNEL_reject, &args,
              sr_range_of(sr_grown(patches, -SR_REJECT_REACH), *count), 24);
    return SUPERRES_OK;
}

int sr_next_frames(const sr_merge *merge, int next, int indices[SR_BATCH])
{
    int count = 0;
    for (; next < merge->source.count && count < SR_BATCH; next++)
        if (sr_frame_counts(merge, next))
            indices[count++] = next;
    return count;
}

/* Without `cells`, the last batch is left in the sums too. */
static superres_status gather(sr_merge *merge, const sr_region *region, const sr_planes cells[3],
                              superres_error *error)
{
    SR_TRY(sr_begin_gathering(merge, region, error));
    sr_bin_args args = {.weights = region->weights,
                        .reference = region->reference,
                        .sums = region->sums,
                        .slack = SLACK,
                        .misfit = MISFIT,
                        .cut = region->cut};
    for (int color = 0; color < 3; color++) {
        args.cells[color] = cells ? cells[color] : (sr_planes){0};
        args.balance[color] = merge->balance[color];
        args.noise[color] = sr_balanced_noise(merge, merge->reference, merge->balance[color]);
    }
    /* The outermost patches have no weights. Their cells are never read. */
    const int rim = SR_REJECT_REACH * SR_PATCH;
    const sr_range pixels = {0, rim, region->area.width, region->area.height - rim, 1};
    int indices[SR_BATCH];
    for (int next = 0, left = sr_frames_used(merge); left > 0; args.resume = true) {
        int count = sr_next_frames(merge, next, indices);
        SR_TRY(sr_weigh_frames(merge, region, indices, &count, error));
        SR_TRY(sr_poll(merge, error));
        next = indices[count - 1] + 1;
        left -= count;
        args.taken = taken_frames(region, count);
        args.finish = left == 0 && cells;
        for (int n = 0; n < count; n++)
            args.clipped_as[n] =
                ceiling_of(merge, indices[n]) > 0.96f * merge->headroom ? merge->headroom : 0;
        sr_enter_stage(&merge->device, SR_STAGE_BIN);
        sr_launch(&merge->device, SR_KERNEL_bin, &args, pixels,
                  count * (4 * merge->mosaic.planes + 2) + 192 * args.resume +
                      (args.finish ? 108 : 192));
    }
    return SUPERRES_OK;
}

superres_status sr_gather_sums(sr_merge *merge, const sr_region *region, superres_error *error)
{
    return gather(merge, region, NULL, error);
}

superres_status sr_gather_cells(sr_merge *merge, const sr_region *region, float fringe_share,
                                superres_error *error)
{
    sr_planes cells[3];
    for (int color = 0; color < 3; color++) {
        /* Red and blue wait to be moved in the picture's memory, which is still free. */
        const bool moves = fringe_share > 0 && color != SUPERRES_GREEN;
        cells[color] = moves ? region->roots : region->cells;
        cells[color].origin = sr_at(&cells[color], 0, 0, color);
        cells[color].plane *= moves ? 1 : SR_CELL_CODE;
    }
    SR_TRY(gather(merge, region, cells, error));
    if (fringe_share > 0) {
        const sr_defringe_args args = {region->roots,       region->cells,  merge->flow,
                                       merge->source.count, region->area.x, region->area.y,
                                       fringe_share};
        const int rim = 2 * SR_REJECT_REACH * SR_PATCH + SR_DEFRINGE_REACH;
        sr_launch(&merge->device, SR_KERNEL_defringe, &args,
                  (sr_range){0, rim, 2 * region->area.width, 2 * region->area.height - rim, 2}, 16);
    }
    return SUPERRES_OK;
}
