#include "api/trial.h"

#include <math.h>
#include <stdlib.h>
#include <superres/burst.h>

#include "api/context.h"
#include "base/status.h"

enum { WIDTH = 160, HEIGHT = 128, FRAMES = 4, SCALE = 2, WHITE = 16383, BUDGET_BYTES = 128 << 20 };
enum { PICTURE_VALUES = 3 * SCALE * SCALE * WIDTH * HEIGHT };

/* In dB. Rounding alone moves a few samples to the next cell, so the pictures are not equal. */
static const double LEAST_PSNR = 60;

static const float NOISE_SCALE = 4e-4f, NOISE_OFFSET = 4e-6f;

typedef struct {
    uint16_t samples[FRAMES][HEIGHT][WIDTH];
    uint16_t pictures[2][PICTURE_VALUES];
} trial;

/* Waves, coarse to fine, that never repeat. */
static float texture(float x, float y, int color)
{
    float sum = 0;
    for (int n = 1; n <= 6; n++) {
        const float pace = 0.05f * (float)(n * n), angle = 2.4f * (float)n;
        sum += sinf(pace * (x * cosf(angle) + y * sinf(angle)) + 0.6f * (float)color / (float)n);
    }
    return 0.2f * expf(0.3f * sum);
}

/* The camera shakes, and a square moves by itself, so that the dense flow runs too. */
static float light_at(int frame, int column, int row)
{
    const int color = column % 2 + row % 2;
    const float x = (float)column + 1.3f * (float)frame, y = (float)row - 0.6f * (float)frame;
    const float inner_x = x - 2.2f * (float)frame;
    const bool inside = fabsf(inner_x - 70) < 24 && fabsf(y - 60) < 24;
    return inside ? 0.6f * texture(y + 300, inner_x, 2 - color) : texture(x, y, color);
}

static superres_status shoot(trial *t, superres_frames *frames, superres_error *error)
{
    const superres_frame_info info = {
        .size = sizeof info,
        .width = WIDTH,
        .height = HEIGHT,
        .channels = 1,
        .pattern_width = 2,
        .pattern_height = 2,
        .pattern = {SUPERRES_RED, SUPERRES_GREEN, SUPERRES_GREEN, SUPERRES_BLUE},
        .white = WHITE,
        .noise_scale = {NOISE_SCALE, NOISE_SCALE, NOISE_SCALE},
        .noise_offset = {NOISE_OFFSET, NOISE_OFFSET, NOISE_OFFSET}};
    uint32_t lot = 1;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int n = 0; n < WIDTH * HEIGHT; n++) {
            lot = lot * 1664525 + 1013904223;
            const float light = light_at(frame, n % WIDTH, n / WIDTH);
            const float noise = ((float)(lot >> 16) / 65536 - 0.5f) *
                                sqrtf(12 * (NOISE_SCALE * light + NOISE_OFFSET));
            t->samples[frame][n / WIDTH][n % WIDTH] =
                (uint16_t)(WHITE * sr_clamp(light + noise, 0, 1));
        }
        SR_TRY(superres_frames_add_memory(frames, &info, t->samples[frame][0],
                                          sizeof t->samples[frame][0], error));
    }
    return SUPERRES_OK;
}

static superres_status merge(sr_backend *backend, superres_frames *frames, uint16_t *pixels,
                             superres_error *error)
{
    superres_context context = {
        .backend = backend, .device_budget = BUDGET_BYTES, .host_budget = BUDGET_BYTES};
    superres_settings settings;
    superres_settings_init(&settings, sizeof settings);
    settings.reference = 0;
    settings.scale = SCALE;
    const superres_image picture = {pixels, 3 * sizeof *pixels * SCALE * WIDTH, SCALE * WIDTH,
                                    SCALE * HEIGHT, SUPERRES_RGB16};
    superres_burst *burst = NULL;
    superres_status status =
        superres_burst_create(&context, frames, &settings, NULL, &burst, error);
    if (status == SUPERRES_OK)
        status = superres_burst_render(burst, 0, 0, &picture, error);
    superres_burst_destroy(burst);
    sr_workspace_release(&context.workspace, backend);
    return status;
}

static superres_status compare(trial *t, superres_frames *frames, sr_backend *backend,
                               sr_backend *cpu, superres_error *error)
{
    SR_TRY(shoot(t, frames, error));
    SR_TRY(merge(cpu, frames, t->pictures[0], error));
    SR_TRY(merge(backend, frames, t->pictures[1], error));
    double squares = 1;
    for (int n = 0; n < PICTURE_VALUES; n++)
        squares += pow(t->pictures[0][n] - t->pictures[1][n], 2);
    const double psnr = 10 * log10(pow(UINT16_MAX, 2) * PICTURE_VALUES / squares);
    if (psnr >= LEAST_PSNR)
        return SUPERRES_OK;
    sr_describe_failure(error, SUPERRES_ERROR_DEVICE,
                        "%s gave a wrong picture in a trial merge: %.0f dB against the CPU's",
                        backend->name, psnr);
    sr_add_line(error, "Update the graphics driver, and please report this. Until then, use "
                       "--backend cpu.");
    return SUPERRES_ERROR_DEVICE;
}

superres_status sr_try_against_cpu(sr_backend *backend, superres_error *error)
{
    trial *t = calloc(1, sizeof *t);
    superres_frames *frames = NULL;
    sr_backend *cpu = NULL;
    superres_status status = t ? superres_frames_create(NULL, &frames, error)
                               : sr_fail(error, SUPERRES_ERROR_MEMORY, "out of memory");
    if (status == SUPERRES_OK)
        status = sr_cpu_create(SUPERRES_CPU_BEST, &cpu, error);
    if (status == SUPERRES_OK) {
        status = compare(t, frames, backend, cpu, error);
        cpu->ops->destroy(cpu);
    }
    superres_frames_destroy(frames);
    free(t);
    return status;
}
