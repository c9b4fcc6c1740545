#include "color/spaces.h"

#include <math.h>

// clang-format off
#define D50 {0.345703, 0.358539}
#define D65 {0.3127, 0.3290}
#define SRGB_PRIMARIES {{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}}
#define SRGB_TRANSFER {0.0031308, 12.92, 1.055, 1 / 2.4}
#define NO_TRANSFER {0, 1, 1, 1}

static const sr_color_space spaces[] = {
    [SUPERRES_COLOR_SRGB] = {"sRGB", SRGB_PRIMARIES, D65, SRGB_TRANSFER},
    [SUPERRES_COLOR_DISPLAY_P3] = {"Display P3",
        {{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}, D65, SRGB_TRANSFER},
    [SUPERRES_COLOR_ADOBE_RGB] = {"Compatible with Adobe RGB (1998)",
        {{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}}, D65, {0, 1, 1, 256 / 563.0}},
    [SUPERRES_COLOR_PROPHOTO] = {"ProPhoto RGB",
        {{0.7347, 0.2653}, {0.1596, 0.8404}, {0.0366, 0.0001}}, D50, {1 / 512.0, 16, 1, 1 / 1.8}},
    [SUPERRES_COLOR_REC2020] = {"Rec. 2020",
        {{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}, D65, {0.018054, 4.5, 1.099297, 0.45}},
    [SUPERRES_COLOR_LINEAR] = {"Linear sRGB", SRGB_PRIMARIES, D65, NO_TRANSFER},
    [SUPERRES_COLOR_CAMERA] = {"Linear camera RGB", SRGB_PRIMARIES, D65, NO_TRANSFER},
};
// clang-format on

const sr_color_space *sr_space_of(superres_color color)
{
    return &spaces[color];
}

/* Interpolates at Chebyshev's extrema, which include both ends, by divided differences. */
sr_encoder sr_encoder_for(sr_transfer_curve transfer)
{
    enum { LAST = SR_ENCODER_TERMS - 1 };
    const double first = pow(transfer.threshold, 0.25);
    double roots[SR_ENCODER_TERMS], terms[SR_ENCODER_TERMS];
    for (int i = 0; i <= LAST; i++) {
        roots[i] = first + (1 - first) * (1 - cos(M_PI * i / LAST)) / 2;
        terms[i] = transfer.scale * (pow(roots[i], 4 * transfer.exponent) - 1) + 1;
    }
    for (int order = 1; order <= LAST; order++)
        for (int i = LAST; i >= order; i--)
            terms[i] = (terms[i] - terms[i - 1]) / (roots[i] - roots[i - order]);
    /* From Newton's form to plain powers. */
    for (int node = LAST - 1; node >= 0; node--)
        for (int i = node; i < LAST; i++)
            terms[i] -= roots[node] * terms[i + 1];

    sr_encoder encoder = {.threshold = (float)transfer.threshold, .slope = (float)transfer.slope};
    for (int i = 0; i <= LAST; i++)
        encoder.terms[i] = (float)terms[i];
    return encoder;
}

sr_chromaticity sr_d50(void)
{
    return (sr_chromaticity)D50;
}

sr_vec3 sr_xyz_of(sr_chromaticity color)
{
    return (sr_vec3){{color.x / color.y, 1, (1 - color.x - color.y) / color.y}};
}

sr_mat3 sr_space_to_xyz(superres_color color)
{
    const sr_color_space *space = sr_space_of(color);
    sr_mat3 primaries;
    for (int column = 0; column < 3; column++) {
        const sr_chromaticity primary = space->primaries[column];
        primaries.m[column] = primary.x;
        primaries.m[3 + column] = primary.y;
        primaries.m[6 + column] = 1 - primary.x - primary.y;
    }
    const sr_vec3 amounts = sr_mat3_apply(sr_mat3_inverse(primaries), sr_xyz_of(space->white));
    return sr_mat3_product(primaries, sr_mat3_diagonal(amounts));
}

sr_mat3 sr_space_to_d50(superres_color color)
{
    return sr_mat3_product(sr_adapt_to_d50(sr_space_of(color)->white), sr_space_to_xyz(color));
}

sr_mat3 sr_adapt_to_d50(sr_chromaticity white)
{
    const sr_mat3 to_cones = {
        {0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296}};
    const sr_mat3 gains = sr_mat3_gains(sr_mat3_apply(to_cones, sr_xyz_of(white)),
                                        sr_mat3_apply(to_cones, sr_xyz_of(sr_d50())));
    return sr_mat3_product(sr_mat3_inverse(to_cones), sr_mat3_product(gains, to_cones));
}
