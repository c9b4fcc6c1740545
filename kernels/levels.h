/* Recodes a frame whose samples do not mean what its file says, as it enters the store. */
#ifndef SR_KERNELS_LEVELS_H
#define SR_KERNELS_LEVELS_H

#include "kernels/mosaic.h"

/* A response is straight between knots, of which knot k lies at (k / SR_LAST_KNOT) squared. */
enum { SR_LAST_KNOT = 64, SR_KNOTS };

typedef struct {
    float limits[3];      /* samples from these on are clipped */
    int32_t clips_as_one; /* a pixel with one clipped colour counts as clipped in all three */
    int32_t has_response; /* only for RGB frames */
    float response[3][SR_KNOTS]; /* from 0 to 1 of the stored range, to the same */
} sr_recoding;

typedef struct {
    sr_raw frame;
    sr_mosaic mosaic;
    sr_recoding recoding;
    float range; /* from black to the white that the file states */
} sr_recode_args;
SR_ASSERT_SIZE(sr_recode_args, 896);

SR_INLINE float sr_knot_level(int knot)
{
    return sr_square((float)knot / SR_LAST_KNOT);
}

SR_INLINE float sr_respond(SR_CONSTANT float response[SR_KNOTS], float level)
{
    const int knot = sr_imin((int)(sr_sqrt(sr_max(level, 0)) * SR_LAST_KNOT), SR_LAST_KNOT - 1);
    const float from = sr_knot_level(knot), to = sr_knot_level(knot + 1);
    return sr_mix(response[knot], response[knot + 1], (level - from) / (to - from));
}

/* Point; a point is a site. */
SR_INLINE void sr_recode(SR_CONSTANT sr_recode_args *a, int x, int y, int z)
{
    SR_GLOBAL uint16_t *samples = a->frame.samples + sr_site(&a->frame, &a->mosaic, x, y, 0);
    const int first = a->mosaic.planes == 1 ? sr_color_at(&a->mosaic, x, y) : 0;
    bool any_clipped = false;
    SR_UNROLL
    for (int c = 0; c < 3; c++)
        if (c < a->mosaic.channels) {
            const float sample = samples[c], black = a->frame.black;
            const bool clipped = sample >= sr_by_color(a->recoding.limits, first + c);
            const float value = a->recoding.has_response
                                    ? black + a->range * sr_respond(a->recoding.response[c],
                                                                    (sample - black) / a->range)
                                    : sample;
            samples[c] = (uint16_t)(clipped ? UINT16_MAX : sr_clamp(value + 0.5f, 0, UINT16_MAX));
            any_clipped |= (float)samples[c] >= a->frame.white;
        }
    for (int c = 0; c < a->mosaic.channels && any_clipped && a->recoding.clips_as_one; c++)
        samples[c] = UINT16_MAX;
}

#endif
