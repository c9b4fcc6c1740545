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

/* At frequency `n`: fits the scene's power, and adds each frame's squared error of size. */
static void add_errors(const sr_zone_crops *zone, int c, int n, bool streaked, float *errors)
{
    const int count = zone->frame_count;
    float seen[SR_BATCH], noise[SR_BATCH], passed[SR_BATCH], weights[SR_BATCH];
    float mean = 0, sum = 0, norm = 1e-30f;
    for (int k = 0; k < count; k++) {
        seen[k] = sr_power(&zone->frames[k].crops[c].spectrum, n);
        noise[k] = zone->frames[k].crops[c].noise;
        passed[k] = streaked ? zone->frames[k].power[n] : 1;
        mean += sr_max(seen[k] - noise[k], 0) / (float)count;
    }
    for (int k = 0; k < count; k++) {
        weights[k] = sr_square(mean / (mean + noise[k] + 1e-20f));
        sum += weights[k] * passed[k] * (seen[k] - noise[k]);
        norm += weights[k] * passed[k] * passed[k];
    }
    const float scene = sr_max(sum / norm, 0);
    for (int k = 0; k < count; k++)
        errors[k] += weights[k] / (mean + noise[k] + 1e-20f) *
                     sr_square(sqrtf(seen[k]) - sqrtf(passed[k] * scene + noise[k]));
}

static void hear_crop(void *user, int c)
{
    hearing *h = user;
    for (int n = 0; n < h->zone->waves.count; n++)
        for (int streaked = 0; streaked < 2 && h->zone->band[n] > 0; streaked++)
            add_errors(h->zone, c, n, streaked, h->errors[c][streaked]);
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
        const int u = sr_wave_u(&zone->waves, n), v = sr_wave_v(&zone->waves, n);
        const int direction = 2 * abs(v) < u ? 0 : 2 * u < abs(v) ? 1 : v > 0 ? 2 : 3;
        for (int k = 0; k < 2 && sr_is_middle_band(zone, n); k++)
            powers[k][direction] += sr_power(&crops[k]->spectrum, n) - crops[k]->noise + noise;
    }
    int sum = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        sum += (powers[1][direction] > SR_FOCUS_RATIO * powers[0][direction]) -
               (powers[0][direction] > SR_FOCUS_RATIO * powers[1][direction]);
    return sum / DIRECTIONS;
}
