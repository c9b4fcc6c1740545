#include "pipeline/report.h"

#include <math.h>
#include <stdio.h>

/* Means over the picture, of the shares of a pixel's four cells and of its twelve cells and colours
 * that some frame samples. */
typedef struct {
    float positions, colors;
} coverage;

static coverage measure_coverage(const sr_merge *merge)
{
    enum { SIDE = 8 };
    const sr_mosaic *m = &merge->mosaic;
    coverage mean = {0, 0};
    for (int spot = 0; spot < SIDE * SIDE; spot++) {
        const int x = (2 * (spot % SIDE) + 1) * m->width / (2 * SIDE);
        const int y = (2 * (spot / SIDE) + 1) * m->height / (2 * SIDE);
        unsigned cells = 0, colors = 0;
        for (int index = 0; index < merge->source.count; index++) {
            if (!sr_frame_counts(merge, index))
                continue;
            const sr_node flow = sr_flow_at(&merge->host_flow, index, x, y);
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

static const char *advice_for(const sr_merge *merge, coverage covered)
{
    if (sr_frames_used(merge) == 1)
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

superres_report sr_report_burst(const sr_merge *merge)
{
    const coverage covered = measure_coverage(merge);
    const sr_noise noise = merge->frames[merge->reference].noise;
    superres_report report = {.size = sizeof report,
                              .reference = merge->reference,
                              .frames_used = sr_frames_used(merge),
                              .noise_scale = noise.scale,
                              .noise_offset = noise.offset,
                              .noise_measured = merge->noise_measured,
                              .coverage = covered.positions,
                              .headroom = merge->headroom};
    snprintf(report.advice, sizeof report.advice, "%s", advice_for(merge, covered));
    return report;
}

superres_frame_report sr_report_frame(const sr_merge *merge, int index)
{
    const sr_frame_state *frame = &merge->frames[index];
    const sr_mosaic *m = &merge->mosaic;
    const sr_node center = sr_flow_at(&merge->host_flow, index, m->width / 2, m->height / 2);
    const float diagonal = hypotf((float)m->width, (float)m->height);
    const float *dx = frame->motion.dx, *dy = frame->motion.dy;
    superres_frame_report report = {
        .size = sizeof report,
        .shift_x = (float)center.dx / SR_FLOW_ONE,
        .shift_y = (float)center.dy / SR_FLOW_ONE,
        .roll = atan2f(dy[1] - dx[2], diagonal + dx[1] + dy[2]) * (float)(180 / M_PI),
        .sharpness = frame->sharpness / merge->frames[merge->reference].sharpness,
        .exposure = frame->exposure / frame->motion.gain,
        .share = frame->share};
    if (!sr_frame_counts(merge, index))
        report.use = frame->enabled ? SUPERRES_FRAME_UNRELATED : SUPERRES_FRAME_SWITCHED_OFF;
    return report;
}

void sr_tell_findings(const sr_merge *merge)
{
    for (int index = 0; index < merge->source.count; index++)
        if (merge->frames[index].enabled && merge->frames[index].unrelated)
            sr_tell(&merge->listener, SUPERRES_WARNING,
                    "%s: left out: it shows another scene than the reference, or lies too far off",
                    merge->source.get(merge->source.owner, index).name);
}
