/* One colour of a cell in one word, as every sweep reads it. From the top: the mean as a float of 5
 * and 11 bits without a sign, the weight's logarithm in 6 bits, and the centroid in 5 and 5. */
#ifndef SR_KERNELS_READINGS_H
#define SR_KERNELS_READINGS_H

#include "kernels/cells.h"

enum {
    SR_READING_LIFT = 8,            /* pedestals that are added to a mean; no noise reaches lower */
    SR_WEIGHT_STEP = 0x350000,      /* in a float's bits: 0.41 octaves */
    SR_WIDE_WEIGHT_STEP = 0x470000, /* 0.55 octaves */
    SR_CENTROID_STEPS = 31          /* odd, so that the centre is one of them */
};

#define SR_LEAST_MEAN (1.0f / 65536)
#define SR_LEAST_MISFIT 1e-9f       /* variance of a cell; the bounds hold no more weight */
#define SR_LEAST_WEIGHT (1.0f / 32) /* is as none */

typedef struct {
    float lifted_mean, weight;
    float dx, dy; /* from the centre */
} sr_cell_reading;

SR_INLINE uint32_t sr_whole_steps(float steps, float most)
{
    return (uint32_t)(int)sr_clamp(steps, 0, most);
}

/* Only a bracket has so low a pedestal, and its shadows need weights up to 1 / SR_LEAST_MISFIT. */
SR_INLINE uint32_t sr_weight_step(float pedestal)
{
    return pedestal < SR_PEDESTAL ? SR_WIDE_WEIGHT_STEP : SR_WEIGHT_STEP;
}

SR_INLINE float sr_encode_reading(float mean, sr_centroid c, float pedestal)
{
    const float lifted =
        sr_clamp(mean + SR_READING_LIFT * pedestal, SR_LEAST_MEAN, 4e9f * SR_LEAST_MEAN);
    const int above_least = (int)(sr_bits(c.weight) - sr_bits(SR_LEAST_WEIGHT));
    const float steps = SR_CENTROID_STEPS;
    return sr_from_bits(
        (sr_bits(lifted) - sr_bits(SR_LEAST_MEAN) + (1 << 11)) >> 12 << 16 |
        sr_whole_steps((float)above_least * (1.0f / (float)sr_weight_step(pedestal)) + 0.5f, 63)
            << 10 |
        sr_whole_steps(steps * (c.dy + 0.5f), steps - 1) << 5 |
        sr_whole_steps(steps * (c.dx + 0.5f), steps - 1));
}

/* The centroid comes in cells times `scale`. */
SR_INLINE sr_cell_reading sr_decode_reading(float word, float scale, float pedestal)
{
    const float step = scale / SR_CENTROID_STEPS, first = (step - scale) / 2;
    const uint32_t bits = sr_bits(word);
    const sr_cell_reading r = {sr_from_bits((bits >> 16 << 12) + sr_bits(SR_LEAST_MEAN)),
                               sr_from_bits((bits & 0xfc00) * (sr_weight_step(pedestal) >> 10) +
                                            sr_bits(SR_LEAST_WEIGHT)) -
                                   SR_LEAST_WEIGHT,
                               first + step * (float)(int)(bits & 0x1f),
                               first + step / 32 * (float)(int)(bits & 0x3e0)};
    return r;
}

#endif
