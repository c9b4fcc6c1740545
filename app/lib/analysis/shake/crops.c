#include "analysis/shake/crops.h"

#include <string.h>

#include "engine/pattern.h"
#include "os/parallel.h"

/* Cycles a pixel: below where a pattern of six sites puts colour. */
static const float XTRANS_BAND = 0.22f;

static sr_crop_args crop_args(const sr_engine *engine, const sr_analysis *analysis, int side)
{
    sr_crop_args args = {.mosaic = engine->mosaic,
                         .flow = analysis->flow,
                         .side = side,
                         .ceiling = sr_lowest_ceiling(analysis)};
    memcpy(args.balance, analysis->balance, sizeof args.balance);
    return args;
}

enum { SPOT_SIDE = SR_CANDIDATE_SIDE, SPOT_AREA = SPOT_SIDE * SPOT_SIDE };
enum { QUARTER_SIDE = 3, QUARTER_SPOTS = QUARTER_SIDE * QUARTER_SIDE };
_Static_assert(4 * QUARTER_SPOTS == SR_CANDIDATES_A_ZONE, "each quarter has its part");

/* The slopes between like sites along the smoother axis, over the noise. Clipping hides blur. */
static float rate_spot(const sr_engine *engine, const sr_analysis *analysis, const float *pixels)
{
    const int across = sr_imax(engine->mosaic.period_x, 2),
              down = sr_imax(engine->mosaic.period_y, 2);
    const float green = analysis->balance[SUPERRES_GREEN];
    float along_x = 0, along_y = 0, level = 0, brightest = 0;
    for (int y = down; y < SPOT_SIDE; y++)
        for (int n = y * SPOT_SIDE + across; n < (y + 1) * SPOT_SIDE; n++) {
            along_x += sr_square(pixels[n] - pixels[n - across]);
            along_y += sr_square(pixels[n] - pixels[n - down * SPOT_SIDE]);
            level += pixels[n] / (SPOT_SIDE * SPOT_SIDE);
            brightest = sr_max(brightest, pixels[n]);
        }
    const float rating =
        sr_min(along_x, along_y) /
        sr_variance(sr_balanced_noise(analysis, analysis->reference, green), level);
    return brightest < sr_lowest_ceiling(analysis) * green ? rating : rating / 30;
}

static int spot_along(sr_zone_axis axis, int zone, int n, int size)
{
    const int offset = (2 * n + 1 - 2 * QUARTER_SIDE) * axis.step / (4 * QUARTER_SIDE);
    const int edge = sr_imin(SR_PERIOD / 4 + SR_CROP_RIM, size / 2);
    return sr_iclamp(axis.first + zone * axis.step + offset, edge, size - edge);
}

static sr_spot candidate(const sr_cutter *cutter, int zone, int quarter, int n)
{
    const sr_shake *shake = &cutter->analysis->places.shake;
    const sr_mosaic *m = &cutter->engine->mosaic;
    return (sr_spot){spot_along(shake->across, zone % shake->across.count,
                                quarter % 2 * QUARTER_SIDE + n % QUARTER_SIDE, m->width),
                     spot_along(shake->down, zone / shake->across.count,
                                quarter / 2 * QUARTER_SIDE + n / QUARTER_SIDE, m->height),
                     0};
}

superres_status sr_cut_candidates(const sr_cutter *cutter, int zone, float *sheet,
                                  superres_error *error)
{
    sr_engine *engine = cutter->engine;
    const sr_analysis *analysis = cutter->analysis;
    sr_crop_args args = crop_args(engine, analysis, SPOT_SIDE);
    args.left = args.top = -SPOT_SIDE / 2;
    for (int quarter = 0; quarter < 4; quarter++, sheet += (size_t)QUARTER_SPOTS * SPOT_AREA) {
        sr_store_clear(&engine->store);
        for (int n = 0; n < QUARTER_SPOTS; n++) {
            const sr_spot spot = candidate(cutter, zone, quarter, n);
            args.places[n] = (sr_crop_window){analysis->reference, spot.x, spot.y};
            SR_TRY(sr_fetch(engine, analysis, analysis->reference,
                            sr_grown((superres_rect){spot.x, spot.y, 0, 0}, SPOT_SIDE / 2),
                            &args.frames[n], error));
        }
        args.windows = (sr_planes){sheet, SPOT_SIDE, SPOT_AREA};
        sr_launch(&engine->device, SR_KERNEL_cut_window, &args,
                  sr_extent(SPOT_SIDE, SPOT_SIDE, QUARTER_SPOTS), 6);
    }
    return SUPERRES_OK;
}

void sr_choose_spots(const sr_cutter *cutter, int zone, const float *sheet,
                     sr_spot spots[SR_ZONE_SPOTS])
{
    for (int quarter = 0; quarter < 4; quarter++) {
        sr_spot rated[QUARTER_SPOTS];
        for (int n = 0; n < QUARTER_SPOTS; n++, sheet += SPOT_AREA) {
            rated[n] = candidate(cutter, zone, quarter, n);
            rated[n].crispness = rate_spot(cutter->engine, cutter->analysis, sheet);
        }
        for (int n = quarter; n < SR_ZONE_SPOTS; n += 4) {
            sr_spot *best = rated;
            for (sr_spot *spot = rated; spot < rated + QUARTER_SPOTS; spot++)
                best = spot->crispness > best->crispness ? spot : best;
            spots[n] = *best;
            best->crispness = -1;
        }
    }
}

sr_planes sr_lay_out_windows(sr_arena *arena, int frames)
{
    return sr_arena_planes(arena, SR_PERIOD, SR_PERIOD, SR_CROP_RIM, frames);
}

/* Of the first `*count` frames, or of as many as the store holds at once. */
static superres_status warp_crops(sr_engine *engine, const sr_analysis *analysis,
                                  sr_crop_args *args, const int *indices, int *count,
                                  superres_error *error)
{
    const int side = args->side;
    sr_store_clear(&engine->store);
    for (int n = 0; n < *count; n++) {
        const sr_node flow = sr_flow_at(&analysis->host_flow, indices[n], args->left + side / 2,
                                        args->top + side / 2);
        const sr_crop_window place = {indices[n], flow.dx >> SR_FLOW_BITS, flow.dy >> SR_FLOW_BITS};
        const superres_rect window = sr_grown(
            (superres_rect){args->left + place.x, args->top + place.y, side, side}, SR_CROP_RIM);
        if (n > 0 && !sr_store_has_room(&engine->store, window)) {
            *count = n;
            break;
        }
        args->places[n] = place;
        SR_TRY(sr_fetch(engine, analysis, indices[n], window, &args->frames[n], error));
    }
    const superres_rect crop = {0, 0, side, side};
    sr_launch(&engine->device, SR_KERNEL_cut_window, args,
              sr_range_of(sr_grown(crop, SR_CROP_RIM), *count), 6);
    sr_launch(&engine->device, SR_KERNEL_warp_crop, args, sr_range_of(crop, *count), 8);
    return SUPERRES_OK;
}

superres_status sr_cut_crops(const sr_cutter *cutter, const sr_spot *spots, int count, int side,
                             float *sheet, superres_error *error)
{
    const sr_mosaic *m = &cutter->engine->mosaic;
    sr_crop_args args = crop_args(cutter->engine, cutter->analysis, side);
    args.windows = cutter->windows;
    for (int c = 0; c < count; c++) {
        args.left = sr_round_down(
            sr_iclamp(spots[c].x - side / 2 + SR_NODE_STEP / 2, 0, m->width - side), SR_NODE_STEP);
        args.top = sr_iclamp(spots[c].y - side / 2, 0, m->height - side);
        for (int done = 0, frames; done < cutter->frame_count; done += frames) {
            frames = cutter->frame_count - done;
            args.crops = (sr_planes){sheet, side, side * side};
            SR_TRY(warp_crops(cutter->engine, cutter->analysis, &args, cutter->indices + done,
                              &frames, error));
            sheet += (size_t)frames * side * side;
        }
    }
    return SUPERRES_OK;
}

typedef struct {
    const sr_cutter *cutter;
    float *sheet;
    sr_zone_crops *zone;
} transforming;

static void transform_frame(void *user, int n)
{
    const transforming *t = user;
    const sr_analysis *analysis = t->cutter->analysis;
    const int index = t->cutter->indices[n];
    const float green = analysis->balance[SUPERRES_GREEN];
    /* Of RGB frames the crops are of green alone. */
    const sr_noise noise = t->cutter->engine->mosaic.planes == 1
                               ? sr_mixed_noise(analysis, index)
                               : sr_balanced_noise(analysis, index, green);
    const size_t area = (size_t)t->zone->side * t->zone->side;
    for (int c = 0; c < t->zone->crop_count; c++)
        sr_transform_crop(t->zone, t->sheet + (c * t->zone->frame_count + n) * area, noise,
                          0.95f * green * sr_lowest_ceiling(analysis),
                          &t->zone->frames[n].crops[c]);
}

void sr_transform_crops(const sr_cutter *cutter, int count, int side, float *sheet,
                        sr_zone_crops *zone)
{
    const sr_mosaic *m = &cutter->engine->mosaic;
    zone->side = side;
    zone->crop_count = count;
    zone->frame_count = cutter->frame_count;
    sr_choose_band(zone, m->planes == 3 || sr_is_bayer(m) ? SR_SHAKE_BAND : XTRANS_BAND);
    sr_parallel_for(zone->frame_count, transform_frame, &(transforming){cutter, sheet, zone});
}
