#include "color/tone.h"

#include <math.h>

SR_STATIC_ASSERT(SR_CURVE_SEGMENTS == SUPERRES_MAX_CURVE_POINTS + 1, "a segment for each gap");

/* Cameras meter a mid grey at about a tenth of the sensor's range, and show it at a sixth. */
static const double MIDTONE_GAIN = 2;

void sr_set_squeeze(sr_color_transform *transform, double white, double slope)
{
    if (white * slope < 1.01)
        return;
    double low = 1e-3, high = 1e3;
    for (int step = 0; step < 40; step++) {
        const double middle = sqrt(low * high);
        if (middle / log1p(middle * white) < slope)
            low = middle;
        else
            high = middle;
    }
    transform->squeeze = (float)low;
    transform->squeeze_scale = (float)(1 / log2(1 + low * white));
}

/* The wider the range, the more the logarithm takes over from the shoulder, which would leave
 * several stops of highlights a few levels below white. The shadows stay as they are. */
void sr_set_default_tone(sr_color_transform *transform, double white)
{
    transform->has_default_tone = true;
    if (white < 1) {
        /* A negative baseline exposure darkens the midtones, but blown areas stay white. */
        const double stretch = fmin(1 / white, MIDTONE_GAIN);
        for (int i = 0; i < 9; i++)
            transform->to_working[i] *= (float)stretch;
        transform->shoulder = (float)(MIDTONE_GAIN / stretch);
        return;
    }
    const double shoulder = 1 + (MIDTONE_GAIN - 1) / white;
    transform->shoulder = (float)shoulder;
    sr_set_squeeze(transform, white, MIDTONE_GAIN / shoulder);
}

static double secant(const superres_curve_point *from)
{
    return (from[1].output - from[0].output) / (from[1].input - from[0].input);
}

/* The harmonic mean of the secants on both sides, with which a cubic never overshoots. */
static double tangent(const superres_curve_point *points, int count, int at)
{
    const double before = secant(&points[at > 0 ? at - 1 : at]);
    const double after = secant(&points[at < count - 1 ? at : at - 1]);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

/* Adds the corners that the user left out, and drops points too close to tell apart. */
static int complete_curve(const superres_curve_point *given, int count, superres_curve_point *all)
{
    const float least_gap = 1e-5f;
    int used = 0;
    if (count == 0 || given[0].input >= least_gap)
        all[used++] = (superres_curve_point){0, 0};
    for (int i = 0; i < count; i++)
        if (used == 0 || given[i].input - all[used - 1].input >= least_gap)
            all[used++] = given[i];
    if (1 - all[used - 1].input >= least_gap)
        all[used++] = (superres_curve_point){1, 1};
    return used;
}

void sr_set_user_tone(sr_color_transform *transform, const superres_curve_point *points, int count)
{
    superres_curve_point all[SR_CURVE_SEGMENTS + 1] = {{0, 0}};
    const int used = complete_curve(points, count, all);
    transform->has_curve = true;
    transform->curve_black = all[0].output;
    for (int i = 0; i + 1 < used; i++) {
        const double width = all[i + 1].input - all[i].input, rise = secant(&all[i]);
        const double first = tangent(all, used, i), last = tangent(all, used, i + 1);
        transform->curve[i] = (sr_curve_segment){
            .start = all[i].input,
            .width = (float)width,
            .linear = (float)first,
            .quadratic = (float)((3 * rise - 2 * first - last) / width),
            .cubic = (float)((first + last - 2 * rise) / (width * width)),
        };
    }
}

/* Nothing below 0 and `v` above, with a knee about a stop wide. */
static float softly_positive(float v)
{
    return fmaxf(v, 0) + log2f(1 + exp2f(-3 * fabsf(v))) / 3;
}

/* As in exposure fusion: the lightest areas look as in the shortest frame, and darker ones as in
 * ever longer frames. The wider the bracket, the more of each stop it has to give up. */
static float bracket_gain(const sr_tone_wish *wish, float below_white)
{
    const float range = wish->range;
    const float lift = sr_mix(0.58f, 0.72f, sr_ramp(range, 4, 10)) * (below_white - wish->knee);
    return softly_positive(lift) - softly_positive(lift - range);
}

float sr_wished_gain(const sr_tone_wish *wish, float brightness)
{
    const float lift = bracket_gain(wish, wish->white - brightness) - bracket_gain(wish, 0);
    const float shown = brightness + lift;
    const float shadows = 0.5f * (softly_positive(-2.4f - shown) - softly_positive(-7.2f - shown));
    const float highlights = 0.45f * softly_positive(shown + 2.8f);
    return lift + wish->shadows * shadows + wish->highlights * highlights;
}
