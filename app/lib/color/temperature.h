/* A light's colour as temperature and tint, in the units of DNG converters. */
#ifndef SR_COLOR_TEMPERATURE_H
#define SR_COLOR_TEMPERATURE_H

#include "color/spaces.h"

typedef struct {
    double kelvin;
    double
        tint; /* 3000 times the distance from the black bodies in CIE 1960 uv; green is above 0 */
} sr_temperature;

sr_chromaticity sr_white_of_temperature(sr_temperature temperature);

/* The nearest within the ranges of superres_settings. */
sr_temperature sr_temperature_of_white(sr_chromaticity white);

/* Of an EXIF LightSource; 0 if it has none. */
double sr_illuminant_kelvin(int light_source);

#endif
