#include "analysis/lens/softness.h"

#include <float.h>
#include <math.h>

#include "analysis/demosaic.h"
#include "base/statistics.h"

enum { SPOT_SIDE = 64, WIDTHS = SR_CRISP_SPOTS * 2 * SPOT_SIDE };

/* Pixels. */
static const float LEAST_BLUR = 0.3f, MOST_BLUR = 1.2f;

/* The widths of edges around the reference's crispest spots, which are what was in focus. */
static superres_status measure_edges(sr_engine *engine, const sr_analysis *analysis,
                                     float widths[WIDTHS], superres_error *error)
{
    const sr_mosaic *m = &engine->mosaic;
    const float green = analysis->balance[SUPERRES_GREEN];
    sr_arena arena = sr_claim_scratch(engine);
    float *all = sr_arena_take(&arena, sizeof(float) * WIDTHS);
    sr_measure_edges_args args = {.widths = all,
                                  .noise = sr_balanced_noise(analysis, analysis->reference, green),
                                  .ceiling = 0.95f * green,
                                  .side = SPOT_SIDE};
    /* The spots lie one under the other, each with its rim, so that one launch measures all. */
    enum { SIDE = SPOT_SIDE + 2 * SR_EDGE_REACH, PITCH = SIDE + 2 * SR_VIEW_REACH };
    const sr_view sheet =
        sr_lay_out_view(&arena, (superres_rect){0, 0, SIDE, SR_CRISP_SPOTS * PITCH});
    for (int n = 0; n < SR_CRISP_SPOTS; n++) {
        const sr_spot spot = analysis->frames[analysis->reference].crisp[n];
        sr_view view = sr_part_of_view(&sheet, (superres_rect){0, n * PITCH, SIDE, SIDE});
        view.area.x = sr_iclamp(spot.x - SPOT_SIDE / 2, 0, m->width - SPOT_SIDE) - SR_EDGE_REACH;
        view.area.y = sr_iclamp(spot.y - SPOT_SIDE / 2, 0, m->height - SPOT_SIDE) - SR_EDGE_REACH;
        view.is_rough = true;
        SR_TRY(sr_demosaic(engine, analysis, &view, analysis->reference, FLT_MAX, error));
    }
    sr_enter_stage(&engine->device, SR_STAGE_LENS);
    args.picture = sr_planes_from(sheet.rgb, SR_EDGE_REACH, SR_EDGE_REACH, 0);
    args.pitch = PITCH;
    sr_launch(&engine->device, SR_KERNEL_measure_edges, &args,
              sr_extent(SPOT_SIDE, 2, SR_CRISP_SPOTS), 4 * SPOT_SIDE);
    return sr_read_back(&engine->device, widths, all, sizeof(float) * WIDTHS, error);
}

superres_status sr_measure_blur(sr_engine *engine, const sr_analysis *analysis, float *blur,
                                superres_error *error)
{
    *blur = SR_USUAL_BLUR;
    if (engine->mosaic.width < SPOT_SIDE || engine->mosaic.height < SPOT_SIDE)
        return SUPERRES_OK;
    float widths[WIDTHS];
    SR_TRY(measure_edges(engine, analysis, widths, error));
    int count = 0;
    for (int n = 0; n < WIDTHS; n++)
        if (widths[n] > 0)
            widths[count++] = widths[n];
    if (count < 16)
        return SUPERRES_OK;
    /* The scene only widens an edge, so the narrow ones tell. A pixel's area adds its own part. */
    const float sigma = sr_quantile(widths, count, 0.25f) / (2 * sqrtf((float)M_PI));
    *blur = sr_clamp(sqrtf(sr_max(sigma * sigma - 0.17f, 0)), LEAST_BLUR, MOST_BLUR);
    return SUPERRES_OK;
}
