/* Arithmetic that vectorises on the CPU and needs no library on the GPU. */
#ifndef SR_KERNELS_MATH_H
#define SR_KERNELS_MATH_H

#include "kernels/dialect.h"
#include "kernels/tuning.h"

typedef struct {
    float r, g, b;
} sr_rgb;

/* NaN becomes `low`. */
SR_INLINE float sr_clamp(float v, float low, float high)
{
    return sr_min(sr_max(v, low), high);
}

SR_INLINE int sr_imin(int a, int b)
{
    return a < b ? a : b;
}

SR_INLINE int sr_imax(int a, int b)
{
    return a > b ? a : b;
}

SR_INLINE int sr_iclamp(int v, int low, int high)
{
    return sr_imin(sr_imax(v, low), high);
}

SR_INLINE float sr_abs(float v)
{
    return __builtin_fabsf(v);
}

SR_INLINE float sr_square(float v)
{
    return v * v;
}

SR_INLINE float sr_mix(float a, float b, float t)
{
    return a + t * (b - a);
}

/* 0 at `from`, 1 at `to`, and straight between. */
SR_INLINE float sr_ramp(float v, float from, float to)
{
    return sr_clamp((v - from) * (1.0f / (to - from)), 0.0f, 1.0f);
}

SR_INLINE int sr_floor(float v)
{
    const int toward_zero = (int)v;
    return toward_zero - (v < (float)toward_zero);
}

/* Catmull-Rom weights of the points at -1, 0, 1 and 2, for a position `t` from 0 to 1. */
SR_INLINE void sr_cubic_weights(float t, float weights[4])
{
    weights[0] = t * (t * (1.0f - 0.5f * t) - 0.5f);
    weights[1] = t * t * (1.5f * t - 2.5f) + 1.0f;
    weights[2] = t * (t * (2.0f - 1.5f * t) + 0.5f);
    weights[3] = t * t * (0.5f * t - 0.5f);
}

typedef union {
    float value;
    uint32_t bits;
} sr_word;

SR_INLINE uint32_t sr_bits(float v)
{
    sr_word word;
    word.value = v;
    return word.bits;
}

SR_INLINE float sr_from_bits(uint32_t bits)
{
    sr_word word;
    word.bits = bits;
    return word.value;
}

/* Of a positive, normal number; within 2e-6. */
SR_INLINE float sr_log2(float v)
{
    const int32_t exponent = (int32_t)(sr_bits(v) - sr_bits(0.70710678f)) >> 23;
    const float mantissa = sr_from_bits(sr_bits(v) - ((uint32_t)exponent << 23));
    const float t = (mantissa - 1.0f) / (mantissa + 1.0f), t2 = t * t;
    return (float)exponent + t * (2.88539008f + t2 * (0.96158786f + t2 * 0.59575961f));
}

/* Within 4e-6 of the value. */
SR_INLINE float sr_exp2(float v)
{
    const float bounded = sr_clamp(v, -126.0f, 126.0f);
    const int biased = (int)(bounded + 127.5f);
    const float t = (bounded - (float)(biased - 127)) * 0.69314718f;
    const float series =
        1.0f + t * (1.0f + t * (0.5f + t * (1.0f / 6 + t * (1.0f / 24 + t * (1.0f / 120)))));
    return series * sr_from_bits((uint32_t)biased << 23);
}

SR_INLINE float sr_pow(float base, float exponent)
{
    return sr_exp2(exponent * sr_log2(sr_max(base, 1e-30f)));
}

/* Of a positive base, within 1% for an exponent near 1 or below; continuous, and needs no division.
 */
SR_INLINE float sr_rough_pow(float base, float exponent)
{
    const float unit = 1 << 23, bend = 0.345f;
    const float part = (float)(int)(sr_bits(base) & 0x7fffff) / unit;
    const float octaves =
        (float)(int)(sr_bits(base) - sr_bits(1)) / unit + bend * part * (1 - part);
    const float raised = exponent * octaves + 127, rest = raised - (float)(int)raised;
    return sr_from_bits((uint32_t)(int)((raised - bend * rest * (1 - rest)) * unit));
}

SR_INLINE bool sr_any_lane(SR_ANY float *flags)
{
    int any = 0;
    SR_EACH_LANE (lane)
        any |= flags[lane] != 0;
    return any;
}

#endif
