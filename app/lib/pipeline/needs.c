#include "pipeline/needs.h"

#include <math.h>

#include "analysis/analysis.h"
#include "render/render.h"

enum { SMALLEST_SIDE = 32, COMFORTABLE_SIDE = 256 }; /* of a region, sensor pixels */

/* With room to develop it at scale 2, in floats, three times over. */
static size_t region_bytes(const sr_mosaic *m, sr_workload workload, int width, int height)
{
    sr_arena arena = {0};
    const superres_rect wanted = {1, 1, sr_imin(width, m->width) + SR_NODE_STEP,
                                  sr_imin(height, m->height) + SR_NODE_STEP};
    sr_lay_out_region(workload, &arena, wanted, width <= COMFORTABLE_SIDE);
    return arena.peak + sizeof(float) * 3 * 3 * 4 * wanted.width * wanted.height;
}

static sr_scratch_needs scratch_needs(const sr_mosaic *m, sr_workload workload, bool on_host)
{
    const sr_region_size best = sr_preferred_region(on_host);
    const int batch = on_host ? 4 : sr_imin(workload.frames, SR_BATCH);
    const int screen = (int)sqrt(SR_SCREENFUL) + 2 * SMALLEST_SIDE;
    const size_t analysis = sr_analysis_scratch_bytes(m, workload.frames, 1);
    sr_scratch_needs needs = {
        sr_larger(analysis, region_bytes(m, workload, SMALLEST_SIDE, SMALLEST_SIDE)),
        sr_larger(analysis, region_bytes(m, workload, COMFORTABLE_SIDE, COMFORTABLE_SIDE)),
        sr_larger(region_bytes(m, workload, best.width,
                               on_host ? best.height * 5 / 4 : SR_TALLEST_REGION + SR_NODE_STEP),
                  region_bytes(m, workload, screen, screen))};
    needs.ample = sr_larger(sr_larger(needs.ample, needs.comfortable),
                            sr_analysis_scratch_bytes(m, workload.frames, batch));
    return needs;
}

/* Strips of several frames for the defects, or one frame's part of the smallest region, however
 * that frame is rolled. */
static size_t least_window_bytes(const sr_mosaic *m)
{
    enum {
        SIDE = SMALLEST_SIDE * 5 / 4 + 192 +
               2 * (SR_BEST_MARGIN + SR_SHIFT_MARGIN + SR_TRACK_REACH + SR_SHIFT_LEEWAY)
    };
    return sr_larger(SR_DEFECT_FRAMES * sr_window_bytes(m, m->width, 32),
                     sr_window_bytes(m, SIDE, SIDE));
}

sr_needs sr_needs_of(const sr_mosaic *m, int frames, superres_quality quality, bool on_host,
                     size_t table_bytes)
{
    sr_analysis analysis = {0};
    sr_arena lasting = {0};
    const size_t host_bytes = sr_lay_out_analysis(&analysis, m, frames, &lasting);
    sr_arena_take(&lasting, table_bytes);
    /* Kernels count a window's samples in 32 bits, so larger frames are read in parts. */
    const size_t frame_bytes = sr_window_bytes(m, m->width, m->height);
    const bool addressable = frame_bytes / sizeof(uint16_t) <= INT32_MAX;
    const sr_workload windowed = {.frames = frames,
                                  .planes = m->planes,
                                  .quality = quality,
                                  .restless = frames > 1,
                                  .rehearses = frames > 1 && quality == SUPERRES_QUALITY_BEST,
                                  .mode = SUPERRES_MODE_MERGE};
    sr_workload resident = windowed;
    resident.resident = true;
    return (sr_needs){.lasting = lasting.peak,
                      .on_host = host_bytes,
                      .frames = addressable ? frames * frame_bytes : 0,
                      .least_window = least_window_bytes(m),
                      .resident = scratch_needs(m, resident, on_host),
                      .windowed = scratch_needs(m, windowed, on_host)};
}

int sr_frame_capacity(uint64_t device_budget, int width, int height)
{
    const sr_mosaic mosaic = {.width = width, .height = height, .channels = 1, .planes = 1};
    int fitting = 0;
    for (int step = 1 << 20; step > 0; step /= 2) {
        const sr_needs needs =
            sr_needs_of(&mosaic, fitting + step, SUPERRES_QUALITY_NORMAL, false, 0);
        if (sr_divide_budget(&needs, device_budget).resident)
            fitting += step;
    }
    return fitting;
}
