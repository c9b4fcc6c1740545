#include "pipeline/needs.h"

#include <math.h>

#include "analysis/analysis.h"
#include "render/region.h"
#include "render/render.h"

typedef struct {
    size_t bytes;
    superres_rect read; /* all that it looks at */
} footprint;

/* With room to develop it at scale 2, in floats, and on a GPU to send two such tiles. */
static footprint footprint_of(const sr_mosaic *m, const sr_plan *plan, bool on_host, int width,
                              int height)
{
    const superres_rect wanted = sr_grown(
        (superres_rect){0, 0, sr_imin(width, m->width), sr_imin(height, m->height)}, SR_PATCH);
    sr_arena arena = {0};
    sr_region region;
    sr_lay_out_region(plan, &arena, wanted, &region);
    sr_arena_planes(&arena, 2 * wanted.width + SR_NODE_STEP, 2 * wanted.height, 0, 3);
    const size_t outboxes = on_host ? 0 : sizeof(float) * 2 * 3 * 4 * wanted.width * wanted.height;
    return (footprint){arena.peak + outboxes, region.model.area};
}

/* Of the smallest region that is not mostly margin, so that no budget makes the work crawl. */
static int least_side(const sr_mosaic *m, const sr_plan *plan)
{
    return -footprint_of(m, plan, true, 1, 1).read.y;
}

/* `finest` is the plan of the best quality, which may be asked for later. */
static sr_scratch_needs scratch_needs(const sr_mosaic *m, const sr_plan *plan,
                                      const sr_plan *finest, bool on_host)
{
    const sr_region_size best = sr_preferred_region(on_host);
    const int batch = on_host ? 4 : sr_imin(plan->frames, SR_BATCH);
    const int side = least_side(m, plan), screen = (int)sqrt(SR_SCREENFUL) + 2 * SR_NODE_STEP;
    const size_t least = sr_larger(sr_analysis_scratch_bytes(m, plan->frames, 1),
                                   footprint_of(m, plan, on_host, side, side).bytes);
    const int tallest = on_host ? best.height * 5 / 4 : SR_TALLEST_REGION + SR_NODE_STEP;
    const size_t ample = sr_larger(footprint_of(m, plan, on_host, best.width, tallest).bytes,
                                   footprint_of(m, plan, on_host, screen, screen).bytes);
    const size_t later = sr_larger(footprint_of(m, finest, on_host, side, side).bytes, least);
    return (sr_scratch_needs){least, sr_larger(sr_larger(ample, later),
                                               sr_analysis_scratch_bytes(m, plan->frames, batch))};
}

/* Strips of several frames for the defects, or one frame's part of the smallest region, however
 * that frame is rolled and wherever its tracks lead. */
static size_t least_window_bytes(const sr_mosaic *m, const sr_plan *plan)
{
    const int side = least_side(m, plan);
    const int read = footprint_of(m, plan, true, side, side).read.width * 5 / 4 +
                     2 * (SR_TRACK_REACH + SR_SHIFT_LEEWAY);
    return sr_larger(SR_DEFECT_FRAMES * sr_window_bytes(m, m->width, 32),
                     sr_window_bytes(m, read, read));
}

sr_needs sr_needs_of(const sr_mosaic *m, int frames, sr_wishes wishes, bool on_host,
                     size_t table_bytes)
{
    sr_arena lasting = {0};
    size_t host_bytes;
    sr_lay_out_analysis(m, frames, &lasting, &host_bytes);
    sr_arena_take(&lasting, table_bytes);
    /* Kernels count a window's samples in 32 bits, so larger frames are read in parts. */
    const size_t frame_bytes = sr_window_bytes(m, m->width, m->height);
    const bool addressable = frame_bytes / sizeof(uint16_t) <= INT32_MAX;
    const sr_plan windowed = sr_largest_plan(m, frames, false, wishes),
                  resident = sr_largest_plan(m, frames, true, wishes);
    wishes.quality = SUPERRES_QUALITY_BEST;
    const sr_plan finest = sr_largest_plan(m, frames, false, wishes);
    return (sr_needs){.lasting = lasting.peak,
                      .on_host = host_bytes,
                      .frames = addressable ? frames * frame_bytes : 0,
                      .least_window = least_window_bytes(m, &windowed),
                      .resident = scratch_needs(m, &resident, &finest, on_host),
                      .windowed = scratch_needs(m, &windowed, &finest, on_host)};
}

int sr_frame_capacity(uint64_t device_budget, int width, int height)
{
    const sr_mosaic mosaic = {.width = width, .height = height, .channels = 1, .planes = 1};
    int fitting = 0;
    for (int step = 1 << 20; step > 0; step /= 2) {
        const sr_needs needs = sr_needs_of(
            &mosaic, fitting + step, (sr_wishes){.quality = SUPERRES_QUALITY_NORMAL}, false, 0);
        if (sr_divide_budget(&needs, device_budget).resident)
            fitting += step;
    }
    return fitting;
}
