#include "viewer/work/covers.h"

#include <stdlib.h>
#include <string.h>

#include "viewer/work/thumbnail.h"

enum { LONGEST_SIDE = 256 };

/* The binned frame becomes a small frame of its own, which the library develops like any other. */
static bool develop(superres_context *context, superres_frame_info info, sr_plate *plate)
{
    const size_t pixels = (size_t)plate->width * plate->height;
    uint16_t *samples = malloc(sizeof *samples * 3 * pixels);
    plate->rgba = malloc(4 * pixels);
    for (size_t i = 0; samples && i < 3 * pixels; i++)
        samples[i] = (uint16_t)(UINT16_MAX * sr_within(plate->values[i], 0, 1));
    info.width = plate->width;
    info.height = plate->height;
    info.channels = 3;
    info.pattern_width = info.pattern_height = 0;
    info.black = 0;
    info.white = UINT16_MAX;
    info.orientation = 1;

    superres_settings settings;
    superres_settings_init(&settings, sizeof settings);
    settings.scale = 1;
    settings.auto_exposure = true; /* so that a night's bursts can be told apart */
    const superres_image image = {plate->rgba, 4 * (size_t)plate->width, plate->width,
                                  plate->height, SUPERRES_RGBA8};
    superres_frames *frames = NULL;
    superres_burst *burst = NULL;
    const bool is_done =
        samples && plate->rgba && superres_frames_create(NULL, &frames, NULL) == SUPERRES_OK &&
        superres_frames_add_memory(frames, &info, samples, sizeof *samples * 3 * plate->width,
                                   NULL) == SUPERRES_OK &&
        superres_burst_create(context, frames, &settings, NULL, &burst, NULL) == SUPERRES_OK &&
        superres_burst_render_frame(burst, 0, false, 0, 0, &image, NULL) == SUPERRES_OK;
    superres_burst_destroy(burst);
    superres_frames_destroy(frames);
    free(samples);
    return is_done;
}

static sr_plate make_cover(superres_context *context, const sr_shot *shot)
{
    sr_plate plate = {0};
    superres_frames *frames = NULL;
    if (!context || superres_frames_create(NULL, &frames, NULL) != SUPERRES_OK ||
        superres_frames_add_path(frames, shot->path, false, NULL) != SUPERRES_OK ||
        superres_frames_decode(frames, 0, false, NULL) != SUPERRES_OK ||
        sr_bin_frame(frames, 0, LONGEST_SIDE, &plate, &(superres_error){0}) != SUPERRES_OK ||
        !develop(context, shot->info, &plate))
        sr_plate_clear(&plate);
    superres_frames_destroy(frames);
    free(plate.values);
    plate.values = NULL;
    return plate;
}

const sr_plate *sr_covers_find(const sr_covers *covers, const sr_shot *shot)
{
    for (int i = 0; i < SR_KEPT_COVERS; i++)
        if (covers->kept[i].shot == shot)
            return &covers->kept[i].plate;
    return NULL;
}

static bool is_wanted(const sr_covers *covers, const sr_shot *shot)
{
    for (int i = 0; i < covers->wanted_count; i++)
        if (covers->wanted[i] == shot)
            return true;
    return false;
}

/* In place of the oldest that is out of sight. */
static void keep(sr_covers *covers, sr_cover cover)
{
    sr_cover *place;
    do {
        place = &covers->kept[covers->next_to_go];
        covers->next_to_go = (covers->next_to_go + 1) % SR_KEPT_COVERS;
    } while (is_wanted(covers, place->shot));
    sr_plate_clear(&place->plate);
    *place = cover;
}

/* Waits for a shot that lacks its cover; NULL when it is time to stop. */
static const sr_shot *await_wish(sr_covers *covers)
{
    for (; !covers->wants_stop; sr_condition_wait(&covers->changed, &covers->lock))
        for (int i = 0; i < covers->wanted_count; i++)
            if (!sr_covers_find(covers, covers->wanted[i]))
                return covers->wanted[i];
    return NULL;
}

static void serve(void *user)
{
    sr_covers *covers = user;
    const superres_context_options cpu = {.size = sizeof cpu, .backend = SUPERRES_BACKEND_CPU};
    superres_context *context = NULL;
    superres_context_create(&cpu, &context, NULL);
    sr_lock(&covers->lock);
    for (const sr_shot *shot; (shot = await_wish(covers));) {
        sr_unlock(&covers->lock);
        const sr_cover cover = {shot, make_cover(context, shot)};
        sr_lock(&covers->lock);
        keep(covers, cover);
        covers->wake(covers->user);
    }
    sr_unlock(&covers->lock);
    superres_context_destroy(context);
}

bool sr_covers_start(sr_covers *covers, void (*wake)(void *user), void *user)
{
    *covers = (sr_covers){.wake = wake, .user = user};
    covers->thread = sr_thread_start(serve, covers);
    return covers->thread != NULL;
}

void sr_covers_stop(sr_covers *covers)
{
    sr_lock(&covers->lock);
    covers->wants_stop = true;
    sr_condition_wake_all(&covers->changed);
    sr_unlock(&covers->lock);
    if (covers->thread)
        sr_thread_join(covers->thread);
    for (int i = 0; i < SR_KEPT_COVERS; i++)
        sr_plate_clear(&covers->kept[i].plate);
}

void sr_covers_want(sr_covers *covers, const sr_shot *const *shots, int count)
{
    sr_lock(&covers->lock);
    memcpy((void *)covers->wanted, (const void *)shots, (size_t)count * sizeof(const sr_shot *));
    covers->wanted_count = count;
    sr_condition_wake_all(&covers->changed);
    sr_unlock(&covers->lock);
}
