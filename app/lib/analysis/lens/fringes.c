#include "analysis/lens/fringes.h"

#include <stdlib.h>

#include "analysis/motion/align.h"
#include "analysis/motion/fit.h"
#include "engine/pattern.h"

/* Pixels. Less fringing than this cannot be seen, and more is not a lens's. */
static const float LEAST_FRINGE = 0.15f, MOST_FRINGE = 6;

static bool file_corrects_fringes(const sr_warp *warp)
{
    for (int term = 0; term < 4; term++)
        if (warp->present && warp->radial[SUPERRES_RED][term] != warp->radial[SUPERRES_BLUE][term])
            return true;
    return false;
}

static superres_status make_color(sr_engine *engine, const sr_analysis *analysis, int color,
                                  const sr_pyramid *pyramid, int slot, superres_error *error)
{
    float balance[3] = {0};
    balance[color] = analysis->white_balance[color] / sr_share_of_color(&engine->mosaic, color);
    return sr_make_grey(engine, analysis, analysis->reference, balance, 0.99f, pyramid, slot,
                        error);
}

static float furthest_fringe(const sr_analysis *analysis)
{
    const sr_flow *flow = &analysis->host_flow;
    const size_t count = (size_t)flow->columns * flow->rows;
    const sr_node *nodes = flow->nodes + analysis->count * count;
    int furthest = 0;
    for (size_t n = 0; n < SR_FRINGE_FLOWS * count; n++)
        furthest = sr_imax(furthest, sr_imax(abs(nodes[n].dx), abs(nodes[n].dy)));
    return (float)furthest / SR_FLOW_ONE;
}

/* Red and blue are aligned to green as frames are to the reference. */
superres_status sr_measure_fringes(sr_engine *engine, sr_analysis *analysis, superres_error *error)
{
    const sr_mosaic *m = &engine->mosaic;
    const bool monochrome = m->planes > m->channels;
    if (monochrome || file_corrects_fringes(&sr_frame_of(engine, analysis->reference)->warp))
        return SUPERRES_OK;
    sr_enter_stage(&engine->device, SR_STAGE_LENS);
    sr_arena arena = sr_claim_scratch(engine);
    const bool together = sr_align_bytes(m, SR_FRINGE_FLOWS) <= engine->scratch_bytes;
    sr_batch batch = sr_lay_out_batch(m, analysis->flow, &arena, together ? SR_FRINGE_FLOWS : 1);
    batch.count = batch.capacity;
    SR_TRY(make_color(engine, analysis, SUPERRES_GREEN, &batch.reference, 0, error));
    for (int n = 0; n < SR_FRINGE_FLOWS; n++) {
        const int slot = n % batch.count;
        SR_TRY(make_color(engine, analysis, n ? SUPERRES_BLUE : SUPERRES_RED, &batch.frames, slot,
                          error));
        batch.indices[slot] = analysis->count + n;
        if (slot == batch.count - 1)
            sr_fit_slight_motion(&engine->device, &batch);
    }
    SR_TRY(sr_read_back_flow(engine, analysis, analysis->count, SR_FRINGE_FLOWS, error));
    const float fringe = furthest_fringe(analysis);
    analysis->has_fringes = fringe > LEAST_FRINGE && fringe < MOST_FRINGE;
    return SUPERRES_OK;
}
