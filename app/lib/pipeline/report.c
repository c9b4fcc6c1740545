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

/* Its narrowest edges are wide; or it has none, and hardly a ripple where it is crispest. */
static bool is_out_of_focus(const sr_analysis *analysis)
{
    const sr_frame_state *reference = &analysis->frames[analysis->reference];
    if (analysis->lens_blur == SR_USUAL_BLUR)
        return reference->crisp[0].crispness < 4e-4f * (reference->level + SR_GREY_OFFSET);
    return analysis->lens_blur > 1.1f && !analysis->shake.found;
}

superres_plan sr_report_plan(const sr_analysis *analysis, const sr_plan *plan)
{
    superres_plan told = {.size = sizeof told,
                          .rounds = plan->round_count,
                          .followed = plan->follows_dense ? sr_restless_share(analysis) : 0,
                          .unshaken = plan->streak_reach ? analysis->shake.share : 0,
                          .restored = plan->restoring,
                          .sky = analysis->sky,
                          .banding = analysis->banding.share,
                          .fringes = plan->fringe_share * analysis->fringe_share};
    for (int n = 0; n < plan->round_count; n++) {
        told.sweeps += sr_sweep_count(plan->rounds[n]);
        told.descents += sr_sweep_count(plan->rounds[n]) == 0;
    }
    return told;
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
        .exposure = frame->exposure / frame->motion.gain,
        .blur = analysis->shake.found ? frame->shake.length : 0};
    if (!sr_frame_counts(analysis, index))
        report.use = frame->enabled ? SUPERRES_FRAME_UNRELATED : SUPERRES_FRAME_SWITCHED_OFF;
    return report;
}

/* A frame that is worth less than this gave next to nothing. */
static const float LITTLE_WORTH = 0.1f;

static const char *const ADVICE[] = {
    [SUPERRES_REASON_NONE] = "",
    [SUPERRES_REASON_SWITCHED_OFF] = "it is switched off",
    [SUPERRES_REASON_UNRELATED] =
        "it shows another scene than the reference, or lies too far off. Merge it with its own "
        "burst",
    [SUPERRES_REASON_DARK] = "it is far darker than the others, as with the lens cap on or a flash "
                             "that failed. Name it as --reference if that was meant",
    [SUPERRES_REASON_BLOWN] =
        "nearly all of it is clipped. Keep a bracket's longest exposure shorter",
    [SUPERRES_REASON_BLURRED] =
        "it is shaken or out of focus. Use a shorter exposure, and lock the focus",
    [SUPERRES_REASON_MOVED] = "the scene or its light differs from the reference's. Try another "
                              "--reference, or --mode mean to blend what moved",
};

static superres_reason why_left_out(const sr_frame_state *frame)
{
    if (!frame->enabled)
        return SUPERRES_REASON_SWITCHED_OFF;
    return frame->too_dark ? SUPERRES_REASON_DARK : SUPERRES_REASON_UNRELATED;
}

/* The share of the reference that lies within a frame. */
static float overlap_of(const sr_mosaic *m, const sr_analysis *analysis, int index)
{
    enum { SIDE = 32 };
    int inside = 0;
    for (int spot = 0; spot < SIDE * SIDE; spot++) {
        const int x = (2 * (spot % SIDE) + 1) * m->width / (2 * SIDE);
        const int y = (2 * (spot / SIDE) + 1) * m->height / (2 * SIDE);
        const sr_node flow = sr_flow_at(&analysis->host_flow, index, x, y);
        const superres_rect seen = {x + flow.dx / SR_FLOW_ONE, y + flow.dy / SR_FLOW_ONE, 1, 1};
        inside += sr_contains((superres_rect){0, 0, m->width, m->height}, seen);
    }
    return (float)inside / (SIDE * SIDE);
}

/* What is clipped in every frame is no one frame's loss. */
static float unclipped_share(const sr_analysis *analysis, int index)
{
    float least = 1;
    for (int other = 0; other < analysis->count; other++)
        if (sr_frame_counts(analysis, other))
            least = sr_min(least, analysis->frames[other].blown);
    return 1 - (analysis->frames[index].blown - least);
}

static bool is_blurred(const sr_analysis *analysis, int index)
{
    const sr_frame_state *frame = &analysis->frames[index];
    return frame->shake.length > 2 * SR_SHAKEN_FROM ||
           frame->sharpness < 0.6f * analysis->frames[analysis->reference].sharpness;
}

superres_frame_worth sr_report_worth(const sr_engine *engine, const sr_analysis *analysis,
                                     int index, float share)
{
    const sr_frame_state *frame = &analysis->frames[index];
    superres_frame_worth told = {.size = sizeof told, .reason = why_left_out(frame)};
    if (sr_frame_counts(analysis, index)) {
        const float unclipped = unclipped_share(analysis, index);
        told.worth =
            sr_clamp(share * unclipped * overlap_of(&engine->mosaic, analysis, index), 0, 1);
        /* Whatever its weight, the picture is built on the reference. */
        told.reason = told.worth >= LITTLE_WORTH || index == analysis->reference
                          ? SUPERRES_REASON_NONE
                      : unclipped < share           ? SUPERRES_REASON_BLOWN
                      : is_blurred(analysis, index) ? SUPERRES_REASON_BLURRED
                                                    : SUPERRES_REASON_MOVED;
    }
    snprintf(told.advice, sizeof told.advice, "%s", ADVICE[told.reason]);
    return told;
}

/* Frames' worth that was lost, by its cause. */
typedef enum {
    LOST_UNRELATED,
    LOST_OFFSET,
    LOST_DARK,
    LOST_CLIPPED,
    LOST_BLURRED,
    LOST_MOVED,
    LOSSES
} loss;

typedef struct {
    int enabled;
    float worth, lost[LOSSES];
    float least_overlap; /* of the frames that count */
} account;

static account account_for(const sr_engine *engine, const sr_analysis *analysis,
                           const float *shares)
{
    account a = {.least_overlap = 1};
    for (int index = 0; index < analysis->count; index++) {
        const sr_frame_state *frame = &analysis->frames[index];
        a.enabled += frame->enabled;
        if (!sr_frame_counts(analysis, index)) {
            a.lost[frame->too_dark ? LOST_DARK : LOST_UNRELATED] += frame->enabled ? 1 : 0;
            continue;
        }
        const float overlap = overlap_of(&engine->mosaic, analysis, index),
                    unclipped = overlap * unclipped_share(analysis, index),
                    worth = unclipped * sr_min(shares[index], 1);
        a.least_overlap = sr_min(a.least_overlap, overlap);
        a.lost[LOST_OFFSET] += 1 - overlap;
        a.lost[LOST_CLIPPED] += overlap - unclipped;
        a.lost[is_blurred(analysis, index) ? LOST_BLURRED : LOST_MOVED] += unclipped - worth;
        a.worth += worth;
    }
    return a;
}

static const char *const CAUSES[] = {
    [LOST_UNRELATED] = "most frames show another scene than the reference, or lie far off, as in a "
                       "panorama. Merge each burst by itself, and stitch the results",
    [LOST_OFFSET] =
        "the camera swept across the scene, as for a panorama, and only the reference's view is "
        "merged. Merge a burst of each view, and stitch the results",
    [LOST_DARK] = "most frames are far too dark, as with the lens cap on or a flash that failed",
    [LOST_CLIPPED] = "much of the longer exposures is clipped, so they help only the shadows",
    [LOST_BLURRED] =
        "most frames are shaken or out of focus. Use a shorter exposure, and lock the focus",
    [LOST_MOVED] = "much of the scene moved, or its light changed. Try another --reference, or "
                   "--mode mean to blend what moved",
};

/* LOSSES where most was kept. Frames that lie far off at whole pixels pass for those of a tripod.
 */
static loss greatest_loss(const account *a, coverage covered)
{
    loss greatest = 0;
    for (loss cause = 0; cause < LOSSES; cause++)
        greatest = a->lost[cause] > a->lost[greatest] ? cause : greatest;
    const bool swept = a->least_overlap < 0.75f;
    if (2 * a->worth >= (float)a->enabled)
        return swept && covered.positions <= 0.3f ? LOST_OFFSET : LOSSES;
    return swept && greatest == LOST_UNRELATED ? LOST_OFFSET : greatest;
}

static const char *why_no_resolution(const sr_analysis *analysis, coverage covered)
{
    if (sr_frames_used(analysis) == 1)
        return "One frame alone adds no resolution. Shoot a burst of 8 or more.";
    if (is_out_of_focus(analysis))
        return "Nothing in the frames is sharp, so they lower the noise but add no resolution. "
               "Check the focus; --scale 1 holds all the detail.";
    if (covered.positions > 0.3f)
        return "";
    if (covered.colors > 0.5f)
        return "The frames differ by whole pixels, as with sensor shift: that gives full colour "
               "and less noise, but no finer grid. --scale 1 holds all the detail.";
    return "The camera did not move between frames, so they lower the noise but add no resolution. "
           "Shoot handheld.";
}

superres_report sr_report_burst(const sr_engine *engine, const sr_analysis *analysis,
                                const float *shares)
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
    const account kept = account_for(engine, analysis, shares);
    const loss cause = greatest_loss(&kept, covered);
    if (analysis->shake.is_refocused)
        snprintf(
            report.advice, sizeof report.advice,
            "The frames are focused at different distances. Focus is not stacked, so the picture "
            "has that of the reference. Merge a burst at each distance, and stack the results.");
    else if (cause != LOSSES)
        snprintf(report.advice, sizeof report.advice, "Only %.1f frames' worth of %d was kept: %s.",
                 kept.worth, kept.enabled, CAUSES[cause]);
    else
        snprintf(report.advice, sizeof report.advice, "%s", why_no_resolution(analysis, covered));
    return report;
}

void sr_tell_findings(const sr_engine *engine, const sr_analysis *analysis)
{
    for (int index = 0; index < analysis->count; index++)
        if (analysis->frames[index].enabled && !sr_frame_counts(analysis, index))
            sr_tell(&engine->listener, SUPERRES_WARNING, "%s: left out: %s",
                    engine->source.get(engine->source.owner, index).name,
                    ADVICE[why_left_out(&analysis->frames[index])]);
}
