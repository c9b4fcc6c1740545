#include "analysis/motion/likeness.h"

#include <math.h>
#include <stdlib.h>

#include "likeness/contrast.h"

/* Cells along the picture's longer side, so large that no streak hides them; the points along a
 * cell that give its mean; and the fewest cells that are not alike by chance. */
enum { SIDE = 24, POINTS = 4, FEWEST_CELLS = 50 };

/* Another scene agrees nowhere, and what it leaves unexplained does not fade from level to level as
 * noise does. A blank wall agrees nowhere either, but leaves only noise. */
static bool differs_in_detail(const sr_motion *motion, const sr_pyramid *pyramid)
{
    const sr_grey_level *finest = &pyramid->levels[0];
    const int level = sr_imin(2, pyramid->top);
    const float blocks = (float)finest->frame_stride / (SR_BLOCK * SR_BLOCK);
    if (blocks < FEWEST_CELLS || sr_imin(finest->width, finest->height) < 4 * SR_BLOCK ||
        motion->tallies[0].agreeing > SR_STRANGE_AGREEMENT * blocks)
        return false;
    const float fine = exp2f(sr_mean_log_residual(motion->tallies[0]) / 2),
                coarse = exp2f(sr_mean_log_residual(motion->tallies[level]) / 2);
    return fine > SR_LOUDEST_NOISE ||
           (level > 0 &&
            coarse > sr_max(fine * powf(SR_NOISE_FADING, (float)level), SR_THUMB_FLOOR));
}

typedef struct {
    int columns, rows;
    float cells[2][SIDE * SIDE]; /* of the reference, and of the frame */
    bool is_outside[SIDE * SIDE];
} thumbnails;

static void read_cells(const sr_mosaic *m, const sr_grey_level *grey, int level,
                       const sr_motion *motion, thumbnails *t, float *cells)
{
    const float width = (float)m->width, height = (float)m->height;
    const float pitch = sr_max(width, height) / (SIDE * POINTS), pixel = (float)(2 << level);
    const float radius = hypotf(width, height) / 2;
    for (int row = 0; row < t->rows * POINTS; row++)
        for (int column = 0; column < t->columns * POINTS; column++) {
            const float x = pitch * ((float)column + 0.5f), y = pitch * ((float)row + 0.5f);
            const float u = (x - width / 2) / radius, v = (y - height / 2) / radius;
            const float at_x = x + sr_affine(motion->dx, u, v),
                        at_y = y + sr_affine(motion->dy, u, v);
            const int n = row / POINTS * t->columns + column / POINTS;
            cells[n] +=
                sr_square(sr_grey_between(grey, at_x / pixel - 0.5f, at_y / pixel - 0.5f, 0));
            t->is_outside[n] |= !(at_x >= 0 && at_x < width && at_y >= 0 && at_y < height);
        }
    sr_keep_contrast(cells, t->columns, t->rows);
}

/* On so few cells a horizon alone makes two views of a landscape alike, so more is asked. */
static bool are_alike(thumbnails *t)
{
    int shared = 0;
    for (int n = 0; n < t->columns * t->rows; n++)
        if (t->is_outside[n])
            t->cells[0][n] = t->cells[1][n] = 0;
        else
            shared++;
    return shared >= FEWEST_CELLS && sr_correlate_cells(t->cells[0], t->cells[1], t->columns,
                                                        t->rows, 0, 0) >= sqrtf(SR_ALIKE);
}

/* A badly shaken frame agrees nowhere in detail, but it does on the whole. */
superres_status sr_is_unrelated(sr_engine *engine, const sr_pyramid *reference,
                                const sr_pyramid *frames, int slot, const sr_motion *motion,
                                bool *unrelated, superres_error *error)
{
    *unrelated = differs_in_detail(motion, frames);
    if (!*unrelated)
        return SUPERRES_OK;
    const sr_mosaic *m = &engine->mosaic;
    const int top = frames->top, longer = sr_imax(m->width, m->height);
    sr_grey_level grey = frames->levels[top];
    const float *on_device[2] = {reference->levels[top].pixels, sr_grey_row(&grey, 0, slot)};
    const size_t bytes = sizeof(float) * grey.width * grey.height;
    grey.pixels = malloc(bytes);
    if (!grey.pixels)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to compare the frames");
    const sr_motion motions[2] = {{.gain = 1}, *motion};
    thumbnails t = {.columns = sr_imax(SIDE * m->width / longer, 1),
                    .rows = sr_imax(SIDE * m->height / longer, 1)};
    superres_status status = SUPERRES_OK;
    for (int k = 0; k < 2 && status == SUPERRES_OK; k++) {
        status = sr_read_back(&engine->device, grey.pixels, on_device[k], bytes, error);
        if (status == SUPERRES_OK)
            read_cells(m, &grey, top, &motions[k], &t, t.cells[k]);
    }
    free(grey.pixels);
    *unrelated = !are_alike(&t);
    return status;
}
