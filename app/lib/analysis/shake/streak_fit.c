#include "analysis/shake/streak_fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/parallel.h"

enum { MOST_SIDE = 2 * SR_STREAK_REACH + 1, MOST_TAPS = MOST_SIDE * MOST_SIDE };

typedef struct {
    float taps[MOST_TAPS];
    sr_spectrum spectrum;
} estimate;

/* Each frame's transfer is its streak's spectrum times `shared`. */
typedef struct {
    sr_zone_crops *zone;
    int side, halves; /* taps along a streak's square; half pixels from one to the next */
    int steps;
    bool reference_is_sharp; /* so its transfer is `shared` */
    sr_spectrum shared;
    float weights[SR_MOST_FREQUENCIES]; /* the precision of a transfer over `shared` */
    float gram[4 * MOST_TAPS];          /* of two taps, by their difference */
    sr_streak *streaks;
    estimate frames[];
} fit;

/* At each frequency, mostly the frames that are strongest around it (Delbracio and Sapiro 2015):
 * among streaks of many directions, one lies nearly along each wave. */
static void guess_shared(fit *f)
{
    const sr_zone_crops *zone = f->zone;
    const int columns = zone->waves.top + 1, count = zone->waves.count;
    double re[SR_MOST_FREQUENCIES] = {0}, im[SR_MOST_FREQUENCIES] = {0},
           weights[SR_MOST_FREQUENCIES] = {0};
    for (int index = 0; index < zone->frame_count; index++) {
        const sr_spectrum *t = &zone->frames[index].transfer;
        float powers[SR_MOST_FREQUENCIES] = {0};
        for (int n = 0; n < count; n++)
            powers[n] = zone->frames[index].trust * sr_power(t, n);
        for (int first = 0; first < count; first += columns) {
            const float *row = powers + first, *above = powers + sr_imax(first - columns, 0),
                        *below = powers + sr_imin(first + columns, count - columns);
            for (int u = 0, n = first; u < columns; u++, n++) {
                const double strength =
                    row[u] + row[u - (u > 0)] + row[u + (u < columns - 1)] + above[u] + below[u];
                const double weight = (strength * strength) * (strength * strength);
                re[n] += weight * t->re[n];
                im[n] += weight * t->im[n];
                weights[n] += weight;
            }
        }
    }
    for (int n = 0; n < count; n++) {
        f->shared.re[n] = (float)(re[n] / (weights[n] + 1e-200));
        f->shared.im[n] = (float)(im[n] / (weights[n] + 1e-200));
    }
}

static void fit_shared(fit *f)
{
    const sr_zone_crops *zone = f->zone;
    sr_projection p;
    sr_begin_projection(&p, zone->waves.count);
    for (int index = 0; index < zone->frame_count; index++)
        sr_add_projection(&p, zone->frames[index].trust, &zone->frames[index].transfer,
                          &f->frames[index].spectrum);
    sr_end_projection(&p, &f->shared);
}

/* Of the streaks so far. Where most frames were shaken, so were the others a little; that blur they
 * all share, and only a charge for spikes brings it out. */
static float shaken_share(const fit *f)
{
    float count = 0;
    for (int index = 0; index < f->zone->frame_count; index++)
        count += sr_streak_length(&f->streaks[index]) > SR_SHAKEN_FROM ? 1.0f : 0.0f;
    return count / (float)f->zone->frame_count;
}

static void make_gram(fit *f)
{
    const sr_zone_crops *zone = f->zone;
    sr_spectrum spectrum = {0};
    for (int n = 0; n < zone->waves.count; n++) {
        const float precision = zone->precision[n] * sr_power(&f->shared, n);
        spectrum.re[n] = f->weights[n] = precision / (1 + SR_SHAKE_MISFIT * precision);
    }
    const int side = 2 * f->side - 1;
    sr_sum_waves(&zone->waves, &spectrum, (sr_square_grid){f->gram, side, 1});
    /* A charge for roughness settles the frequencies that the crops do not tell. */
    const float smooth =
        f->halves == 1 ? SR_SHORT_SMOOTH * sr_square(shaken_share(f)) : SR_LONG_SMOOTH;
    float *own = f->gram + side * side / 2;
    own[0] += 4 * smooth;
    own[-1] = own[1] -= smooth;
    own[-side] = own[side] -= smooth;
}

/* Where the products of tap `n` with the others begin; their rows are 2 * side - 1 apart. */
static const float *gram_of(const fit *f, int n)
{
    return f->gram + (f->side - 1 - n / f->side) * (2 * f->side - 1) + f->side - 1 - n % f->side;
}

/* Moves weight between two taps. Returns the tap whose slope is then the least. */
static int move_weight(const fit *f, int from, int to, float amount, float *restrict slopes)
{
    const int side = f->side;
    const float *gained = gram_of(f, to), *lost = gram_of(f, from);
    float least[MOST_SIDE];
    for (int x = 0; x < side; x++)
        least[x] = INFINITY;
    for (int y = 0; y < side; y++, gained += 2 * side - 1, lost += 2 * side - 1)
        for (int x = 0; x < side; x++) {
            slopes[y * side + x] += amount * (gained[x] - lost[x]);
            least[x] = sr_min(least[x], slopes[y * side + x]);
        }
    int best = 0;
    for (int x = 1; x < side; x++)
        best = least[x] < least[best] ? x : best;
    for (int n = best + side; n < side * side; n += side)
        best = slopes[n] < slopes[best] ? n : best;
    return best;
}

/* Each step takes weight from the tap that gains most by giving it to the one that wants it most.
 * `slopes` comes without the taps' own part. */
static void descend(const fit *f, float *taps, float *restrict slopes)
{
    const int side = f->side, wide = 2 * side - 1;
    int held[MOST_TAPS] = {0}, count = 0;
    for (int n = 0; n < side * side; n++)
        if (taps[n] > 0) {
            held[count++] = n;
            const float *products = gram_of(f, n);
            for (int y = 0; y < side; y++)
                for (int x = 0; x < side; x++)
                    slopes[y * side + x] += taps[n] * products[y * wide + x];
        }
    for (int step = 0, to = move_weight(f, 0, 0, 0, slopes); step < f->steps; step++) {
        const float *products = gram_of(f, to), own = f->gram[wide * wide / 2];
        float most = 0, amount = 0;
        int giver = -1;
        for (int k = 0; k < count; k++) {
            const int n = held[k];
            const float fall = slopes[n] - slopes[to];
            const float bend = 2 * (own - products[n + n / side * (side - 1)]) + 1e-6f;
            const float moved = sr_min(fall / bend, taps[n]),
                        gain = moved * (fall - moved * bend / 2);
            if (gain > most) {
                most = gain;
                amount = moved;
                giver = k;
            }
        }
        if (giver < 0 || most < 1e-7f * own)
            return;
        const int from = held[giver];
        if (taps[to] == 0)
            held[count++] = to;
        taps[to] += amount;
        taps[from] -= amount;
        if (taps[from] == 0)
            held[giver] = held[--count];
        to = move_weight(f, from, to, amount, slopes);
    }
}

/* Drops the faint taps, which are noise. */
static void list_dots(const fit *f, const float *taps, sr_streak *streak)
{
    const int side = f->side;
    float least = 0, sum = 0;
    for (int n = 0; n < side * side; n++)
        least = sr_max(least, SR_FAINT_TAP * taps[n]);
    do {
        streak->count = 0;
        for (int n = 0; n < side * side && streak->count < SR_MOST_DOTS; n++)
            if (taps[n] >= least)
                streak->dots[streak->count++] =
                    (sr_dot){(int16_t)((n % side - side / 2) * f->halves),
                             (int16_t)((n / side - side / 2) * f->halves), taps[n]};
        least *= 1.3f;
    } while (streak->count == SR_MOST_DOTS);
    for (int n = 0; n < streak->count; n++)
        sum += streak->dots[n].weight;
    for (int n = 0; n < streak->count; n++)
        streak->dots[n].weight /= sum;
}

static void fit_frame(void *user, int index)
{
    fit *f = user;
    const sr_waves *waves = &f->zone->waves;
    const sr_spectrum *t = &f->zone->frames[index].transfer, *shared = &f->shared;
    estimate *e = &f->frames[index];
    sr_spectrum *wanted = &e->spectrum;
    for (int n = 0; n < waves->count; n++) {
        const float weight = -f->weights[n] / (sr_power(shared, n) + 1e-20f);
        wanted->re[n] = weight * (t->re[n] * shared->re[n] + t->im[n] * shared->im[n]);
        wanted->im[n] = weight * (t->im[n] * shared->re[n] - t->re[n] * shared->im[n]);
    }
    float slopes[MOST_TAPS];
    sr_sum_waves(waves, wanted, (sr_square_grid){slopes, f->side, 1});
    /* Blur that nothing tells is taken not to be there. */
    const float pull =
        (f->halves == 1 ? SR_SHORT_COMPACT : SR_LONG_COMPACT) / f->zone->frames[index].trust;
    for (int y = -f->side / 2, n = 0; y <= f->side / 2; y++)
        for (int x = -f->side / 2; x <= f->side / 2; x++)
            slopes[n++] += pull * (float)(x * x + y * y);
    descend(f, e->taps, slopes);
    sr_to_spectrum(waves, (sr_square_grid){e->taps, f->side, 1}, &e->spectrum);
    list_dots(f, e->taps, &f->streaks[index]);
}

/* A short streak lies where the flow says, so its centre is put there. The flow follows only a part
 * of a long one, so those keep their place beside the reference's. */
static void center_streaks(fit *f)
{
    sr_zone_crops *zone = f->zone;
    const float per_pixel = 2 / (float)f->halves;
    for (int index = 0; index < zone->frame_count; index++) {
        const sr_moments m = sr_moments_of(&f->streaks[f->halves == 1 ? index : 0]);
        sr_shift_spectrum(&zone->waves, &zone->frames[index].transfer, -m.x * per_pixel,
                          -m.y * per_pixel);
    }
}

/* Whether the crops had the texture to tell blur, and this frame's were of the same scene. */
static bool is_told(const fit *f, int index)
{
    const sr_zone_crops *zone = f->zone;
    const sr_spectrum *t = &zone->frames[index].transfer, *k = &f->frames[index].spectrum;
    const sr_spectrum *shared = &f->shared;
    float evidence = 0, whole = 0, left = 0;
#pragma omp simd reduction(+ : evidence, whole, left)
    for (int n = 0; n < zone->waves.count; n++) {
        const float weight =
            f->weights[n] / (sr_power(shared, n) + 1e-20f) / (zone->band[n] + 1e-4f);
        evidence += f->weights[n];
        whole += weight * sr_power(t, n);
        left += weight * sr_misfit_of_product(t, k, shared, n);
    }
    return evidence > SR_SHAKE_EVIDENCE && left < SR_SHAKE_UNEXPLAINED * whole;
}

/* Sums of squares of the transfers' sizes, which misalignment does not touch. */
typedef struct {
    float differences; /* between the frames */
    float left;        /* of those, by the streaks */
    float surplus;     /* of the other frames over the reference */
} account;

static account account_for_differences(const fit *f)
{
    const sr_zone_crops *zone = f->zone;
    const float frames = (float)zone->frame_count;
    const int count = zone->waves.count;
    float own[SR_MOST_FREQUENCIES],
        seen[SR_MOST_FREQUENCIES] = {0}, power[SR_MOST_FREQUENCIES] = {0},
        product[SR_MOST_FREQUENCIES] = {0}, passed[SR_MOST_FREQUENCIES] = {0},
        surplus[SR_MOST_FREQUENCIES] = {0};
    for (int n = 0; n < count; n++)
        own[n] = sqrtf(sr_power(&zone->frames[0].transfer, n));
    for (int index = 0; index < zone->frame_count; index++)
        for (int n = 0; n < count; n++) {
            const float t = sqrtf(sr_power(&zone->frames[index].transfer, n)),
                        k = sqrtf(sr_power(&f->frames[index].spectrum, n));
            seen[n] += t;
            power[n] += t * t;
            product[n] += t * k;
            passed[n] += k * k;
            surplus[n] += sr_square(sr_max(t - own[n], 0));
        }
    account sums = {1e-20f, 0, 0};
    for (int n = 0; n < count; n++) {
        if (zone->precision[n] == 0)
            continue;
        const float weight = 1 / (1 / zone->precision[n] + SR_SHAKE_MISFIT * power[n] / frames);
        sums.differences += weight * (power[n] - seen[n] * seen[n] / frames);
        sums.left += weight * (power[n] - product[n] * product[n] / (passed[n] + 1e-20f));
        sums.surplus += weight * surplus[n];
    }
    return sums;
}

static void alternate(fit *f, int rounds)
{
    const int count = f->zone->frame_count;
    for (int index = 0; index < count; index++) {
        memset(f->frames[index].taps, 0, sizeof f->frames[index].taps);
        f->frames[index].taps[f->side * f->side / 2] = 1;
        f->streaks[index].count = 0;
    }
    for (int round = 0; round < rounds; round++) {
        if (round > 0) {
            if (!f->reference_is_sharp)
                fit_shared(f);
            center_streaks(f);
        }
        make_gram(f);
        sr_parallel_for(count, fit_frame, f);
    }
}

bool sr_fit_streaks(sr_zone_crops *zone, int rounds, sr_streak *streaks)
{
    fit *f = calloc(1, sizeof *f + zone->frame_count * sizeof *f->frames);
    if (!f)
        return false;
    const bool is_long = zone->side == SR_PERIOD;
    f->zone = zone;
    f->streaks = streaks;
    f->halves = is_long ? 2 : 1;
    f->side = is_long ? MOST_SIDE : 4 * SR_SHORT_REACH + 1;
    f->steps = is_long ? 150 : 60;
    guess_shared(f);
    alternate(f, rounds);
    account sums = account_for_differences(f);
    /* A narrow texture fits many streaks. Only frames that show far more of it than the reference
     * does then tell that the reference is blurred. */
    if (sr_streak_length(&streaks[0]) > SR_SHAKEN_FROM && zone->breadth < SR_NARROW_TEXTURE &&
        sums.surplus < SR_NARROW_SURPLUS * sums.left) {
        f->reference_is_sharp = true;
        f->shared = zone->frames[0].transfer;
        alternate(f, rounds);
        sums = account_for_differences(f);
    }
    zone->is_explained = sums.left < SR_SHAKE_UNEXPLAINED * sums.differences;
    for (int index = 0; index < zone->frame_count; index++)
        if (!is_told(f, index))
            streaks[index].count = 0;
    free(f);
    return true;
}
