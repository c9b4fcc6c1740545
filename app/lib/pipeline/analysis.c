#include "pipeline/analysis.h"

#include <stdlib.h>

#include "color/transform.h"
#include "pipeline/align.h"
#include "pipeline/banding.h"
#include "pipeline/lens.h"
#include "pipeline/noise.h"
#include "pipeline/report.h"
#include "pipeline/survey.h"

static void take_white_balance(sr_merge *merge, int index)
{
    float neutral[3];
    sr_shot_neutral(sr_frame_of(merge, index), neutral);
    for (int color = 0; color < 3; color++)
        merge->white_balance[color] = merge->balance[color] =
            sr_clamp(neutral[SUPERRES_GREEN] / neutral[color], 0.125f, 8);
}

static void adopt_reference(sr_merge *merge, int reference)
{
    merge->reference = reference;
    const float exposure = merge->frames[reference].exposure;
    for (int index = 0; index < merge->source.count; index++)
        merge->frames[index].exposure /= exposure;
    take_white_balance(merge, reference);
    for (int color = 0; color < 3; color++)
        merge->balance[color] *= SR_MIDDLE_GREY / sr_max(merge->frames[reference].level, 1e-4f);
}

/* The sharpest of the darkest frames, which hold the highlights; of near equals, the first. */
static int best_reference(const sr_merge *merge, int passed_over)
{
    int best = -1;
    for (int index = 0; index < merge->source.count; index++) {
        const sr_frame_state *frame = &merge->frames[index];
        if (!frame->enabled || index == passed_over)
            continue;
        if (best < 0 || frame->group < merge->frames[best].group ||
            (frame->group == merge->frames[best].group &&
             frame->sharpness > 1.03f * merge->frames[best].sharpness))
            best = index;
    }
    return best;
}

static void find_range(sr_merge *merge)
{
    merge->headroom = merge->longest = 1;
    for (int index = 0; index < merge->source.count; index++) {
        const sr_frame_state *frame = &merge->frames[index];
        if (sr_frame_counts(merge, index) && frame->exposure != 1) {
            merge->headroom = sr_max(merge->headroom, frame->motion.gain / frame->exposure);
            merge->longest = sr_max(merge->longest, frame->exposure / frame->motion.gain);
        }
    }
}

/* Where alignment found a group's exposure to be off, its frames were cut at the wrong brightness.
 * Corrects the exposures, and tells whether there were any. */
static bool correct_exposures(sr_merge *merge)
{
    bool corrected = false;
    for (int group = 0; group < merge->source.count; group++) {
        int first;
        if (group == merge->frames[merge->reference].group ||
            sr_spread_frames(merge, group, 1, &first) == 0)
            continue;
        const float gain = merge->frames[first].motion.gain;
        for (int index = 0; index < merge->source.count && sr_abs(gain - 1) > 0.02f; index++)
            if (merge->frames[index].group == group) {
                merge->frames[index].exposure /= gain;
                corrected = true;
            }
    }
    return corrected;
}

static int count_enabled(const sr_merge *merge, int *first)
{
    int count = 0;
    for (int index = merge->source.count - 1; index >= 0; index--)
        if (merge->frames[index].enabled) {
            count++;
            *first = index;
        }
    return count;
}

void sr_forget_analysis(sr_merge *merge)
{
    for (int index = 0; index < merge->source.count; index++) {
        sr_frame_state *frame = &merge->frames[index];
        /* A frame that was mended is loaded again, since the defects will be sought anew. */
        *frame = (sr_frame_state){.enabled = frame->enabled,
                                  .loaded = frame->loaded && !merge->has_defects,
                                  .exposure = 1};
    }
    free(merge->outline);
    merge->outline = NULL;
    merge->analyzed = merge->has_defects = merge->has_bands = merge->shares_known =
        merge->solved.valid = false;
    merge->headroom = merge->longest = 1;
    merge->clipping_known = false;
    merge->lens = (sr_lens){0};
}

superres_status sr_know_reference(sr_merge *merge, superres_error *error)
{
    if (merge->analyzed || merge->settings.reference == SUPERRES_AUTO)
        return sr_analyze(merge, error);
    merge->reference = merge->settings.reference;
    take_white_balance(merge, merge->reference);
    return SUPERRES_OK;
}

static superres_status analyze(sr_merge *merge, superres_error *error)
{
    const bool automatic = merge->settings.reference == SUPERRES_AUTO;
    int first = 0;
    const int enabled = count_enabled(merge, &first);
    take_white_balance(merge, first);
    SR_TRY(sr_survey_frames(merge, error));
    adopt_reference(merge, automatic ? best_reference(merge, -1) : merge->settings.reference);
    SR_TRY(sr_map_defects(merge, error));
    SR_TRY(sr_align_frames(merge, error));
    if (automatic && enabled > 2 && sr_frames_used(merge) == 1) {
        /* The sharpest frame was itself the stray one. */
        adopt_reference(merge, best_reference(merge, merge->reference));
        SR_TRY(sr_align_frames(merge, error));
    }
    for (int round = 0; round < 2 && correct_exposures(merge); round++)
        SR_TRY(sr_align_frames(merge, error));
    SR_TRY(sr_realign_frames(merge, error));
    SR_TRY(sr_even_out_bands(merge, error));
    find_range(merge);
    SR_TRY(sr_estimate_noise(merge, error));
    return sr_measure_blur(merge, error);
}

superres_status sr_analyze(sr_merge *merge, superres_error *error)
{
    if (merge->analyzed)
        return SUPERRES_OK;
    sr_forget_analysis(merge);
    const superres_status status = analyze(merge, error);
    if (status != SUPERRES_OK) {
        sr_forget_analysis(merge);
        return status;
    }
    merge->analyzed = true;
    sr_tell_findings(merge);
    return SUPERRES_OK;
}
