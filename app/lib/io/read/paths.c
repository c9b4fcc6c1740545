/* Adding files, and choosing the pictures of a folder. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/read/list.h"
#include "io/read/video/add.h"
#include "io/read/video/film.h"
#include "os/folder.h"

enum { MAX_OPEN_FILES = 8 };

/* A file's claim to be a frame. Of a folder, only the files of the highest rank are taken. A twin
 * is a developed picture that is named like a raw file beside it. */
typedef enum { RANK_OTHER, RANK_VIDEO, RANK_RESULT, RANK_TWIN, RANK_DEVELOPED, RANK_RAW } rank;

typedef struct {
    sr_entry entry;
    superres_error failure;
    rank claim;
} candidate;

static sr_picture_kind examine(const char *path, int index, candidate *found)
{
    sr_picture_kind kind;
    found->failure.status = sr_entry_read(path, index, &found->entry, &kind, &found->failure);
    return kind;
}

static bool is_same_layout(const superres_frame_info *a, const superres_frame_info *b)
{
    return a->width == b->width && a->height == b->height && a->channels == b->channels &&
           memcmp(a->pattern, b->pattern, sizeof a->pattern) == 0;
}

/* The first frame is sound, so one that is not only earns a warning. */
static superres_status add_later_frames(superres_frames *frames, const char *path,
                                        const sr_header *first, superres_error *error)
{
    for (int i = 1; i < first->frame_count; i++) {
        candidate later;
        examine(path, i, &later);
        const bool is_read = later.failure.status == SUPERRES_OK;
        if (is_read && is_same_layout(&later.entry.header.frame.info, &first->frame.info)) {
            SR_TRY(sr_frames_append(frames, &later.entry, error));
            continue;
        }
        sr_tell(&frames->listener, SUPERRES_WARNING, "frame %d of %d cannot be used: %s%s", i + 1,
                first->frame_count, is_read ? path : later.failure.message,
                is_read ? ": it has another size or mosaic than the first" : "");
        sr_entry_free(&later.entry);
    }
    return SUPERRES_OK;
}

/* Moves the candidate's entry to the list, or gives its failure. With a `path`, the other frames of
 * that file follow. */
static superres_status admit(superres_frames *frames, const char *path, candidate *found,
                             bool skip_bad, superres_error *error)
{
    const superres_status status = found->failure.status;
    if (status == SUPERRES_OK) {
        sr_entry entry = found->entry;
        const sr_header first = entry.header;
        found->entry = (sr_entry){0};
        SR_TRY(sr_frames_append(frames, &entry, error));
        return path ? add_later_frames(frames, path, &first, error) : SUPERRES_OK;
    }
    if (skip_bad && sr_is_fault_of_file(status)) {
        sr_tell_skipped(frames, &found->failure);
        return SUPERRES_OK;
    }
    if (error)
        *error = found->failure;
    return status;
}

/* `endings` has a space before and after each. */
static bool ends_in_one_of(const char *path, const char *endings)
{
    const char *dot = strrchr(path, '.');
    const size_t length = dot ? strlen(dot + 1) : 0;
    for (const char *at = endings; length > 0 && at[1]; at = strchr(at + 1, ' '))
        if (strncasecmp(at + 1, dot + 1, length) == 0 && at[1 + length] == ' ')
            return true;
    return false;
}

/* Content decides. The ending only tells a ruined picture, which must be reported, from a file
 * that never was one. */
static rank rank_of(const char *path, sr_picture_kind kind, const sr_header *header)
{
    if (header->is_result)
        return RANK_RESULT;
    if (kind == SR_VIDEO)
        return RANK_VIDEO;
    if (kind != SR_NO_PICTURE)
        return kind == SR_RAW_PICTURE ? RANK_RAW : RANK_DEVELOPED;
    if (ends_in_one_of(path, " 3fr arw cr2 cr3 crw dcr dng erf fff gpr iiq kdc mef mos mrw nef nrw "
                             "orf pef raf raw rw2 rwl sr2 srf srw x3f "))
        return RANK_RAW;
    return ends_in_one_of(path, " avif heic heif hif jpeg jpg png tif tiff ") ? RANK_DEVELOPED
                                                                              : RANK_OTHER;
}

typedef struct {
    sr_listing listing;
    candidate *candidates;
} folder;

static superres_status examine_member(void *user, int index, superres_error *error)
{
    (void)error;
    const folder *content = user;
    const char *path = content->listing.paths[index];
    candidate *found = &content->candidates[index];
    const bool is_sidecar = ends_in_one_of(path, " aae dop json lrf lrv pp3 thm txt xmp ");
    sr_file_identity tagged;
    if (!is_sidecar && !sr_path_is_folder(path) && !sr_is_backup(path, &tagged)) {
        const sr_picture_kind kind = examine(path, 0, found);
        found->claim = rank_of(path, kind, &found->entry.header);
    }
    return SUPERRES_OK;
}

/* Of the pictures below the rank that is `taken`. */
static void tell_passed_over(const superres_listener *listener, const char *path,
                             const folder *content, rank taken)
{
    int developed = 0;
    for (int i = 0; i < content->listing.count; i++) {
        const rank claim = content->candidates[i].claim;
        developed += claim == RANK_TWIN || (claim == RANK_DEVELOPED && claim < taken);
        if (claim == RANK_RESULT && claim < taken)
            sr_tell(listener, SUPERRES_NOTE, "passing over %s, an earlier result",
                    content->listing.paths[i]);
    }
    if (developed > 0)
        sr_tell(listener, SUPERRES_NOTE,
                "%s: taking the raw files and passing over %d JPEG or other developed picture%s",
                path, developed, developed == 1 ? "" : "s");
}

static void close_folder(folder *content)
{
    for (int i = 0; content->candidates && i < content->listing.count; i++)
        sr_entry_free(&content->candidates[i].entry);
    free(content->candidates);
    sr_listing_free(&content->listing);
}

/* Close the folder whatever the result. */
static superres_status examine_folder(const char *path, folder *content, superres_error *error)
{
    *content = (folder){0};
    SR_TRY(sr_blame(path, sr_list_folder(path, &content->listing, error), error));
    content->candidates = calloc((size_t)content->listing.count + 1, sizeof(candidate));
    if (!content->candidates)
        return sr_no_memory(error);
    return sr_parallel_try(content->listing.count, MAX_OPEN_FILES, examine_member, content, error);
}

static superres_status add_members(superres_frames *frames, const char *path, folder *content,
                                   bool skip_bad, superres_error *error)
{
    const int count = content->listing.count;
    rank best = RANK_OTHER;
    for (int i = 0; i < count; i++)
        best = content->candidates[i].claim > best ? content->candidates[i].claim : best;
    if (best == RANK_VIDEO)
        return sr_fail(error, SUPERRES_ERROR_INPUT,
                       "%s: the folder holds no pictures, only videos; name one of them, or merge "
                       "all with superres batch --clip",
                       path);
    if (best == RANK_OTHER)
        return sr_fail(error, SUPERRES_ERROR_INPUT,
                       "%s: the folder holds no pictures (subfolders are not searched)", path);
    tell_passed_over(&frames->listener, path, content, best);
    for (int i = 0; i < count; i++)
        if (content->candidates[i].claim == best)
            SR_TRY(
                admit(frames, content->listing.paths[i], &content->candidates[i], skip_bad, error));
    return SUPERRES_OK;
}

static superres_status add_folder(superres_frames *frames, const char *path, bool skip_bad,
                                  superres_error *error)
{
    folder content;
    superres_status status = examine_folder(path, &content, error);
    if (status == SUPERRES_OK)
        status = add_members(frames, path, &content, skip_bad, error);
    close_folder(&content);
    return status;
}

static superres_status add_file(superres_frames *frames, const char *name,
                                const superres_clip_options *options, bool skip_bad,
                                superres_error *error)
{
    int index = -1;
    char *file = sr_split_frame_name(name, &index);
    const char *path = file ? file : name;
    candidate found;
    const bool is_video = examine(path, 0, &found) == SR_VIDEO;
    superres_error *failure = &found.failure;
    bool has_clip = false;
    if (is_video || (failure->status == SUPERRES_OK && (file || options->films)))
        failure->status = sr_add_clip(frames, path, is_video ? NULL : &found.entry, index, options,
                                      &has_clip, failure);
    if (!has_clip && index > 0) {
        sr_entry_free(&found.entry);
        examine(path, index, &found);
    } else if (!has_clip && options->films && failure->status == SUPERRES_OK) {
        sr_describe_failure(failure, SUPERRES_ERROR_INPUT,
                            "%s has no film: it is no Motion Photo, and no Live Photo with its MOV "
                            "beside it",
                            path);
    }
    const superres_status status = has_clip && failure->status == SUPERRES_OK
                                       ? SUPERRES_OK
                                       : admit(frames, file ? NULL : path, &found, skip_bad, error);
    sr_entry_free(&found.entry);
    free(file);
    return status;
}

superres_status superres_frames_add_stretch(superres_frames *frames, const char *path,
                                            const superres_clip_options *options, bool skip_bad,
                                            superres_error *error)
{
    if (!frames || !path)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "frames and a path must be given");
    superres_clip_options wanted = {.size = sizeof wanted};
    if (options && options->size >= sizeof options->size)
        sr_copy_sized(&wanted, options);
    if (wanted.frames < 0 || wanted.frames > SR_MAX_FRAMES || !(wanted.moment >= 0))
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                       "a stretch has up to %d frames, and a moment is not negative",
                       SR_MAX_FRAMES);
    const int before = frames->count;
    const superres_status status = sr_path_is_folder(path)
                                       ? add_folder(frames, path, skip_bad, error)
                                       : add_file(frames, path, &wanted, skip_bad, error);
    while (status != SUPERRES_OK && frames->count > before)
        sr_frames_remove(frames, frames->count - 1);
    sr_frames_tell_caveats(frames, before);
    if (frames->count > before)
        sr_tell_of_film(frames, before);
    return status;
}

superres_status superres_frames_add_path(superres_frames *frames, const char *path, bool skip_bad,
                                         superres_error *error)
{
    return superres_frames_add_stretch(frames, path, NULL, skip_bad, error);
}

/* Names that share a stem are neighbours in name order. */
static bool has_raw_twin(const folder *content, int index)
{
    char *const *paths = content->listing.paths;
    const char *dot = strrchr(paths[index], '.');
    if (!dot || dot < sr_path_name(paths[index]))
        return false;
    const size_t stem = (size_t)(dot - paths[index]) + 1;
    for (int step = -1; step <= 1; step += 2)
        for (int i = index + step;
             i >= 0 && i < content->listing.count && strncasecmp(paths[i], paths[index], stem) == 0;
             i += step)
            if (content->candidates[i].claim == RANK_RAW)
                return true;
    return false;
}

superres_status superres_list_pictures(const char *path, const superres_listener *listener,
                                       void (*visit)(void *user, const char *picture), void *user,
                                       superres_error *error)
{
    if (!path || !visit)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "a path and a function must be given");
    folder content;
    const superres_status status = examine_folder(path, &content, error);
    if (status == SUPERRES_OK) {
        for (int i = 0; i < content.listing.count; i++)
            if (content.candidates[i].claim == RANK_DEVELOPED && has_raw_twin(&content, i))
                content.candidates[i].claim = RANK_TWIN;
        tell_passed_over(listener, path, &content, RANK_DEVELOPED);
        for (int i = 0; i < content.listing.count; i++)
            if (content.candidates[i].claim >= RANK_DEVELOPED)
                visit(user, content.listing.paths[i]);
    }
    close_folder(&content);
    return status;
}

superres_status superres_list_clips(const char *path, void (*visit)(void *user, const char *clip),
                                    void *user, superres_error *error)
{
    if (!path || !visit)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "a path and a function must be given");
    folder content;
    const superres_status status = examine_folder(path, &content, error);
    for (int i = 0; status == SUPERRES_OK && i < content.listing.count; i++)
        if (content.candidates[i].claim == RANK_VIDEO && !sr_is_live_film(content.listing.paths[i]))
            visit(user, content.listing.paths[i]);
    close_folder(&content);
    return status;
}
