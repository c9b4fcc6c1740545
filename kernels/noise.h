/* Samples of the noise: how two frames differ where their like sites see nearly the same points. */
#ifndef SR_KERNELS_NOISE_H
#define SR_KERNELS_NOISE_H

#include "kernels/mosaic.h"

/* A spot is 2 x 2 blocks. */
enum { SR_NOISE_BLOCK = 8, SR_NOISE_SPOT = 2 * SR_NOISE_BLOCK };

/* A spot in two frames. */
typedef struct {
    struct {
        SR_GLOBAL const uint16_t *samples; /* at the spot's corner */
        int32_t stride;
        float black, white, gain;
    } frames[2];
    float shift_x, shift_y; /* pixels by which the scene lies further on in the second frame */
} sr_noise_spot;

typedef struct {
    float level;    /* the reference's white is 1 */
    float variance; /* of the difference; negative where a sample is clipped */
    float pattern;  /* its squared correlation with the next sites: near 0 for noise alone */
} sr_noise_sample;

typedef struct {
    SR_GLOBAL const sr_noise_spot *spots;
    SR_GLOBAL sr_noise_sample *samples; /* [spot][block] */
    int32_t channels, unused;
} sr_sample_noise_args;
typedef sr_sample_noise_args sr_sample_blotches_args;
SR_ASSERT_SIZE(sr_sample_noise_args, 24);

/* Sets `clipped` if the sample is. */
SR_INLINE float sr_spot_value(const sr_noise_spot *spot, int frame, int column, int row,
                              bool *clipped)
{
    const float sample = spot->frames[frame].samples[row * spot->frames[frame].stride + column];
    *clipped |= sample >= spot->frames[frame].white;
    return (sample - spot->frames[frame].black) * spot->frames[frame].gain;
}

/* Point; x counts spots and y their blocks. Of green, where there are three channels. */
SR_INLINE void sr_sample_noise(SR_CONSTANT sr_sample_noise_args *a, int spot, int block, int z)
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
        for (int k = 0; k < 2; k++)
            values[k] = sr_spot_value(&pair, k, x * a->channels + a->channels / 2, y, &clipped);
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

enum { SR_BLOTCH = SR_NOISE_BLOCK / 2 };

/* Means over a square of one channel. */
typedef struct {
    float level, gap; /* the gap is less what the spot's shift explains */
    float slope;      /* squared, a pixel */
} sr_blotch;

SR_INLINE sr_blotch sr_blotch_at(const sr_noise_spot *spot, int channels, int left, int top,
                                 int channel, bool *clipped)
{
    const float count = SR_BLOTCH * SR_BLOTCH, middle = (SR_BLOTCH - 1) / 2.0f;
    const float leverage = count * (count - 1) / 12; /* the sum of squared distances from that */
    float level = 0, gap = 0, across = 0, down = 0;
    for (int j = 0; j < SR_BLOTCH; j++)
        for (int i = 0; i < SR_BLOTCH; i++) {
            const int column = (left + i) * channels + channel;
            const float first = sr_spot_value(spot, 0, column, top + j, clipped);
            const float second = sr_spot_value(spot, 1, column, top + j, clipped);
            const float value = (first + second) / 2;
            level += value / count;
            gap += (second - first) / count;
            across += value * ((float)i - middle) / leverage;
            down += value * ((float)j - middle) / leverage;
        }
    const sr_blotch blotch = {level, gap + spot->shift_x * across + spot->shift_y * down,
                              across * across + down * down};
    return blotch;
}

/* Point, as above, for developed frames. Demosaicing, noise reduction and compression take away
 * fine noise and leave blotches, alike in all colours or opposed. So `variance` is that of the
 * independent noise which would leave as much in means of 4 x 4 pixels, in brightness or else in
 * colour. `pattern` is the scene's mean squared slope. */
SR_INLINE void sr_sample_blotches(SR_CONSTANT sr_sample_blotches_args *a, int spot, int block,
                                  int z)
{
    const sr_noise_spot pair = a->spots[spot];
    float level = 0, slope = 0, gaps[3][4], means[3] = {0, 0, 0};
    bool clipped = false;
    for (int color = 0; color < 3; color++)
        for (int n = 0; n < 4; n++) {
            const sr_blotch blotch =
                sr_blotch_at(&pair, a->channels, block % 2 * SR_NOISE_BLOCK + n % 2 * SR_BLOTCH,
                             block / 2 * SR_NOISE_BLOCK + n / 2 * SR_BLOTCH,
                             sr_imin(color, a->channels - 1), &clipped);
            level += blotch.level / 12;
            slope += blotch.slope / 12;
            gaps[color][n] = blotch.gap;
            means[color] += blotch.gap / 4;
        }
    /* Sums of squares about the block's means: three degrees of freedom, and six for colour. */
    float bright = 0, all = 0;
    for (int n = 0; n < 4; n++) {
        const float red = gaps[0][n] - means[0], green = gaps[1][n] - means[1],
                    blue = gaps[2][n] - means[2];
        bright += sr_square(red + green + blue) / 3;
        all += red * red + green * green + blue * blue;
    }
    const float variance = SR_BLOTCH * SR_BLOTCH * sr_max(bright / 3, (all - bright) / 6);
    const sr_noise_sample sample = {level, clipped ? -1 : variance, slope};
    a->samples[4 * spot + block] = sample;
}

#endif
