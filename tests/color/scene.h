/* A made-up camera, and the develop kernel's colour for one pixel. */
#ifndef TESTS_COLOR_SCENE_H
#define TESTS_COLOR_SCENE_H

#include "color/camera.h"
#include "color/local_tone.h"
#include "tests/near.h"

#define assert_color(color, expected, tolerance)                                                   \
    check_color(color, expected, tolerance, __FILE__, __LINE__)

void check_color(sr_rgb color, sr_rgb expected, double tolerance, const char *file, int line);

/* Calibrated for D65 and shot under it; green is its most sensitive channel. */
sr_frame daylight_camera(void);

/* What `daylight_camera` records of a linear sRGB colour. */
sr_rgb photograph(sr_rgb linear_srgb);

sr_rgb grey(float level);
sr_rgb develop(const sr_color_transform *transform, sr_rgb camera);

/* For a scene without pixels, at the default saturation. */
sr_color_transform transform_of(const sr_frame *frame, superres_settings settings, float headroom);

#endif
