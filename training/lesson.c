/* Merges a burst with the library itself, and copies out what it would show a network. */
#include <stdlib.h>
#include <string.h>

#include <superres/superres.h>

#include "api/burst_state.h"
#include "network/correction.h"
#include "training/lessons.h"

static lesson *wanted;
static int calls;

static void copy_planes(float *to, sr_planes from, int x, int y, int side, int planes)
{
    for (int row = 0; row < planes * side; row++)
        memcpy(to + (size_t)row * side, sr_at(&from, x, y + row % side, row / side),
               side * sizeof *to);
}

/* The linker sends the library's calls of sr_correct_solution here. */
void copy_lesson(sr_device *device, const sr_solution *solution,
                 const sr_correction *correction) __asm__("__wrap_sr_correct_solution");
void copy_lesson(sr_device *device, const sr_solution *solution, const sr_correction *correction)
{
    const superres_rect pixels = correction->pixels;
    const int side = wanted->side, x = (pixels.width - side) / 2, y = (pixels.height - side) / 2;
    sr_describe_solution(device, solution, correction, wanted->facts);
    copy_planes(wanted->features, correction->run.tensors[0], x, y, side, SR_FEATURE_PLANES);
    copy_planes(wanted->scales, correction->scales, x, y, side, 1);
    copy_planes(wanted->roots, solution->roots, 2 * (pixels.x + x), 2 * (pixels.y + y), 2 * side,
                3);
    wanted->pedestal = solution->pedestal;
    calls++;
}

static superres_status discard(void *user, int32_t y, const superres_image *band,
                               superres_error *error)
{
    (void)user, (void)y, (void)band, (void)error;
    return SUPERRES_OK;
}

static superres_status merge(superres_context *context, superres_frames *frames,
                             const superres_settings *settings)
{
    superres_burst *burst = NULL;
    superres_status status = superres_burst_create(context, frames, settings, NULL, &burst, NULL);
    if (status == SUPERRES_OK)
        status = superres_burst_stream(burst, SUPERRES_RGB16, discard, NULL, NULL);
    if (status == SUPERRES_OK) {
        memcpy(wanted->balance, burst->merge.analysis.balance, sizeof wanted->balance);
        wanted->headroom = burst->merge.analysis.headroom;
    }
    superres_burst_destroy(burst);
    return status;
}

bool lesson_merge(const char *folder, int32_t reference, int32_t quality, float sharpen,
                  lesson *made)
{
    static superres_context *context;
    const superres_context_options options = {.size = sizeof options,
                                              .backend = SUPERRES_BACKEND_CPU};
    superres_frames *frames = NULL;
    if ((!context && superres_context_create(&options, &context, NULL) != SUPERRES_OK) ||
        superres_frames_create(NULL, &frames, NULL) != SUPERRES_OK)
        return false;
    superres_settings settings;
    superres_settings_init(&settings, sizeof settings);
    settings.reference = reference;
    settings.quality = (superres_quality)quality;
    settings.sharpen = sharpen / SR_LEARNED_SHARPEN;
    wanted = made;
    calls = 0;
    superres_status status =
        folder ? superres_frames_add_path(frames, folder, false, NULL) : lesson_add_frames(frames);
    if (status == SUPERRES_OK)
        status = merge(context, frames, &settings);
    superres_frames_destroy(frames);
    return status == SUPERRES_OK && calls == 1;
}
