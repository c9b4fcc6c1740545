#include "analysis/motion/likeness.h"

#include <math.h>
#include <stdlib.h>

/* Squares along the picture's longer side, and the points along a square that give its mean. */
enum { SQUARES = 16, POINTS = 6 };

/* Fewer could be alike by chance. */
enum { FEWEST_STEPS = 100 };

/* The means of the squares of a pyramid's top; not a number where one leaves the frame. */
static void read_squares(const sr_mosaic *m, const sr_grey_level *grey, int level,
                         const sr_motion *motion, float means[SQUARES][SQUARES])
{
    const float width = (float)m->width, height = (float)m->height;
    const float pitch = sr_max(width, height) / (SQUARES * POINTS), pixel = (float)(2 << level);
    const float radius = hypotf(width, height) / 2;
    for (int row = 0; row < SQUARES * POINTS; row++)
        for (int column = 0; column < SQUARES * POINTS; column++) {
            const float x = pitch * ((float)column + 0.5f), y = pitch * ((float)row + 0.5f);
            const float u = (x - width / 2) / radius, v = (y - height / 2) / radius;
            const float at_x = x + sr_affine(motion->dx, u, v),
                        at_y = y + sr_affine(motion->dy, u, v);
            const bool inside = at_x >= 0 && at_x < width && at_y >= 0 && at_y < height;
            means[row / POINTS][column / POINTS] +=
                inside ? sr_grey_between(grey, at_x / pixel - 0.5f, at_y / pixel - 0.5f, 0) : NAN;
        }
}

static float correlate_steps(float means[2][SQUARES][SQUARES])
{
    float product = 0, squares[2] = {1e-12f, 1e-12f};
    int count = 0;
    for (int n = 0; n < 2 * SQUARES * (SQUARES - 1); n++) {
        const int line = n / 2 % SQUARES, at = n / 2 / SQUARES;
        float steps[2];
        for (int k = 0; k < 2; k++) {
            const float step = n % 2 ? means[k][line][at + 1] - means[k][line][at]
                                     : means[k][at + 1][line] - means[k][at][line];
            /* So that one lamp or skyline does not decide. */
            steps[k] = copysignf(sqrtf(sr_abs(step)), step);
        }
        if (!isnan(steps[0] + steps[1])) {
            count++;
            product += steps[0] * steps[1];
            squares[0] += steps[0] * steps[0];
            squares[1] += steps[1] * steps[1];
        }
    }
    return count < FEWEST_STEPS ? 0 : product / sqrtf(squares[0] * squares[1]);
}

superres_status sr_measure_likeness(sr_engine *engine, const sr_pyramid *reference,
                                    const sr_pyramid *frames, int slot, const sr_motion *motion,
                                    float *likeness, superres_error *error)
{
    const int top = frames->top;
    sr_grey_level grey = frames->levels[top];
    const float *on_device[2] = {reference->levels[top].pixels, sr_grey_row(&grey, 0, slot)};
    const size_t bytes = sizeof(float) * grey.width * grey.height;
    grey.pixels = malloc(bytes);
    if (!grey.pixels)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to compare the frames");
    const sr_motion motions[2] = {{.gain = 1}, *motion};
    float means[2][SQUARES][SQUARES] = {0};
    superres_status status = SUPERRES_OK;
    for (int k = 0; k < 2 && status == SUPERRES_OK; k++) {
        status = sr_read_back(&engine->device, grey.pixels, on_device[k], bytes, error);
        if (status == SUPERRES_OK)
            read_squares(&engine->mosaic, &grey, top, &motions[k], means[k]);
    }
    free(grey.pixels);
    *likeness = correlate_steps(means);
    return status;
}
