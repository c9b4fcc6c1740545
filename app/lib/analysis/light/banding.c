#include "analysis/light/banding.h"

#include <stdlib.h>

#include "analysis/merit.h"
#include "os/parallel.h"

enum { PARTS = SR_BAND_PARTS, MOST_WITNESSES = 8, WITNESS_BANDS = 16 };

/* What one frame says. */
typedef struct {
    sr_trial trials[PARTS][2]; /* by the witnesses to the left, and to the right */
    sr_trial rows;             /* of noise that is alike along each row, and in no other */
    float row_products, row_weights;
} testimony;

typedef struct {
    sr_engine *engine;
    const sr_analysis *analysis;
    int count; /* of bands */
    /* These two have room for each witness; later the first is of the frame in hand. */
    sr_band_reading (*readings)[PARTS];
    float (*gains)[PARTS];
    float (*common)[PARTS];
    float shares[PARTS];
    testimony heard[MOST_WITNESSES];
} workspace;

static superres_status read_frame(const workspace *w, int index, int slot, superres_error *error)
{
    return sr_read_back(&w->engine->device, w->readings + slot * w->count,
                        w->analysis->places.band_readings + (size_t)index * w->count * PARTS,
                        w->count * sizeof *w->readings, error);
}

/* Flicker runs level through all that its lamp lights, unlike waves and things that moved, and
 * spans several rows, unlike aliasing. So each reading must be foretold by those that lie a quarter
 * of the picture aside, a little higher and lower, though the lamp may be only half as strong
 * there. */
static void hear_frame(void *user, int slot)
{
    workspace *w = user;
    testimony t = {0};
    sr_band_reading(*readings)[PARTS] = w->readings + slot * w->count;
    float means[PARTS] = {0}, (*swings)[PARTS] = w->gains + slot * w->count;
    for (int band = 0; band < w->count; band++)
        for (int part = 0; part < PARTS; part++) {
            swings[band][part] = readings[band][part].gain * readings[band][part].flow_gain;
            means[part] += swings[band][part] / (float)w->count;
        }
    for (int n = 0; n < w->count * PARTS; n++)
        swings[n / PARTS][n % PARTS] = swings[n / PARTS][n % PARTS] / means[n % PARTS] - 1;
    for (int n = 0; n < 2 * PARTS; n++) {
        const int part = n / 2, other = part + (n % 2 ? PARTS : -PARTS) / 4;
        for (int first = 2; first < w->count && other >= 0 && other < PARTS;
             first += WITNESS_BANDS) {
            float without = 0, with = 0, with_row = 0;
            for (int band = first; band < sr_imin(first + WITNESS_BANDS, w->count - 2); band++) {
                const float seen = swings[band][part],
                            told = (swings[band - 2][other] + swings[band + 2][other]) / 4;
                const float weight =
                    1 / (readings[band][part].variance + readings[band][other].variance +
                         sr_square(SR_FAINT_BAND));
                without += 1 + weight * seen * seen;
                with += 1 + weight * sr_square(seen - told);
                with_row += 1 + weight * sr_square(seen - swings[band][other]);
                t.row_products += weight * seen * swings[band][other];
                t.row_weights += weight;
            }
            /* Steady rows speak against it, or one passer-by would decide among them. */
            sr_hear(&t.trials[part][n % 2], without, 1.1f * with, 1);
            sr_hear(&t.rows, without, with_row, 1);
        }
    }
    w->heard[slot] = t;
}

static superres_status hear_witnesses(workspace *w, testimony *all, superres_error *error)
{
    int indices[MOST_WITNESSES], witnesses = 0;
    const int frames = sr_spread_frames(w->analysis, -1, MOST_WITNESSES, indices);
    for (int n = 0; n < frames; n++)
        if (indices[n] != w->analysis->reference)
            SR_TRY(read_frame(w, indices[n], witnesses++, error));
    sr_parallel_for(witnesses, hear_frame, w);
    for (const testimony *t = w->heard; t < w->heard + witnesses; t++) {
        for (int n = 0; n < 2 * PARTS; n++)
            sr_join_trials(&all->trials[n / 2][n % 2], t->trials[n / 2][n % 2]);
        sr_join_trials(&all->rows, t->rows);
        all->row_products += t->row_products;
        all->row_weights += t->row_weights;
    }
    return SUPERRES_OK;
}

/* Each band leans on its neighbours, and on no change, as far as its own reading is unsure. */
static float smooth_gain(const workspace *w, int band, int part)
{
    static const float down[] = {1, 0.5f, 0.06f}, across[] = {1, 0.5f};
    float sum = 0, weights = 1 / sr_square(10 * SR_FAINT_BAND);
    for (int y = sr_imax(band - 2, 0); y <= sr_imin(band + 2, w->count - 1); y++)
        for (int x = sr_imax(part - 1, 0); x <= sr_imin(part + 1, PARTS - 1); x++) {
            const float weight = down[abs(y - band)] * across[abs(x - part)] * w->shares[x] /
                                 (w->readings[y][x].variance + sr_square(SR_FAINT_BAND));
            sum += weight * (w->readings[y][x].gain - 1);
            weights += weight;
        }
    return 1 + w->shares[part] * sum / weights;
}

/* The frames are matched to the reference, bands and all. Their own bands cancel in the mean, so
 * the mean of their gains is the reference's banding, which the merge is rid of at the end. */
static superres_status write_gains(const workspace *w, superres_error *error)
{
    const sr_analysis *analysis = w->analysis;
    const int size = w->count * PARTS;
    float *const gains = w->gains[0], *const common = w->common[0], means[PARTS] = {0};
    for (int index = 0; index < analysis->count; index++) {
        const bool is_reference = index == analysis->reference;
        if (!is_reference)
            SR_TRY(read_frame(w, index, 0, error));
        for (int n = 0; n < size; n++) {
            gains[n] = is_reference ? 1 : smooth_gain(w, n / PARTS, n % PARTS);
            const float flow_gain = is_reference ? 1 : w->readings[n / PARTS][n % PARTS].flow_gain;
            if (sr_frame_counts(analysis, index))
                common[n] += analysis->frames[index].motion.gain / (gains[n] * flow_gain);
        }
        sr_write_out(&w->engine->device, analysis->places.bands.gains + (size_t)index * size, gains,
                     size * sizeof *gains);
    }
    for (int n = 0; n < size; n++)
        means[n % PARTS] += common[n] / (float)w->count;
    for (int n = 0; n < size; n++)
        common[n] = sr_mix(1, common[n] / means[n % PARTS], w->shares[n % PARTS]);
    sr_write_out(&w->engine->device, analysis->places.bands.gains + (size_t)analysis->count * size,
                 common, size * sizeof *common);
    return SUPERRES_OK;
}

static superres_status even_out(workspace *w, sr_banding *banding, superres_error *error)
{
    const sr_analysis *analysis = w->analysis;
    testimony all = {0};
    SR_TRY(hear_witnesses(w, &all, error));
    float share = 0;
    for (int part = 0; part < PARTS; part++) {
        w->shares[part] = sr_max(sr_merit(all.trials[part][0]), sr_merit(all.trials[part][1]));
        share += w->shares[part] / PARTS;
    }
    banding->row_noise =
        (1 - share) * sr_merit(all.rows) * sr_max(all.row_products, 0) / (all.row_weights + 1);
    if (share == 0)
        return SUPERRES_OK;
    *banding =
        (sr_banding){share, banding->row_noise, analysis->places.bands, analysis->places.bands};
    banding->merge.gains += (size_t)analysis->count * w->count * PARTS;
    return write_gains(w, error);
}

superres_status sr_even_out_bands(sr_engine *engine, const sr_analysis *analysis,
                                  sr_banding *banding, superres_error *error)
{
    const int count = analysis->places.bands.count;
    *banding = (sr_banding){0};
    if (count < 2)
        return SUPERRES_OK;
    workspace w = {engine,
                   analysis,
                   count,
                   .readings = calloc(count, MOST_WITNESSES * sizeof *w.readings),
                   .gains = calloc(count, MOST_WITNESSES * sizeof *w.gains),
                   .common = calloc(count, sizeof *w.common)};
    const superres_status status =
        w.readings && w.gains && w.common
            ? even_out(&w, banding, error)
            : sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to even out banding");
    free(w.readings);
    free(w.gains);
    free(w.common);
    return status;
}
