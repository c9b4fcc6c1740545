#include "color/transform.h"

#include <float.h>
#include <math.h>

#include "color/automatic.h"
#include "color/camera.h"
#include "color/look.h"
#include "color/temperature.h"
#include "color/tone.h"

/* Tone is applied in one space whatever the output's, so that all outputs show the same colours. */
static const superres_color WORKING_SPACE = SUPERRES_COLOR_PROPHOTO;

/* Where automatic exposure puts a scene's middle, before the default tone and without it. */
static const double TONED_KEY = 0.1, PLAIN_KEY = 0.18;
static const double MAX_AUTOMATIC_EV = 10;

/* How the scene's range is brought to the display, before the user's exposure. */
typedef struct {
    superres_tone tone; /* DEFAULT only where that curve applies */
    double gain;
    double white; /* what the tone curve takes to 1, after `gain` */
} rendering;

bool sr_is_toned(const superres_settings *settings)
{
    return settings->color != SUPERRES_COLOR_CAMERA && settings->tone != SUPERRES_TONE_NONE &&
           (settings->color != SUPERRES_COLOR_LINEAR || settings->tone == SUPERRES_TONE_CURVE);
}

static rendering rendering_for(const sr_frame *frame, const superres_settings *settings,
                               const sr_scene *scene)
{
    if (settings->color == SUPERRES_COLOR_CAMERA)
        return (rendering){SUPERRES_TONE_NONE, 1, 1};
    const double baseline = exp2f(sr_usable_color_tags(&frame->color).baseline_exposure);
    if (!sr_is_toned(settings))
        return (rendering){SUPERRES_TONE_NONE, baseline, 1};

    /* A bracket is shown as its shortest frame would be, until local tone lifts the shadows. */
    const double gain = baseline / (scene->range > 0 ? scene->headroom : 1);
    if (settings->tone == SUPERRES_TONE_CURVE)
        return (rendering){SUPERRES_TONE_CURVE, gain, 1};
    if (frame->color.already_toned)
        return (rendering){SUPERRES_TONE_NONE, gain, 1};
    return (rendering){SUPERRES_TONE_DEFAULT, gain, gain * scene->headroom};
}

float sr_plain_gain(const sr_frame *frame, const superres_settings *settings, const sr_scene *scene)
{
    return (float)rendering_for(frame, settings, scene).gain;
}

/* The default curve brightens a raw frame's midtones by a stop; a developed one gets no curve. */
sr_tone_wish sr_bracket_wish(const superres_settings *settings, const sr_scene *scene, float gain)
{
    return (sr_tone_wish){.white = log2f(gain * scene->headroom),
                          .range = sr_is_toned(settings) ? scene->range : 0,
                          .knee = scene->is_developed ? 0.4f : 1.3f};
}

sr_tone_wish sr_tone_wish_for(const superres_settings *settings, const sr_scene *scene, float gain)
{
    if (settings->color == SUPERRES_COLOR_CAMERA)
        return (sr_tone_wish){0};
    sr_tone_wish wish = sr_bracket_wish(settings, scene, gain);
    wish.highlights = settings->highlights;
    wish.shadows = settings->shadows + scene->look.shadows;
    wish.clarity = scene->look.clarity;
    return wish;
}

bool sr_color_needs_scene(const superres_settings *settings, float range)
{
    const sr_tone_wish wish =
        sr_tone_wish_for(settings, &(sr_scene){.headroom = 1, .range = range}, 1);
    return settings->auto_exposure || settings->balance == SUPERRES_BALANCE_AUTO ||
           settings->look == SUPERRES_LOOK_AUTO || sr_wishes_gain(&wish);
}

/* Moves the working space's colours toward their luminance, or away from it. */
static sr_mat3 saturating(double saturation)
{
    const sr_mat3 to_xyz = sr_space_to_d50(WORKING_SPACE);
    sr_mat3 matrix;
    for (int n = 0; n < 9; n++)
        matrix.m[n] = (1 - saturation) * to_xyz.m[3 + n % 3] + (n % 4 == 0 ? saturation : 0);
    return matrix;
}

static sr_temperature light_of(const sr_frame *frame, sr_vec3 neutral)
{
    return sr_temperature_of_white(sr_white_of_neutral(&frame->color, neutral));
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
    const sr_grey_guess guess = sr_estimate_neutral(scene, sr_estimate_veil(scene, shot), shot);
    const sr_temperature light =
        sr_likeliest_light(light_of(frame, guess.neutral), guess.support, light_of(frame, shot));
    return sr_neutral_of_white(&frame->color, sr_white_of_temperature(light));
}

sr_color_choice sr_choose_color(const sr_frame *frame, const superres_settings *settings,
                                const sr_scene *scene)
{
    sr_color_choice choice = {.exposure = settings->exposure};
    const sr_vec3 neutral = neutral_for(frame, settings, scene);
    sr_vec3_to_floats(neutral, choice.neutral);
    if (settings->look == SUPERRES_LOOK_AUTO) {
        choice.exposure += settings->color == SUPERRES_COLOR_CAMERA ? 0 : scene->look.exposure;
    } else if (settings->auto_exposure && scene->pixels) {
        const rendering plan = rendering_for(frame, settings, scene);
        const double key = plan.tone == SUPERRES_TONE_DEFAULT ? TONED_KEY : PLAIN_KEY;
        const sr_tone_wish bracket = sr_bracket_wish(settings, scene, 1);
        const double gain = sr_estimate_gain(scene, neutral, &bracket, key, plan.white);
        if (gain > 0)
            choice.exposure += (float)fmin(log2(gain / plan.gain), MAX_AUTOMATIC_EV);
    }
    return choice;
}

/* A black level is wrong by a few counts at most. */
static sr_rgb black_error(const sr_scene *scene, sr_vec3 neutral)
{
    const sr_rgb veil = sr_estimate_veil(scene, neutral);
    const float most = 0.003f * scene->headroom, share = most / sr_max(sr_brightest(veil), most);
    return (sr_rgb){share * veil.r, share * veil.g, share * veil.b};
}

/* Returns the gains that take white back to where it was. Automatic balance would raise the blue
 * of a wrong black level with the rest, so it leaves only the grey part of that. */
static sr_mat3 set_veil(sr_color_transform *transform, const superres_settings *settings,
                        const sr_scene *scene, sr_vec3 neutral)
{
    const bool greys = settings->balance == SUPERRES_BALANCE_AUTO && scene->pixels &&
                       sr_brightest(scene->look.veil) == 0;
    const sr_rgb veil = greys ? black_error(scene, neutral) : scene->look.veil;
    const sr_rgb balance = transform->balance,
                 balanced = {veil.r * balance.r, veil.g * balance.g, veil.b * balance.b};
    const float kept = greys ? sr_darkest(balanced) : 0;
    transform->veil = (sr_rgb){balanced.r - kept, balanced.g - kept, balanced.b - kept};
    const double white = scene->headroom;
    return sr_mat3_gains((sr_vec3){{white - transform->veil.r, white - transform->veil.g,
                                    white - transform->veil.b}},
                         (sr_vec3){{white, white, white}});
}

static void set_tone(sr_color_transform *transform, const superres_settings *settings,
                     rendering plan, const sr_look *look)
{
    if (plan.tone == SUPERRES_TONE_DEFAULT)
        sr_set_default_tone(transform, look->white > 0 ? look->white : plan.white);
    else if (sr_is_toned(settings))
        sr_set_squeeze(transform, look->white, 1);
    if (plan.tone == SUPERRES_TONE_CURVE)
        sr_set_user_tone(transform, settings->curve, settings->curve_points);
    const bool is_linear = settings->color == SUPERRES_COLOR_LINEAR;
    const float contrast = settings->contrast + (is_linear ? 0 : look->contrast);
    const float blacks = settings->blacks + (is_linear ? 0 : look->blacks);
    transform->contrast = exp2f(0.7f * contrast) - 1;
    transform->blacks = blacks * (blacks < 0 ? 0.3f : 0.15f);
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
        transform.clip = scene->headroom;
        transform.inverse_clip = 1 / transform.clip;
    }

    const sr_mat3 from_working = sr_space_to_d50(WORKING_SPACE);
    const sr_vec3 neutral = sr_vec3_from_floats(choice.neutral);
    const sr_mat3 to_d50 = sr_balanced_to_d50(&frame->color, neutral);
    const sr_mat3 to_working = sr_mat3_product(sr_mat3_inverse(from_working), to_d50);
    const sr_mat3 unveiled =
        sr_mat3_product(to_working, set_veil(&transform, settings, scene, neutral));
    sr_mat3_to_floats(sr_mat3_scaled(unveiled, transform.gain), transform.to_working);
    const sr_mat3 to_output =
        sr_mat3_product(sr_mat3_inverse(sr_space_to_d50(settings->color)), from_working);
    const double saturation = settings->saturation * (1.0 + scene->look.saturation);
    sr_mat3_to_floats(sr_mat3_product(to_output, saturating(saturation)), transform.to_output);

    set_tone(&transform, settings, plan, &scene->look);
    return transform;
}

void sr_shot_neutral(const sr_frame *frame, float neutral[3])
{
    sr_vec3_to_floats(sr_neutral_as_shot(frame), neutral);
}

void sr_neutral_to_kelvin(const sr_frame *frame, const float neutral[3], float *kelvin, float *tint)
{
    const sr_vec3 grey = sr_as_neutral(sr_vec3_from_floats(neutral));
    const sr_temperature light = light_of(frame, grey);
    *kelvin = (float)light.kelvin;
    *tint = (float)light.tint;
}
