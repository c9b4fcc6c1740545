#include "analysis/light/relighting.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/light/outline.h"
#include "base/statistics.h"

enum { SPOT_SIDE = 8, PARTS_ALONG = 3, FEWEST_SPOTS = 12 };

typedef struct {
    sr_frame_outline own, shorter;
    float ratios[SR_OUTLINE_SPOTS];
} workspace;

/* In one part of the picture, of the spots within two stops under the frame's `ceiling`: the share
 * by which their median ratio is off, beyond chance. */
static float change_in(workspace *w, int part, float ceiling, float gain)
{
    const int columns = w->own.columns, rows = w->own.rows;
    int count = 0;
    for (int n = 0; n < columns * rows; n++) {
        const sr_outline_spot *own = &w->own.spots[n], *other = &w->shorter.spots[n];
        if (n / columns * PARTS_ALONG / rows * PARTS_ALONG + n % columns * PARTS_ALONG / columns ==
                part &&
            own->highest > ceiling / 4 && own->highest < ceiling && other->highest > 0)
            w->ratios[count++] = gain * (own->mean[0] + own->mean[1] + own->mean[2]) /
                                 sr_max(other->mean[0] + other->mean[1] + other->mean[2], 1e-9f);
    }
    if (count < FEWEST_SPOTS)
        return 0;
    const float spread =
        sr_quantile(w->ratios, count, 0.75f) - sr_quantile(w->ratios, count, 0.25f);
    return sr_abs(sr_quantile(w->ratios, count, 0.5f) - 1) - 3 * spread / sqrtf((float)count);
}

static superres_status find_change(sr_engine *engine, const sr_analysis *analysis, workspace *w,
                                   float *change, superres_error *error)
{
    for (int group = 0, shorter = -1; group < analysis->groups; group++) {
        for (int index = 0; index < analysis->count && shorter >= 0; index++) {
            const sr_frame_state *frame = &analysis->frames[index];
            if (frame->group != group || !sr_frame_counts(analysis, index))
                continue;
            SR_TRY(sr_outline_frame(engine, analysis, index, SPOT_SIDE, true, &w->own, error));
            const float ceiling = 0.98f * frame->white / frame->exposure;
            const float gain = frame->motion.gain / analysis->frames[shorter].motion.gain;
            for (int part = 0; part < PARTS_ALONG * PARTS_ALONG; part++)
                *change = sr_max(*change, change_in(w, part, ceiling, gain));
        }
        const int anchor = sr_anchor_of(analysis, group);
        if (anchor >= 0 && group + 1 < analysis->groups) {
            shorter = anchor;
            SR_TRY(
                sr_outline_frame(engine, analysis, shorter, SPOT_SIDE, true, &w->shorter, error));
        }
    }
    return SUPERRES_OK;
}

superres_status sr_measure_relighting(sr_engine *engine, const sr_analysis *analysis, float *relit,
                                      superres_error *error)
{
    *relit = 0;
    if (analysis->groups < 2 || sr_frame_of(engine, 0)->color.already_toned)
        return SUPERRES_OK; /* a developed frame clips in all colours at once */
    workspace *w = malloc(sizeof *w);
    float change = 0;
    const superres_status status =
        w ? find_change(engine, analysis, w, &change, error)
          : sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to compare the frames' light");
    free(w);
    *relit = sr_ramp(change, SR_FAINT_BAND / 2, 2 * SR_FAINT_BAND);
    return status;
}
