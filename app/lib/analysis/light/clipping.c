#include "analysis/light/clipping.h"

#include "os/parallel.h"

/* Shares of the stated range. A pile of samples lower than this is taken for clipping only if all
 * three colours have it. */
static const float LOWEST_LONE_PILE = 0.7f, LOWEST_PILE = 0.05f;

static float level_of(const superres_frame_info *info, float sample)
{
    return (sample - info->black) / (info->white - info->black);
}

static float sample_of(const superres_frame_info *info, float level)
{
    return info->black + level * (info->white - info->black);
}

/* A few stuck sites may lie above a pile, and more where it is seen in many probes. */
static bool tops_all(const sr_probes *probes, int frame, int color, float sample, int piles)
{
    int above = 0;
    for (int n = 0; n < probes->count; n++)
        above += (float)sr_probe_of(probes, frame, n)->highest[color] > sample;
    return above <= 2 + piles / 8;
}

/* Light is noisy, so many like samples at the very top are clipped. Returns their value, or 0. */
static float find_pile(const sr_probes *probes, int frame, int color, int black, int tolerance)
{
    enum { CROWD = 8 };
    int top = 0, piles = 0;
    for (int n = 0; n < probes->count; n++) {
        const sr_light_probe *probe = sr_probe_of(probes, frame, n);
        if (probe->crowd[color] < CROWD || probe->highest[color] < top - tolerance)
            continue;
        piles = probe->highest[color] > top + tolerance ? 1 : piles + 1;
        top = sr_imax(top, probe->highest[color]);
    }
    /* In frames without noise, like samples are common at any level, and tell nothing. */
    int lower_piles = 0;
    for (int n = 0; n < probes->count; n++) {
        const sr_light_probe *probe = sr_probe_of(probes, frame, n);
        lower_piles += probe->crowd[color] >= CROWD &&
                       probe->highest[color] < top - 2 * tolerance &&
                       10 * (probe->highest[color] - black) > top - black;
    }
    return piles > lower_piles && tops_all(probes, frame, color, (float)(top + tolerance), piles)
               ? (float)(top - tolerance)
               : 0;
}

static const sr_light_probe *brightest_probe(const sr_probes *probes, int frame, int color)
{
    const sr_light_probe *brightest = sr_probe_of(probes, frame, 0);
    for (int n = 1; n < probes->count; n++)
        if (sr_probe_of(probes, frame, n)->mean[color] > brightest->mean[color])
            brightest = sr_probe_of(probes, frame, n);
    return brightest;
}

/* Of values above `black`. */
static bool are_alike(const float values[3], float black, float share)
{
    const sr_rgb above = {values[0] - black, values[1] - black, values[2] - black};
    return sr_darkest(above) > (1 - share) * sr_brightest(above);
}

/* Where each site clips at a level of its own there is no pile. But no lamp has just the colour
 * that fills all three alike. Returns the sample at which that spread begins, or 0. */
static float find_flat_top(const superres_frame_info *info, const sr_probes *probes, int frame)
{
    const sr_light_probe *top = brightest_probe(probes, frame, SUPERRES_GREEN);
    const float level = level_of(info, top->mean[SUPERRES_GREEN]),
                spread = top->deviation / (info->white - info->black);
    if (level < LOWEST_LONE_PILE || spread > 0.015f || !are_alike(top->mean, info->black, 0.02f))
        return 0;
    return sample_of(info, level - 5 * spread - 0.002f);
}

typedef struct {
    const sr_engine *engine;
    const sr_probes *probes;
    bool tells_colors;
} limit_search;

static void find_own_limits(void *user, int index)
{
    const limit_search *search = user;
    const superres_frame_info *info = &sr_frame_of(search->engine, index)->info;
    const sr_probes *probes = search->probes;
    const bool tells_colors = search->tells_colors;
    float piles[3];
    for (int color = 0; color < 3; color++)
        piles[color] = find_pile(probes, index, color, (int)info->black, sr_clip_tolerance(info));
    const float lowest =
        tells_colors && are_alike(piles, info->black, 0.01f) ? LOWEST_PILE : LOWEST_LONE_PILE;
    const float flat_top = tells_colors && piles[SUPERRES_GREEN] < sample_of(info, lowest)
                               ? find_flat_top(info, probes, index)
                               : 0;
    for (int color = 0; color < 3; color++) {
        const float found = piles[color] >= sample_of(info, lowest) ? piles[color] : flat_top;
        probes->limits[index][color] =
            found > 0 && level_of(info, found) < 0.998f ? found : info->white;
    }
}

/* A small lamp may show its pile in some frames only. The others clip there too, unless they have
 * samples above it. */
static void share_limits(const sr_engine *engine, const sr_probes *probes, int color)
{
    float level = 0;
    for (int index = 0; index < engine->source.count; index++) {
        const superres_frame_info *info = &sr_frame_of(engine, index)->info;
        if (probes->limits[index][color] < info->white)
            level = sr_max(level, level_of(info, probes->limits[index][color]));
    }
    for (int index = 0; index < engine->source.count && level > 0; index++) {
        const superres_frame_info *info = &sr_frame_of(engine, index)->info;
        if (probes->limits[index][color] == info->white &&
            tops_all(probes, index, color, sample_of(info, level + 0.003f), 0))
            probes->limits[index][color] = sample_of(info, level);
    }
}

void sr_find_limits(const sr_engine *engine, const sr_probes *probes)
{
    if (sr_frame_of(engine, 0)->color.already_toned) {
        for (int index = 0; index < engine->source.count; index++)
            for (int color = 0; color < 3; color++)
                probes->limits[index][color] =
                    sample_of(&sr_frame_of(engine, index)->info, SR_HIGHEST_TONED);
        return;
    }
    limit_search search = {engine, probes, !are_alike(probes->balance, 0, 0.15f)};
    sr_parallel_for(engine->source.count, find_own_limits, &search);
    for (int color = 0; color < 3; color++)
        share_limits(engine, probes, color);
}

/* A bracket proves clipping that shows no pile: a shorter frame sees more light than this one. */
static void lower_by_shorter(const sr_engine *engine, const sr_frame_state *frames,
                             const sr_probes *probes, int index, int shorter)
{
    const superres_frame_info *info = &sr_frame_of(engine, index)->info;
    const float ratio = frames[index].exposure / frames[shorter].exposure;
    for (int color = 0; color < 3; color++) {
        const sr_light_probe *own = brightest_probe(probes, index, color);
        const float due = ratio * level_of(&sr_frame_of(engine, shorter)->info,
                                           brightest_probe(probes, shorter, color)->mean[color]);
        const float highest = level_of(info, own->highest[color]);
        if (probes->limits[index][color] == info->white && highest > 0.5f && highest < 1 &&
            due > 1.2f * highest)
            probes->limits[index][color] = sample_of(info, 0.94f * highest);
    }
}

/* A frame has one white: that of the colour which clips first once they are balanced. A colour that
 * clips lower, though well after that, is recoded to reach it. */
static sr_levels levels_for(const superres_frame_info *info, const float limits[3],
                            const float balance[3])
{
    const float least_gain = sr_darkest((sr_rgb){balance[0], balance[1], balance[2]});
    float balanced[3];
    for (int color = 0; color < 3; color++)
        balanced[color] = level_of(info, limits[color]) * balance[color] / least_gain;
    const float white = sr_darkest((sr_rgb){balanced[0], balanced[1], balanced[2]});
    sr_levels levels = {.white = white < 0.999f ? sample_of(info, white) : info->white};
    if (are_alike(limits, info->black, 0.015f)) {
        levels.white = sr_darkest((sr_rgb){limits[0], limits[1], limits[2]});
        return levels;
    }
    for (int color = 0; color < 3; color++) {
        const bool raised = limits[color] < levels.white && balanced[color] > 1.1f * white;
        levels.recoding.limits[color] = raised ? limits[color] : levels.white;
        levels.is_recoded |= raised;
    }
    return levels;
}

void sr_adopt_limits(sr_engine *engine, sr_frame_state *frames, const sr_probes *probes)
{
    if (sr_frame_of(engine, 0)->color.already_toned)
        return;
    for (int index = 0; index < engine->source.count; index++) {
        for (int shorter = 0; shorter < engine->source.count; shorter++)
            if (frames[shorter].group == frames[index].group - 1 && !frames[shorter].seems_dark)
                lower_by_shorter(engine, frames, probes, index, shorter);
        const superres_frame_info *info = &sr_frame_of(engine, index)->info;
        const sr_levels levels = levels_for(info, probes->limits[index], probes->balance);
        frames[index].white = level_of(info, levels.white);
        sr_store_set_levels(&engine->store, index, &levels);
    }
}

static bool jumps_to_white(const sr_analysis *analysis, const sr_row_peaks *peaks, int count,
                           int color)
{
    const float *gains = analysis->white_balance;
    const float balanced_white = sr_min(gains[0], sr_min(gains[1], gains[2])) / gains[color];
    float brightest = 0, clipped = 0;
    for (int n = 0; n < count; n++) {
        brightest = sr_max(brightest, peaks[n].brightest[color]);
        clipped += peaks[n].clipped[color];
    }
    return clipped >= 8 && balanced_white < 0.9f && sr_abs(brightest / balanced_white - 1) < 0.03f;
}

superres_status sr_find_early_clipping(sr_engine *engine, const sr_analysis *analysis, bool *clips,
                                       superres_error *error)
{
    enum { MOST_ROWS = 256 };
    const sr_mosaic *m = &engine->mosaic;
    *clips = false;
    if (m->planes > 1)
        return SUPERRES_OK;
    /* An odd step meets every row of the pattern. */
    const sr_find_peaks_args all = {.mosaic = *m,
                                    .peaks = (sr_row_peaks *)sr_claim_scratch(engine).memory,
                                    .row_step = sr_ceil_div(m->height, MOST_ROWS) | 1};
    const int rows = m->height / all.row_step, step = engine->store.resident ? rows : 1;
    sr_enter_stage(&engine->device, SR_STAGE_SURVEY);
    for (int row = 0; row < rows; row += step) {
        sr_find_peaks_args args = all;
        sr_store_clear(&engine->store);
        SR_TRY(sr_fetch(engine, analysis, analysis->reference,
                        (superres_rect){0, row * all.row_step, m->width, 1}, &args.frame, error));
        sr_launch(&engine->device, SR_KERNEL_find_peaks, &args,
                  (sr_range){0, row, SR_PEAK_PARTS, row + step, 1}, 2.0 * m->width / SR_PEAK_PARTS);
    }
    sr_row_peaks peaks[MOST_ROWS * SR_PEAK_PARTS];
    const int count = rows * SR_PEAK_PARTS;
    SR_TRY(sr_read_back(&engine->device, peaks, all.peaks, count * sizeof *peaks, error));
    *clips = jumps_to_white(analysis, peaks, count, SUPERRES_RED) ||
             jumps_to_white(analysis, peaks, count, SUPERRES_BLUE);
    return SUPERRES_OK;
}
