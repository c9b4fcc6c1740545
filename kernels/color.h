/* From camera RGB to the values that are stored. color/transform.c works out the numbers. */
#ifndef SR_KERNELS_COLOR_H
#define SR_KERNELS_COLOR_H

#include "kernels/math.h"

enum { SR_CURVE_SEGMENTS = 17 }; /* between 16 points and the two corners */

/* `slope * v` below `threshold`, else `scale * v ^ exponent - (scale - 1)`. */
typedef struct {
    float threshold, slope, scale, exponent;
} sr_transfer;

/* What a cubic adds to the curve over `width` from `start`. */
typedef struct {
    float start, width, linear, quadratic, cubic;
} sr_curve_segment;

typedef struct {
    float gain;
    int32_t is_camera; /* only `gain` applies, and sr_apply_color is not called */
    int32_t has_curve; /* the user's curve stands in for the default one */
    int32_t is_toned;  /* either curve applies */

    sr_rgb balance;      /* gains, the least being 1 */
    float inverse_clip;  /* of the level where the camera's channels clip; 0 mends nothing */
    float to_working[9]; /* balanced camera RGB to exposed linear ProPhoto, row by row */
    float to_output[9];

    float squeeze, squeeze_scale; /* v becomes scale * log2(1 + squeeze * v), unless it is 0 */
    float shoulder;               /* the default curve's gain in the midtones; at least 1 */
    float curve_black;
    sr_curve_segment curve[SR_CURVE_SEGMENTS];
    sr_transfer transfer;
} sr_color_transform;
SR_ASSERT_SIZE(sr_color_transform, 476);

SR_INLINE float sr_brightest(sr_rgb c)
{
    return sr_max(c.r, sr_max(c.g, c.b));
}

SR_INLINE float sr_darkest(sr_rgb c)
{
    return sr_min(c.r, sr_min(c.g, c.b));
}

SR_INLINE sr_rgb sr_apply_matrix(const float m[9], sr_rgb c)
{
    const sr_rgb out = {m[0] * c.r + m[1] * c.g + m[2] * c.b, m[3] * c.r + m[4] * c.g + m[5] * c.b,
                        m[6] * c.r + m[7] * c.g + m[8] * c.b};
    return out;
}

/* Balances the camera's channels. A clipped one is only a lower bound, and left alone it would tint
 * the highlight, so colour gives way to white as the weakest channel nears the clip level too. The
 * brightest channel sets that white, which keeps the shading that red and blue still record. */
SR_INLINE sr_rgb sr_balance_color(const sr_color_transform *t, sr_rgb camera)
{
    const sr_rgb c = {camera.r * t->balance.r, camera.g * t->balance.g, camera.b * t->balance.b};
    const float clipped = sr_ramp(sr_brightest(camera) * t->inverse_clip, 0.85f, 0.98f);
    const float pale = sr_ramp(sr_darkest(c) * t->inverse_clip, 0.45f, 0.98f);
    const float share = clipped * pale, white = sr_brightest(c);
    const sr_rgb out = {sr_mix(c.r, white, share), sr_mix(c.g, white, share),
                        sr_mix(c.b, white, share)};
    return out;
}

/* The factor that brings a range wider than the display's under 1; `v` is positive. */
SR_INLINE float sr_squeeze_factor(const sr_color_transform *t, float v)
{
    const float lit = sr_max(v, 1e-4f);
    const float factor = t->squeeze_scale * sr_log2(1.0f + t->squeeze * lit) / lit;
    return t->squeeze > 0.0f ? factor : 1.0f;
}

/* Linear, 0 to 1, in and out: a toe that deepens the shadows, then a shoulder as of film. */
SR_INLINE float sr_default_tone(const sr_color_transform *t, float v)
{
    const float toe = 0.03f, black_slope = 0.4f;
    const float above = v * (v + black_slope * toe) * ((1.0f + toe) / (1.0f + black_slope * toe));
    const float below = v + toe;
    return t->shoulder * above /
           sr_sqrt(sr_square(below) + (sr_square(t->shoulder) - 1.0f) * sr_square(above));
}

SR_INLINE float sr_encode(sr_transfer transfer, float v)
{
    const float curved = transfer.scale * (sr_pow(v, transfer.exponent) - 1.0f) + 1.0f;
    return v < transfer.threshold ? transfer.slope * v : curved;
}

/* Linear, 0 to 1, in and out; the curve itself runs over sRGB-coded values. */
SR_INLINE float sr_user_tone(const sr_color_transform *t, float v)
{
    const sr_transfer srgb = {0.0031308f, 12.92f, 1.055f, 1.0f / 2.4f};
    const float coded = sr_encode(srgb, v);
    float sum = t->curve_black;
    SR_UNROLL
    for (int i = 0; i < SR_CURVE_SEGMENTS; i++) {
        const sr_curve_segment *s = &t->curve[i];
        const float along = sr_clamp(coded - s->start, 0.0f, s->width);
        sum += along * (s->linear + along * (s->quadratic + along * s->cubic));
    }
    const float curved = sr_pow((sum + 0.055f) * (1.0f / 1.055f), 2.4f);
    return sum < 0.04045f ? sum * (1.0f / 12.92f) : curved;
}

/* Curves the brightest and the darkest channel and keeps the third's place between them, so that
 * hue holds while contrast adds saturation and the shoulder takes it away. */
SR_INLINE sr_rgb sr_apply_tone(const sr_color_transform *t, sr_rgb linear, bool has_curve)
{
    const sr_rgb c = {sr_max(linear.r, 0.0f), sr_max(linear.g, 0.0f), sr_max(linear.b, 0.0f)};
    const float high = sr_brightest(c), low = sr_darkest(c), factor = sr_squeeze_factor(t, high);
    const float high_in = sr_min(high * factor, 1.0f), low_in = sr_min(low * factor, 1.0f);
    const float high_out = has_curve ? sr_user_tone(t, high_in) : sr_default_tone(t, high_in);
    const float low_out = has_curve ? sr_user_tone(t, low_in) : sr_default_tone(t, low_in);
    const float slope = (high_out - low_out) / sr_max(high - low, 1e-12f);
    const sr_rgb out = {t->is_toned ? low_out + (c.r - low) * slope : linear.r,
                        t->is_toned ? low_out + (c.g - low) * slope : linear.g,
                        t->is_toned ? low_out + (c.b - low) * slope : linear.b};
    return out;
}

/* sr_apply_color for a loop that is compiled once for each value of `t->has_curve`: a vectorised
 * loop would otherwise pay for both curves. */
SR_INLINE sr_rgb sr_apply_color_with(const sr_color_transform *t, sr_rgb camera, bool has_curve)
{
    const sr_rgb working = sr_apply_matrix(t->to_working, sr_balance_color(t, camera));
    const sr_rgb c = sr_apply_matrix(t->to_output, sr_apply_tone(t, working, has_curve));
    const sr_rgb out = {sr_encode(t->transfer, c.r), sr_encode(t->transfer, c.g),
                        sr_encode(t->transfer, c.b)};
    return out;
}

/* `camera` is linear and not balanced; the reference's white is 1. The result is not clamped. */
SR_INLINE sr_rgb sr_apply_color(const sr_color_transform *t, sr_rgb camera)
{
    return sr_apply_color_with(t, camera, t->has_curve != 0);
}

#endif
