#include "color/transform.h"

#include <float.h>
#include <math.h>

#include "color/automatic.h"
#include "color/camera.h"
#include "color/temperature.h"
#include "color/tone.h"

/* Tone is applied in one space whatever the output's, so that all outputs show the same colours. */
static const superres_color WORKING_SPACE = SUPERRES_COLOR_PROPHOTO;

/* Where automatic exposure puts a scene's middle, before the default tone and without it. */
static const double TONED_KEY = 0.1, PLAIN_KEY = 0.18;
static const double MAX_AUTOMATIC_EV = 10, MAX_AUTOMATIC_TINT = 50;

/* How the scene's range is brought to the display, before the user's exposure. */
typedef struct {
    superres_tone tone; /* DEFAULT only where that curve applies */
    double gain;
    double white; /* what the tone curve takes to 1, after `gain` */
} rendering;

static rendering rendering_for(const sr_frame *frame, const superres_settings *settings,
                               const sr_scene *scene)
{
    if (settings->color == SUPERRES_COLOR_CAMERA)
        return (rendering){SUPERRES_TONE_NONE, 1, 1};
    const double baseline = exp2f(sr_usable_color_tags(&frame->color).baseline_exposure);
    const bool is_default = settings->tone == SUPERRES_TONE_DEFAULT;
    if (settings->tone == SUPERRES_TONE_NONE ||
        (is_default && settings->color == SUPERRES_COLOR_LINEAR))
        return (rendering){SUPERRES_TONE_NONE, baseline, 1};

    /* A bracket's longer frames were taken for the shadows, so go halfway to their exposure. */
    const double lift = sqrt(fmax(scene->longest, 1)), range = lift * fmax(scene->headroom, 1);
    if (is_default && !frame->color.already_toned)
        return (rendering){SUPERRES_TONE_DEFAULT, baseline * lift, range * baseline};
    const bool is_plain = is_default && range == 1;
    return (rendering){is_plain ? SUPERRES_TONE_NONE : SUPERRES_TONE_CURVE, baseline * lift, range};
}

bool sr_color_needs_scene(const superres_settings *settings)
{
    return settings->auto_exposure || settings->balance == SUPERRES_BALANCE_AUTO;
}

static sr_vec3 neutral_for(const sr_frame *frame, const superres_settings *settings,
                           const sr_scene *scene)
{
    const superres_frame_info *info = &frame->info;
    if (info->channels == 1 && info->pattern_width == 0)
        return (sr_vec3){{1, 1, 1}};
    if (settings->balance == SUPERRES_BALANCE_KELVIN) {
        const sr_temperature light = {settings->kelvin, settings->tint};
        return sr_neutral_of_white(&frame->color, sr_white_of_temperature(light));
    }
    const sr_vec3 shot = sr_neutral_as_shot(frame);
    if (settings->balance == SUPERRES_BALANCE_SHOT || !scene->pixels)
        return shot;
    const sr_vec3 estimate = sr_estimate_neutral(scene, shot);
    if (frame->color.illuminant_count == 0)
        return estimate;
    /* A calibrated camera tells which colours a light can have; the rest is the scene's own. */
    sr_temperature light = sr_temperature_of_white(sr_white_of_neutral(&frame->color, estimate));
    light.tint = fmin(fmax(light.tint, -MAX_AUTOMATIC_TINT), MAX_AUTOMATIC_TINT);
    return sr_neutral_of_white(&frame->color, sr_white_of_temperature(light));
}

sr_color_choice sr_choose_color(const sr_frame *frame, const superres_settings *settings,
                                const sr_scene *scene)
{
    sr_color_choice choice = {.exposure = settings->exposure};
    const sr_vec3 neutral = neutral_for(frame, settings, scene);
    sr_vec3_to_floats(neutral, choice.neutral);
    if (settings->auto_exposure && scene->pixels) {
        const rendering plan = rendering_for(frame, settings, scene);
        const double key = plan.tone == SUPERRES_TONE_DEFAULT ? TONED_KEY : PLAIN_KEY;
        const double gain = sr_estimate_gain(scene, neutral, key, plan.white);
        if (gain > 0)
            choice.exposure += (float)fmin(log2(gain / plan.gain), MAX_AUTOMATIC_EV);
    }
    return choice;
}

sr_color_transform sr_color_transform_for(const sr_frame *frame, const superres_settings *settings,
                                          const sr_scene *scene)
{
    const sr_color_choice choice = sr_choose_color(frame, settings, scene);
    const rendering plan = rendering_for(frame, settings, scene);
    const sr_transfer_curve transfer = sr_space_of(settings->color)->transfer;
    sr_color_transform transform = {
        .gain = (float)(plan.gain * exp2f(choice.exposure)),
        .is_camera = settings->color == SUPERRES_COLOR_CAMERA,
        .balance = {1 / choice.neutral[0], 1 / choice.neutral[1], 1 / choice.neutral[2]},
        .clip = FLT_MAX,
        .is_encoded = transfer.exponent != 1,
        .encoder = sr_encoder_for(transfer),
    };
    /* Channels that clip at one level, as a JPEG's do, are white when blown without our help. */
    if (sr_brightest(transform.balance) > 1.001f) {
        transform.clip = sr_max(scene->headroom, 1);
        transform.inverse_clip = 1 / transform.clip;
    }

    const sr_mat3 from_working = sr_space_to_d50(WORKING_SPACE);
    const sr_mat3 to_d50 = sr_balanced_to_d50(&frame->color, sr_vec3_from_floats(choice.neutral));
    const sr_mat3 to_working = sr_mat3_product(sr_mat3_inverse(from_working), to_d50);
    sr_mat3_to_floats(sr_mat3_scaled(to_working, transform.gain), transform.to_working);
    sr_mat3_to_floats(
        sr_mat3_product(sr_mat3_inverse(sr_space_to_d50(settings->color)), from_working),
        transform.to_output);

    if (plan.tone == SUPERRES_TONE_DEFAULT)
        sr_set_default_tone(&transform, plan.white);
    else if (plan.tone == SUPERRES_TONE_CURVE)
        sr_set_user_tone(&transform, plan.white, settings->curve,
                         settings->tone == SUPERRES_TONE_CURVE ? settings->curve_points : 0);
    return transform;
}

void sr_shot_neutral(const sr_frame *frame, float neutral[3])
{
    sr_vec3_to_floats(sr_neutral_as_shot(frame), neutral);
}

void sr_neutral_to_kelvin(const sr_frame *frame, const float neutral[3], float *kelvin, float *tint)
{
    const sr_vec3 grey = sr_as_neutral(sr_vec3_from_floats(neutral));
    const sr_temperature light = sr_temperature_of_white(sr_white_of_neutral(&frame->color, grey));
    *kelvin = (float)light.kelvin;
    *tint = (float)light.tint;
}
