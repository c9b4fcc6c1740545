#include "pipeline/lens.h"

#include <math.h>
#include <stdlib.h>

#include "base/statistics.h"
#include "pipeline/align.h"
#include "pipeline/fit.h"
#include "pipeline/gather.h"
#include "pipeline/noise.h"

enum { SPOT_SIDE = 64, WIDTHS = SR_CRISP_SPOTS * 2 * SPOT_SIDE };

/* Pixels. Less fringing than this cannot be seen, and more is not a lens's. */
static const float LEAST_FRINGE = 0.15f, MOST_FRINGE = 6;

/* Pixels. Where no edge shows the blur, it is taken to be the usual one. */
static const float LEAST_BLUR = 0.3f, USUAL_BLUR = 0.45f, MOST_BLUR = 1.2f;

static bool file_corrects_fringes(const sr_warp *warp)
{
    for (int term = 0; term < 4; term++)
        if (warp->present && warp->radial[SUPERRES_RED][term] != warp->radial[SUPERRES_BLUE][term])
            return true;
    return false;
}

static superres_status make_color(sr_merge *merge, int color, const sr_pyramid *pyramid,
                                  superres_error *error)
{
    float balance[3] = {0};
    balance[color] = merge->white_balance[color] / sr_share_of_color(&merge->mosaic, color);
    return sr_make_grey(merge, merge->reference, balance, 0.99f, pyramid, 0, error);
}

static float furthest_fringe(const sr_merge *merge)
{
    const sr_flow *flow = &merge->host_flow;
    const size_t count = (size_t)flow->columns * flow->rows;
    const sr_node *nodes = flow->nodes + merge->source.count * count;
    int furthest = 0;
    for (size_t n = 0; n < SR_FRINGE_FLOWS * count; n++)
        furthest = sr_imax(furthest, sr_imax(abs(nodes[n].dx), abs(nodes[n].dy)));
    return (float)furthest / SR_FLOW_ONE;
}

/* Red and blue are aligned to green as frames are to the reference. */
superres_status sr_measure_fringes(sr_merge *merge, superres_error *error)
{
    const sr_mosaic *m = &merge->mosaic;
    const bool monochrome = m->planes > m->channels;
    if (merge->lens.fringes_known || merge->settings.quality == SUPERRES_QUALITY_FAST ||
        monochrome || file_corrects_fringes(&sr_frame_of(merge, merge->reference)->warp))
        return SUPERRES_OK;
    merge->solved.valid = false;
    sr_enter_stage(&merge->device, SR_STAGE_LENS);
    sr_arena arena = sr_scratch(merge);
    sr_batch batch = sr_lay_out_batch(m, &arena, 1);
    batch.count = 1;
    SR_TRY(make_color(merge, SUPERRES_GREEN, &batch.reference, error));
    for (int n = 0; n < SR_FRINGE_FLOWS; n++) {
        SR_TRY(make_color(merge, n ? SUPERRES_BLUE : SUPERRES_RED, &batch.frames, error));
        batch.indices[0] = merge->source.count + n;
        sr_fit_slight_motion(merge, &batch);
    }
    SR_TRY(sr_read_back_flow(merge, merge->source.count, SR_FRINGE_FLOWS, error));
    const float fringe = furthest_fringe(merge);
    merge->lens.has_fringes = fringe > LEAST_FRINGE && fringe < MOST_FRINGE;
    merge->lens.fringes_known = true;
    return SUPERRES_OK;
}

/* The widths of edges around the reference's crispest spots, which are what was in focus. */
static superres_status measure_edges(sr_merge *merge, float widths[WIDTHS], superres_error *error)
{
    const sr_mosaic *m = &merge->mosaic;
    const float green = merge->balance[SUPERRES_GREEN];
    sr_arena arena = sr_scratch(merge);
    float *all = sr_arena_take(&arena, sizeof(float) * WIDTHS);
    sr_measure_edges_args args = {.widths = all,
                                  .noise = sr_balanced_noise(merge, merge->reference, green),
                                  .ceiling = 0.95f * green,
                                  .side = SPOT_SIDE};
    for (int n = 0; n < SR_CRISP_SPOTS; n++, args.widths += 2 * SPOT_SIDE) {
        const sr_spot spot = merge->frames[merge->reference].crisp[n];
        const superres_rect square = {sr_iclamp(spot.x - SPOT_SIDE / 2, 0, m->width - SPOT_SIDE),
                                      sr_iclamp(spot.y - SPOT_SIDE / 2, 0, m->height - SPOT_SIDE),
                                      SPOT_SIDE, SPOT_SIDE};
        sr_arena rest = arena;
        const sr_region region = sr_lay_out_region(merge, &rest, square, false);
        SR_TRY(sr_demosaic(merge, &region, merge->reference, error));
        sr_enter_stage(&merge->device, SR_STAGE_LENS);
        args.picture = region.reference;
        args.picture.origin =
            sr_at(&region.reference, square.x - region.area.x, square.y - region.area.y, 0);
        sr_launch(&merge->device, SR_KERNEL_measure_edges, &args, sr_extent(SPOT_SIDE, 2, 1),
                  4 * SPOT_SIDE);
    }
    return sr_read_back(&merge->device, widths, all, sizeof(float) * WIDTHS, error);
}

superres_status sr_measure_blur(sr_merge *merge, superres_error *error)
{
    merge->lens.blur = USUAL_BLUR;
    if (merge->mosaic.width < SPOT_SIDE || merge->mosaic.height < SPOT_SIDE)
        return SUPERRES_OK;
    float widths[WIDTHS];
    SR_TRY(measure_edges(merge, widths, error));
    int count = 0;
    for (int n = 0; n < WIDTHS; n++)
        if (widths[n] > 0)
            widths[count++] = widths[n];
    if (count < 16)
        return SUPERRES_OK;
    /* The scene only widens an edge, so the narrow ones tell. A pixel's area adds its own part. */
    const float sigma = sr_quantile(widths, count, 0.25f) / (2 * sqrtf((float)M_PI));
    merge->lens.blur = sr_clamp(sqrtf(sr_max(sigma * sigma - 0.17f, 0)), LEAST_BLUR, MOST_BLUR);
    return SUPERRES_OK;
}

float sr_softness(const sr_merge *merge)
{
    return merge->lens.blur / USUAL_BLUR;
}

void sr_undo_blur(sr_merge *merge, sr_planes from, sr_planes to, superres_rect points, int density,
                  float amount)
{
    /* A range of a few standard deviations among neighbours is noise. */
    const sr_noise noise = sr_merged_noise(merge);
    sr_sharpen_args args = {from, to, {0}, 2.2f * amount, {9 * noise.scale, 9 * noise.offset}};
    const float sigma = merge->lens.blur * (float)density;
    float sum = 0;
    for (int k = -SR_SHARPEN_REACH; k <= SR_SHARPEN_REACH; k++)
        sum += args.taps[abs(k)] = expf((float)(-k * k) / (2 * sigma * sigma));
    for (int k = 0; k <= SR_SHARPEN_REACH; k++)
        args.taps[k] /= sum;
    sr_launch(&merge->device, SR_KERNEL_sharpen, &args, sr_range_of(points, 1), 24);
}
