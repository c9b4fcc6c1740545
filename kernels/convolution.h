/* One layer of a network. Activations and weights are 16-bit floats, two channels to a word, and
 * sums are floats. This is the definition, and what GPUs without tensor cores run; the others run
 * gpu/tensor.cu, and CPUs backend/cpu/convolution.c. */
#ifndef SR_KERNELS_CONVOLUTION_H
#define SR_KERNELS_CONVOLUTION_H

#include "kernels/planes.h"

typedef enum {
    SR_LAYER_SAME, /* 3 x 3 points give one */
    SR_LAYER_DOWN, /* 2 x 2 points give one of a grid half as fine */
    SR_LAYER_UP    /* one point gives 2 x 2 of a grid twice as fine */
} sr_layer_kind;

enum {
    SR_CHANNEL_GROUP = 16, /* channels come in multiples of this */
    SR_MOST_CHANNELS = 128,
    SR_OUTPUTS_AT_ONCE = 32,
    SR_LAYER_ALIGNMENT = 8 /* of a range's first column */
};

/* The weights are halves, as [input group][tap][output][input in its group]. One more tap follows,
 * whose inputs are `facts`: so the biases depend on what holds for the whole picture.
 * An UP layer has four outputs for each channel, as [group][row][column][channel in its group]. */
typedef struct {
    sr_planes from, to; /* with rows that start on multiples of 16 bytes */
    SR_GLOBAL const uint16_t *weights;
    float facts[SR_CHANNEL_GROUP / 2]; /* pairs of halves */
    int32_t kind, inputs, outputs;
    int16_t adds;      /* to what is there */
    int16_t rectifies; /* the sum: what is negative becomes 0 */
} sr_convolution_args;
SR_ASSERT_SIZE(sr_convolution_args, 88);

#define SR_LARGEST_HALF 65504.0f

/* Of the low 16 bits. */
SR_INLINE float sr_from_half(uint32_t bits)
{
    return sr_from_bits((bits & 0x8000) << 16 | (bits & 0x7fff) << 13) * 0x1p112f;
}

SR_INLINE uint32_t sr_to_half(float v)
{
    const uint32_t size = sr_bits(sr_min(sr_abs(v), SR_LARGEST_HALF) * 0x1p-112f);
    return (sr_bits(v) >> 16 & 0x8000) | (size + 0x1000) >> 13;
}

SR_INLINE float sr_pair_of_halves(float even, float odd)
{
    return sr_from_bits(sr_to_half(even) | sr_to_half(odd) << 16);
}

/* `which` is 0 for the even channel and 1 for the odd one. */
SR_INLINE float sr_half_of(float pair, int which)
{
    return sr_from_half(sr_bits(pair) >> 16 * which);
}

/* Taps each way. */
SR_INLINE int sr_layer_side(int kind)
{
    return kind == SR_LAYER_SAME ? 3 : kind == SR_LAYER_DOWN ? 2 : 1;
}

/* With `input` at the layer's count and `tap` 0, the weights of the facts begin. */
SR_INLINE SR_GLOBAL const uint16_t *sr_weight_at(SR_CONSTANT sr_convolution_args *a, int input,
                                                 int tap, int output)
{
    const int side = sr_layer_side(a->kind), block = input / SR_CHANNEL_GROUP * side * side + tap;
    const int offset = (block * a->outputs + output) * SR_CHANNEL_GROUP + input % SR_CHANNEL_GROUP;
    return a->weights + offset;
}

SR_INLINE float sr_bias_of(SR_CONSTANT sr_convolution_args *a, int output)
{
    SR_GLOBAL const uint16_t *weights = sr_weight_at(a, a->inputs, 0, output);
    float bias = 0;
    SR_UNROLL
    for (int n = 0; n < SR_CHANNEL_GROUP; n++)
        bias += sr_from_half(weights[n]) * sr_half_of(a->facts[n / 2], n % 2);
    return bias;
}

/* Where an even output of a point goes, with the next. */
SR_INLINE SR_GLOBAL float *sr_output_at(SR_CONSTANT sr_convolution_args *a, int x, int y,
                                        int output)
{
    if (a->kind != SR_LAYER_UP)
        return sr_at(&a->to, x, y, output / 2);
    const int group = output / SR_CHANNEL_GROUP;
    return sr_at(&a->to, 2 * x + group % 2, 2 * y + group / 2 % 2,
                 (group / 4 * SR_CHANNEL_GROUP + output % SR_CHANNEL_GROUP) / 2);
}

SR_INLINE float sr_least_output(SR_CONSTANT sr_convolution_args *a)
{
    return a->rectifies ? 0 : -SR_LARGEST_HALF;
}

/* Two rows share each weight that is read, which is what limits a GPU here. */
enum { SR_CONVOLVED_ROWS = 2 };
typedef struct {
    float rows[SR_CONVOLVED_ROWS][SR_OUTPUTS_AT_ONCE];
} sr_layer_sums;

/* Adds a group of inputs at one tap. `at` is its first in the upper row, and `below` leads to the
 * lower. The weights are as [input][output], of which `count` outputs are needed. */
SR_INLINE void sr_add_tap(SR_GLOBAL const float *at, int below, int plane,
                          SR_LOCAL const float *weights, int count, sr_layer_sums *sums)
{
    SR_UNROLL_ALL_ON_GPU
    for (int first = 0; first < SR_OUTPUTS_AT_ONCE; first += SR_CHANNEL_GROUP) {
        if (first >= count)
            continue;
        SR_UNROLL_ALL_ON_GPU
        for (int input = 0; input < SR_CHANNEL_GROUP; input++) {
            const float upper = sr_half_of(at[input / 2 * plane], input % 2);
            const float lower = sr_half_of(at[input / 2 * plane + below], input % 2);
            SR_UNROLL_ALL_ON_GPU
            for (int n = first; n < first + SR_CHANNEL_GROUP; n++) {
                sums->rows[0][n] += weights[input * SR_OUTPUTS_AT_ONCE + n] * upper;
                sums->rows[1][n] += weights[input * SR_OUTPUTS_AT_ONCE + n] * lower;
            }
        }
    }
}

SR_INLINE void sr_store_outputs(SR_CONSTANT sr_convolution_args *a, int x, int y, int first,
                                const float sums[SR_OUTPUTS_AT_ONCE])
{
    SR_UNROLL_ALL_ON_GPU
    for (int n = 0; n < SR_OUTPUTS_AT_ONCE; n += 2) {
        if (first + n >= a->outputs)
            continue;
        SR_GLOBAL float *to = sr_output_at(a, x, y, first + n);
        const float there = a->adds ? *to : 0, least = sr_least_output(a);
        *to = sr_pair_of_halves(sr_max(sums[n] + sr_half_of(there, 0), least),
                                sr_max(sums[n + 1] + sr_half_of(there, 1), least));
    }
}

/* Tile; a point is one of the coarser grid, and z counts SR_OUTPUTS_AT_ONCE outputs. */
SR_INLINE void sr_convolution(SR_CONSTANT sr_convolution_args *a, sr_tile tile)
{
    enum { GROUP = SR_CHANNEL_GROUP, OUTPUTS = SR_OUTPUTS_AT_ONCE, H = SR_TILE_H / 2 };
    SR_SHARED float weights[9 * GROUP * OUTPUTS] __attribute__((aligned(16))), biases[OUTPUTS];
    sr_layer_sums sums[SR_LANES > 1 ? H * SR_TILE_W : 1]; /* a thread has one pair of points */
    const int side = sr_layer_side(a->kind), pairs = (tile.height + 1) / 2;
    const int step = a->kind == SR_LAYER_DOWN ? 2 : 1, before = a->kind == SR_LAYER_SAME;
    const int first = tile.z * OUTPUTS, count = sr_imin(OUTPUTS, a->outputs - first);
    SR_GRID (n, unused, OUTPUTS, 1, OUTPUTS, 1)
        biases[n] = n < count ? sr_bias_of(a, first + n) : 0;
    SR_BARRIER();
    SR_GRID (i, j, tile.width, pairs, SR_TILE_W, H) {
        SR_UNROLL_ALL_ON_GPU
        for (int n = 0; n < SR_CONVOLVED_ROWS * OUTPUTS; n++)
            sums[SR_MINE(j * SR_TILE_W + i)].rows[n / OUTPUTS][n % OUTPUTS] = biases[n % OUTPUTS];
    }
    for (int group = 0; group < a->inputs; group += GROUP) {
        SR_EACH_ROW (term, side * side * GROUP)
            SR_EACH_COLUMN (n, count)
                weights[term * OUTPUTS + n] =
                    sr_from_half(*sr_weight_at(a, group + term % GROUP, term / GROUP, first + n));
        SR_BARRIER();
        SR_GRID (i, j, tile.width, pairs, SR_TILE_W, H) {
            const int below = 2 * j + 1 < tile.height ? step * a->from.stride : 0;
            SR_KEEP_ROLLED
            for (int tap = 0; tap < side * side; tap++)
                sr_add_tap(sr_at(&a->from, step * (tile.x + i) + tap % side - before,
                                 step * (tile.y + 2 * j) + tap / side - before, group / 2),
                           below, a->from.plane, &weights[tap * GROUP * OUTPUTS], count,
                           &sums[SR_MINE(j * SR_TILE_W + i)]);
        }
        SR_BARRIER();
    }
    SR_GRID (i, j, tile.width, pairs, SR_TILE_W, H) {
        SR_UNROLL_ALL_ON_GPU
        for (int row = 0; row < SR_CONVOLVED_ROWS; row++)
            if (2 * j + row < tile.height)
                sr_store_outputs(a, tile.x + i, tile.y + 2 * j + row, first,
                                 sums[SR_MINE(j * SR_TILE_W + i)].rows[row]);
    }
}

#endif
