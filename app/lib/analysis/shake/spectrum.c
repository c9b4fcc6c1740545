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
        for (int u = 0; u <= top; u++) {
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

void sr_sum_waves(const sr_waves *waves, const sr_spectrum *spectrum, sr_square_grid grid)
{
    const int columns = waves->top + 1;
    for (int y = 0; y < grid.side; y++) {
        float re[SR_MOST_WAVES + 1] = {0}, im[SR_MOST_WAVES + 1] = {0};
        for (int v = -waves->top, n = 0; v <= waves->top; v++, n += columns) {
            const int at = unit_of(grid, y) * v & (SR_PERIOD - 1);
            const float cosine = waves->cosines[at][1], sine = waves->sines[at][1];
            for (int u = 0; u < columns; u++) {
                re[u] += spectrum->re[n + u] * cosine - spectrum->im[n + u] * sine;
                im[u] += spectrum->im[n + u] * cosine + spectrum->re[n + u] * sine;
            }
        }
        /* The points to the left mirror those to the right. */
        float *middle = grid.values + y * grid.side + grid.side / 2;
        for (int x = 0; x <= grid.side / 2; x++) {
            float even = 0, odd = 0;
            for (int u = 0, at = x * grid.pitch; u < columns; u++) {
                even += re[u] * waves->cosines[at][u];
                odd += im[u] * waves->sines[at][u];
            }
            middle[x] = even - odd;
            middle[-x] = even + odd;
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

void sr_add_projection(int count, float weight, const sr_spectrum *a, const sr_spectrum *b,
                       sr_spectrum *restrict sum, float *restrict norm)
{
    for (int n = 0; n < count; n++) {
        sum->re[n] += weight * (a->re[n] * b->re[n] + a->im[n] * b->im[n]);
        sum->im[n] += weight * (a->im[n] * b->re[n] - a->re[n] * b->im[n]);
        norm[n] += weight * sr_power(b, n);
    }
}

void sr_divide_spectrum(int count, const sr_spectrum *sum, const float *norm,
                        sr_spectrum *restrict to)
{
    for (int n = 0; n < count; n++) {
        to->re[n] = sum->re[n] / (norm[n] + 1e-20f);
        to->im[n] = sum->im[n] / (norm[n] + 1e-20f);
    }
}
