#include "analysis/light/histogram.h"

#include <math.h>

#include "base/statistics.h"

enum { BINS_PER_OCTAVE = 16, DARKEST_OCTAVE = -18, CLIPPED_BIN = SR_LEVEL_BINS - 1 };

static int bin_of(float level)
{
    const float octaves = sr_log2(sr_max(level, 1e-9f)) - DARKEST_OCTAVE;
    return sr_iclamp((int)(octaves * BINS_PER_OCTAVE), 0, CLIPPED_BIN - 1);
}

/* The level that `below` of the counted values lie under; infinite among the clipped. */
static float level_at(const int counts[SR_LEVEL_BINS], float below)
{
    int bin = 0, passed = 0;
    while (bin < CLIPPED_BIN && below >= (float)(passed + counts[bin]))
        passed += counts[bin++];
    below -= (float)passed;
    if (bin == CLIPPED_BIN)
        return INFINITY;
    return exp2f(DARKEST_OCTAVE +
                 ((float)bin + sr_max(below, 0) / ((float)counts[bin] + 1e-3f)) / BINS_PER_OCTAVE);
}

sr_histogram sr_count_levels(const superres_frame_info *info, const float balance[3],
                             const sr_probes *probes, int frame)
{
    const float unit = 1 / (info->white - info->black),
                share = (float)SR_PROBES / (float)probes->count;
    sr_histogram histogram = {.total = probes->count};
    int deviations[SR_LEVEL_BINS] = {0}, unclipped = 0;
    float brightest = 0;
    for (int n = 0; n < probes->count; n++) {
        const sr_light_probe *probe = sr_probe_of(probes, frame, n);
        const sr_rgb c = {(probe->mean[0] - info->black) * unit * balance[0],
                          (probe->mean[1] - info->black) * unit * balance[1],
                          (probe->mean[2] - info->black) * unit * balance[2]};
        const float level = (c.r + 2 * c.g + c.b) / 4;
        const bool clips = sr_probe_clips(probe, probes->limits[frame]);
        /* A few clipped sites hardly change a probe's rank. */
        const bool mostly =
            clips && level > 0.7f * (probes->limits[frame][SUPERRES_GREEN] - info->black) * unit;
        histogram.counts[mostly ? CLIPPED_BIN : bin_of(level)]++;
        histogram.dimmed += clips && !mostly && level > 0.05f;
        brightest = sr_max(brightest, sr_darkest(c));
        if (n % SR_PROBES != SR_PROBE_MIDDLE)
            continue;
        histogram.mean += sr_max(level, 1e-6f) * share;
        histogram.blown += mostly ? share : 0;
        deviations[bin_of(probe->deviation * unit)] += !clips;
        unclipped += !clips;
    }
    /* From a low mean deviation of green to the standard one of balanced samples. */
    const float noise = unclipped ? 1.8f * level_at(deviations, 0.1f * (float)unclipped) : 0;
    histogram.noise = sr_clamp(noise, sr_max(unit, 0x1p-12f), 0.04f); /* more is texture */
    histogram.is_lit = brightest > 1.5f * histogram.noise || histogram.blown > 0.5f;
    return histogram;
}

/* Where nothing unclipped is lit in `bright`, its white lies at the like rank of `dark`. */
static float ratio_by_clipping(const sr_histogram *bright, const sr_histogram *dark, float tagged)
{
    const int clipped = bright->counts[CLIPPED_BIN];
    if (2 * (bright->total - clipped) >= dark->total - dark->counts[CLIPPED_BIN])
        return tagged;
    const float below = sr_max((float)(bright->total - clipped), 0.01f * (float)bright->total);
    const float least = 1 / (level_at(dark->counts, below) + dark->noise);
    return tagged > least / 4 ? tagged : least;
}

/* Like ranks of two frames show like things, however the camera moved. Each of several ranks that
 * has light gives the ratios that it allows, given chance and an error of black, and they vote. */
float sr_exposure_ratio(const sr_histogram *bright, const sr_histogram *dark, float tagged)
{
    static const float shares_above[] = {0.8f, 0.65f, 0.5f,   0.35f,  0.2f,
                                         0.1f, 0.04f, 0.016f, 0.006f, 0.002f};
    enum { RANKS = sizeof shares_above / sizeof *shares_above, FEWEST_ABOVE = 3 };
    /* Frames of like tags have a like black, so faint light can be believed. */
    const float doubt = fabsf(log2f(tagged)) < 0.2f ? 0.2f : 0.7f;
    const float bright_doubt = doubt * bright->noise, dark_doubt = doubt * dark->noise;
    const float usable =
        (float)(bright->total - sr_imax(bright->counts[CLIPPED_BIN], dark->counts[CLIPPED_BIN]));
    float ratios[RANKS];
    int votes = 0, against = 0, sure = 0;
    for (int n = RANKS - 1; n >= 0; n--) {
        const float above = usable * shares_above[n], below = usable - above;
        const float chance =
            sr_min(sqrtf(sr_min((float)bright->total - below, below)), 0.9f * above);
        const float seen = level_at(bright->counts, below), base = level_at(dark->counts, below);
        if (above < FEWEST_ABOVE || seen < 2 * bright_doubt)
            continue;
        const float least = (level_at(bright->counts, below - chance) - bright_doubt) /
                            (level_at(dark->counts, below + chance) + dark_doubt);
        const float most = (level_at(bright->counts, below + chance) + bright_doubt) /
                           sr_max(level_at(dark->counts, below - chance) - dark_doubt, 1e-9f);
        against += tagged < least / SR_SAME_EXPOSURE ||
                   (tagged > most * SR_SAME_EXPOSURE && 2 * (float)bright->dimmed < above);
        ratios[votes++] = seen / sr_max(base, dark_doubt);
        sure += base > 2 * dark_doubt;
    }
    if (votes == 0)
        return ratio_by_clipping(bright, dark, tagged);
    /* The brightest ranks came first, and those are lit in both frames if any are. */
    return 2 * against > votes ? sr_quantile(ratios, sure ? sure : votes, 0.5f) : tagged;
}
