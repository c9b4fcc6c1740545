/* From camera RGB to the values that are stored. color/transform.c works out the numbers. */
#ifndef SR_KERNELS_COLOR_H
#define SR_KERNELS_COLOR_H

#include "kernels/math.h"

enum {
    SR_CURVE_SEGMENTS = 17, /* between 16 points and the two corners */
    SR_ENCODER_TERMS = 7
};

/* A transfer curve: `slope * v` below `threshold`, and from there to 1 a polynomial in the fourth
 * root of v, which costs a third of a power. */
typedef struct {
    float threshold, slope;
    float terms[SR_ENCODER_TERMS]; /* the constant first */
} sr_encoder;

/* What a cubic adds to the curve over `width` from `start`. */
typedef struct {
    float start, width, linear, quadratic, cubic;
} sr_curve_segment;

typedef struct {
    float gain;
    int32_t is_camera;                   /* only `gain` applies, and nothing here is called */
    int32_t has_default_tone, has_curve; /* not both */

    sr_rgb balance;           /* gains, the least being 1 */
    float clip, inverse_clip; /* where the camera's channels clip; FLT_MAX and 0 mend nothing */
    sr_rgb veil;              /* taken off balanced colour */
    float to_working[9];      /* balanced camera RGB to exposed linear ProPhoto, row by row */
    float to_output[9];

    float squeeze, squeeze_scale; /* v becomes scale * log2(1 + squeeze * v), unless it is 0 */
    float shoulder;               /* the default curve's gain in the midtones */
    float curve_black;
    sr_curve_segment curve[SR_CURVE_SEGMENTS];
    float contrast, blacks; /* what is added to the slope at mid grey, and to the root of black */
    int32_t is_encoded;     /* else the output is linear */
    sr_encoder encoder;
} sr_color_transform;
SR_ASSERT_SIZE(sr_color_transform, 524);

SR_INLINE float sr_brightest(sr_rgb c)
{
    return sr_max(c.r, sr_max(c.g, c.b));
}

SR_INLINE float sr_darkest(sr_rgb c)
{
    return sr_min(c.r, sr_min(c.g, c.b));
}

SR_INLINE sr_rgb sr_apply_matrix(SR_ANY float m[9], sr_rgb c)
{
    const sr_rgb out = {m[0] * c.r + m[1] * c.g + m[2] * c.b, m[3] * c.r + m[4] * c.g + m[5] * c.b,
                        m[6] * c.r + m[7] * c.g + m[8] * c.b};
    return out;
}

/* Balancing lifts the channels' clip levels apart, which would turn blown areas pink, so all are
 * cut at the lowest, or at the darkest channel where lens shading has lifted that above it. A blown
 * channel that merged to just under its level is then drawn up to the others. */
SR_INLINE sr_rgb sr_balance_color(SR_CONSTANT sr_color_transform *t, sr_rgb camera)
{
    const sr_rgb c = {camera.r * t->balance.r, camera.g * t->balance.g, camera.b * t->balance.b};
    const float darkest = sr_darkest(c), top = sr_max(t->clip, darkest);
    const float nearly = sr_ramp(darkest * t->inverse_clip, 0.85f, 0.96f);
    const float bottom = sr_mix(darkest, sr_min(sr_brightest(c), top), nearly);
    const sr_rgb out = {sr_clamp(c.r, bottom, top), sr_clamp(c.g, bottom, top),
                        sr_clamp(c.b, bottom, top)};
    return out;
}

SR_INLINE sr_rgb sr_working_color(SR_CONSTANT sr_color_transform *t, sr_rgb camera)
{
    const sr_rgb c = sr_balance_color(t, camera);
    const sr_rgb clear = {c.r - t->veil.r, c.g - t->veil.g, c.b - t->veil.b};
    return sr_apply_matrix(t->to_working, clear);
}

/* Linear, 0 to 1, in and out: a toe that deepens the shadows, then a shoulder as of film. */
SR_INLINE float sr_default_tone(SR_CONSTANT sr_color_transform *t, float v)
{
    const float toe = 0.03f, black_slope = 0.4f;
    const float above = v * (v + black_slope * toe) * ((1.0f + toe) / (1.0f + black_slope * toe));
    const float below = v + toe;
    return t->shoulder * above /
           sr_sqrt(sr_square(below) + (sr_square(t->shoulder) - 1.0f) * sr_square(above));
}

SR_INLINE float sr_encode(SR_CONSTANT sr_encoder *encoder, float v)
{
    const float root = sr_sqrt(sr_sqrt(sr_clamp(v, 0.0f, 1.0f)));
    float curved = encoder->terms[SR_ENCODER_TERMS - 1];
    SR_UNROLL
    for (int i = SR_ENCODER_TERMS - 2; i >= 0; i--)
        curved = curved * root + encoder->terms[i];
    const float straight = encoder->slope * v;
    return v < encoder->threshold ? straight : curved;
}

/* Linear, 0 to 1, in and out; the curve itself runs over sRGB-coded values. */
SR_INLINE void sr_apply_curve(SR_CONSTANT sr_color_transform *t, float values[SR_LANES])
{
    float sum[SR_LANES];
    SR_EACH_LANE (lane) {
        const float curved = 1.055f * sr_pow(values[lane], 1.0f / 2.4f) - 0.055f;
        values[lane] = values[lane] < 0.0031308f ? 12.92f * values[lane] : curved;
        sum[lane] = t->curve_black;
    }
    SR_UNROLL
    for (int i = 0; i < SR_CURVE_SEGMENTS; i++) {
        const sr_curve_segment s = t->curve[i];
        if (s.width > 0.0f)
            SR_EACH_LANE (lane) {
                const float along = sr_clamp(values[lane] - s.start, 0.0f, s.width);
                sum[lane] += along * (s.linear + along * (s.quadratic + along * s.cubic));
            }
    }
    SR_EACH_LANE (lane) {
        const float curved = sr_pow((sum[lane] + 0.055f) * (1.0f / 1.055f), 2.4f);
        values[lane] = sum[lane] < 0.04045f ? sum[lane] * (1.0f / 12.92f) : curved;
    }
}

/* Linear, 0 to 1, in and out. It works on roots, which are about even to the eye. Black and white
 * stay as the contrast changes, and deeper blacks bend into 0 and are never cut. */
SR_INLINE float sr_grade(SR_CONSTANT sr_color_transform *t, float v)
{
    const float grey = 0.42f, root = sr_sqrt(sr_max(v, 0)), slope = 1 + t->contrast;
    const float span = root < grey ? -grey : 1 - grey, out = (root - grey) / span;
    const float steep = grey + span * slope * out / (1 + t->contrast * out);
    const float deep = sr_square(sr_min(t->blacks, 0)) + 1e-12f;
    const float shift = sr_max(t->blacks, 0) - steep * deep / (sr_square(steep) + deep);
    return sr_square(steep + shift * sr_square(1 - steep));
}

SR_INLINE sr_rgb sr_lane_color(float rgb[3][SR_LANES], int lane)
{
    const sr_rgb c = {rgb[0][lane], rgb[1][lane], rgb[2][lane]};
    return c;
}

SR_INLINE void sr_set_lane_color(float rgb[3][SR_LANES], int lane, sr_rgb c)
{
    rgb[0][lane] = c.r;
    rgb[1][lane] = c.g;
    rgb[2][lane] = c.b;
}

/* Brings a range wider than the display's under 1, and keeps the channels' ratios. It goes by
 * sRGB's brightest channel, which in a strong colour clips long before ProPhoto's. */
SR_INLINE void sr_squeeze(SR_CONSTANT sr_color_transform *t, float rgb[3][SR_LANES])
{
    const float to_srgb[9] = {2.034f,  -0.727f, -0.307f, -0.229f, 1.232f,
                              -0.003f, -0.009f, -0.153f, 1.162f};
    SR_EACH_LANE (lane) {
        const sr_rgb srgb = sr_apply_matrix(to_srgb, sr_lane_color(rgb, lane));
        const float high = sr_max(sr_brightest(srgb), 1e-3f);
        const float factor = t->squeeze_scale * sr_log2(1.0f + t->squeeze * high) / high;
        SR_UNROLL
        for (int c = 0; c < 3; c++)
            rgb[c][lane] *= factor;
    }
}

/* Curves the brightest and the darkest channel and keeps the third's place between them, so that
 * hue holds while contrast adds saturation and the shoulder takes it away. */
SR_INLINE void sr_apply_tone(SR_CONSTANT sr_color_transform *t, float rgb[3][SR_LANES])
{
    float high[SR_LANES], low[SR_LANES];
    SR_EACH_LANE (lane) {
        const sr_rgb given = sr_lane_color(rgb, lane);
        const sr_rgb c = {sr_max(given.r, 0.0f), sr_max(given.g, 0.0f), sr_max(given.b, 0.0f)};
        const float darkest = sr_darkest(c), per_span = 1.0f / (sr_brightest(c) - darkest + 1e-12f);
        const sr_rgb place = {(c.r - darkest) * per_span, (c.g - darkest) * per_span,
                              (c.b - darkest) * per_span};
        sr_set_lane_color(rgb, lane, place);
        high[lane] = sr_min(sr_brightest(c), 1.0f);
        low[lane] = sr_min(darkest, 1.0f);
    }
    if (t->has_curve) {
        sr_apply_curve(t, high);
        sr_apply_curve(t, low);
    } else if (t->has_default_tone) {
        SR_EACH_LANE (lane) {
            high[lane] = sr_default_tone(t, high[lane]);
            low[lane] = sr_default_tone(t, low[lane]);
        }
    }
    if (t->contrast != 0 || t->blacks != 0)
        SR_EACH_LANE (lane) {
            high[lane] = sr_grade(t, high[lane]);
            low[lane] = sr_grade(t, low[lane]);
        }
    SR_EACH_LANE (lane) {
        SR_UNROLL
        for (int c = 0; c < 3; c++)
            rgb[c][lane] = sr_mix(low[lane], high[lane], rgb[c][lane]);
    }
}

/* The two halves of a transform, in place; local tone goes between them. Each step is a loop of its
 * own: one long loop waits on its own results, and pays for the steps that the settings leave out.
 * This half takes linear camera RGB, not balanced and with the reference's white at 1. */
SR_INLINE void sr_to_working(SR_CONSTANT sr_color_transform *t, float rgb[3][SR_LANES])
{
    SR_EACH_LANE (lane)
        sr_set_lane_color(rgb, lane, sr_working_color(t, sr_lane_color(rgb, lane)));
}

/* Linear output is not clamped. */
SR_INLINE void sr_to_output(SR_CONSTANT sr_color_transform *t, float rgb[3][SR_LANES])
{
    if (t->squeeze > 0.0f)
        sr_squeeze(t, rgb);
    if (t->has_default_tone || t->has_curve || t->contrast != 0 || t->blacks != 0)
        sr_apply_tone(t, rgb);
    SR_EACH_LANE (lane)
        sr_set_lane_color(rgb, lane, sr_apply_matrix(t->to_output, sr_lane_color(rgb, lane)));
    if (t->is_encoded)
        SR_EACH_LANE (lane) {
            SR_UNROLL
            for (int c = 0; c < 3; c++)
                rgb[c][lane] = sr_encode(&t->encoder, rgb[c][lane]);
        }
}

#endif
