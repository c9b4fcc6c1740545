#include "analysis/light/response.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/light/clipping.h"
#include "analysis/light/outline.h"

/* Below this knot a frame is believed over a shorter one, whose toe lies there; above it the
 * shorter one is, since this frame nears its shoulder. It is at a quarter of white. A toe's colours
 * are the least sure, so the frame keeps its own at first, and has the shorter one's from the next
 * knot on. */
enum { CROSSOVER = SR_LAST_KNOT / 2, SHOULDER = SR_LAST_KNOT * 7 / 8 };

/* Of a group of frames, for each colour; levels have their stated white at 1. */
typedef struct {
    int anchor;
    float to_shorter[3][SR_KNOTS], to_longer[3][SR_KNOTS]; /* the level of the same light there */
    float light[3][SR_KNOTS];                              /* on the shortest group's scale */
} group_curves;

typedef struct {
    sr_frame_outline outlines[2];
    float levels[2][SR_OUTLINE_SPOTS];
    group_curves groups[];
} workspace;

bool sr_needs_response(const sr_engine *engine, const sr_analysis *analysis)
{
    int groups = 0;
    for (int group = 0; group < analysis->groups; group++)
        groups += sr_anchor_of(analysis, group) >= 0;
    return groups > 1 && sr_frame_of(engine, 0)->color.already_toned;
}

static int rising(const void *one, const void *other)
{
    const float a = *(const float *)one, b = *(const float *)other;
    return (a > b) - (a < b);
}

/* Averages the pairs around each knot. Knots without any go on at the nearest ratio, or at `ratio`.
 */
static void fit_curve(const float *from, const float *to, int count, float ratio,
                      float curve[SR_KNOTS])
{
    float weights[SR_KNOTS + 1] = {0}, froms[SR_KNOTS + 1] = {0}, tos[SR_KNOTS + 1] = {0};
    for (int n = 0; n < count; n++) {
        const float at = sqrtf(sr_clamp(from[n], 0, 1)) * SR_LAST_KNOT, reach = 1 + at / 12;
        for (int knot = sr_imax((int)ceilf(at - reach), 0);
             knot <= sr_imin((int)(at + reach), SR_LAST_KNOT); knot++) {
            const float weight = 1 - fabsf(at - (float)knot) / reach;
            weights[knot] += weight;
            froms[knot] += weight * from[n];
            tos[knot] += weight * to[n];
        }
    }
    for (int knot = SR_LAST_KNOT; knot > 0; knot--)
        ratio = weights[knot] >= 3 ? tos[knot] / froms[knot] : ratio;
    curve[0] = weights[0] >= 3 ? sr_max(tos[0] - ratio * froms[0], 0) / weights[0] : 0;
    for (int knot = 1; knot < SR_KNOTS; knot++) {
        ratio = weights[knot] >= 3 ? tos[knot] / froms[knot] : ratio;
        curve[knot] = sr_max(ratio * sr_knot_level(knot), curve[knot - 1] + 1e-9f);
    }
}

/* Like ranks are paired, not like places, so that neither noise nor what moved flattens the curve.
 */
static void relate(const sr_analysis *analysis, workspace *work, group_curves *shorter,
                   group_curves *longer)
{
    const float exposures[2] = {analysis->frames[shorter->anchor].exposure,
                                analysis->frames[longer->anchor].exposure};
    const sr_frame_outline *outlines = work->outlines;
    for (int color = 0; color < 3; color++) {
        int count = 0;
        for (int n = 0; n < outlines[0].columns * outlines[0].rows; n++) {
            for (int k = 0; k < 2; k++)
                work->levels[k][count] = outlines[k].spots[n].mean[color] * exposures[k];
            count += outlines[0].spots[n].highest >= 0 && outlines[1].spots[n].highest >= 0;
        }
        for (int k = 0; k < 2; k++)
            qsort(work->levels[k], count, sizeof(float), rising);
        while (count > 0 && work->levels[1][count - 1] > SR_HIGHEST_TONED)
            count--;
        fit_curve(work->levels[1], work->levels[0], count, exposures[0] / exposures[1],
                  longer->to_shorter[color]);
        fit_curve(work->levels[0], work->levels[1], count, exposures[1] / exposures[0],
                  shorter->to_longer[color]);
    }
}

/* Carries the light from the shorter group before `g` on to `g`. */
static void take_highlights(group_curves *g)
{
    float at_crossover[3];
    for (int color = 0; color < 3; color++)
        at_crossover[color] =
            sr_max(sr_respond(g[-1].light[color], g->to_shorter[color][CROSSOVER]), 1e-12f);
    for (int color = 0; color < 3; color++)
        for (int knot = 0; knot < SR_KNOTS; knot++) {
            const int known = sr_imax(knot, CROSSOVER);
            const float untint = sr_mix(at_crossover[SUPERRES_GREEN] / at_crossover[color], 1,
                                        sr_ramp((float)knot, CROSSOVER, SHOULDER));
            g->light[color][knot] = untint *
                                    sr_respond(g[-1].light[color], g->to_shorter[color][known]) *
                                    sr_knot_level(knot) / sr_knot_level(known);
        }
}

/* And back, from the longer group after `g`. */
static void take_shadows(group_curves *g)
{
    for (int color = 0; color < 3; color++)
        for (int knot = 0;
             knot < SHOULDER && sr_knot_level(knot) < g[1].to_shorter[color][SHOULDER]; knot++)
            g->light[color][knot] = sr_respond(g[1].light[color], g->to_longer[color][knot]);
}

/* The shortest group's highlights stay as they are. */
static void find_light(group_curves *groups, int count)
{
    for (int n = 0; n < 3 * SR_KNOTS; n++)
        groups[0].light[n / SR_KNOTS][n % SR_KNOTS] = sr_knot_level(n % SR_KNOTS);
    for (int n = 1; n < count; n++)
        take_highlights(&groups[n]);
    for (int n = count - 2; n >= 0; n--)
        take_shadows(&groups[n]);
}

static float exposure_of(const group_curves *g)
{
    return sr_knot_level(CROSSOVER) / sr_max(g->light[SUPERRES_GREEN][CROSSOVER], 1e-12f);
}

static void adopt_curves(sr_engine *engine, sr_frame_state *frames, const group_curves *g,
                         bool is_shortest)
{
    const float limit = is_shortest ? 1 : SR_HIGHEST_TONED;
    const float top =
        sr_max(sr_darkest((sr_rgb){sr_respond(g->light[0], limit), sr_respond(g->light[1], limit),
                                   sr_respond(g->light[2], limit)}),
               1e-12f);
    sr_levels levels = {.stretch = top * exposure_of(g),
                        .is_recoded = true,
                        .recoding = {.has_response = true, .clips_as_one = !is_shortest}};
    for (int color = 0; color < 3; color++)
        for (int knot = 0; knot < SR_KNOTS; knot++)
            levels.recoding.response[color][knot] = g->light[color][knot] / top;
    for (int index = 0; index < engine->source.count; index++) {
        const superres_frame_info *info = &sr_frame_of(engine, index)->info;
        if (frames[index].group != frames[g->anchor].group)
            continue;
        for (int color = 0; color < 3; color++)
            levels.recoding.limits[color] = sr_mix(info->black, info->white, limit);
        frames[index].white = levels.stretch;
        frames[index].exposure = exposure_of(g);
        sr_store_set_levels(&engine->store, index, &levels);
    }
}

static superres_status measure(sr_engine *engine, const sr_analysis *analysis, bool aligned,
                               sr_frame_state *frames, workspace *work, superres_error *error)
{
    enum { SIDE = 4 };
    int count = 0;
    for (int group = 0; group < analysis->groups; group++) {
        const int anchor = work->groups[count].anchor = sr_anchor_of(analysis, group);
        if (anchor < 0)
            continue;
        work->outlines[0] = work->outlines[1];
        sr_store_set_levels(&engine->store, anchor, &(sr_levels){0});
        SR_TRY(
            sr_outline_frame(engine, analysis, anchor, SIDE, aligned, &work->outlines[1], error));
        if (count++ > 0)
            relate(analysis, work, &work->groups[count - 2], &work->groups[count - 1]);
    }
    find_light(work->groups, count);
    for (int n = 0; n < count; n++)
        adopt_curves(engine, frames, &work->groups[n], n == 0);
    return SUPERRES_OK;
}

superres_status sr_measure_response(sr_engine *engine, const sr_analysis *analysis, bool aligned,
                                    sr_frame_state *frames, superres_error *error)
{
    workspace *work = calloc(1, sizeof *work + analysis->groups * sizeof(group_curves));
    const superres_status status =
        work ? measure(engine, analysis, aligned, frames, work, error)
             : sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to measure the camera's response");
    free(work);
    return status;
}
