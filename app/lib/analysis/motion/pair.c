#include "analysis/motion/pair.h"

/* Of a sample's variance, what the grey picture's blur leaves. */
static const float GREY_VARIANCE = 0.044f;

/* Both are cut at the same brightness, so that clipping looks alike in them. */
superres_status sr_add_to_pair(sr_engine *engine, const sr_analysis *analysis, sr_pair *pair,
                               int index, int slot, superres_error *error)
{
    const float ceiling = sr_grey_ceiling(analysis, index, analysis->reference);
    if (ceiling != pair->ceiling) {
        SR_TRY(sr_make_grey(engine, analysis, analysis->reference, analysis->white_balance, ceiling,
                            &pair->reference, 0, error));
        sr_shrink_pyramid(&engine->device, &pair->reference, 1);
        pair->ceiling = ceiling;
    }
    return sr_make_grey(engine, analysis, index, analysis->white_balance, ceiling, &pair->frame,
                        slot, error);
}

superres_status sr_make_pair(sr_engine *engine, const sr_analysis *analysis, sr_pair *pair,
                             int index, superres_error *error)
{
    SR_TRY(sr_add_to_pair(engine, analysis, pair, index, 0, error));
    sr_shrink_pyramid(&engine->device, &pair->frame, 1);
    return SUPERRES_OK;
}

sr_noise sr_pair_noise(const sr_analysis *analysis, int index, int level)
{
    const float *gains = analysis->white_balance,
                balance = (gains[0] + 2 * gains[1] + gains[2]) / 4;
    const sr_noise own = sr_balanced_noise(analysis, index, balance);
    const sr_noise base = sr_balanced_noise(analysis, analysis->reference, balance);
    const float share = GREY_VARIANCE / (float)(1 << 2 * level);
    return (sr_noise){share * (own.scale + base.scale), share * (own.offset + base.offset)};
}

int sr_next_outward(const sr_analysis *analysis, int index)
{
    if (index > 0 && index <= analysis->reference)
        return index - 1;
    const int next = sr_imax(index, analysis->reference) + 1;
    return next < analysis->count ? next : -1;
}

float sr_pace(const sr_analysis *analysis, int index, int before)
{
    const int now = index - analysis->reference, then = before - analysis->reference;
    return now * then > 0 ? (float)now / (float)then : 0;
}

sr_tracks sr_track_grid(const sr_mosaic *m, int level)
{
    return (sr_tracks){NULL, sr_ceil_div(m->width, SR_TRACK_STEP << level),
                       sr_ceil_div(m->height, SR_TRACK_STEP << level)};
}
