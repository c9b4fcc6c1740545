#include "analysis/exposure.h"

#include <math.h>

#include "base/statistics.h"

enum { BINS_PER_OCTAVE = 16, DARKEST_OCTAVE = -18, CLIPPED_BIN = SR_LEVEL_BINS - 1 };

/* Exposures closer than this are one group: alignment measures what is left. */
static const float GROUP_RATIO = 1.35f;

void sr_count_level(sr_histogram *histogram, float level)
{
    const int bin = (int)((sr_log2(fabsf(level)) - DARKEST_OCTAVE) * BINS_PER_OCTAVE);
    histogram->counts[level < 0 ? CLIPPED_BIN : sr_iclamp(bin, 0, CLIPPED_BIN - 1)]++;
    histogram->total++;
}

/* In octaves. */
static float quantile(const sr_histogram *histogram, float share)
{
    float left = share * (float)histogram->total;
    int bin = 0;
    while (bin < CLIPPED_BIN && left >= (float)histogram->counts[bin])
        left -= (float)histogram->counts[bin++];
    return ((float)bin + left / ((float)histogram->counts[bin] + 1e-3f)) / BINS_PER_OCTAVE;
}

static float clipped_share(const sr_histogram *histogram)
{
    return (float)histogram->counts[CLIPPED_BIN] / (float)histogram->total;
}

/* The same from clipping alone: the frame's white lies at the anchor's quantile of as many spots.
 */
static float ratio_by_clipping(const sr_histogram *frame, const sr_histogram *anchor)
{
    const float unclipped = sr_max(1 - clipped_share(frame), 0.01f);
    return exp2f(-DARKEST_OCTAVE - quantile(anchor, unclipped));
}

/* By like quantiles, which a shift hardly changes; 0 where too little is unclipped. */
static float measured_ratio(const sr_histogram *frame, const sr_histogram *anchor)
{
    enum { POINTS = 7 };
    const float usable = 1 - fmaxf(clipped_share(frame), clipped_share(anchor));
    if (usable < 0.02f)
        return 0;
    float octaves[POINTS];
    for (int n = 0; n < POINTS; n++) {
        const float share = usable * (0.25f + 0.1f * (float)n);
        octaves[n] = quantile(frame, share) - quantile(anchor, share);
    }
    return exp2f(sr_quantile(octaves, POINTS, 0.5f));
}

static float ratio_if_known(float value, float base)
{
    return value > 0 && base > 0 ? value / base : 1;
}

static float tagged_ratio(const superres_frame_info *frame, const superres_frame_info *anchor)
{
    return ratio_if_known(frame->exposure_time, anchor->exposure_time) *
           ratio_if_known(frame->iso, anchor->iso) /
           sr_square(ratio_if_known(frame->f_number, anchor->f_number));
}

static int darkest_ungrouped(const sr_analysis *analysis)
{
    int darkest = -1;
    for (int index = 0; index < analysis->count; index++) {
        const sr_frame_state *frame = &analysis->frames[index];
        if (frame->group >= 0)
            continue;
        /* A frame that is switched off must not move the others' groups. */
        if (darkest < 0 || frame->enabled > analysis->frames[darkest].enabled ||
            (frame->enabled == analysis->frames[darkest].enabled &&
             frame->exposure < analysis->frames[darkest].exposure))
            darkest = index;
    }
    return darkest;
}

/* The first frame that is hardly more clipped than any other. */
static int choose_anchor(const sr_analysis *analysis, const sr_histogram *histograms)
{
    int anchor = -1;
    for (int index = 0; index < analysis->count; index++)
        if (analysis->frames[index].enabled &&
            (anchor < 0 ||
             clipped_share(&histograms[index]) < clipped_share(&histograms[anchor]) - 0.1f))
            anchor = index;
    return anchor;
}

void sr_group_exposures(sr_engine *engine, sr_analysis *analysis, const sr_histogram *histograms)
{
    const int count = analysis->count;
    const int anchor = choose_anchor(analysis, histograms);
    for (int index = 0; index < count; index++) {
        const float measured = measured_ratio(&histograms[index], &histograms[anchor]);
        const float tagged =
            tagged_ratio(&sr_frame_of(engine, index)->info, &sr_frame_of(engine, anchor)->info);
        /* A frame that is nearly all white is at least as bright as it takes to clip the anchor. */
        const float least = ratio_by_clipping(&histograms[index], &histograms[anchor]);
        const bool tags_hold =
            measured > 0 ? fabsf(log2f(measured / tagged)) < 0.55f : tagged > least / 4;
        analysis->frames[index].exposure = sr_clamp(tags_hold      ? tagged
                                                    : measured > 0 ? measured
                                                                   : least,
                                                    0x1p-14f, 0x1p14f);
        analysis->frames[index].group = -1;
    }
    for (int group = 0, first; (first = darkest_ungrouped(analysis)) >= 0; group++) {
        const float exposure = analysis->frames[first].exposure;
        for (int index = 0; index < count; index++) {
            sr_frame_state *frame = &analysis->frames[index];
            if (frame->group < 0 && frame->exposure < GROUP_RATIO * exposure &&
                frame->exposure > exposure / GROUP_RATIO) {
                frame->group = group;
                frame->exposure = exposure;
            }
        }
    }
}
