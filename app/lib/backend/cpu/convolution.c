/* sr_convolution with its sums in vector registers, for one instruction set. Down the columns, a
 * 3 x 3 layer uses Winograd's F(4, 3): six products give four rows,
 * which halves the work. */
#include <string.h>

#include "backend/cpu/loops.h"
#include "kernels/convolution.h"

#if defined(__AVX512F__)
enum { LANES = 16 };
#elif defined(__AVX2__)
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif
typedef float vector __attribute__((vector_size(4 * LANES), aligned(4)));

/* The registers hold VECTORS vectors of FEW outputs. A span is the columns done at a time. */
enum { VECTORS = 3, FEW = 4, SPAN = 96, PITCH = SPAN + 16 };
enum { ROWS = 4, PRODUCTS = ROWS + 2, OUTPUTS = SR_OUTPUTS_AT_ONCE };

/* A term is a row of floats that is multiplied by one weight for each tap along it. */
typedef struct {
    float terms[PRODUCTS * SR_MOST_CHANNELS][PITCH];
    float weights[PRODUCTS][OUTPUTS / FEW][4 * SR_MOST_CHANNELS][FEW];
    float sums[PRODUCTS][OUTPUTS][SPAN];
    float biases[OUTPUTS];
    int first, outputs; /* those of the piece */
} workspace;

SR_INLINE void multiply_few(const float *terms, int count, int taps, const float *weights,
                            float *sums)
{
    vector held[FEW][VECTORS] = {{{0}}};
    for (int term = 0; term < count; term++, terms += PITCH) {
        SR_UNROLL
        for (int tap = 0; tap < taps; tap++, weights += FEW) {
            const vector *values = (const vector *)(terms + tap);
            SR_UNROLL
            for (int n = 0; n < FEW * VECTORS; n++)
                held[n / VECTORS][n % VECTORS] += weights[n / VECTORS] * values[n % VECTORS];
        }
    }
    SR_UNROLL
    for (int n = 0; n < FEW * VECTORS; n++)
        ((vector *)(sums + (size_t)(n / VECTORS) * SPAN))[n % VECTORS] =
            held[n / VECTORS][n % VECTORS];
}

SR_INLINE void multiply(workspace *w, int product, int count, int taps, int width)
{
    for (int x = 0; x < width; x += VECTORS * LANES)
        for (int output = 0; output < w->outputs; output += FEW)
            multiply_few(&w->terms[(size_t)product * count][x], count, taps,
                         w->weights[product][output / FEW][0], &w->sums[product][output][x]);
}

static void load_weights(const sr_convolution_args *a, workspace *w)
{
    static const float mix[PRODUCTS][3] = {{1.0f / 4, 0, 0},
                                           {-1.0f / 6, -1.0f / 6, -1.0f / 6},
                                           {-1.0f / 6, 1.0f / 6, -1.0f / 6},
                                           {1.0f / 24, 1.0f / 12, 1.0f / 6},
                                           {1.0f / 24, -1.0f / 12, 1.0f / 6},
                                           {0, 0, 1}};
    const int side = sr_layer_side(a->kind), taps = side * side;
    for (int n = 0; n < w->outputs; n++) {
        w->biases[n] = sr_bias_of(a, w->first + n);
        for (int input = 0; input < a->inputs; input++) {
            float given[9] = {0};
            for (int tap = 0; tap < taps; tap++)
                given[tap] = sr_from_half(*sr_weight_at(a, input, tap, w->first + n));
            for (int tap = 0; tap < taps && a->kind != SR_LAYER_SAME; tap++)
                w->weights[0][n / FEW][tap * a->inputs + input][n % FEW] = given[tap];
            for (int product = 0; product < PRODUCTS && a->kind == SR_LAYER_SAME; product++)
                for (int tap = 0; tap < 3; tap++)
                    w->weights[product][n / FEW][3 * input + tap][n % FEW] =
                        mix[product][0] * given[tap] + mix[product][1] * given[3 + tap] +
                        mix[product][2] * given[6 + tap];
        }
    }
}

SR_INLINE void store_row(const sr_convolution_args *a, const workspace *w, int row, int x, int y,
                         int width, int step)
{
    const float least = sr_least_output(a);
    const uint32_t kept = a->adds ? ~0u : 0;
    for (int n = 0; n < w->outputs; n += 2) {
        float *to = sr_output_at(a, x, y, w->first + n);
        const float *even = w->sums[row][n], *odd = w->sums[row][n + 1];
        const float even_bias = w->biases[n], odd_bias = w->biases[n + 1];
        SR_EACH_COLUMN (i, width) {
            float *pair = &to[(size_t)i * step];
            const float there = sr_from_bits(sr_bits(*pair) & kept);
            *pair = sr_pair_of_halves(sr_max(even[i] + even_bias + sr_half_of(there, 0), least),
                                      sr_max(odd[i] + odd_bias + sr_half_of(there, 1), least));
        }
    }
}

/* Rows past the last that is needed repeat it, since they enter all four sums before they cancel.
 */
static void load_products(const sr_convolution_args *a, workspace *w, sr_tile span)
{
    const size_t apart = (size_t)a->inputs * PITCH;
    for (int input = 0; input < a->inputs; input++) {
        const float *rows[PRODUCTS];
        for (int row = 0; row < PRODUCTS; row++)
            rows[row] =
                sr_at(&a->from, span.x - 1, span.y + sr_imin(row - 1, span.height), input / 2);
        for (int row = 0; row < PRODUCTS; row++)
            for (int line = 1 + input % 2; line <= SPAN / 16; line += 2)
                __builtin_prefetch(rows[row] + SPAN + (size_t)16 * line, 0, 2);
        float *to = (float *)w->terms + (size_t)input * PITCH;
        SR_EACH_COLUMN (i, span.width + 2) {
            float d[PRODUCTS];
            SR_UNROLL
            for (int row = 0; row < PRODUCTS; row++)
                d[row] = sr_half_of(rows[row][i], input % 2);
            to[i] = 4 * d[0] - 5 * d[2] + d[4];
            to[i + apart] = (d[4] - 4 * d[2]) + (d[3] - 4 * d[1]);
            to[i + 2 * apart] = (d[4] - 4 * d[2]) - (d[3] - 4 * d[1]);
            to[i + 3 * apart] = (d[4] - d[2]) + 2 * (d[3] - d[1]);
            to[i + 4 * apart] = (d[4] - d[2]) - 2 * (d[3] - d[1]);
            to[i + 5 * apart] = 4 * d[1] - 5 * d[3] + d[5];
        }
    }
}

static void convolve_same(const sr_convolution_args *a, workspace *w, sr_tile span)
{
    load_products(a, w, span);
    for (int product = 0; product < PRODUCTS; product++)
        multiply(w, product, a->inputs, 3, span.width);
    for (int n = 0; n < w->outputs; n++)
        SR_EACH_COLUMN (i, span.width) {
            const float near = w->sums[1][n][i] + w->sums[2][n][i];
            const float near_slope = w->sums[1][n][i] - w->sums[2][n][i];
            const float far = w->sums[3][n][i] + w->sums[4][n][i];
            const float far_slope = w->sums[3][n][i] - w->sums[4][n][i];
            w->sums[0][n][i] += near + far;
            w->sums[1][n][i] = near_slope + 2 * far_slope;
            w->sums[2][n][i] = near + 4 * far;
            w->sums[3][n][i] = near_slope + 8 * far_slope + w->sums[5][n][i];
        }
    for (int row = 0; row < span.height; row++)
        store_row(a, w, row, span.x, span.y + row, span.width, 1);
}

/* For the layers whose taps do not overlap: `side` is 2 on the way down, and 1 on the way up. */
SR_INLINE void convolve_apart(const sr_convolution_args *a, workspace *w, sr_tile span, int side)
{
    for (int y = span.y; y < span.y + span.height; y++) {
        for (int row = 0; row < side; row++)
            for (int input = 0; input < a->inputs; input += 2) {
                const float *from = sr_at(&a->from, side * span.x, side * y + row, input / 2);
                SR_EACH_COLUMN (i, span.width) {
                    SR_UNROLL
                    for (int n = 0; n < 2 * side; n++)
                        w->terms[(row * side + n / 2) * a->inputs + input + n % 2][i] =
                            sr_half_of(from[side * i + n / 2], n % 2);
                }
            }
        multiply(w, 0, side * side * a->inputs, 1, span.width);
        store_row(a, w, 0, span.x, y, span.width, 3 - side);
    }
}

sr_loop SR_LOOP(quick_convolution, SR_ISA);
void SR_LOOP(quick_convolution, SR_ISA)(const void *shared_args, sr_tile piece)
{
    const sr_convolution_args args = *(const sr_convolution_args *)shared_args;
    SR_ALIGNED workspace w;
    w.first = piece.z * OUTPUTS;
    w.outputs = sr_imin(OUTPUTS, args.outputs - w.first);
    load_weights(&args, &w);
    if (piece.width < SPAN) /* whole vectors are multiplied, past what is ever loaded */
        memset(w.terms, 0, sizeof *w.terms * PRODUCTS * args.inputs);
    for (int y = 0; y < piece.height; y += ROWS)
        for (int x = 0; x < piece.width; x += SPAN) {
            const sr_tile span = {piece.x + x, piece.y + y, piece.z, sr_imin(SPAN, piece.width - x),
                                  sr_imin(ROWS, piece.height - y)};
            if (args.kind == SR_LAYER_SAME)
                convolve_same(&args, &w, span);
            else if (args.kind == SR_LAYER_DOWN)
                convolve_apart(&args, &w, span, 2);
            else
                convolve_apart(&args, &w, span, 1);
        }
}
