#include "pipeline/report.h"

#include <math.h>
#include <stdio.h>

/* Means over the picture, of the shares of a pixel's four cells and of its twelve cells and colours
 * that some frame samples. */
typedef struct {
    float positions, colors;
} coverage;

static coverage measure_coverage(const sr_engine *engine, const sr_analysis *analysis)
{
    enum { SIDE = 8 };
    const sr_mosaic *m = &engine->mosaic;
    coverage mean = {0, 0};
    for (int spot = 0; spot < SIDE * SIDE; spot++) {
        const int x = (2 * (spot % SIDE) + 1) * m->width / (2 * SIDE);
        const int y = (2 * (spot / SIDE) + 1) * m->height / (2 * SIDE);
        unsigned cells = 0, colors = 0;
        for (int index = 0; index < analysis->count; index++) {
            if (!sr_frame_counts(analysis, index))
                continue;
            const sr_node flow = sr_flow_at(&analysis->host_flow, index, x, y);
            const int half_x = (flow.dx + SR_FLOW_ONE / 4) >> (SR_FLOW_BITS - 1);
            const int half_y = (flow.dy + SR_FLOW_ONE / 4) >> (SR_FLOW_BITS - 1);
            cells |= 1u << (2 * (half_y & 1) + (half_x & 1));
            colors |=
                1u << sr_color_at(m, sr_imax(x + (half_x >> 1), 0), sr_imax(y + (half_y >> 1), 0));
        }
        mean.positions += (float)__builtin_popcount(cells) / (4 * SIDE * SIDE);
        mean.colors += (float)__builtin_popcount(colors) / (3 * SIDE * SIDE);
    }
    return mean;
}

static const char *advice_for(const sr_analysis *analysis, coverage covered)
{
    if (sr_frames_used(analysis) == 1)
        return "One frame alone adds no resolution. Shoot a burst of 8 or more.";
    if (covered.positions > 0.3f)
        return "";
    if (covered.colors > 0.5f)
        return "The frames differ by whole pixels, as with sensor shift: that gives full colour "
               "and "
               "less noise, but no finer grid. --scale 1 holds all the detail.";
    return "The camera did not move between frames, so they lower the noise but add no resolution. "
           "Shoot handheld.";
}

superres_report sr_report_burst(const sr_engine *engine, const sr_analysis *analysis)
{
    const coverage covered = measure_coverage(engine, analysis);
    const sr_noise noise = analysis->frames[analysis->reference].noise;
    superres_report report = {.size = sizeof report,
                              .reference = analysis->reference,
                              .frames_used = sr_frames_used(analysis),
                              .noise_scale = noise.scale,
                              .noise_offset = noise.offset,
                              .noise_measured = analysis->noise_measured,
                              .coverage = covered.positions,
                              .headroom = analysis->headroom};
    snprintf(report.advice, sizeof report.advice, "%s", advice_for(analysis, covered));
    return report;
}

superres_frame_report sr_report_frame(const sr_engine *engine, const sr_analysis *analysis,
                                      int index)
{
    const sr_frame_state *frame = &analysis->frames[index];
    const sr_mosaic *m = &engine->mosaic;
    const sr_node center = sr_flow_at(&analysis->host_flow, index, m->width / 2, m->height / 2);
    const float diagonal = hypotf((float)m->width, (float)m->height);
    const float *dx = frame->motion.dx, *dy = frame->motion.dy;
    superres_frame_report report = {
        .size = sizeof report,
        .shift_x = (float)center.dx / SR_FLOW_ONE,
        .shift_y = (float)center.dy / SR_FLOW_ONE,
        .roll = atan2f(dy[1] - dx[2], diagonal + dx[1] + dy[2]) * (float)(180 / M_PI),
        .sharpness = frame->sharpness / analysis->frames[analysis->reference].sharpness,
        .exposure = frame->exposure / frame->motion.gain};
    if (!sr_frame_counts(analysis, index))
        report.use = frame->enabled ? SUPERRES_FRAME_UNRELATED : SUPERRES_FRAME_SWITCHED_OFF;
    return report;
}

void sr_tell_findings(const sr_engine *engine, const sr_analysis *analysis)
{
    for (int index = 0; index < analysis->count; index++)
        if (analysis->frames[index].enabled && analysis->frames[index].unrelated)
            sr_tell(&engine->listener, SUPERRES_WARNING,
                    "%s: left out: it shows another scene than the reference, or lies too far off",
                    engine->source.get(engine->source.owner, index).name);
}
