/* Finding the pictures below a folder and reading their headers. */
#include "card/record.h"
#include "card/shot.h"
#include "card/walk.h"
#include "os/parallel.h"
#include "os/path.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    sr_card *card;
    const sr_options *options;
    const superres_listener *listener;
    size_t root_length;
    int32_t capacity;
    bool out_of_memory;
    atomic_bool cancelled;
} collector;

static void add_shot(collector *found, const char *path, bool is_clip, const char *problem)
{
    sr_card *card = found->card;
    if (card->shot_count == found->capacity) {
        const int32_t capacity = 2 * found->capacity + 64;
        sr_shot *grown = reallocarray(card->shots, (size_t)capacity, sizeof *grown);
        if (!grown) {
            found->out_of_memory = true;
            return;
        }
        card->shots = grown;
        found->capacity = capacity;
    }
    sr_shot shot = {.path = strdup(path),
                    .is_clip = is_clip,
                    .follows = -1,
                    .chain = -1,
                    .info.size = sizeof shot.info};
    if (!shot.path) {
        found->out_of_memory = true;
        return;
    }
    shot.relative =
        shot.path + found->root_length + strspn(path + found->root_length, sr_separators);
    shot.name = sr_path_name(shot.relative);
    shot.problem = problem ? strdup(problem) : NULL;
    card->shots[card->shot_count++] = shot;
}

/* Whether this file or folder is given as --dark, --flat or --bias. */
static bool is_calibration(const sr_options *options, const char *path)
{
    sr_file_identity sought, given;
    for (superres_calibration kind = SUPERRES_DARK; kind <= SUPERRES_BIAS; kind++)
        for (int32_t i = 0; i < options->calibration[kind].count; i++)
            if (sr_file_identify(options->calibration[kind].paths[i], &given) &&
                sr_file_identify(path, &sought) && sr_is_same_file(&given, &sought))
                return true;
    return false;
}

static void add_picture(void *user, const char *path)
{
    collector *found = user;
    if (!sr_record_exists(path) && !is_calibration(found->options, path))
        add_shot(found, path, false, NULL);
}

static void add_video(void *user, const char *path)
{
    collector *found = user;
    if (!is_calibration(found->options, path))
        add_shot(found, path, true, NULL);
}

static bool list_folder(void *user, const char *folder)
{
    collector *found = user;
    superres_error problem;
    const bool wants_videos = found->options->clip.films || found->options->batch.lists_clips;
    if (!is_calibration(found->options, folder) &&
        (superres_list_pictures(folder, found->listener, add_picture, found, &problem) !=
             SUPERRES_OK ||
         (wants_videos && superres_list_clips(folder, add_video, found, &problem) != SUPERRES_OK)))
        add_shot(found, folder, false, problem.message);
    found->cancelled = !sr_go_on(found->listener, "listing folders", 0);
    return !found->cancelled;
}

/* False for a still that has no film. */
static bool read_clip_header(sr_shot *shot)
{
    superres_clip_info clip = {.size = sizeof clip};
    superres_error error;
    const superres_status status = superres_clip_describe(shot->path, &clip, &shot->info, &error);
    if (status != SUPERRES_OK) {
        if (status != SUPERRES_ERROR_ARGUMENT)
            shot->problem = strdup(error.message);
        return status != SUPERRES_ERROR_ARGUMENT;
    }
    shot->is_film = !shot->is_clip;
    shot->is_clip = true;
    shot->seconds = clip.seconds;
    shot->frame_count = clip.frame_count > 0 ? clip.frame_count : 2;
    return true;
}

static void read_header(void *user, int32_t index)
{
    collector *found = user;
    sr_shot *shot = &found->card->shots[index];
    if (shot->problem || found->cancelled)
        return;
    if (!sr_go_on(found->listener, "reading headers", (double)index / found->card->shot_count))
        found->cancelled = true;
    if ((shot->is_clip || found->options->clip.films) && read_clip_header(shot))
        return;
    superres_frames *frames = NULL;
    superres_error error;
    if (superres_frames_create(NULL, &frames, &error) != SUPERRES_OK ||
        superres_frames_add_path(frames, shot->path, false, &error) != SUPERRES_OK ||
        superres_frames_describe(frames, 0, &shot->info, &error) != SUPERRES_OK)
        shot->problem = strdup(error.message);
    shot->frame_count = superres_frames_count(frames);
    superres_frames_destroy(frames);
}

/* Letter case is ignored, as the file system of the results may ignore it. */
static int compare_stems(const void *first, const void *second)
{
    const sr_shot *a = first, *b = second;
    const size_t a_length = sr_shot_stem_length(a), b_length = sr_shot_stem_length(b);
    if (a_length != b_length)
        return a_length < b_length ? -1 : 1;
    return strncasecmp(a->relative, b->relative, a_length);
}

static int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

/* A total order that depends on the files alone, so that every shard finds the same. */
static int compare_shots(const void *first, const void *second)
{
    const sr_shot *a = first, *b = second;
    const int keys[] = {
        sr_compare_folders(a, b),
        compare_numbers(a->problem != NULL, b->problem != NULL),
        strcmp(a->info.camera, b->info.camera),
        compare_numbers(a->info.width, b->info.width),
        compare_numbers(a->info.height, b->info.height),
        strcasecmp(sr_shot_ending(a), sr_shot_ending(b)),
        compare_numbers(a->info.capture_time, b->info.capture_time),
    };
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i])
            return keys[i];
    return strverscmp(a->name, b->name);
}

static bool is_video(const sr_shot *shot)
{
    return shot->is_clip && !shot->is_film;
}

static void sort_shots(sr_card *card)
{
    sr_shot *shots = card->shots;
    qsort(shots, (size_t)card->shot_count, sizeof *shots, compare_stems);
    /* A video gives way, so that a photo's result has one name with and without --clip. */
    for (int32_t i = 1; i < card->shot_count; i++) {
        for (int32_t k = i - 1; k >= 0 && compare_stems(&shots[k], &shots[i]) == 0; k--) {
            shots[i].shares_stem |= is_video(&shots[i]) || !is_video(&shots[k]);
            shots[k].shares_stem |= is_video(&shots[k]) || !is_video(&shots[i]);
        }
    }
    qsort(shots, (size_t)card->shot_count, sizeof *shots, compare_shots);
}

superres_status sr_check_results_folder(const char *card, const char *results,
                                        superres_error *error)
{
    sr_file_identity a, b;
    if (sr_file_identify(card, &a) && sr_file_identify(results, &b) && sr_is_same_file(&a, &b))
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT,
                         "the results need a folder of their own, such as %s/merged", card);
    return SUPERRES_OK;
}

superres_status sr_card_scan(sr_card *card, const sr_options *options,
                             const sr_card_listener *listener, superres_error *error)
{
    const char *folder = options->paths[0], *output_folder = options->output;
    sr_file_identity root;
    if (!sr_file_identify(folder, &root))
        return sr_refuse(error, SUPERRES_ERROR_INPUT, "cannot read %s: %s", folder,
                         sr_error_text(errno));
    if (!root.is_folder)
        return sr_refuse(error, SUPERRES_ERROR_INPUT,
                         "%s is not a folder; give batch the folder that holds the pictures",
                         folder);
    if (output_folder && sr_check_results_folder(folder, output_folder, error) != SUPERRES_OK)
        return SUPERRES_ERROR_ARGUMENT;

    collector found = {.card = card,
                       .options = options,
                       .listener = &listener->base,
                       .root_length = strlen(folder)};
    while (found.root_length > 0 && sr_is_separator(folder[found.root_length - 1]))
        found.root_length--;
    if (!sr_walk_folders(folder, output_folder, list_folder, &found) || found.out_of_memory)
        return sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory while listing %s", folder);
    sr_parallel_range(0, card->shot_count, sr_thread_count(), read_header, &found);
    if (found.cancelled)
        return sr_refuse(error, SUPERRES_CANCELLED, "cancelled");
    if (!card->shot_count)
        return sr_refuse(
            error, SUPERRES_ERROR_INPUT, "there is no picture in %s or below it%s", folder,
            options->clip.films || options->batch.lists_clips ? "" : "; --clip takes videos too");
    sort_shots(card);
    return SUPERRES_OK;
}

void sr_card_free(sr_card *card)
{
    for (int32_t i = 0; i < card->shot_count; i++) {
        free(card->shots[i].path);
        free(card->shots[i].problem);
    }
    for (int32_t i = 0; i < card->group_count; i++)
        free((void *)card->groups[i].shots);
    free(card->shots);
    free(card->groups);
}
