#include "io/read/video/film.h"

#include <stdlib.h>
#include <string.h>

#include "io/read/exif.h"
#include "io/read/video/container.h"

enum { LARGEST_PHOTO = 256 << 20, SHORTEST_LIVE_NAME = 8 };

typedef struct {
    uint8_t *bytes; /* NULL if they cannot be had */
    size_t size;
} photo;

static photo read_photo(const char *path)
{
    sr_file file;
    if (!path || sr_file_open(path, &file, NULL) != SUPERRES_OK)
        return (photo){0};
    const size_t size = (size_t)file.identity.size;
    uint8_t *bytes = file.identity.size <= LARGEST_PHOTO ? malloc(size + 1) : NULL;
    if (bytes && sr_file_read(&file, 0, bytes, size, NULL) != SUPERRES_OK) {
        free(bytes);
        bytes = NULL;
    }
    sr_file_close(&file);
    return (photo){bytes, size};
}

/* The first other file whose name is `path` with one of `endings`; to be freed. */
static char *find_namesake(const char *path, const char *const *endings)
{
    const char *dot = strrchr(sr_path_name(path), '.');
    for (char *other; dot && *endings; endings++) {
        if (asprintf(&other, "%.*s.%s", (int)(dot - path), path, *endings) < 0)
            return NULL;
        if (strcmp(other, path) != 0 && sr_path_exists(other))
            return other;
        free(other);
    }
    return NULL;
}

/* A still names its film, by a UUID, in its maker note. */
static bool names_film(photo still, const sr_clip *film)
{
    const size_t length = strlen(film->live_name);
    return still.bytes && length >= SHORTEST_LIVE_NAME &&
           memmem(still.bytes, still.size, film->live_name, length);
}

/* The still knows more of the shot. Its time is that of the film's middle, or near it. */
static void inherit(sr_clip *film, const sr_frame *still)
{
    sr_frame *frame = &film->model.header.frame;
    const sr_capture_tags own = frame->capture;
    sr_capture_tags *capture = &frame->capture;
    *capture = still->capture;
    if (!capture->model[0]) {
        memcpy(capture->make, own.make, sizeof own.make);
        memcpy(capture->model, own.model, sizeof own.model);
    }
    if (!capture->date_time[0]) {
        memcpy(capture->date_time, own.date_time, sizeof own.date_time);
        memcpy(capture->time_zone, own.time_zone, sizeof own.time_zone);
    }
    sr_summarize_capture(frame);
    if (still->info.capture_time > film->seconds)
        frame->info.capture_time -= film->seconds / 2;
}

superres_status sr_open_film(const sr_entry *still, const superres_listener *listener,
                             sr_clip **film, superres_error *error)
{
    *film = NULL;
    if (!still->header.may_have_film)
        return SUPERRES_OK;
    const photo content = read_photo(still->path);
    const size_t offset = content.bytes ? sr_find_film(content.bytes, content.size) : 0;
    char *beside = offset ? NULL : find_namesake(still->name, SR_WORDS("MOV", "mov", "MP4", "mp4"));
    superres_status status = SUPERRES_OK;
    if (offset || beside)
        status = sr_clip_open(offset ? still->name : beside, offset, listener, film, error);
    if (beside && status != SUPERRES_OK) {
        sr_blame(beside, status, error);
    } else if (beside && !names_film(content, *film)) {
        sr_clip_release(*film);
        *film = NULL;
    }
    if (*film && status == SUPERRES_OK)
        inherit(*film, &still->header.frame);
    free(beside);
    free(content.bytes);
    return status;
}

bool sr_is_live_film(const char *path)
{
    char *beside = find_namesake(path, SR_WORDS("HEIC", "heic", "JPG", "jpg", "JPEG", "jpeg"));
    const photo content = read_photo(beside);
    sr_clip *film = NULL;
    const bool is_live = content.bytes && sr_clip_open(path, 0, NULL, &film, NULL) == SUPERRES_OK &&
                         names_film(content, film);
    sr_clip_release(film);
    free(content.bytes);
    free(beside);
    return is_live;
}
