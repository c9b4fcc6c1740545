/* Samples of the noise: how two frames differ where their like sites see nearly the same points. */
#ifndef SR_KERNELS_NOISE_H
#define SR_KERNELS_NOISE_H

#include "kernels/mosaic.h"

/* A spot is 2 x 2 blocks. */
enum { SR_NOISE_BLOCK = 8, SR_NOISE_SPOT = 2 * SR_NOISE_BLOCK };

/* A spot in two frames. */
typedef struct {
    struct {
        const uint16_t *samples; /* at the spot's corner, and green if there are three channels */
        int32_t stride;
        float black, white, gain;
    } frames[2];
} sr_noise_spot;

typedef struct {
    float level;    /* the reference's white is 1 */
    float variance; /* of the difference; negative where a sample is clipped */
    float pattern;  /* its squared correlation with the next sites: near 0 for noise alone */
} sr_noise_sample;

typedef struct {
    const sr_noise_spot *spots;
    sr_noise_sample *samples; /* [spot][block] */
    int32_t channels, unused;
} sr_sample_noise_args;
SR_ASSERT_SIZE(sr_sample_noise_args, 24);

/* Point; x counts spots and y their blocks. */
SR_INLINE void sr_sample_noise(const sr_sample_noise_args *a, int spot, int block, int z)
{
    const int count = SR_NOISE_BLOCK * SR_NOISE_BLOCK;
    const sr_noise_spot pair = a->spots[spot];
    float level = 0, sum = 0, squares = 0;
    float gaps[SR_NOISE_BLOCK * SR_NOISE_BLOCK], across = 0, down = 0;
    bool clipped = false;
    for (int n = 0; n < count; n++) {
        const int x = block % 2 * SR_NOISE_BLOCK + n % SR_NOISE_BLOCK;
        const int y = block / 2 * SR_NOISE_BLOCK + n / SR_NOISE_BLOCK;
        float values[2];
        SR_UNROLL
        for (int k = 0; k < 2; k++) {
            const float sample =
                pair.frames[k].samples[y * pair.frames[k].stride + x * a->channels];
            clipped |= sample >= pair.frames[k].white;
            values[k] = (sample - pair.frames[k].black) * pair.frames[k].gain;
        }
        level += (values[0] + values[1]) / 2;
        gaps[n] = values[1] - values[0];
        sum += gaps[n];
    }
    const float mean = sum / (float)count;
    for (int n = 0; n < count; n++) {
        const float gap = gaps[n] - mean;
        squares += gap * gap;
        across += n % SR_NOISE_BLOCK ? gap * (gaps[n - 1] - mean) : 0;
        down += n >= SR_NOISE_BLOCK ? gap * (gaps[n - SR_NOISE_BLOCK] - mean) : 0;
    }
    const sr_noise_sample sample = {
        level / (float)count, clipped ? -1 : squares / (float)(count - 1),
        sr_square(across / (squares + 1e-30f)) + sr_square(down / (squares + 1e-30f))};
    a->samples[4 * spot + block] = sample;
}

#endif
