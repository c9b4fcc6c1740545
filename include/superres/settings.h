/* What to make of a burst. The rules for errors, structs and threads are in superres.h. */
#ifndef SUPERRES_SETTINGS_H
#define SUPERRES_SETTINGS_H

#include <superres/types.h>

typedef enum superres_quality {
    SUPERRES_QUALITY_FAST = 0,
    SUPERRES_QUALITY_NORMAL = 1,
    SUPERRES_QUALITY_BEST = 2
} superres_quality;

typedef enum superres_mode {
    SUPERRES_MODE_MERGE = 0,  /* what moved is taken from the reference */
    SUPERRES_MODE_MEAN = 1,   /* a long exposure: smooth water, traffic */
    SUPERRES_MODE_MEDIAN = 2, /* the background: passers-by vanish */
    SUPERRES_MODE_MAX = 3     /* the brightest moment of each pixel: star trails, fireworks */
} superres_mode;

typedef enum superres_color {
    SUPERRES_COLOR_SRGB = 0,
    SUPERRES_COLOR_DISPLAY_P3 = 1,
    SUPERRES_COLOR_ADOBE_RGB = 2,
    SUPERRES_COLOR_PROPHOTO = 3,
    SUPERRES_COLOR_REC2020 = 4,
    SUPERRES_COLOR_LINEAR = 5, /* sRGB's primaries, no transfer curve */
    SUPERRES_COLOR_CAMERA = 6  /* linear camera RGB; the reference's white is 1; not balanced */
} superres_color;

typedef enum superres_balance {
    SUPERRES_BALANCE_SHOT = 0,
    SUPERRES_BALANCE_AUTO = 1,
    SUPERRES_BALANCE_KELVIN = 2 /* `kelvin` and `tint` */
} superres_balance;

typedef enum superres_tone {
    SUPERRES_TONE_DEFAULT = 0, /* camera-like; none for linear and camera colour */
    SUPERRES_TONE_NONE = 1,
    SUPERRES_TONE_CURVE = 2 /* through the points of `curve` */
} superres_tone;

typedef enum superres_look {
    SUPERRES_LOOK_SHOT = 0,
    /* Exposure, black point, local tone, colour noise and lens are judged from the scene, and the
     * other settings adjust from there. Camera colour gets only the last two. */
    SUPERRES_LOOK_AUTO = 1
} superres_look;

/* Whether Lensfun's profile adds the corrections that a file lacks. A file's own always apply. */
typedef enum superres_lens {
    SUPERRES_LENS_DEFAULT = 0, /* for raw frames under SUPERRES_LOOK_AUTO */
    SUPERRES_LENS_AUTO = 1,
    SUPERRES_LENS_OFF = 2
} superres_lens;

enum { SUPERRES_AUTO = -1, SUPERRES_MAX_CURVE_POINTS = 16 };

typedef struct superres_curve_point {
    float input, output; /* sRGB-coded values, 0 to 1; inputs rise */
} superres_curve_point;

/* In the order of the stages: a change redoes its own group and those below it. */
typedef struct superres_settings {
    uint32_t size;

    /* Alignment */
    int32_t reference; /* index of a frame, or SUPERRES_AUTO for the sharpest */
    superres_quality quality;
    superres_mode mode;

    /* Solve */
    float denoise; /* times the automatic amount, 0 to 16 */

    /* Geometry */
    float sharpen; /* times the automatic deblurring and fringe removal, 0 to 4; SUPERRES_AUTO is 1,
                      or 0 for camera colour */
    double scale;  /* 1 to 4 */
    superres_rect crop; /* of the upright picture at scale 1; no width means all */

    /* Colour and tone */
    superres_color color;
    superres_balance balance;
    float kelvin, tint; /* as in DNG: 2000 to 50000, and -150 to 150 */
    bool auto_exposure; /* adds to `exposure` */
    float exposure;     /* EV, -16 to 16 */
    superres_tone tone;
    int32_t curve_points;
    superres_curve_point curve[SUPERRES_MAX_CURVE_POINTS];
    float highlights, shadows; /* -1 to 1: darken or brighten the light and the dark areas */
    float saturation;          /* 0 to 2; 1 changes nothing */
    float contrast, blacks;    /* -1 to 1; blacks below 0 are deeper */
    superres_look look;

    /* Geometry again */
    superres_lens lens;
    /* Degrees clockwise, -45 to 45, about the middle of the whole picture. That keeps its size, and
     * is enlarged until no corner is empty; the crop is a part of the result. */
    double rotate;
} superres_settings;

/* Fills in the defaults; pass sizeof(superres_settings). */
SUPERRES_API void superres_settings_init(superres_settings *settings, size_t size);

/* Fails with ARGUMENT, naming the field and its range. */
SUPERRES_API superres_status superres_settings_check(const superres_settings *settings,
                                                     superres_error *error);

#endif
