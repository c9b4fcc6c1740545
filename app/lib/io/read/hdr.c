#include "io/read/hdr.h"

#include "io/read/cursor.h"

static const double WHITE = 203, HLG_PEAK = 1000, PQ_PEAK = 10000; /* cd/m2; white by BT.2408 */
static const double HLG_GAMMA = 1.2;
static const double KNEE = 0.6; /* of white */

static double pq_light(double value)
{
    const double root = pow(value, 32.0 / 2523);
    const double ratio = fmax(root - 107.0 / 128, 0) / (2413.0 / 128 - 2392.0 / 128 * root);
    return pow(ratio, 8192.0 / 1305);
}

static double hlg_scene_light(double value)
{
    return value <= 0.5 ? value * value / 3
                        : fmin((exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12, 1);
}

/* Up to the knee, light stays in proportion to white. The shoulder then reaches 1 at the peak, so
 * that nothing clips which did not. */
static uint16_t show(double share_of_peak, double peak)
{
    double light = share_of_peak * peak / WHITE;
    const double over = (light - KNEE) / (1 - KNEE), most = (peak / WHITE - KNEE) / (1 - KNEE);
    if (over > 0)
        light = KNEE + (1 - KNEE) * over / (1 + over * (1 - 1 / most));
    return (uint16_t)sr_clamped(light * UINT16_MAX + 0.5, 0, UINT16_MAX);
}

void sr_hdr_prepare(sr_hdr *hdr, sr_curve curve)
{
    hdr->curve = curve;
    for (int i = 0; i < SR_HDR_LEVELS; i++) {
        const double value = (double)i / UINT16_MAX;
        hdr->shown[i] =
            curve == SR_CURVE_PQ ? show(pq_light(value), PQ_PEAK) : show(value, HLG_PEAK);
        hdr->scene[i] = (float)(hlg_scene_light(value) * UINT16_MAX);
        hdr->display_gain[i] = (float)pow(value, HLG_GAMMA - 1);
    }
}

/* HLG's gamma acts on luminance alone, and so keeps the saturation. */
static void display_hlg(const sr_hdr *hdr, uint16_t *pixel, size_t channels)
{
    static const float weights[3] = {0.2627F, 0.6780F, 0.0593F};
    float luminance = 0.5F;
    for (size_t c = 0; c < 3; c++)
        luminance += weights[c] * hdr->scene[pixel[channels == 3 ? c : 0]];
    const float gain = hdr->display_gain[(int)luminance];
    for (size_t c = 0; c < channels; c++)
        pixel[c] = (uint16_t)(int)(gain * hdr->scene[pixel[c]] + 0.5F);
}

void sr_hdr_convert(const sr_hdr *hdr, uint16_t *samples, size_t pixels, size_t channels)
{
    for (size_t i = 0; i < pixels && hdr->curve == SR_CURVE_HLG; i++)
        display_hlg(hdr, samples + i * channels, channels);
    for (size_t i = 0; i < pixels * channels; i++)
        samples[i] = hdr->shown[samples[i]];
}
