/* sr_convolution on tensor cores, for compute capability 8.0 and later. It is launched as the plain
 * kernel is. Each of a block's eight warps has 16 columns of four rows, and multiplies matrices of
 * 16 points x 16 inputs by 16 inputs x 8 outputs. */
#include "kernels/convolution.h"
#include "kernels/range.h"

enum { ROWS = 4, GROUP_PLANES = SR_CHANNEL_GROUP / 2 };

/* A tile's inputs in shared memory, in whole pieces of 16 bytes. The planes are so far apart that a
 * warp's words lie in different banks. */
enum { PIECE = 4, HELD_W = SR_TILE_W + 2 * PIECE, HELD_H = SR_TILE_H + 2 };
enum { HELD_PLANE = HELD_W * HELD_H + PIECE };

struct __attribute__((aligned(8))) two_words {
    uint32_t first, second;
};

/* A thread's part. Of each matrix it has the points `x` and `x` + 8, the four inputs from
 * 4 * `quarter` on, and the two outputs from 2 * `quarter` on. */
template <int OCTETS> struct part {
    sr_tile tile;
    int x, y; /* in the tile */
    int quarter, first_output;
    float *corner; /* the word of its first output at the tile's first point */
    float sums[ROWS][OCTETS][4];
};

SR_INLINE void multiply(float sums[4], two_words near, two_words far, two_words weights)
{
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(near.first), "r"(far.first), "r"(near.second), "r"(far.second), "r"(weights.first),
          "r"(weights.second));
}

/* `block` counts taps through all groups of inputs. */
template <int OCTETS>
SR_INLINE void load_weights(const sr_convolution_args *a, const part<OCTETS> *p, int block,
                            two_words weights[OCTETS])
{
    const two_words *first = (const two_words *)a->weights +
                             4 * (block * a->outputs + p->first_output) + sr_thread() % 32;
    SR_UNROLL
    for (int n = 0; n < OCTETS; n++)
        weights[n] = first[32 * n];
}

template <int OCTETS>
SR_INLINE void multiply_row(part<OCTETS> *p, int row, two_words near, two_words far,
                            const two_words weights[OCTETS])
{
    SR_UNROLL
    for (int n = 0; n < OCTETS; n++)
        multiply(p->sums[row][n], near, far, weights[n]);
}

/* A thread's word of the result, at a point of the tile. Going up, the octets 2 and 3 lie beside 0
 * and 1. */
template <bool up>
SR_INLINE uint32_t *word_at(const sr_convolution_args *a, float *corner, int x, int y, int octet)
{
    const int offset =
        (up ? 2 : 1) * (y * a->to.stride + x) + 4 * (up ? octet % 2 : octet) * a->to.plane;
    return (uint32_t *)corner + offset + (up ? octet / 2 : 0);
}

SR_INLINE void unpack(uint32_t pair, float sums[2])
{
    asm("{ .reg .f16 even, odd; mov.b32 {even, odd}, %2; cvt.f32.f16 %0, even; cvt.f32.f16 %1, "
        "odd; }"
        : "=f"(sums[0]), "=f"(sums[1])
        : "r"(pair));
}

/* The sums start as what is added to, and the biases. Points outside the tile read its last. */
template <bool up, int OCTETS> SR_INLINE void start(const sr_convolution_args *a, part<OCTETS> *p)
{
    const int side = sr_layer_side(a->kind);
    two_words facts = {}, weights[OCTETS];
    load_weights(a, p, a->inputs / SR_CHANNEL_GROUP * side * side, weights);
    if (a->adds) {
        SR_UNROLL
        for (int k = 0; k < ROWS * OCTETS; k++) {
            const int row = k / OCTETS, half = k / (OCTETS / 2) % 2, n = k % (OCTETS / 2);
            const int x = sr_imin(p->x + 8 * half, p->tile.width - 1),
                      y = sr_imin(p->y + row, p->tile.height - 1);
            const uint32_t *first = word_at<up>(a, p->corner, x, y, n);
            const two_words there =
                up ? *(const two_words *)first
                   : two_words{*first, *word_at<up>(a, p->corner, x, y, n + OCTETS / 2)};
            unpack(there.first, &p->sums[row][n][2 * half]);
            unpack(there.second, &p->sums[row][n + OCTETS / 2][2 * half]);
        }
    }
    SR_UNROLL
    for (int n = 0; n < 4; n++)
        if (n == p->quarter)
            facts = {sr_bits(a->facts[2 * n]), sr_bits(a->facts[2 * n + 1])};
    SR_UNROLL
    for (int row = 0; row < ROWS; row++)
        multiply_row(p, row, facts, facts, weights);
}

/* Starts copying a group of inputs, if there is one; a plane to a warp. */
SR_INLINE void fetch(const sr_convolution_args *a, sr_tile tile, int group, uint32_t *held)
{
    enum { PIECES = HELD_W / PIECE, ROWS_AT_ONCE = 32 / PIECES };
    const int plane = sr_thread() / 32, i = sr_thread() % 32 % PIECES * PIECE;
    const int first_row = sr_thread() % 32 / PIECES;
    if (group * SR_CHANNEL_GROUP < a->inputs && first_row < ROWS_AT_ONCE &&
        i - PIECE <= tile.width) {
        SR_UNROLL
        for (int rows = 0; rows < HELD_H; rows += ROWS_AT_ONCE) {
            const int j = first_row + rows;
            if (j < tile.height + 2)
                asm volatile("{ .reg .u64 to; cvta.to.shared.u64 to, %0; "
                             "cp.async.cg.shared.global [to], [%1], 16; }"
                             :
                             : "l"(&held[plane * HELD_PLANE + j * HELD_W + i]),
                               "l"(sr_at(&a->from, tile.x + i - PIECE, tile.y + j - 1,
                                         group * GROUP_PLANES + plane))
                             : "memory");
        }
    }
    asm volatile("cp.async.commit_group;" : : : "memory");
}

/* A row of inputs serves three rows of outputs. One group arrives while another is used. */
template <int OCTETS>
SR_INLINE void sum_same(const sr_convolution_args *a, part<OCTETS> *p,
                        uint32_t held[2][GROUP_PLANES * HELD_PLANE])
{
    fetch(a, p->tile, 0, held[0]);
    fetch(a, p->tile, 1, held[1]);
    start<false>(a, p);
    SR_KEEP_ROLLED
    for (int group = 0; group < a->inputs / SR_CHANNEL_GROUP; group++) {
        asm volatile("cp.async.wait_group 1;" : : : "memory");
        SR_BARRIER();
        SR_KEEP_ROLLED
        for (int column = 0; column < 3; column++) {
            two_words weights[3][OCTETS];
            SR_UNROLL
            for (int tap = 0; tap < 3; tap++)
                load_weights(a, p, 9 * group + 3 * tap + column, weights[tap]);
            SR_UNROLL
            for (int row = 0; row < ROWS + 2; row++) {
                const uint32_t *at =
                    &held[group % 2][2 * p->quarter * HELD_PLANE + (p->y + row) * HELD_W + p->x +
                                     PIECE - 1 + column];
                const two_words near = {at[0], at[HELD_PLANE]}, far = {at[8], at[HELD_PLANE + 8]};
                SR_UNROLL
                for (int tap = 0; tap < 3; tap++)
                    if (row - tap >= 0 && row - tap < ROWS)
                        multiply_row(p, row - tap, near, far, weights[tap]);
            }
        }
        SR_BARRIER();
        fetch(a, p->tile, group + 2, held[group % 2]);
    }
}

/* The input at a point of the thread's, or at the tile's last where that lies outside. */
template <int OCTETS>
SR_INLINE const float *input_at(const sr_convolution_args *a, const part<OCTETS> *p, int step,
                                int side, int row, int plane)
{
    return sr_at(&a->from, step * (p->tile.x + sr_imin(p->x + 8 * side, p->tile.width - 1)),
                 step * (p->tile.y + sr_imin(p->y + row, p->tile.height - 1)),
                 plane + 2 * p->quarter);
}

template <int OCTETS> SR_INLINE void sum_down(const sr_convolution_args *a, part<OCTETS> *p)
{
    start<false>(a, p);
    SR_KEEP_ROLLED
    for (int step = 0; step < 2 * a->inputs / SR_CHANNEL_GROUP; step++) {
        two_words left[OCTETS], right[OCTETS];
        load_weights(a, p, 2 * step, left);
        load_weights(a, p, 2 * step + 1, right);
        SR_UNROLL
        for (int row = 0; row < ROWS; row++) {
            two_words both[2][2]; /* [side][plane], of two columns */
            SR_UNROLL
            for (int n = 0; n < 4; n++)
                both[n / 2][n % 2] =
                    *(const two_words *)(input_at(a, p, 2, n / 2, row,
                                                  step / 2 * GROUP_PLANES + n % 2) +
                                         step % 2 * a->from.stride);
            multiply_row(p, row, {both[0][0].first, both[0][1].first},
                         {both[1][0].first, both[1][1].first}, left);
            multiply_row(p, row, {both[0][0].second, both[0][1].second},
                         {both[1][0].second, both[1][1].second}, right);
        }
    }
}

template <int OCTETS> SR_INLINE void sum_up(const sr_convolution_args *a, part<OCTETS> *p)
{
    start<true>(a, p);
    SR_KEEP_ROLLED
    for (int group = 0; group < a->inputs / SR_CHANNEL_GROUP; group++) {
        two_words weights[OCTETS];
        load_weights(a, p, group, weights);
        SR_UNROLL
        for (int row = 0; row < ROWS; row++) {
            const float *near = input_at(a, p, 1, 0, row, group * GROUP_PLANES);
            const float *far = input_at(a, p, 1, 1, row, group * GROUP_PLANES);
            multiply_row(p, row, {sr_bits(near[0]), sr_bits(near[a->from.plane])},
                         {sr_bits(far[0]), sr_bits(far[a->from.plane])}, weights);
        }
    }
}

/* `least` is a pair of halves. */
SR_INLINE uint32_t pair_of(const float sums[2], uint32_t least)
{
    uint32_t pair;
    asm("{ cvt.rn.f16x2.f32 %0, %1, %2; max.f16x2 %0, %0, %3; min.f16x2 %0, %0, %4; }"
        : "=&r"(pair)
        : "f"(sums[1]), "f"(sums[0]), "r"(least),
          "r"(sr_bits(sr_pair_of_halves(SR_LARGEST_HALF, SR_LARGEST_HALF))));
    return pair;
}

template <bool up, int OCTETS>
SR_INLINE void store(const sr_convolution_args *a, const part<OCTETS> *p)
{
    const uint32_t least = sr_bits(sr_pair_of_halves(sr_least_output(a), sr_least_output(a)));
    SR_UNROLL
    for (int k = 0; k < 2 * ROWS; k++) {
        const int row = k / 2, half = k % 2, x = p->x + 8 * half, y = p->y + row;
        if (x >= p->tile.width || y >= p->tile.height)
            continue;
        SR_UNROLL
        for (int n = 0; n < OCTETS / 2; n++) {
            const two_words pairs = {pair_of(&p->sums[row][n][2 * half], least),
                                     pair_of(&p->sums[row][n + OCTETS / 2][2 * half], least)};
            if (up) {
                *(two_words *)word_at<up>(a, p->corner, x, y, n) = pairs;
            } else {
                *word_at<up>(a, p->corner, x, y, n) = pairs.first;
                *word_at<up>(a, p->corner, x, y, n + OCTETS / 2) = pairs.second;
            }
        }
    }
}

/* Of OCTETS times eight outputs; a layer that goes up always has four. */
template <int OCTETS>
SR_INLINE void convolve(const sr_convolution_args *a, sr_tile tile,
                        uint32_t held[2][GROUP_PLANES * HELD_PLANE])
{
    const int warp = sr_thread() / 32, lane = sr_thread() % 32;
    part<OCTETS> p = {};
    p.tile = tile;
    p.x = warp % 2 * 16 + lane / 4;
    p.y = warp / 2 * ROWS;
    p.quarter = lane % 4;
    p.first_output = tile.z * SR_OUTPUTS_AT_ONCE;
    p.corner = sr_output_at(a, tile.x, tile.y, p.first_output + 2 * p.quarter);
    if (OCTETS == 4 && a->kind == SR_LAYER_UP) {
        sum_up(a, &p);
        store<true>(a, &p);
        return;
    }
    if (a->kind == SR_LAYER_SAME)
        sum_same(a, &p, held);
    else
        sum_down(a, &p);
    store<false>(a, &p);
}

#define SPECIAL(name) __nvvm_read_ptx_sreg_##name()

extern "C" __attribute__((global, launch_bounds(SR_BLOCK_THREADS, 2))) void
sr_convolution_entry(const sr_convolution_args args, const sr_range range)
{
    /* Blocks start in the order of their numbers. Those of one tile are made neighbours in it, so
     * that they find their inputs in the cache. */
    const int columns = (range.x1 - range.x0 + SR_TILE_W - 1) / SR_TILE_W;
    const unsigned number =
        (SPECIAL(ctaid_z) * SPECIAL(nctaid_y) + SPECIAL(ctaid_y)) * columns + SPECIAL(ctaid_x);
    const int x = range.x0 + number / range.depth % columns * SR_TILE_W;
    const int y = range.y0 + number / range.depth / columns * SR_TILE_H;
    const sr_tile tile = {x, y, (int)(number % range.depth), sr_imin(SR_TILE_W, range.x1 - x),
                          sr_imin(SR_TILE_H, range.y1 - y)};
    SR_SHARED __attribute__((aligned(16))) uint32_t held[2][GROUP_PLANES * HELD_PLANE];
    if (args.outputs - tile.z * SR_OUTPUTS_AT_ONCE < SR_OUTPUTS_AT_ONCE)
        convolve<SR_OUTPUTS_AT_ONCE / 16>(&args, tile, held);
    else
        convolve<SR_OUTPUTS_AT_ONCE / 8>(&args, tile, held);
}
