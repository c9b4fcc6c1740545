#include "color/automatic.h"

#include <math.h>

#include "color/camera.h"

enum { BINS_PER_STOP = 8, STOPS = 32, BINS = STOPS * BINS_PER_STOP };

static const double DARKEST_STOP = -20;

/* The mean of the unclipped pixels, each weighted by its lightness, since light things are the
 * likeliest to be white, and by how near its colour is to `guess`. `reach` is in stops of red or
 * blue against green; INFINITY takes all colours. */
static sr_vec3 mean_near(const sr_scene *scene, sr_vec3 guess, double reach)
{
    const float clip = 0.9f * scene->headroom;
    sr_vec3 sum = {{0, 0, 0}};
    for (int i = 0; i < scene->columns * scene->rows; i++) {
        const sr_rgb c = scene->pixels[i];
        if (!(c.r > 0 && c.g > 0 && c.b > 0 && sr_brightest(c) < clip))
            continue;
        const double green = c.g / guess.v[1];
        const double red = log2(c.r / guess.v[0] / green), blue = log2(c.b / guess.v[2] / green);
        const double nearness = exp(-(red * red + blue * blue) / (2 * reach * reach));
        const double lightness = cbrt((double)c.r * c.g * c.b);
        const double weight = nearness * lightness * lightness;
        sum.v[0] += weight * c.r;
        sum.v[1] += weight * c.g;
        sum.v[2] += weight * c.b;
    }
    return sum.v[1] > 0 ? sr_as_neutral(sum) : guess;
}

/* Starts from the mean colour and closes in on the greyish things around it, so that a lawn or a
 * red wall pulls less than it would on the mean. */
sr_vec3 sr_estimate_neutral(const sr_scene *scene, sr_vec3 otherwise)
{
    static const double reaches[] = {INFINITY, 0.7, 0.5, 0.35, 0.25};
    sr_vec3 neutral = otherwise;
    for (size_t pass = 0; pass < sizeof reaches / sizeof *reaches; pass++)
        neutral = mean_near(scene, neutral, reaches[pass]);
    return neutral;
}

static double percentile(const int histogram[BINS], int count, double share)
{
    int bin = 0;
    for (int below = histogram[0]; below < share * count && bin < BINS - 1;)
        below += histogram[++bin];
    return exp2(DARKEST_STOP + (bin + 0.5) / BINS_PER_STOP);
}

/* The middle is the mean of square roots: a lamp sways it less than it would the plain mean, and
 * noise about black less than it would the mean of logarithms. */
double sr_estimate_gain(const sr_scene *scene, sr_vec3 neutral, const sr_tone_wish *wish,
                        double key, double white)
{
    const int count = scene->columns * scene->rows;
    int histogram[BINS] = {0};
    double roots = 0;
    for (int i = 0; i < count; i++) {
        const sr_rgb c = scene->pixels[i];
        const double sum = c.r / neutral.v[0] + 2 * c.g / neutral.v[1] + c.b / neutral.v[2];
        const double given = fmin(fmax(sum / 4, 0), exp2(DARKEST_STOP + STOPS));
        const double luma = given * exp2f(sr_wished_gain(wish, (float)log2(given + 1e-20)));
        roots += sqrt(luma);
        histogram[(int)fmin(fmax((log2(luma) - DARKEST_STOP) * BINS_PER_STOP, 0), BINS - 1)]++;
    }
    if (!(roots > 0))
        return 0;
    const double for_middle = key / pow(roots / count, 2);
    const double for_highlights = white / percentile(histogram, count, 0.98);
    return fmin(for_middle, fmax(for_highlights, for_middle / 4));
}
