#include "color/temperature.h"

#include <math.h>

static const double MIN_KELVIN = 2000, MAX_KELVIN = 50000, MAX_TINT = 150, TINT_PER_UV = 3000;

typedef struct {
    double u, v;
} uv;

/* Krystek's rational fit (1985) to the Planckian locus. */
static uv black_body(double t)
{
    return (uv){(0.860117757 + t * (1.54118254e-4 + t * 1.28641212e-7)) /
                    (1 + t * (8.42420235e-4 + t * 7.08145163e-7)),
                (0.317398726 + t * (4.22806245e-5 + t * 4.20481691e-8)) /
                    (1 + t * (-2.89741816e-5 + t * 1.61456053e-7))};
}

/* The unit vector along the locus toward red; a quarter turn to its left points to green. */
static uv toward_red(double kelvin)
{
    const uv from = black_body(kelvin * 1.001), to = black_body(kelvin / 1.001);
    const double length = hypot(to.u - from.u, to.v - from.v);
    return (uv){(to.u - from.u) / length, (to.v - from.v) / length};
}

sr_chromaticity sr_white_of_temperature(sr_temperature temperature)
{
    const uv body = black_body(temperature.kelvin), along = toward_red(temperature.kelvin);
    const double distance = temperature.tint / TINT_PER_UV;
    const double u = body.u - distance * along.v, v = body.v + distance * along.u;
    const double divisor = u - 4 * v + 2;
    return (sr_chromaticity){1.5 * u / divisor, v / divisor};
}

sr_temperature sr_temperature_of_white(sr_chromaticity white)
{
    const double divisor = 1.5 - white.x + 6 * white.y;
    const uv point = {2 * white.x / divisor, 3 * white.y / divisor};
    double low = MIN_KELVIN, high = MAX_KELVIN;
    sr_temperature nearest = {0, 0};
    for (int step = 0; step < 32; step++) {
        nearest.kelvin = sqrt(low * high);
        const uv body = black_body(nearest.kelvin), along = toward_red(nearest.kelvin);
        const uv offset = {point.u - body.u, point.v - body.v};
        nearest.tint = TINT_PER_UV * (offset.v * along.u - offset.u * along.v);
        if (offset.u * along.u + offset.v * along.v > 0)
            high = nearest.kelvin;
        else
            low = nearest.kelvin;
    }
    nearest.tint = fmin(fmax(nearest.tint, -MAX_TINT), MAX_TINT);
    return nearest;
}

double sr_illuminant_kelvin(int light_source)
{
    static const double kelvins[] = {
        [1] = 5500,  /* daylight */
        [2] = 4150,  /* fluorescent */
        [3] = 2850,  /* tungsten */
        [4] = 5500,  /* flash */
        [9] = 5500,  /* fine weather */
        [10] = 6500, /* cloudy */
        [11] = 7500, /* shade */
        [12] = 6400, /* daylight fluorescent */
        [13] = 5050, /* day white fluorescent */
        [14] = 4150, /* cool white fluorescent */
        [15] = 3525, /* white fluorescent */
        [16] = 2925, /* warm white fluorescent */
        [17] = 2850, /* A */
        [18] = 5500, /* B */
        [19] = 6500, /* C */
        [20] = 5500, /* D55 */
        [21] = 6500, /* D65 */
        [22] = 7500, /* D75 */
        [23] = 5000, /* D50 */
        [24] = 3200, /* studio tungsten */
    };
    const int count = sizeof kelvins / sizeof *kelvins;
    return light_source >= 0 && light_source < count ? kelvins[light_source] : 0;
}
