#include "color/lens.h"

#include <stdio.h>

#include "kernels/local_tone.h"

static const float MOST_GAIN = 16;

static float at_radius(const float table[SR_LENS_STEPS + 1], float radius)
{
    const float at = sr_clamp(radius * SR_LENS_STEPS, 0, SR_LENS_STEPS - 1e-3f);
    return sr_mix(table[(int)at], table[(int)at + 1], at - floorf(at));
}

/* DNG's polynomial through four radii, spaced so that it strays least between them. */
static sr_lens_terms fit_terms(const sr_lens_profile *profile)
{
    static const float radii[4] = {0.25f, 0.5625f, 0.828125f, 0.984375f};
    float slopes[4];
    for (int n = 0; n < 4; n++)
        slopes[n] = at_radius(profile->drawn_at, radii[n]) / radii[n];
    for (int order = 1; order < 4; order++)
        for (int n = 3; n >= order; n--)
            slopes[n] =
                (slopes[n] - slopes[n - 1]) / (sr_square(radii[n]) - sr_square(radii[n - order]));
    sr_lens_terms terms = {0};
    for (int n = 3; n >= 0; n--)
        for (int k = 3; k >= 0; k--)
            terms.radial[k] =
                (k ? terms.radial[k - 1] : slopes[n]) - sr_square(radii[n]) * terms.radial[k];
    return terms;
}

/* Makes the edges, which lie from `nearest` to 1 from the middle, touch those of the frame. */
static void fill_frame(sr_lens_terms *terms, float nearest)
{
    float *k = terms->radial, most = 0;
    for (int n = 0; n <= SR_LENS_STEPS; n++) {
        const float r2 = sr_square(sr_mix(nearest, 1, (float)n / SR_LENS_STEPS));
        most = sr_max(most, k[0] + r2 * (k[1] + r2 * (k[2] + r2 * k[3])));
    }
    for (int n = 0; n < 4; n++)
        k[n] /= most;
}

static void fill_gains(const sr_frame *frame, const sr_lens_profile *profile, sr_lens_warp whole,
                       sr_lens *lens)
{
    const sr_shading *own = &frame->shading;
    const float right = (float)frame->info.width - 1, bottom = (float)frame->info.height - 1;
    const sr_placement grid = {own->columns,
                               own->rows,
                               {0, (float)(own->columns - 1) / right, 0},
                               {0, 0, (float)(own->rows - 1) / bottom}};
    for (int n = 0; n < SR_LENS_NODES * SR_LENS_NODES; n++) {
        const int column = n % SR_LENS_NODES, row = n / SR_LENS_NODES;
        float x = right * (float)column / (SR_LENS_NODES - 1);
        float y = bottom * (float)row / (SR_LENS_NODES - 1);
        if (lens->warp.radius > 0)
            sr_through_lens(&lens->warp, SUPERRES_GREEN, &x, &y);
        const float radius = hypotf(x - whole.center_x, y - whole.center_y) / whole.radius;
        const float added =
            lens->adds_shading ? sr_clamp(at_radius(profile->gains, radius), 0.5f, MOST_GAIN) : 1;
        const sr_among among =
            own->gains ? sr_place_pixel(&grid, (int)lroundf(x), (int)lroundf(y)) : (sr_among){0};
        for (int c = 0; c < 3; c++)
            lens->gains[3 * n + c] = own->gains ? sr_blend_nodes(own->gains, 3, c, &among) : added;
    }
}

void sr_apply_lens_profile(const sr_frame *frame, const sr_lens_profile *profile, sr_lens *lens)
{
    const bool is_raw = !frame->color.already_toned;
    const sr_notes *notes = &frame->capture.notes;
    lens->adds_warp = profile->has_distortion && !frame->warp.present && !notes->is_undistorted &&
                      (is_raw || profile->is_on_reflex);
    lens->adds_shading =
        profile->has_vignetting && !frame->shading.gains && !notes->is_unvignetted && is_raw;

    const float across = (float)(frame->crop.width - 1) / 2,
                down = (float)(frame->crop.height - 1) / 2;
    sr_lens_warp added = {.center_x = (float)frame->crop.x + across,
                          .center_y = (float)frame->crop.y + down,
                          .radius = hypotf(across, down)};
    if (lens->adds_warp) {
        added.colors[0] = fit_terms(profile);
        fill_frame(&added.colors[0], sr_min(across, down) / added.radius);
        added.colors[2] = added.colors[1] = added.colors[0];
    }
    lens->warp = lens->adds_warp ? added : sr_warp_of(frame);
    fill_gains(frame, profile, added, lens);

    if (lens->adds_warp || lens->adds_shading)
        snprintf(lens->remark, sizeof lens->remark, "correcting the %s%s%s of the lens %s",
                 lens->adds_warp ? "distortion" : "",
                 lens->adds_warp && lens->adds_shading ? " and " : "",
                 lens->adds_shading ? "vignetting" : "", profile->name);
    else
        snprintf(lens->remark, sizeof lens->remark,
                 "the lens %s is taken as corrected already, by %s", profile->name,
                 is_raw ? "the file" : "the camera");
}

void sr_correct_lens(const sr_frame *frame, bool insists, sr_lens *lens)
{
    lens->adds_warp = lens->adds_shading = false;
    lens->remark[0] = '\0';
    if ((frame->color.already_toned && !insists) || (frame->warp.present && frame->shading.gains))
        return;
    sr_lens_profile profile = {0};
    const char *failure = sr_find_lens_profile(frame, &profile);
    const char *camera = frame->info.camera[0] ? frame->info.camera : "an unnamed camera";
    if (!failure)
        sr_apply_lens_profile(frame, &profile, lens);
    else if (frame->capture.lens[0])
        snprintf(lens->remark, sizeof lens->remark, "no profile for the lens %s on %s: %s",
                 frame->capture.lens, camera, failure);
    else if (insists || frame->capture.focal_length > 0)
        snprintf(lens->remark, sizeof lens->remark, "no profile for the lens of %s: %s", camera,
                 failure);
}
