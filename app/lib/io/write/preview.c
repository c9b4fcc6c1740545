#include "io/write/preview.h"

#include <stdlib.h>

#include "base/status.h"
#include "color/local_tone.h"
#include "os/parallel.h"

enum { LONGEST_SIDE = 1024 };

typedef struct {
    sr_preview *preview;
    int y;
    const superres_image *band;
} band_job;

typedef struct {
    const sr_preview *preview;
    sr_color_transform transform;
    sr_tone_map tone;
    uint8_t *out;
} develop_job;

superres_status sr_preview_create(const sr_picture *picture, sr_preview *preview,
                                  superres_error *error)
{
    const int reduction = (sr_imax(picture->width, picture->height) - 1) / LONGEST_SIDE + 1;
    *preview = (sr_preview){.picture = picture,
                            .reduction = reduction,
                            .width = (picture->width - 1) / reduction + 1,
                            .height = (picture->height - 1) / reduction + 1};
    preview->pixels = calloc((size_t)preview->width * (size_t)preview->height, sizeof(sr_rgb));
    if (!preview->pixels)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "out of memory for the DNG's preview");
    return SUPERRES_OK;
}

void sr_preview_destroy(sr_preview *preview)
{
    free(preview->pixels);
}

/* `weight` is that of this row within the preview's. */
static void add_row(const sr_preview *preview, const uint16_t *row, float weight, sr_rgb *out)
{
    for (int x = 0; x < preview->width; x++) {
        const int count =
            sr_imin(preview->reduction, preview->picture->width - x * preview->reduction);
        uint32_t sum[3] = {0, 0, 0};
        for (int i = 0; i < count; i++, row += 3)
            for (int c = 0; c < 3; c++)
                sum[c] += row[c];
        const float scale = weight / (float)count;
        out[x].r += scale * (float)sum[0];
        out[x].g += scale * (float)sum[1];
        out[x].b += scale * (float)sum[2];
    }
}

static void gather_row(void *user, int index)
{
    const band_job *job = user;
    const sr_preview *preview = job->preview;
    const int row = job->y / preview->reduction + index, top = row * preview->reduction;
    const int bottom = sr_imin(top + preview->reduction, preview->picture->height);
    const float weight = preview->picture->scene.headroom / UINT16_MAX / (float)(bottom - top);
    for (int y = sr_imax(top, job->y); y < sr_imin(bottom, job->y + job->band->height); y++) {
        const void *samples = (char *)job->band->pixels + (size_t)(y - job->y) * job->band->stride;
        add_row(preview, samples, weight, preview->pixels + (size_t)row * (size_t)preview->width);
    }
}

void sr_preview_add(sr_preview *preview, int y, const superres_image *band)
{
    band_job job = {preview, y, band};
    const int last_row = (y + band->height - 1) / preview->reduction;
    sr_parallel_for(last_row - y / preview->reduction + 1, gather_row, &job);
}

static uint8_t to_byte(float value)
{
    return (uint8_t)(sr_clamp(value, 0, 1) * UINT8_MAX + 0.5f);
}

static void develop_row(void *user, int y)
{
    const develop_job *job = user;
    const int width = job->preview->width;
    for (int x = 0; x < width; x += SR_LANES) {
        const int first = y * width + x, count = sr_imin(SR_LANES, width - x);
        float rgb[3][SR_LANES] = {{0}};
        for (int lane = 0; lane < count; lane++)
            sr_set_lane_color(rgb, lane, job->preview->pixels[first + lane]);
        sr_apply_color(&job->transform, &job->tone, x, y, rgb);
        for (int i = 0; i < 3 * count; i++)
            job->out[3 * first + i] = to_byte(rgb[i % 3][i / 3]);
    }
}

uint8_t *sr_preview_develop(const sr_preview *preview)
{
    const sr_picture *picture = preview->picture;
    superres_settings settings = *picture->settings;
    settings.color = SUPERRES_COLOR_SRGB;
    develop_job job = {.preview = preview,
                       .transform =
                           sr_color_transform_for(picture->reference, &settings, &picture->scene),
                       .out = malloc(3 * (size_t)preview->width * (size_t)preview->height)};
    sr_scene shown = picture->scene;
    shown.pixels = preview->pixels;
    shown.columns = preview->width;
    shown.rows = preview->height;
    sr_tone_curves curves;
    job.tone = sr_make_local_tone(&job.transform, &settings, &shown, &curves);
    job.tone.placement.u[1] = (float)(job.tone.placement.columns - 1) / (float)preview->width;
    job.tone.placement.v[2] = (float)(job.tone.placement.rows - 1) / (float)preview->height;
    if (job.out)
        sr_parallel_for(preview->height, develop_row, &job);
    return job.out;
}
