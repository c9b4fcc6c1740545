#include "color/look.h"

#include <math.h>

#include "base/statistics.h"
#include "color/camera.h"

enum { MOST_SPOTS = 96 * 96 };

/* A finished picture's middle, before the default tone and without it. */
static const float RAW_KEY = 0.1f, DEVELOPED_KEY = 0.16f;
static const float NIGHT_STOPS = 2; /* under those */
static const float MOST_STOPS = 10;

typedef struct {
    float values[MOST_SPOTS];
    int count;
} spots;

static sr_rgb spot_of(const sr_scene *scene, int n, int count)
{
    return scene->pixels[(int64_t)n * scene->columns * scene->rows / count];
}

static void weigh_spots(const sr_scene *scene, sr_rgb weights, spots *out)
{
    out->count = sr_imin(scene->columns * scene->rows, MOST_SPOTS);
    for (int n = 0; n < out->count; n++) {
        const sr_rgb c = spot_of(scene, n, out->count);
        out->values[n] = weights.r * c.r + weights.g * c.g + weights.b * c.b;
    }
}

static float quantile_of(const sr_scene *scene, sr_rgb weights, float share)
{
    spots all;
    weigh_spots(scene, weights, &all);
    return sr_max(sr_quantile(all.values, all.count, share), 0);
}

float sr_scene_level(const sr_scene *scene, float share)
{
    return quantile_of(scene, (sr_rgb){0, 1, 0}, share);
}

/* Things are never quite black. Fog or a blank wall has no black at all, so most of the middle
 * stays. */
static float veil_of(const sr_scene *scene, sr_rgb channel)
{
    return sr_min(0.75f * quantile_of(scene, channel, 0.003f),
                  sr_min(0.35f * quantile_of(scene, channel, 0.5f), 0.03f * scene->headroom));
}

sr_rgb sr_estimate_veil(const sr_scene *scene)
{
    return (sr_rgb){veil_of(scene, (sr_rgb){1, 0, 0}), veil_of(scene, (sr_rgb){0, 1, 0}),
                    veil_of(scene, (sr_rgb){0, 0, 1})};
}

/* Brightness as it would be shown, but for the tone curve. */
typedef struct {
    float dark, low, median, high, light, top; /* quantiles */
    float middle;                              /* as in sr_estimate_gain */
} levels;

static levels measure_levels(const sr_frame *frame, const sr_scene *scene, sr_rgb veil,
                             const sr_tone_wish *bracket, float gain)
{
    const sr_vec3 neutral = sr_neutral_as_shot(frame);
    const sr_rgb weights = {gain * 0.3f / (float)neutral.v[0], gain * 0.6f / (float)neutral.v[1],
                            gain * 0.1f / (float)neutral.v[2]};
    const float black = weights.r * veil.r + weights.g * veil.g + weights.b * veil.b;
    spots all;
    weigh_spots(scene, weights, &all);
    float roots = 0;
    for (int n = 0; n < all.count; n++) {
        const float value = sr_clamp(all.values[n] - black, 1e-7f, gain * scene->headroom);
        all.values[n] =
            scene->range > 0 ? value * exp2f(sr_wished_gain(bracket, log2f(value))) : value;
        roots += sqrtf(all.values[n]);
    }
    levels found = {.middle = sr_square(roots / (float)all.count)};
    found.dark = sr_quantile(all.values, all.count, 0.005f);
    found.low = sr_quantile(all.values, all.count, 0.2f);
    found.median = sr_quantile(all.values, all.count, 0.5f);
    found.high = sr_quantile(all.values, all.count, 0.8f);
    found.light = sr_quantile(all.values, all.count, 0.98f);
    found.top = sr_quantile(all.values, all.count, 0.999f);
    return found;
}

/* 0 by day and in a lit room, 1 at night. The exposure tells, and so does a dark picture that is
 * either empty, like a sky, or lit by a few lamps. */
static float nightness(const sr_frame *frame, const levels *seen, float key)
{
    const superres_frame_info *info = &frame->info;
    float by_exposure = 0;
    if (info->exposure_time > 0 && info->iso > 0) {
        const float f_number = info->f_number > 0 ? info->f_number : 4;
        const float light_value =
            log2f(sr_square(f_number) / info->exposure_time * 100 / info->iso * seen->middle / key);
        by_exposure = 1 - sr_ramp(light_value, -1, 4);
    }
    const float darkness = sr_ramp(log2f(key / seen->median), 0.5f, 1.5f);
    const float emptiness = 1 - sr_ramp(log2f(seen->high / seen->low), 0.5f, 0.9f);
    const float lamps = sr_ramp(log2f(seen->top / seen->high), 3.5f, 5);
    return sr_max(by_exposure, darkness * sr_max(emptiness, lamps));
}

/* A light scene is more often snow or paper than a mistake, and a developed frame has been exposed
 * by its camera once already. */
static float judge_exposure(const sr_scene *scene, const levels *seen, float key, float night)
{
    const float for_middle = log2f(key / seen->middle) - NIGHT_STOPS * night;
    const float for_lights = log2f((scene->is_developed ? 1 : 1.5f) / seen->light);
    const float stops = sr_min(for_middle, sr_max(for_lights, for_middle - 1.5f));
    if (scene->is_developed)
        return sr_clamp(0.7f * stops, 0, MOST_STOPS);
    return stops > 0 ? sr_min(stops, MOST_STOPS) : sr_max(sr_mix(0.25f, 0.7f, night) * stops, -1);
}

sr_look sr_judge_look(const sr_frame *frame, const superres_settings *settings,
                      const sr_scene *scene)
{
    const bool is_automatic = settings->look == SUPERRES_LOOK_AUTO;
    const bool is_bracket = scene->range > 0 && sr_is_toned(settings);
    if (!scene->pixels || !(is_automatic || is_bracket))
        return (sr_look){0};
    const float gain = sr_plain_gain(frame, settings, scene);
    const sr_tone_wish bracket = sr_bracket_wish(settings, scene, gain);
    sr_look look = {.veil = sr_estimate_veil(scene)};
    const levels seen = measure_levels(frame, scene, look.veil, &bracket, gain);

    /* What the lift of a bracket's shadows takes from its contrast is given back. */
    const float flattened = is_bracket ? sr_ramp(scene->range, 0, 3) : 0;
    look.clarity = 0.35f * flattened;
    look.contrast = 0.2f * flattened;
    if (!is_automatic || seen.top < 1e-6f)
        return look;

    const bool is_curved =
        !scene->is_developed && sr_is_toned(settings) && settings->tone == SUPERRES_TONE_DEFAULT;
    const float key = is_curved ? RAW_KEY : DEVELOPED_KEY, night = nightness(frame, &seen, key);
    const float share = scene->is_developed ? 0.4f : 1; /* its camera has done the rest */
    look.exposure = judge_exposure(scene, &seen, key, night);
    const float raised = exp2f(look.exposure), clipping = raised * gain * scene->headroom;
    look.white = sr_min(clipping, sr_clamp(1.5f * raised * seen.top, 1, 4));
    look.shadows = 0.5f * share * (1 - night) * sr_ramp(log2f(key / (raised * seen.low)), 1.5f, 4);
    look.clarity = sr_max(look.clarity, 0.2f * share);
    look.contrast += 0.25f * share * (1 - sr_ramp(log2f(seen.light / seen.dark), 4, 8));
    look.saturation = 0.08f * share;
    return look;
}
