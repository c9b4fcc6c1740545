#include "color/automatic.h"

#include <math.h>

#include "color/camera.h"

enum { BINS_PER_STOP = 8, STOPS = 32, BINS = STOPS * BINS_PER_STOP };

static const double DARKEST_STOP = -20;

static sr_rgb unveiled(sr_rgb c, sr_rgb veil)
{
    return (sr_rgb){c.r - veil.r, c.g - veil.g, c.b - veil.b};
}

static bool is_usable(const sr_scene *scene, sr_rgb c)
{
    return sr_darkest(c) > 0 && sr_brightest(c) < 0.87f * scene->headroom;
}

/* The mean of the unclipped pixels, each weighted by its lightness, since light things are the
 * likeliest to be white, and by how near its colour is to `guess`. `reach` is in stops of red or
 * blue against green. */
static sr_grey_guess mean_near(const sr_scene *scene, sr_rgb veil, sr_vec3 guess, double reach)
{
    double near = 0, usable = 1e-9;
    sr_vec3 sum = {{0, 0, 0}};
    for (int i = 0; i < scene->columns * scene->rows; i++) {
        const sr_rgb c = unveiled(scene->pixels[i], veil);
        if (!is_usable(scene, c))
            continue;
        const double green = c.g / guess.v[1];
        const double red = log2(c.r / guess.v[0] / green), blue = log2(c.b / guess.v[2] / green);
        const double nearness = exp(-(red * red + blue * blue) / (2 * reach * reach));
        const double lightness = cbrt((double)c.r * c.g * c.b);
        const double weight = nearness * lightness * lightness;
        sum.v[0] += weight * c.r;
        sum.v[1] += weight * c.g;
        sum.v[2] += weight * c.b;
        near += nearness;
        usable++;
    }
    return (sr_grey_guess){sum.v[1] > 0 ? sr_as_neutral(sum) : guess, near / usable};
}

/* The colour of the lightest things: a power mean, which a lawn or a red wall hardly pulls. */
static sr_vec3 lightest_color(const sr_scene *scene, sr_rgb veil, sr_vec3 otherwise)
{
    enum { POWER = 8 };
    sr_vec3 sum = {{0, 0, 0}};
    for (int i = 0; i < scene->columns * scene->rows; i++) {
        const sr_rgb c = unveiled(scene->pixels[i], veil);
        if (is_usable(scene, c))
            sum = (sr_vec3){{sum.v[0] + pow(c.r, POWER), sum.v[1] + pow(c.g, POWER),
                             sum.v[2] + pow(c.b, POWER)}};
    }
    for (int color = 0; color < 3; color++)
        sum.v[color] = pow(sum.v[color], 1.0 / POWER);
    return sum.v[1] > 0 ? sr_as_neutral(sum) : otherwise;
}

/* Starts from the lightest colour and closes in on the greyish things around it. */
sr_grey_guess sr_estimate_neutral(const sr_scene *scene, sr_rgb veil, sr_vec3 otherwise)
{
    static const double reaches[] = {0.35, 0.25, 0.2};
    sr_grey_guess guess = {lightest_color(scene, veil, otherwise), 0};
    for (size_t pass = 0; pass < sizeof reaches / sizeof *reaches; pass++)
        guess = mean_near(scene, veil, guess.neutral, reaches[pass]);
    return guess;
}

/* A kind of light, in mireds and tint, with their standard deviations. */
typedef struct {
    double mired, tint, mired_spread, tint_spread;
    double share; /* of all photographs */
} kind_of_light;

/* Each kind draws the guess toward itself, and counts by how well it explains the guess. */
static sr_temperature weigh_kinds(sr_temperature guess, sr_temperature shot)
{
    const double mired_error = 35, tint_error = 14; /* of a guess from an ordinary scene */
    const kind_of_light kinds[] = {
        {1e6 / shot.kelvin, shot.tint, 8, 3, 0.4}, /* the camera was right */
        {165, 9, 25, 4, 0.3},                      /* daylight, from sun to shade */
        {335, 2, 40, 5, 0.15},                     /* tungsten and warm lamps */
        {260, 10, 130, 22, 0.15}};                 /* any other */
    double total = 1e-300, mireds = 0, tints = 0;
    for (const kind_of_light *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds; kind++) {
        const double mired_gap = 1e6 / guess.kelvin - kind->mired,
                     tint_gap = guess.tint - kind->tint;
        const double mired_scale = hypot(kind->mired_spread, mired_error),
                     tint_scale = hypot(kind->tint_spread, tint_error);
        const double weight =
            kind->share / (mired_scale * tint_scale) *
            exp(-(pow(mired_gap / mired_scale, 2) + pow(tint_gap / tint_scale, 2)) / 2);
        mireds += weight * (kind->mired + mired_gap * pow(kind->mired_spread / mired_scale, 2));
        tints += weight * (kind->tint + tint_gap * pow(kind->tint_spread / tint_scale, 2));
        total += weight;
    }
    return (sr_temperature){1e6 * total / mireds, tints / total};
}

/* The eye does not adapt fully to candles or to dusk, and a guess out there is more often wood or a
 * screen than the light. So only a part of the way beyond the usual lights is gone; and only a
 * third of all the way, where few things bear the guess out. */
sr_temperature sr_likeliest_light(sr_temperature guess, double support, sr_temperature shot)
{
    const double shade = 150, lamp = 300, adapted = 0.25; /* mireds, and a share */
    const sr_temperature likeliest = weigh_kinds(guess, shot);
    const double from = 1e6 / shot.kelvin, found = 1e6 / likeliest.kelvin;
    const double usual = fmin(fmax(found, fmin(from, shade)), fmax(from, lamp));
    const double trust = 0.3 + 0.7 * sr_ramp((float)support, 0.1f, 0.25f);
    return (sr_temperature){1e6 / (from + trust * (usual + adapted * (found - usual) - from)),
                            shot.tint + trust * (likeliest.tint - shot.tint)};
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
