#include "analysis/shake/witness.h"

#include <math.h>
#include <stdlib.h>

#include "os/parallel.h"

typedef struct {
    sr_zone_crops *zone;
    const sr_streak *streaks;
    float errors[SR_MOST_CROPS][2][SR_BATCH]; /* without the streaks, and with them */
} hearing;

static void find_passed_power(void *user, int index)
{
    enum { SIDE = 4 * SR_STREAK_REACH + 1 }; /* half pixels */
    const hearing *h = user;
    const sr_streak *streak = &h->streaks[index];
    sr_frame_crops *frame = &h->zone->frames[index];
    float points[SIDE * SIDE] = {0};
    for (const sr_dot *dot = streak->dots; dot < streak->dots + streak->count; dot++)
        points[SIDE * SIDE / 2 + dot->y * SIDE + dot->x] += dot->weight;
    sr_to_spectrum(&h->zone->waves, (sr_square_grid){points, SIDE, 1}, &frame->transfer);
    for (int n = 0; n < h->zone->waves.count; n++)
        frame->power[n] = sr_power(&frame->transfer, n);
}

/* Fits the scene's power at each frequency, and finds each frame's squared error of size. `means`
 * are the frames' mean powers without their noise. */
static void find_errors(const sr_zone_crops *zone, int c, const float *means, bool streaked,
                        float *errors)
{
    const int count = zone->waves.count;
    const float share = streaked ? 1 : 0;
    float scene[SR_MOST_FREQUENCIES] = {0}, norm[SR_MOST_FREQUENCIES] = {0};
    for (const sr_frame_crops *f = zone->frames; f < zone->frames + zone->frame_count; f++)
        for (int n = 0; n < count; n++) {
            const float noise = f->crops[c].noise, passed = share * f->power[n] + (1 - share);
            const float weight = sr_square(means[n] / (means[n] + noise + 1e-20f));
            scene[n] += weight * passed * (sr_power(&f->crops[c].spectrum, n) - noise);
            norm[n] += weight * passed * passed;
        }
    for (int n = 0; n < count; n++)
        scene[n] = sr_max(scene[n] / (norm[n] + 1e-30f), 0);
    for (int k = 0; k < zone->frame_count; k++) {
        const sr_frame_crops *f = &zone->frames[k];
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int n = 0; n < count; n++) {
            const float noise = f->crops[c].noise, passed = share * f->power[n] + (1 - share);
            const float precision = 1 / (means[n] + noise + 1e-20f);
            const float gap =
                sqrtf(sr_power(&f->crops[c].spectrum, n)) - sqrtf(passed * scene[n] + noise);
            sum += sr_square(means[n] * precision) * precision * gap * gap;
        }
        errors[k] = sum;
    }
}

static void hear_crop(void *user, int c)
{
    hearing *h = user;
    const sr_zone_crops *zone = h->zone;
    float means[SR_MOST_FREQUENCIES] = {0}; /* 0 outside the band, which so has no weight */
    for (const sr_frame_crops *f = zone->frames; f < zone->frames + zone->frame_count; f++)
        for (int n = 0; n < zone->waves.count; n++)
            means[n] += sr_max(sr_power(&f->crops[c].spectrum, n) - f->crops[c].noise, 0);
    for (int n = 0; n < zone->waves.count; n++)
        means[n] = zone->band[n] > 0 ? means[n] / (float)zone->frame_count : 0;
    for (int streaked = 0; streaked < 2; streaked++)
        find_errors(zone, c, means, streaked, h->errors[c][streaked]);
}

void sr_try_streaks(sr_zone_crops *zone, const sr_streak *streaks, sr_trial *trial)
{
    hearing h = {.zone = zone, .streaks = streaks};
    sr_parallel_for(zone->frame_count, find_passed_power, &h);
    sr_parallel_for(zone->crop_count, hear_crop, &h);
    for (int c = 0; c < zone->crop_count; c++)
        for (int k = 0; k < zone->frame_count; k++)
            sr_hear(trial, h.errors[c][0][k], h.errors[c][1][k],
                    sr_square(zone->frames[k].crops[c].unclipped));
}

int sr_compare_focus(const sr_zone_crops *zone, int frame, int crop)
{
    enum { DIRECTIONS = 4 };
    const sr_crop *crops[2] = {&zone->frames[0].crops[crop], &zone->frames[frame].crops[crop]};
    /* The noisier frame's noise is added to both, so that neither is sharp by its noise. */
    const float noise = sr_max(crops[0]->noise, crops[1]->noise);
    float powers[2][DIRECTIONS] = {0};
    for (int n = 0; n < zone->waves.count; n++) {
        if (!sr_is_middle_band(zone, n))
            continue;
        const int u = sr_wave_u(&zone->waves, n), v = sr_wave_v(&zone->waves, n);
        const int direction = 2 * abs(v) < u ? 0 : 2 * u < abs(v) ? 1 : v > 0 ? 2 : 3;
        for (int k = 0; k < 2; k++)
            powers[k][direction] += sr_power(&crops[k]->spectrum, n) - crops[k]->noise + noise;
    }
    int sum = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        sum += (powers[1][direction] > SR_FOCUS_RATIO * powers[0][direction]) -
               (powers[0][direction] > SR_FOCUS_RATIO * powers[1][direction]);
    return sum / DIRECTIONS;
}
