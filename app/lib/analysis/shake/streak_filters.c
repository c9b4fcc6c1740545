#include "analysis/shake/streak_filters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/shake/spectrum.h"
#include "os/parallel.h"

enum { REACH = SR_STREAK_REACH + 1, SIDE = 2 * REACH + 1, POINTS = SIDE * SIDE };
enum { MOST_WORKSHOPS = 8 };

/* Smaller taps are not worth their time. */
static const float LEAST_TAP = 0.005f;

typedef struct {
    const sr_analysis *analysis;
    sr_waves waves;
    float zones[SR_MOST_ZONES][POINTS]; /* the filter in hand */
    int first, end;                     /* of its points; all others are 0 */
    sr_tap taps[POINTS];                /* the panel in hand */
    sr_tap *table;                      /* as all will be on the device */
} workshop;

/* The weight of whole pixel `pixel` in a cubic interpolation at `half` half pixels. */
static float cubic_weight(int half, int pixel)
{
    const float weights[] = {1, 9.0f / 16, 0, -1.0f / 16, 0};
    return weights[sr_imin(abs(2 * pixel - half), 4)];
}

static void rasterize(const sr_streak *streak, float points[POINTS])
{
    memset(points, 0, sizeof(float) * POINTS);
    float *middle = points + POINTS / 2;
    for (const sr_dot *dot = streak->dots; dot < streak->dots + streak->count; dot++)
        for (int y = (dot->y - 2) >> 1; y <= (dot->y + 3) >> 1; y++)
            for (int x = (dot->x - 2) >> 1; x <= (dot->x + 3) >> 1; x++)
                middle[y * SIDE + x] +=
                    dot->weight * cubic_weight(dot->x, x) * cubic_weight(dot->y, y);
}

/* At two points a pixel. Dots too faint to have set the reach are drawn within it. */
static void rasterize_finely(const sr_streak *streak, int reach, float points[POINTS])
{
    memset(points, 0, sizeof(float) * POINTS);
    for (const sr_dot *dot = streak->dots; dot < streak->dots + streak->count; dot++)
        points[POINTS / 2 + sr_iclamp(dot->y, -2 * reach, 2 * reach) * SIDE +
               sr_iclamp(dot->x, -2 * reach, 2 * reach)] += dot->weight;
}

static float size_of(const sr_tap *tap)
{
    const float *w = tap->weights;
    return sr_max(sr_max(sr_abs(w[0]), sr_abs(w[1])), sr_max(sr_abs(w[2]), sr_abs(w[3])));
}

/* Lists the taps of at least `least`, row by row. Returns how many. */
static int list_taps(workshop *w, const float *const corners[4], float least)
{
    sr_tap *taps = w->taps;
    int count = 0;
    for (int n = w->first; n < w->end; n++) {
        if (corners[0][n] == 0 && corners[1][n] == 0 && corners[2][n] == 0 && corners[3][n] == 0)
            continue;
        taps[count] = (sr_tap){(int16_t)(n % SIDE - REACH),
                               (int16_t)(n / SIDE - REACH),
                               {corners[0][n], corners[1][n], corners[2][n], corners[3][n]}};
        count += size_of(&taps[count]) >= least;
    }
    return count;
}

/* What is left out goes to the taps that remain, in proportion, so that each sum is kept. */
static void keep_sums(workshop *w, const float *const corners[4], int count)
{
    sr_tap *taps = w->taps;
    for (int corner = 0; corner < 4; corner++) {
        float missing = 0, size = 1e-20f;
        for (int n = w->first; n < w->end; n++)
            missing += corners[corner][n];
        for (int n = 0; n < count; n++) {
            missing -= taps[n].weights[corner];
            size += sr_abs(taps[n].weights[corner]);
        }
        for (int n = 0; n < count; n++)
            taps[n].weights[corner] += missing * sr_abs(taps[n].weights[corner]) / size;
    }
}

/* Makes the panels of the filter in hand. Returns how many points its taps reach. */
static int make_panels(workshop *w, sr_filter filter, float least_tap)
{
    sr_tap *panel = w->table + (filter.taps - w->analysis->shake.taps);
    const int right = filter.across.count > 1,
              below = filter.down.count > 1 ? filter.across.count : 0;
    int reach = 0;
    for (int row = 0; row < sr_panel_count(filter.down); row++)
        for (int column = 0; column < sr_panel_count(filter.across); column++) {
            const int zone = row * filter.across.count + column;
            const float *const corners[4] = {w->zones[zone], w->zones[zone + right],
                                             w->zones[zone + below],
                                             w->zones[zone + below + right]};
            int count;
            float least = least_tap;
            while ((count = list_taps(w, corners, least)) > filter.room - SR_TAP_GROUP)
                least *= 1.2f;
            keep_sums(w, corners, count);
            panel->dx = (int16_t)count;
            memcpy(panel + SR_TAP_GROUP, w->taps, count * sizeof *panel);
            panel += filter.room;
            for (int n = 0; n < count; n++)
                reach = sr_imax(reach, sr_imax(abs(w->taps[n].dx), abs(w->taps[n].dy)));
        }
    return reach;
}

static void keep_to_rows(workshop *w, int reach)
{
    w->first = sr_imax(REACH - reach, 0) * SIDE;
    w->end = POINTS - w->first;
}

/* Returns the pixels that a frame's filters reach. */
static int make_streak_panels(workshop *w, int index)
{
    const sr_shake *shake = &w->analysis->shake;
    int rows = 0;
    for (int zone = 0; zone < sr_zone_count(shake); zone++) {
        const sr_streak *streak = sr_streak_of(shake, index, zone);
        rasterize(streak, w->zones[zone]);
        for (int n = 0; n < streak->count; n++)
            rows = sr_imax(rows, abs(streak->dots[n].y) / 2 + 2);
    }
    keep_to_rows(w, rows);
    const int reach = make_panels(w, sr_streak_filter(shake, index, 1), LEAST_TAP);
    if (reach > SR_SHORT_REACH)
        return reach;
    for (int zone = 0; zone < sr_zone_count(shake); zone++)
        rasterize_finely(sr_streak_of(shake, index, zone), reach, w->zones[zone]);
    keep_to_rows(w, 2 * reach);
    make_panels(w, sr_streak_filter(shake, index, 2), LEAST_TAP);
    return reach;
}

/* Units of the waves in a pixel; their highest then has two pixels to a cycle. */
enum { PITCH = 2, PERIOD = SR_PERIOD / PITCH };

/* The filter with these gains, moved by `shift` pixels along both axes. A window shortens it; that
 * blurs its spectrum, which keeps it positive. */
static void shape_filter(const sr_waves *waves, const float *gains, float shift,
                         float points[POINTS])
{
    sr_spectrum spectrum = {0};
    for (int n = 0; n < waves->count; n++) {
        const float across = sr_wave_u(waves, n) % waves->top ? 2.0f : 1.0f;
        const float down = abs(sr_wave_v(waves, n)) < waves->top ? 1.0f : 0.5f;
        spectrum.re[n] = gains[n] * across * down / (PERIOD * PERIOD);
    }
    sr_shift_spectrum(waves, &spectrum, shift * PITCH, shift * PITCH);
    sr_sum_waves(waves, &spectrum, (sr_square_grid){points, SIDE, PITCH});
    for (int n = 0; n < POINTS; n++) {
        const int x = n % SIDE - REACH, y = n / SIDE - REACH;
        const float radius = hypotf((float)x, (float)y) / (SR_INVERSE_REACH + 1);
        points[n] *= sr_square(sr_max(1 - radius * radius, 0));
    }
}

/* 0 to 1: how far the descents change the model in a zone. */
static float restoring_in(const sr_analysis *analysis, int zone)
{
    const int reference = analysis->reference;
    const float here = sr_streak_length(sr_streak_of(&analysis->shake, reference, zone));
    /* One zone alone may be wrong, and is not worth the rounds. */
    return sr_ramp(sr_min(here, analysis->frames[reference].shake.length), SR_RESTORE_FROM,
                   2 * SR_RESTORE_FROM);
}

/* One over the frames' summed power and the prior's, at each frequency. */
static void invert_zone(void *user, int zone)
{
    workshop *w = user;
    const sr_analysis *analysis = w->analysis;
    const sr_waves *waves = &w->waves;
    float gains[SR_MOST_FREQUENCIES] = {0};
    for (int index = 0; index < analysis->count; index++) {
        if (!sr_frame_counts(analysis, index))
            continue;
        const float weight = sr_relative_precision(analysis, index);
        sr_spectrum spectrum;
        rasterize(sr_streak_of(&analysis->shake, index, zone), w->zones[zone]);
        sr_to_spectrum(waves, (sr_square_grid){w->zones[zone], SIDE, PITCH}, &spectrum);
        for (int n = 0; n < waves->count; n++)
            gains[n] += weight * sr_power(&spectrum, n);
    }
    for (int n = 0; n < waves->count; n++) {
        const float *cosines = waves->cosines[PITCH];
        const float laplacian =
            4 - 2 * (cosines[sr_wave_u(waves, n)] + cosines[abs(sr_wave_v(waves, n))]);
        gains[n] = restoring_in(analysis, zone) / (gains[n] + SR_RESTORE_STIFFNESS * laplacian);
    }
    /* A pixel's samples lie a quarter pixel after it, on average. */
    shape_filter(waves, gains, -0.25f, w->zones[zone]);
}

static void make_band_panels(workshop *w)
{
    const sr_shake *shake = &w->analysis->shake;
    float gains[SR_MOST_FREQUENCIES], sum = 0;
    for (int n = 0; n < w->waves.count; n++) {
        const float frequency =
            hypotf((float)sr_wave_u(&w->waves, n), (float)sr_wave_v(&w->waves, n)) / PERIOD;
        gains[n] = 1 / (1 + powf(frequency / (SR_RESTORE_BAND * shake->bandwidth), 4));
    }
    shape_filter(&w->waves, gains, 0, w->zones[0]);
    for (int n = 0; n < POINTS; n++)
        sum += w->zones[0][n];
    for (int zone = sr_zone_count(shake) - 1; zone >= 0; zone--)
        for (int n = 0; n < POINTS; n++)
            w->zones[zone][n] =
                sr_mix(n == POINTS / 2, w->zones[0][n] / sum, restoring_in(w->analysis, zone));
    make_panels(w, sr_band_filter(shake), LEAST_TAP / 10);
}

typedef struct {
    workshop *shops;
    int count, *reaches;
} workshops;

static void make_some_streaks(void *user, int shop)
{
    const workshops *all = user;
    workshop *w = &all->shops[shop];
    for (int index = shop; index < w->analysis->count; index += all->count)
        all->reaches[index] = make_streak_panels(w, index);
}

static sr_filters fill_table(workshops all)
{
    workshop *w = all.shops;
    const sr_analysis *analysis = w->analysis;
    const sr_shake *shake = &analysis->shake;
    sr_filters made = {.reaches = all.reaches};
    sr_parallel_for(all.count, make_some_streaks, &all);
    for (int index = 0; index < analysis->count; index++)
        made.reach = sr_imax(made.reach, all.reaches[index]);
    for (int zone = 0; zone < sr_zone_count(shake); zone++)
        made.restoring += restoring_in(analysis, zone) / (float)sr_zone_count(shake);
    if (made.restoring > 0) {
        keep_to_rows(w, REACH);
        sr_make_waves(&w->waves, SR_PERIOD / 4);
        sr_parallel_for(sr_zone_count(shake), invert_zone, w);
        float strongest = 0;
        for (int zone = 0; zone < sr_zone_count(shake); zone++)
            strongest = sr_max(strongest, w->zones[zone][POINTS / 2]);
        make_panels(w, sr_inverse_filter(shake), 0.001f * strongest);
        make_band_panels(w);
    }
    return made;
}

superres_status sr_make_streak_filters(sr_engine *engine, const sr_analysis *analysis,
                                       sr_filters *filters, superres_error *error)
{
    const sr_shake *shake = &analysis->shake;
    const size_t taps = sr_streak_filter(shake, analysis->count, 1).taps - shake->taps;
    const int shops = sr_imin(sr_imin(sr_thread_count(), analysis->count), MOST_WORKSHOPS);
    workshop *w = malloc(shops * sizeof *w);
    sr_tap *table = calloc(taps, sizeof *table);
    superres_status status = SUPERRES_OK;
    if (w && table) {
        for (int n = 0; n < shops; n++) {
            w[n].analysis = analysis;
            w[n].table = table;
        }
        *filters = fill_table((workshops){w, shops, analysis->places.reaches});
        sr_write_out(&engine->device, shake->taps, table, taps * sizeof *table);
    } else {
        status = sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory for the frames' blur");
    }
    free(w);
    free(table);
    return status;
}
