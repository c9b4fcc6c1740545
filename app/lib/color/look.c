#include "color/look.h"

#include <math.h>

#include "base/statistics.h"
#include "color/camera.h"

enum { MOST_SPOTS = 96 * 96 };

/* A finished picture's middle, before the default tone and without it. */
static const float RAW_KEY = 0.12f, DEVELOPED_KEY = 0.16f;
static const float NIGHT_STOPS = 2; /* under those */
static const float MOST_STOPS = 10;

static int spot_count(const sr_scene *scene)
{
    return sr_imin(scene->columns * scene->rows, MOST_SPOTS);
}

static sr_rgb spot_of(const sr_scene *scene, int n)
{
    return scene->pixels[(int64_t)n * scene->columns * scene->rows / spot_count(scene)];
}

static float quantile_of(const sr_scene *scene, sr_rgb weights, float share)
{
    float values[MOST_SPOTS];
    for (int n = 0; n < spot_count(scene); n++) {
        const sr_rgb c = spot_of(scene, n);
        values[n] = weights.r * c.r + weights.g * c.g + weights.b * c.b;
    }
    return sr_max(sr_quantile(values, spot_count(scene), share), 0);
}

float sr_scene_level(const sr_scene *scene, float share)
{
    return quantile_of(scene, (sr_rgb){0, 1, 0}, share);
}

/* Things are never quite black. Fog or a blank wall has no black at all, so most of the middle
 * stays. */
static float room_for_veil(const sr_scene *scene, sr_rgb channel)
{
    const float dark = quantile_of(scene, channel, 0.003f),
                median = quantile_of(scene, channel, 0.5f);
    const bool has_black_point = scene->is_developed && scene->range == 0; /* its camera's */
    return sr_clamp((has_black_point ? 0.6f : 0.92f) * dark - 0.04f * median, 0,
                    sr_min(0.38f * median, 0.03f * scene->headroom));
}

/* Flare has the light's colour, and a wrong black level is the same in each channel. A veil of any
 * other colour is rather that of some dark thing. */
sr_rgb sr_estimate_veil(const sr_scene *scene, sr_vec3 neutral)
{
    enum { MIXES = 4 };
    const sr_rgb room = {room_for_veil(scene, (sr_rgb){1, 0, 0}),
                         room_for_veil(scene, (sr_rgb){0, 1, 0}),
                         room_for_veil(scene, (sr_rgb){0, 0, 1})};
    sr_rgb most = {0, 0, 0};
    for (int n = 0; n <= MIXES; n++) {
        const float even = (float)n / MIXES;
        const sr_rgb tint = {sr_mix((float)neutral.v[0], 1, even),
                             sr_mix((float)neutral.v[1], 1, even),
                             sr_mix((float)neutral.v[2], 1, even)};
        const float times = sr_darkest((sr_rgb){room.r / tint.r, room.g / tint.g, room.b / tint.b});
        if (times * (tint.r + tint.g + tint.b) > most.r + most.g + most.b)
            most = (sr_rgb){times * tint.r, times * tint.g, times * tint.b};
    }
    return most;
}

/* Brightness as it would be shown, but for the tone curve. */
typedef struct {
    float dark, low, median, high; /* quantiles of luminance */
    float bright, light, top;      /* of the brightest channel */
    float middle;                  /* as in sr_estimate_gain */
} levels;

static levels measure_levels(const sr_scene *scene, sr_vec3 neutral, sr_rgb veil,
                             const sr_tone_wish *bracket, float gain)
{
    const int count = spot_count(scene);
    const float white = gain * scene->headroom;
    float lumas[MOST_SPOTS], peaks[MOST_SPOTS], roots = 0;
    for (int n = 0; n < count; n++) {
        const sr_rgb seen = spot_of(scene, n);
        const sr_rgb c = {gain * (seen.r - veil.r) / (float)neutral.v[0],
                          gain * (seen.g - veil.g) / (float)neutral.v[1],
                          gain * (seen.b - veil.b) / (float)neutral.v[2]};
        const float luma = sr_clamp(0.3f * c.r + 0.6f * c.g + 0.1f * c.b, 1e-7f, white);
        const float lift = bracket->range > 0 ? exp2f(sr_wished_gain(bracket, log2f(luma))) : 1;
        lumas[n] = lift * luma;
        peaks[n] = lift * sr_clamp(sr_brightest(c), luma, white);
        roots += sqrtf(lumas[n]);
    }
    levels found = {.middle = sr_square(roots / (float)count)};
    found.dark = sr_quantile(lumas, count, 0.005f);
    found.low = sr_quantile(lumas, count, 0.25f);
    found.median = sr_quantile(lumas, count, 0.5f);
    found.high = sr_quantile(lumas, count, 0.75f);
    found.bright = sr_quantile(peaks, count, 0.92f);
    found.light = sr_quantile(peaks, count, 0.98f);
    found.top = sr_quantile(peaks, count, 0.999f);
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
    const float emptiness = 1 - sr_ramp(log2f(seen->high / seen->low), 0.45f, 0.8f);
    const float lamps = sr_ramp(log2f(seen->top / seen->bright), 3, 4.5f);
    return sr_max(by_exposure, darkness * sr_max(emptiness, lamps));
}

/* A light scene is more often snow or paper than a mistake, and a developed frame has been exposed
 * by its camera once already. */
static float judge_exposure(const sr_scene *scene, const levels *seen, float key, float night)
{
    const float for_middle = log2f(key / seen->middle) - NIGHT_STOPS * night;
    const float for_lights = log2f((scene->is_developed ? 1 : 1.6f) / seen->light);
    const float stops = sr_min(for_middle, sr_max(for_lights, for_middle - 1));
    const float for_white = (1 - night) * sr_min(log2f(0.85f / seen->top), 0.7f);
    if (scene->is_developed)
        return sr_clamp(sr_mix(0.7f, 0.3f, night) * sr_max(stops, for_white), 0, MOST_STOPS);
    return stops > 0 ? sr_min(stops, MOST_STOPS) : sr_max(sr_mix(0.25f, 0.7f, night) * stops, -1);
}

/* A developed frame's camera has done most of the finishing. */
static void finish(const sr_frame *frame, const sr_scene *scene, const levels *seen, float key,
                   float clipping, sr_look *look)
{
    const float night = nightness(frame, seen, key), share = scene->is_developed ? 0.4f : 1;
    look->exposure = judge_exposure(scene, seen, key, night);
    const float raised = exp2f(look->exposure);
    const float white = raised * sr_min(1.5f * seen->top, 3 * seen->light);
    look->white = sr_min(raised * clipping, sr_clamp(white, 1, 4));
    look->shadows =
        0.8f * share * (1 - night) * sr_ramp(log2f(key / (raised * seen->low)), 1.7f, 5.5f);
    look->clarity = sr_max(look->clarity, 0.25f * share);
    const float flatness = share * (1 - sr_ramp(log2f(seen->light / seen->dark), 4, 8));
    look->contrast += 0.35f * flatness;
    /* Contrast brings colour with it. */
    look->saturation = sr_max(look->saturation, 0.06f * share) - 0.2f * flatness;
}

/* Shadows that are lifted take the black along. This brings it most of the way back, and
 * spares those that lie where the camera put them. `range` is a bracket's, in stops. */
static float judge_blacks(const sr_look *look, const levels *seen, float range, bool is_curved)
{
    const float exposed = seen->dark * exp2f(look->exposure);
    const sr_tone_wish lift = {.shadows = look->shadows};
    const float shown = exposed * exp2f(sr_wished_gain(&lift, log2f(exposed)));
    const float lifted = sr_ramp(log2f(shown / seen->dark) + range, 0, 1.5f);
    return -0.45f * lifted * sr_ramp(sqrtf(is_curved ? 1.3f * shown : shown), 0.04f, 0.16f);
}

sr_look sr_judge_look(const sr_frame *frame, const superres_settings *settings,
                      const sr_scene *scene)
{
    const bool is_automatic = settings->look == SUPERRES_LOOK_AUTO;
    const bool is_bracket = scene->range > 0 && sr_is_toned(settings);
    if (!scene->pixels || !(is_automatic || is_bracket))
        return (sr_look){0};
    const bool is_curved =
        !scene->is_developed && sr_is_toned(settings) && settings->tone == SUPERRES_TONE_DEFAULT;
    const float gain = sr_plain_gain(frame, settings, scene);
    const sr_tone_wish bracket = sr_bracket_wish(settings, scene, gain);
    const sr_vec3 neutral = sr_neutral_as_shot(frame);

    /* What the lift of a bracket's shadows takes from its contrast is given back. */
    const float flattened = is_bracket ? sr_ramp(scene->range, 0, 3) : 0;
    sr_look look = {.veil = sr_estimate_veil(scene, neutral),
                    .clarity = 0.35f * flattened,
                    .contrast = 0.2f * flattened,
                    .saturation = 0.1f * flattened};
    const levels seen = measure_levels(scene, neutral, look.veil, &bracket, gain);
    if (is_automatic && seen.top > 1e-6f)
        finish(frame, scene, &seen, is_curved ? RAW_KEY : DEVELOPED_KEY, gain * scene->headroom,
               &look);
    look.blacks = judge_blacks(&look, &seen, is_bracket ? scene->range : 0, is_curved);
    return look;
}
