#include "analysis/shake/crops.h"

#include <string.h>

#include "engine/pattern.h"
#include "os/parallel.h"

/* Cycles a pixel: below where a pattern of six sites puts colour. */
static const float XTRANS_BAND = 0.22f;

enum { MOST_CUTS = 512 }; /* of a launch */

static int window_floats(int side)
{
    return (side + 2 * SR_CROP_RIM) * (side + 2 * SR_CROP_RIM);
}

sr_cutter sr_lay_out_cutter(sr_arena *arena, int crops)
{
    sr_cutter cutter = {.room_floats = crops * (window_floats(SR_PERIOD) + SR_PERIOD * SR_PERIOD)};
    cutter.table = sr_arena_take(arena, sizeof(sr_cut) * MOST_CUTS);
    cutter.waves = sr_arena_take(arena, sizeof(float) * SR_PERIOD * SR_PERIOD);
    cutter.room = sr_arena_take(arena, sizeof(float) * cutter.room_floats);
    return cutter;
}

static sr_crop_args crop_args(const sr_cutter *cutter)
{
    sr_crop_args args = {.cuts = cutter->table,
                         .mosaic = cutter->engine->mosaic,
                         .flow = cutter->analysis->flow,
                         .ceiling = sr_lowest_ceiling(cutter->analysis)};
    memcpy(args.balance, cutter->analysis->balance, sizeof args.balance);
    return args;
}

/* Cuts the `window` of the first `*count` cuts, or of as many as the store holds at once. */
static superres_status cut_windows(const sr_cutter *cutter, const sr_crop_args *args,
                                   superres_rect window, sr_cut *cuts, int *count,
                                   superres_error *error)
{
    sr_engine *engine = cutter->engine;
    sr_store_clear(&engine->store);
    *count = sr_imin(*count, MOST_CUTS);
    for (int n = 0; n < *count; n++) {
        sr_cut *cut = &cuts[n];
        const superres_rect sites = {cut->left + cut->x + window.x, cut->top + cut->y + window.y,
                                     window.width, window.height};
        if (n > 0 && !sr_store_has_room(&engine->store, sites))
            *count = n;
        else
            SR_TRY(sr_fetch(engine, cutter->analysis, cut->index, sites, &cut->frame, error));
    }
    sr_write_out(&engine->device, cutter->table, cuts, *count * sizeof *cuts);
    sr_launch(&engine->device, SR_KERNEL_cut_window, args, sr_range_of(window, *count), 6);
    return SUPERRES_OK;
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

superres_status sr_cut_candidates(const sr_cutter *cutter, int first, int count, float *sheet,
                                  superres_error *error)
{
    const int total = count * SR_CANDIDATES_A_ZONE;
    for (int n = 0; n < total; n++) {
        const sr_spot spot = candidate(cutter, first + n / SR_CANDIDATES_A_ZONE,
                                       n / QUARTER_SPOTS % 4, n % QUARTER_SPOTS);
        cutter->cuts[n] = (sr_cut){.index = cutter->analysis->reference,
                                   .left = spot.x - SPOT_SIDE / 2,
                                   .top = spot.y - SPOT_SIDE / 2};
    }
    sr_crop_args args = crop_args(cutter);
    for (int done = 0, cuts; done < total; done += cuts) {
        cuts = total - done;
        args.windows = (sr_planes){sheet + (size_t)done * SPOT_AREA, SPOT_SIDE, SPOT_AREA};
        SR_TRY(cut_windows(cutter, &args, (superres_rect){0, 0, SPOT_SIDE, SPOT_SIDE},
                           cutter->cuts + done, &cuts, error));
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

/* Cycles a pixel. */
static float band_of(const sr_cutter *cutter)
{
    const sr_mosaic *m = &cutter->engine->mosaic;
    return m->planes == 3 || sr_is_bayer(m) ? SR_SHAKE_BAND : XTRANS_BAND;
}

static int wave_count(const sr_cutter *cutter, int side)
{
    return sr_wave_rows((int)(band_of(cutter) * (float)side));
}

int sr_crop_floats(const sr_cutter *cutter, int side)
{
    return (wave_count(cutter, side) + SR_CROP_TALLIES) * side;
}

typedef struct {
    const sr_cutter *cutter;
    const sr_spot *spots;
    int side;
} placing;

static void place_cuts(void *user, int c)
{
    const placing *p = user;
    const sr_cutter *cutter = p->cutter;
    const sr_mosaic *m = &cutter->engine->mosaic;
    const int half = p->side / 2;
    const int left = sr_round_down(
        sr_iclamp(p->spots[c].x - half + SR_NODE_STEP / 2, 0, m->width - p->side), SR_NODE_STEP);
    const int top = sr_iclamp(p->spots[c].y - half, 0, m->height - p->side);
    for (int n = 0; n < cutter->frame_count; n++) {
        const int index = cutter->indices[n];
        const sr_node flow =
            sr_flow_at(&cutter->analysis->host_flow, index, left + half, top + half);
        cutter->cuts[c * cutter->frame_count + n] = (sr_cut){.index = index,
                                                             .left = left,
                                                             .top = top,
                                                             .x = flow.dx >> SR_FLOW_BITS,
                                                             .y = flow.dy >> SR_FLOW_BITS};
    }
}

static void transform_crops(sr_device *device, const sr_wave_args *args, int count)
{
    const int side = args->side, groups = args->wave_count / SR_WAVES_AT_ONCE;
    sr_launch(device, SR_KERNEL_transform_down, args, sr_extent(side, groups, count), 40);
    sr_launch(device, SR_KERNEL_transform_across, args,
              sr_extent(sr_round_up(args->wave_count, SR_NODE_STEP), groups, count), 32);
    sr_launch(device, SR_KERNEL_tally_crop, args, sr_extent(side, 1, count), 4 * side);
}

superres_status sr_cut_crops(const sr_cutter *cutter, const sr_spot *spots, int count, int side,
                             float *sheet, superres_error *error)
{
    sr_device *device = &cutter->engine->device;
    const int total = count * cutter->frame_count, area = side * side;
    const int most = cutter->room_floats / (window_floats(side) + area);
    const superres_rect crop = {0, 0, side, side}, window = sr_grown(crop, SR_CROP_RIM);
    sr_parallel_for(count, place_cuts, &(placing){cutter, spots, side});
    sr_crop_args args = crop_args(cutter);
    args.crops = (sr_planes){cutter->room, side, area};
    /* The windows are spent when the halves are made. */
    const sr_planes spare = {cutter->room + (size_t)most * area, window.width, window_floats(side)};
    args.windows = sr_planes_from(spare, SR_CROP_RIM, SR_CROP_RIM, 0);
    sr_wave_args waves = {.crops = args.crops,
                          .waves = {cutter->waves, side, 0},
                          .halves = spare,
                          .sums = {NULL, side, sr_crop_floats(cutter, side)},
                          .side = side,
                          .wave_count = wave_count(cutter, side),
                          .ceiling = 0.95f * args.balance[SUPERRES_GREEN] * args.ceiling};
    float table[SR_PERIOD * SR_PERIOD];
    sr_window_waves(side, table);
    sr_write_out(device, cutter->waves, table, area * sizeof *table);
    for (int done = 0, cuts; done < total; done += cuts) {
        cuts = sr_imin(total - done, most);
        SR_TRY(cut_windows(cutter, &args, window, cutter->cuts + done, &cuts, error));
        sr_launch(device, SR_KERNEL_warp_crop, &args, sr_range_of(crop, cuts), 8);
        waves.sums.origin = sheet + (size_t)done * waves.sums.plane;
        transform_crops(device, &waves, cuts);
    }
    return SUPERRES_OK;
}

typedef struct {
    const sr_cutter *cutter;
    const float *sheet;
    sr_zone_crops *zone;
} reading;

static void read_frame(void *user, int n)
{
    const reading *r = user;
    const sr_analysis *analysis = r->cutter->analysis;
    const int index = r->cutter->indices[n];
    /* Of RGB frames the crops are of green alone. */
    const sr_noise noise = r->cutter->engine->mosaic.planes == 1 ? sr_mixed_noise(analysis, index)
                                                                 : sr_green_noise(analysis, index);
    const size_t floats = sr_crop_floats(r->cutter, r->zone->side);
    for (int c = 0; c < r->zone->crop_count; c++)
        sr_read_crop(r->zone, r->sheet + (c * r->zone->frame_count + n) * floats, noise,
                     &r->zone->frames[n].crops[c]);
}

void sr_read_crops(const sr_cutter *cutter, int count, int side, const float *sheet,
                   sr_zone_crops *zone)
{
    zone->side = side;
    zone->crop_count = count;
    zone->frame_count = cutter->frame_count;
    sr_choose_band(zone, band_of(cutter));
    sr_parallel_for(zone->frame_count, read_frame, &(reading){cutter, sheet, zone});
}
