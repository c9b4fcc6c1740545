#include "viewer/state/curve.h"

#include <string.h>

static const double least_gap = 0.02;

/* Three decimals keep the command short. */
static float rounded(double value)
{
    return (float)(round(sr_within(value, 0, 1) * 1000) / 1000);
}

void sr_curve_begin(superres_settings *settings, const sr_tones *tones)
{
    enum { POINTS = 5 };
    if (settings->tone == SUPERRES_TONE_CURVE)
        return;
    const bool is_measured = tones->response[SR_RESPONSE_POINTS - 1] > 0;
    for (int i = 0; i < POINTS; i++) {
        const double input = i / (POINTS - 1.0);
        const double output = tones->response[i * (SR_RESPONSE_POINTS - 1) / (POINTS - 1)];
        settings->curve[i].input = rounded(input);
        settings->curve[i].output = rounded(is_measured ? output : input);
    }
    settings->curve_points = POINTS;
    settings->tone = SUPERRES_TONE_CURVE;
}

int sr_curve_add(superres_settings *settings, sr_point point)
{
    superres_curve_point *curve = settings->curve;
    int index = 0;
    for (int i = 0; i < settings->curve_points; i++) {
        if (fabsf(curve[i].input - rounded(point.x)) < least_gap)
            return -1;
        index += curve[i].input < point.x;
    }
    if (settings->curve_points == SUPERRES_MAX_CURVE_POINTS)
        return -1;
    memmove(curve + index + 1, curve + index,
            (size_t)(settings->curve_points - index) * sizeof *curve);
    settings->curve_points++;
    curve[index] = (superres_curve_point){rounded(point.x), rounded(point.y)};
    return index;
}

void sr_curve_move(superres_settings *settings, int index, sr_point to)
{
    superres_curve_point *curve = settings->curve;
    const double low = index > 0 ? curve[index - 1].input + least_gap : 0;
    const double high = index + 1 < settings->curve_points ? curve[index + 1].input - least_gap : 1;
    if (low <= high)
        curve[index].input = rounded(sr_within(to.x, low, high));
    curve[index].output = rounded(to.y);
}

void sr_curve_remove(superres_settings *settings, int index)
{
    if (index <= 0 || index >= settings->curve_points - 1)
        return;
    settings->curve_points--;
    memmove(settings->curve + index, settings->curve + index + 1,
            (size_t)(settings->curve_points - index) * sizeof *settings->curve);
}
