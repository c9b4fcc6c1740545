#include "card/shot.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *sr_shot_ending(const sr_shot *shot)
{
    const char *dot = strrchr(shot->name, '.');
    return dot ? dot : "";
}

size_t sr_shot_stem_length(const sr_shot *shot)
{
    return strlen(shot->relative) - strlen(sr_shot_ending(shot));
}

int sr_compare_folders(const sr_shot *a, const sr_shot *b)
{
    const size_t a_length = (size_t)(a->name - a->relative);
    const size_t b_length = (size_t)(b->name - b->relative);
    const int order = memcmp(a->relative, b->relative, a_length < b_length ? a_length : b_length);
    return order ? order : (a_length > b_length) - (a_length < b_length);
}

bool sr_go_on(const superres_listener *listener, const char *activity, double fraction)
{
    return !listener->progress || listener->progress(listener->user, activity, fraction);
}

void sr_tell_listener(const superres_listener *listener, superres_severity severity,
                      const char *format, ...)
{
    char text[8192];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    if (listener->message)
        listener->message(listener->user, severity, text);
}

/* Noise alone tells two exposures apart, so a few samples do. Tags do not count. A frame that is
 * blown out or blank has no noise, and so no fingerprint. */
static uint64_t fingerprint_of(const uint16_t *samples, size_t count)
{
    enum { STEP = 61, LEAST_VALUES = 5 };
    uint64_t hash = SR_HASH_START, values_seen = 0; /* a bit for each value, modulo a prime */
    for (size_t i = 0; i < count; i += STEP) {
        hash = sr_hash_step(hash, samples[i]);
        values_seen |= UINT64_C(1) << samples[i] % STEP;
    }
    return __builtin_popcountll(values_seen) >= LEAST_VALUES ? hash : 0;
}

static superres_status read_samples(const sr_shot *shot, uint16_t *samples, superres_error *error)
{
    const size_t stride = (size_t)shot->info.width * shot->info.channels * sizeof *samples;
    const superres_rect whole = {0, 0, shot->info.width, shot->info.height};
    superres_frames *frames = NULL;
    superres_status status = superres_frames_create(NULL, &frames, error);
    if (status == SUPERRES_OK)
        status = shot->is_clip
                     ? superres_frames_add_preview(frames, shot->path, shot->seconds / 2, error)
                     : superres_frames_add_path(frames, shot->path, false, error);
    if (status == SUPERRES_OK)
        status = superres_frames_read(frames, 0, &whole, samples, stride, error);
    superres_frames_destroy(frames);
    return status;
}

void sr_decode_shot(sr_shot *shot)
{
    const size_t count = (size_t)shot->info.width * shot->info.channels * shot->info.height;
    uint16_t *samples = malloc(count * sizeof *samples);
    sr_thumbnail *thumbnail = malloc(sizeof *thumbnail);
    superres_error error;
    const superres_status status =
        samples && thumbnail
            ? read_samples(shot, samples, &error)
            : sr_refuse(&error, SUPERRES_ERROR_MEMORY, "out of memory for %s", shot->path);
    if (status == SUPERRES_OK) {
        sr_make_thumbnail(&shot->info, samples, thumbnail);
        shot->thumbnail = thumbnail;
        shot->fingerprint = fingerprint_of(samples, count);
    } else {
        shot->problem = strdup(error.message);
        free(thumbnail);
    }
    free(samples);
}
