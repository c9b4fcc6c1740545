/* The low frequencies of small square pictures. Streaks are sparse and lie on a finer grid than the
 * pictures that tell them, so these are plain sums rather than fast transforms. */
#ifndef SR_ANALYSIS_SPECTRUM_H
#define SR_ANALYSIS_SPECTRUM_H

enum { SR_PERIOD = 128, SR_MOST_WAVES = 43 };
enum { SR_MOST_FREQUENCIES = (2 * SR_MOST_WAVES + 1) * (SR_MOST_WAVES + 1) };

/* Waves of up to `top` cycles in SR_PERIOD units: u from 0 across, v from -top down. */
typedef struct {
    int top, count;
    float cosines[SR_PERIOD][SR_MOST_WAVES + 1], sines[SR_PERIOD][SR_MOST_WAVES + 1];
} sr_waves;

typedef struct {
    float re[SR_MOST_FREQUENCIES], im[SR_MOST_FREQUENCIES]; /* [v][u] */
} sr_spectrum;

/* `side` x `side` values, `pitch` units apart; the one at (side / 2, side / 2) is at 0. */
typedef struct {
    float *values;
    int side, pitch;
} sr_square_grid;

void sr_make_waves(sr_waves *waves, int top);

static inline int sr_wave_u(const sr_waves *waves, int n)
{
    return n % (waves->top + 1);
}

static inline int sr_wave_v(const sr_waves *waves, int n)
{
    return n / (waves->top + 1) - waves->top;
}

static inline float sr_power(const sr_spectrum *s, int n)
{
    return s->re[n] * s->re[n] + s->im[n] * s->im[n];
}

/* The power of `seen` less the product of `a` and `b`. */
static inline float sr_misfit_of_product(const sr_spectrum *seen, const sr_spectrum *a,
                                         const sr_spectrum *b, int n)
{
    const float re = seen->re[n] - (a->re[n] * b->re[n] - a->im[n] * b->im[n]);
    const float im = seen->im[n] - (a->re[n] * b->im[n] + a->im[n] * b->re[n]);
    return re * re + im * im;
}

void sr_to_spectrum(const sr_waves *waves, sr_square_grid grid, sr_spectrum *spectrum);

/* The transpose: the real part of the sum of the waves. The side is odd. */
void sr_sum_waves(const sr_waves *waves, const sr_spectrum *spectrum, sr_square_grid grid);

/* Least squares of some spectra as one multiple of others, at each of `count` frequencies. */
typedef struct {
    int count;
    sr_spectrum sum;
    float norm[SR_MOST_FREQUENCIES];
} sr_projection;

void sr_begin_projection(sr_projection *projection, int count);

/* Takes in that `a` is about the multiple of `b`. */
void sr_add_projection(sr_projection *restrict projection, float weight, const sr_spectrum *a,
                       const sr_spectrum *b);
void sr_end_projection(const sr_projection *projection, sr_spectrum *restrict multiple);

/* Moves what the spectrum shows by so many units. */
void sr_shift_spectrum(const sr_waves *waves, sr_spectrum *spectrum, float x, float y);

#endif
