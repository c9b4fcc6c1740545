#include "scene.h"

#include <math.h>

static const sr_mat3 SRGB_TO_XYZ = {
    {0.412391, 0.357584, 0.180481, 0.212639, 0.715169, 0.072192, 0.019331, 0.119195, 0.950532}};
static const sr_mat3 XYZ_TO_CAMERA = {{0.67, -0.06, -0.10, -0.43, 1.25, 0.20, -0.09, 0.22, 0.57}};

void check_color(sr_rgb color, sr_rgb expected, double tolerance, const char *file, int line)
{
    check_near(color.r, expected.r, tolerance, "red", file, line);
    check_near(color.g, expected.g, tolerance, "green", file, line);
    check_near(color.b, expected.b, tolerance, "blue", file, line);
}

sr_rgb photograph(sr_rgb linear_srgb)
{
    const sr_mat3 to_camera = sr_mat3_product(XYZ_TO_CAMERA, SRGB_TO_XYZ);
    const double green_of_white = sr_mat3_apply(to_camera, (sr_vec3){{1, 1, 1}}).v[1];
    float matrix[9];
    sr_mat3_to_floats(sr_mat3_scaled(to_camera, 1 / green_of_white), matrix);
    return sr_apply_matrix(matrix, linear_srgb);
}

sr_frame daylight_camera(void)
{
    const sr_rgb white = photograph(grey(1));
    sr_frame frame = {.info = {.channels = 3, .neutral = {white.r, white.g, white.b}},
                      .color = {.illuminant_count = 1, .illuminants = {{.illuminant = 21}}}};
    sr_mat3_to_floats(XYZ_TO_CAMERA, frame.color.illuminants[0].xyz_to_camera);
    return frame;
}

sr_rgb grey(float level)
{
    return (sr_rgb){level, level, level};
}

sr_rgb develop(const sr_color_transform *transform, sr_rgb camera)
{
    float rgb[3][SR_LANES] = {{camera.r}, {camera.g}, {camera.b}};
    sr_apply_color(transform, &(sr_tone_map){0}, 0, 0, rgb);
    return sr_lane_color(rgb, 0);
}

sr_color_transform transform_of(const sr_frame *frame, superres_settings settings, float headroom)
{
    settings.saturation = 1;
    return sr_color_transform_for(frame, &settings, &(sr_scene){.headroom = headroom});
}
