#include "analysis/shake/crops.h"

#include <string.h>

#include "engine/pattern.h"
#include "os/parallel.h"

/* Cycles a pixel: below where a pattern of six sites puts colour. */
static const float XTRANS_BAND = 0.22f;

/* Where the first of the frames clips, over the reference's white. */
static float lowest_ceiling(const sr_analysis *analysis)
{
    return 0.98f / analysis->longest;
}

static sr_crop_args crop_args(const sr_engine *engine, const sr_analysis *analysis, int side)
{
    sr_crop_args args = {.mosaic = engine->mosaic,
                         .flow = analysis->flow,
                         .side = side,
                         .ceiling = lowest_ceiling(analysis)};
    memcpy(args.balance, analysis->balance, sizeof args.balance);
    return args;
}

enum { SPOT_SIDE = 32, QUARTER_SIDE = 3, QUARTER_SPOTS = QUARTER_SIDE * QUARTER_SIDE };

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
    return brightest < lowest_ceiling(analysis) * green ? rating : rating / 30;
}

static int spot_along(sr_zone_axis axis, int zone, int n, int size)
{
    const int offset = (2 * n + 1 - 2 * QUARTER_SIDE) * axis.step / (4 * QUARTER_SIDE);
    const int edge = sr_imin(SR_PERIOD / 4 + SR_CROP_RIM, size / 2);
    return sr_iclamp(axis.first + zone * axis.step + offset, edge, size - edge);
}

superres_status sr_choose_spots(sr_engine *engine, const sr_analysis *analysis, int zone,
                                sr_spot spots[SR_ZONE_SPOTS], superres_error *error)
{
    const sr_shake *shake = &analysis->shake;
    float pixels[QUARTER_SPOTS][SPOT_SIDE * SPOT_SIDE];
    sr_arena arena = sr_claim_scratch(engine);
    sr_crop_args args = crop_args(engine, analysis, SPOT_SIDE);
    args.windows =
        (sr_planes){sr_arena_take(&arena, sizeof pixels), SPOT_SIDE, SPOT_SIDE * SPOT_SIDE};
    args.left = args.top = -SPOT_SIDE / 2;
    for (int quarter = 0; quarter < 4; quarter++) {
        sr_store_clear(&engine->store);
        for (int n = 0; n < QUARTER_SPOTS; n++) {
            const int x =
                spot_along(shake->across, zone % shake->across.count,
                           quarter % 2 * QUARTER_SIDE + n % QUARTER_SIDE, engine->mosaic.width);
            const int y =
                spot_along(shake->down, zone / shake->across.count,
                           quarter / 2 * QUARTER_SIDE + n / QUARTER_SIDE, engine->mosaic.height);
            args.places[n] = (sr_crop_window){analysis->reference, x, y};
            SR_TRY(sr_fetch(engine, analysis, analysis->reference,
                            sr_grown((superres_rect){x, y, 0, 0}, SPOT_SIDE / 2), &args.frames[n],
                            error));
        }
        sr_launch(&engine->device, SR_KERNEL_cut_window, &args,
                  sr_extent(SPOT_SIDE, SPOT_SIDE, QUARTER_SPOTS), 6);
        SR_TRY(sr_read_back(&engine->device, pixels, args.windows.origin, sizeof pixels, error));
        sr_spot rated[QUARTER_SPOTS];
        for (int n = 0; n < QUARTER_SPOTS; n++)
            rated[n] = (sr_spot){args.places[n].x, args.places[n].y,
                                 rate_spot(engine, analysis, pixels[n])};
        for (int n = quarter; n < SR_ZONE_SPOTS; n += 4) {
            sr_spot *best = rated;
            for (sr_spot *spot = rated; spot < rated + QUARTER_SPOTS; spot++)
                best = spot->crispness > best->crispness ? spot : best;
            spots[n] = *best;
            best->crispness = -1;
        }
    }
    return SUPERRES_OK;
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

typedef struct {
    const sr_analysis *analysis;
    const int *indices;
    float *pixels;
    sr_zone_crops *zone;
    int crop;
    bool is_mosaic; /* else the crops are of green alone */
} cutting;

static void transform_crop(void *user, int n)
{
    const cutting *c = user;
    const float green = c->analysis->balance[SUPERRES_GREEN];
    sr_transform_crop(c->zone, c->pixels + n * c->zone->side * c->zone->side,
                      c->is_mosaic ? sr_mixed_noise(c->analysis, c->indices[n])
                                   : sr_balanced_noise(c->analysis, c->indices[n], green),
                      0.95f * green * lowest_ceiling(c->analysis),
                      &c->zone->frames[n].crops[c->crop]);
}

superres_status sr_cut_crops(sr_engine *engine, const sr_analysis *analysis, const int *indices,
                             const sr_spot *spots, float *pixels, sr_zone_crops *zone,
                             superres_error *error)
{
    const sr_mosaic *m = &engine->mosaic;
    const int side = zone->side, frames = zone->frame_count;
    sr_choose_band(zone, m->planes == 3 || sr_is_bayer(m) ? SR_SHAKE_BAND : XTRANS_BAND);
    sr_arena arena = sr_claim_scratch(engine);
    sr_crop_args args = crop_args(engine, analysis, side);
    args.windows = sr_arena_planes(&arena, side, side, SR_CROP_RIM, frames);
    args.crops =
        (sr_planes){sr_arena_take(&arena, sizeof(float) * frames * side * side), side, side * side};
    for (int c = 0; c < zone->crop_count; c++) {
        args.left = sr_round_down(
            sr_iclamp(spots[c].x - side / 2 + SR_NODE_STEP / 2, 0, m->width - side), SR_NODE_STEP);
        args.top = sr_iclamp(spots[c].y - side / 2, 0, m->height - side);
        for (int done = 0, count; done < frames; done += count) {
            count = frames - done;
            SR_TRY(warp_crops(engine, analysis, &args, indices + done, &count, error));
            SR_TRY(sr_read_back(&engine->device, pixels + done * side * side, args.crops.origin,
                                sizeof(float) * count * side * side, error));
        }
        sr_parallel_for(frames, transform_crop,
                        &(cutting){analysis, indices, pixels, zone, c, m->planes == 1});
    }
    return SUPERRES_OK;
}
