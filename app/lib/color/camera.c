#include "color/camera.h"

#include <math.h>
#include <string.h>

#include "color/temperature.h"

enum { LIGHT_SOURCE_D65 = 21 };

static const sr_vec3 ONES = {{1, 1, 1}};

/* The matrices for one light. */
typedef struct {
    sr_mat3 xyz_to_camera; /* of this very camera, with its calibration and analog balance */
    sr_mat3 calibration;   /* from the model's reference camera to this one */
    sr_mat3 forward;
} camera_model;

static bool is_positive(const float *values, int count)
{
    for (int i = 0; i < count; i++)
        if (!(values[i] > 0) || !isfinite(values[i]))
            return false;
    return true;
}

static bool is_matrix(const float values[9])
{
    return sr_mat3_is_invertible(sr_mat3_from_floats(values));
}

static bool is_forward_matrix(const float values[9])
{
    const sr_vec3 white = sr_mat3_apply(sr_mat3_from_floats(values), ONES);
    return is_matrix(values) && white.v[0] > 0 && white.v[1] > 0 && white.v[2] > 0;
}

/* The forward matrix makes white balance a plain scaling of the channels. */
static sr_illuminant_tags srgb_illuminant(void)
{
    sr_illuminant_tags light = {.illuminant = LIGHT_SOURCE_D65};
    sr_mat3_to_floats(sr_mat3_inverse(sr_space_to_xyz(SUPERRES_COLOR_SRGB)), light.xyz_to_camera);
    sr_mat3_to_floats(sr_space_to_d50(SUPERRES_COLOR_SRGB), light.forward);
    return light;
}

static double kelvin_of(const sr_illuminant_tags *light)
{
    const float *xy = light->light_xy;
    return is_positive(xy, 2) ? sr_temperature_of_white((sr_chromaticity){xy[0], xy[1]}).kelvin
                              : sr_illuminant_kelvin(light->illuminant);
}

sr_color_tags sr_usable_color_tags(const sr_color_tags *tags)
{
    sr_color_tags usable = *tags;
    sr_illuminant_tags *lights = usable.illuminants;
    int count = 0;
    for (int i = 0; i < tags->illuminant_count && i < 2; i++)
        if (is_matrix(tags->illuminants[i].xyz_to_camera))
            lights[count++] = tags->illuminants[i];
    if (count == 0)
        lights[count++] = srgb_illuminant();
    const double first = kelvin_of(&lights[0]);
    const double last = kelvin_of(&lights[count - 1]);
    usable.illuminant_count = first > 0 && last > 0 && first != last ? 2 : 1;
    if (usable.illuminant_count == 1)
        lights[1] = lights[0];

    for (int i = 0; i < 2; i++) {
        if (!is_matrix(lights[i].calibration))
            sr_mat3_to_floats(sr_mat3_identity(), lights[i].calibration);
        if (!is_forward_matrix(lights[i].forward))
            memset(lights[i].forward, 0, sizeof lights[i].forward);
    }
    for (int i = 0; i < 2; i++)
        if (!is_matrix(lights[i].forward))
            memcpy(lights[i].forward, lights[1 - i].forward, sizeof lights[i].forward);
    if (!is_positive(tags->analog_balance, 3))
        sr_vec3_to_floats(ONES, usable.analog_balance);
    usable.baseline_exposure =
        isfinite(tags->baseline_exposure) ? sr_clamp(tags->baseline_exposure, -16, 16) : 0;
    return usable;
}

/* Blends the two illuminants by inverse temperature, and never goes beyond either. */
static camera_model model_for(const sr_color_tags *given, sr_chromaticity white)
{
    const sr_color_tags tags = sr_usable_color_tags(given);
    const sr_illuminant_tags *a = &tags.illuminants[0], *b = &tags.illuminants[1];
    double share = 0;
    if (tags.illuminant_count == 2) {
        const double from = 1 / kelvin_of(a);
        const double to = 1 / kelvin_of(b);
        share = fmin(fmax((1 / sr_temperature_of_white(white).kelvin - from) / (to - from), 0), 1);
    }
    const sr_mat3 of_this_camera = strcmp(tags.camera_signature, tags.profile_signature) != 0
                                       ? sr_mat3_identity()
                                       : sr_mat3_mix(sr_mat3_from_floats(a->calibration),
                                                     sr_mat3_from_floats(b->calibration), share);
    const sr_mat3 calibration =
        sr_mat3_product(sr_mat3_diagonal(sr_vec3_from_floats(tags.analog_balance)), of_this_camera);
    const sr_mat3 matrix = sr_mat3_mix(sr_mat3_from_floats(a->xyz_to_camera),
                                       sr_mat3_from_floats(b->xyz_to_camera), share);
    return (camera_model){
        sr_mat3_product(calibration, matrix), calibration,
        sr_mat3_mix(sr_mat3_from_floats(a->forward), sr_mat3_from_floats(b->forward), share)};
}

sr_vec3 sr_as_neutral(sr_vec3 camera)
{
    const double largest = fmax(camera.v[0], fmax(camera.v[1], camera.v[2]));
    if (!(largest > 0) || !isfinite(largest))
        return ONES;
    for (int i = 0; i < 3; i++)
        camera.v[i] = fmax(camera.v[i] / largest, 0.01);
    return camera;
}

sr_vec3 sr_neutral_as_shot(const sr_frame *frame)
{
    const float *xy = frame->color.white_xy;
    if (is_positive(frame->info.neutral, 3))
        return sr_as_neutral(sr_vec3_from_floats(frame->info.neutral));
    if (is_positive(xy, 2) && xy[0] + xy[1] < 1)
        return sr_neutral_of_white(&frame->color, (sr_chromaticity){xy[0], xy[1]});
    if (frame->color.illuminant_count == 0)
        return ONES;
    return sr_neutral_of_white(&frame->color, sr_space_of(SUPERRES_COLOR_SRGB)->white);
}

sr_vec3 sr_neutral_of_white(const sr_color_tags *tags, sr_chromaticity white)
{
    return sr_as_neutral(sr_mat3_apply(model_for(tags, white).xyz_to_camera, sr_xyz_of(white)));
}

/* The matrix depends on the white that is sought, so this iterates. */
sr_chromaticity sr_white_of_neutral(const sr_color_tags *tags, sr_vec3 neutral)
{
    sr_chromaticity white = sr_d50();
    for (int pass = 0; pass < 30; pass++) {
        const sr_vec3 xyz =
            sr_mat3_apply(sr_mat3_inverse(model_for(tags, white).xyz_to_camera), neutral);
        const double sum = xyz.v[0] + xyz.v[1] + xyz.v[2];
        if (!(xyz.v[0] > 0 && xyz.v[1] > 0 && sum > 0))
            break;
        const sr_chromaticity last = white;
        white = (sr_chromaticity){xyz.v[0] / sum, xyz.v[1] / sum};
        if (fabs(white.x - last.x) + fabs(white.y - last.y) < 1e-7)
            break;
    }
    return white;
}

sr_mat3 sr_balanced_to_d50(const sr_color_tags *tags, sr_vec3 neutral)
{
    const sr_chromaticity white = sr_white_of_neutral(tags, neutral);
    const camera_model model = model_for(tags, white);
    sr_mat3 to_xyz = sr_mat3_product(sr_adapt_to_d50(white), sr_mat3_inverse(model.xyz_to_camera));
    if (sr_mat3_is_invertible(model.forward)) {
        const sr_mat3 to_reference = sr_mat3_inverse(model.calibration);
        const sr_mat3 balance = sr_mat3_gains(sr_mat3_apply(to_reference, neutral), ONES);
        to_xyz = sr_mat3_product(model.forward, sr_mat3_product(balance, to_reference));
    }
    to_xyz = sr_mat3_product(to_xyz, sr_mat3_diagonal(neutral));
    /* Sets the scale, and keeps grey grey under a forward matrix that misses D50 a little. */
    to_xyz =
        sr_mat3_product(sr_mat3_gains(sr_mat3_apply(to_xyz, ONES), sr_xyz_of(sr_d50())), to_xyz);
    return sr_mat3_is_invertible(to_xyz) ? to_xyz : sr_space_to_d50(SUPERRES_COLOR_SRGB);
}
