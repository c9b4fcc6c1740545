#include "analysis/shake/spectrum.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const float TURN = (float)(2 * M_PI / SR_PERIOD);

void sr_make_waves(sr_waves *waves, int top)
{
    waves->top = top;
    waves->count = (2 * top + 1) * (top + 1);
    for (int at = 0; at < SR_PERIOD; at++) {
        waves->cosines[at][1] = cosf(TURN * (float)at);
        waves->sines[at][1] = sinf(TURN * (float)at);
    }
    for (int at = 0; at < SR_PERIOD; at++)
        for (int u = 0; u <= SR_MOST_WAVES; u++) {
            waves->cosines[at][u] = waves->cosines[at * u % SR_PERIOD][1];
            waves->sines[at][u] = waves->sines[at * u % SR_PERIOD][1];
        }
}

static int unit_of(sr_square_grid grid, int n)
{
    return (n - grid.side / 2) * grid.pitch & (SR_PERIOD - 1);
}

/* Points that mirror each other share their cosines and sines. False for a row of zeros. */
static bool transform_row(const sr_waves *waves, sr_square_grid grid, int y, float *restrict re,
                          float *restrict im)
{
    const int half = grid.side / 2;
    const float *middle = grid.values + y * grid.side + half;
    bool any = false;
    for (int x = 0; x <= half; x++) {
        const float left = middle[-x], right = x > 0 && half + x < grid.side ? middle[x] : 0;
        if (left == 0 && right == 0)
            continue;
        any = true;
        for (int u = 0, at = x * grid.pitch; u <= waves->top; u++) {
            re[u] += (left + right) * waves->cosines[at][u];
            im[u] += (left - right) * waves->sines[at][u];
        }
    }
    return any;
}

/* So do the waves v and -v: until the end, the first holds the sum of the cosines and the second
 * that of the sines. */
void sr_to_spectrum(const sr_waves *waves, sr_square_grid grid, sr_spectrum *restrict spectrum)
{
    const int columns = waves->top + 1, level = waves->top * columns;
    memset(spectrum->re, 0, waves->count * sizeof(float));
    memset(spectrum->im, 0, waves->count * sizeof(float));
    for (int y = 0; y < grid.side; y++) {
        float re[SR_MOST_WAVES + 1] = {0}, im[SR_MOST_WAVES + 1] = {0};
        if (!transform_row(waves, grid, y, re, im))
            continue;
        for (int v = -waves->top, n = 0; v <= waves->top; v++, n += columns) {
            const int at = unit_of(grid, y) * abs(v) & (SR_PERIOD - 1);
            const float factor = v < 0 ? waves->sines[at][1] : waves->cosines[at][1];
            for (int u = 0; u < columns; u++) {
                spectrum->re[n + u] += factor * re[u];
                spectrum->im[n + u] += factor * im[u];
            }
        }
    }
    for (int v = 1; v <= waves->top; v++)
        for (int u = 0; u < columns; u++) {
            const int up = level + v * columns + u, down = level - v * columns + u;
            const float re = spectrum->re[up], im = spectrum->im[up], sine_re = spectrum->re[down],
                        sine_im = spectrum->im[down];
            spectrum->re[up] = re + sine_im;
            spectrum->im[up] = im - sine_re;
            spectrum->re[down] = re - sine_im;
            spectrum->im[down] = im + sine_re;
        }
}

/* Of the waves along a row of points, where those to the left mirror those to the right. */
static void sum_row(const sr_waves *waves, int columns, const float *re, const float *im,
                    sr_square_grid grid, float *middle)
{
    for (int x = 0; x <= grid.side / 2; x++) {
        const float *cosines = waves->cosines[x * grid.pitch],
                    *sines = waves->sines[x * grid.pitch];
        float even = 0, odd = 0;
#pragma omp simd reduction(+ : even, odd)
        for (int u = 0; u < columns; u++) {
            even += re[u] * cosines[u];
            odd += im[u] * sines[u];
        }
        middle[x] = even - odd;
        middle[-x] = even + odd;
    }
}

/* The waves v and -v share their cosines and sines, and so do the rows y and -y. */
void sr_sum_waves(const sr_waves *waves, const sr_spectrum *spectrum, sr_square_grid grid)
{
    enum { EVEN_RE, EVEN_IM, ODD_RE, ODD_IM, PARTS, MOST = SR_MOST_WAVES + 1 };
    const int columns = waves->top + 1, padded = (columns + 3) / 4 * 4;
    float pairs[MOST][PARTS][MOST];
    for (int v = 0; v < columns; v++) {
        const int up = (waves->top + v) * columns, down = (waves->top - v) * columns;
        const float share = v ? 1 : 0.5f;
        memset(pairs[v], 0, sizeof pairs[v]);
        for (int u = 0; u < columns; u++) {
            pairs[v][EVEN_RE][u] = share * (spectrum->re[up + u] + spectrum->re[down + u]);
            pairs[v][EVEN_IM][u] = share * (spectrum->im[up + u] + spectrum->im[down + u]);
            pairs[v][ODD_RE][u] = spectrum->im[down + u] - spectrum->im[up + u];
            pairs[v][ODD_IM][u] = spectrum->re[up + u] - spectrum->re[down + u];
        }
    }
    for (int y = 0; y <= grid.side / 2; y++) {
        const float *factors[2] = {waves->cosines[y * grid.pitch], waves->sines[y * grid.pitch]};
        float sums[PARTS][MOST] = {{0}}, re[MOST], im[MOST];
        for (int v = 0; v < columns; v++)
            for (int u = 0; u < padded; u++)
                for (int part = 0; part < PARTS; part++)
                    sums[part][u] += pairs[v][part][u] * factors[part / 2][v];
        for (int sign = -1; sign <= 1; sign += 2) {
            for (int u = 0; u < padded; u++) {
                re[u] = sums[EVEN_RE][u] + (float)sign * sums[ODD_RE][u];
                im[u] = sums[EVEN_IM][u] + (float)sign * sums[ODD_IM][u];
            }
            sum_row(waves, padded, re, im, grid,
                    grid.values + grid.side * grid.side / 2 + sign * y * grid.side);
        }
    }
}

void sr_shift_spectrum(const sr_waves *waves, sr_spectrum *spectrum, float x, float y)
{
    const int columns = waves->top + 1;
    float across_re[SR_MOST_WAVES + 1], across_im[SR_MOST_WAVES + 1];
    for (int u = 0; u < columns; u++) {
        across_re[u] = cosf(TURN * x * (float)u);
        across_im[u] = -sinf(TURN * x * (float)u);
    }
    for (int v = -waves->top, n = 0; v <= waves->top; v++, n += columns) {
        const float down_re = cosf(TURN * y * (float)v), down_im = -sinf(TURN * y * (float)v);
        for (int u = 0; u < columns; u++) {
            const float re = across_re[u] * down_re - across_im[u] * down_im;
            const float im = across_re[u] * down_im + across_im[u] * down_re;
            const float old = spectrum->re[n + u];
            spectrum->re[n + u] = old * re - spectrum->im[n + u] * im;
            spectrum->im[n + u] = old * im + spectrum->im[n + u] * re;
        }
    }
}

void sr_begin_projection(sr_projection *p, int count)
{
    p->count = count;
    for (int n = 0; n < count; n++)
        p->sum.re[n] = p->sum.im[n] = p->norm[n] = 0;
}

void sr_add_projection(sr_projection *restrict p, float weight, const sr_spectrum *a,
                       const sr_spectrum *b)
{
    for (int n = 0; n < p->count; n++) {
        p->sum.re[n] += weight * (a->re[n] * b->re[n] + a->im[n] * b->im[n]);
        p->sum.im[n] += weight * (a->im[n] * b->re[n] - a->re[n] * b->im[n]);
        p->norm[n] += weight * sr_power(b, n);
    }
}

void sr_end_projection(const sr_projection *p, sr_spectrum *restrict multiple)
{
    for (int n = 0; n < p->count; n++) {
        const float inverse = 1 / (p->norm[n] + 1e-20f);
        multiple->re[n] = p->sum.re[n] * inverse;
        multiple->im[n] = p->sum.im[n] * inverse;
    }
}
