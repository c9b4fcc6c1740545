/* Finding the pictures below a folder and reading their headers. */
#include "cli/batch/card.h"
#include "cli/batch/record.h"
#include "common/console.h"
#include "os/parallel.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct {
    sr_card *card;
    size_t root_length;
    int32_t capacity;
    bool out_of_memory;
} collector;

const char *sr_shot_ending(const sr_shot *shot)
{
    const char *dot = strrchr(shot->name, '.');
    return dot ? dot : "";
}

int sr_compare_folders(const sr_shot *a, const sr_shot *b)
{
    const size_t a_length = (size_t)(a->name - a->relative);
    const size_t b_length = (size_t)(b->name - b->relative);
    const int order = memcmp(a->relative, b->relative, a_length < b_length ? a_length : b_length);
    return order ? order : (a_length > b_length) - (a_length < b_length);
}

static void add_shot(collector *found, const char *path, const char *problem)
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
    sr_shot shot = {.path = strdup(path), .first = -1, .info.size = sizeof shot.info};
    if (!shot.path) {
        found->out_of_memory = true;
        return;
    }
    shot.relative = shot.path + found->root_length + strspn(path + found->root_length, "/");
    shot.name = basename(shot.relative);
    shot.problem = problem ? strdup(problem) : NULL;
    card->shots[card->shot_count++] = shot;
}

static void add_picture(void *user, const char *path)
{
    if (!sr_record_exists(path))
        add_shot(user, path, NULL);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Follows symbolic links, but not in circles. */
static superres_status walk(collector *found, const char *root, const struct stat *left_out,
                            superres_error *error)
{
    char *const roots[] = {(char *)root, NULL};
    FTS *tree = fts_open(roots, FTS_LOGICAL, NULL);
    if (!tree)
        return sr_refuse(error, SUPERRES_ERROR_INPUT, "cannot read %s: %s", root, strerror(errno));
    for (FTSENT *entry = fts_read(tree); entry; entry = fts_read(tree)) {
        if (entry->fts_info != FTS_D)
            continue;
        superres_error problem;
        if (entry->fts_level > 0 &&
            (entry->fts_name[0] == '.' || is_same_file(entry->fts_statp, left_out)))
            fts_set(tree, entry, FTS_SKIP);
        else if (superres_list_pictures(entry->fts_path, &sr_console_listener, add_picture, found,
                                        &problem) != SUPERRES_OK)
            add_shot(found, entry->fts_path, problem.message);
    }
    fts_close(tree);
    if (found->out_of_memory)
        return sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory while listing %s", root);
    return SUPERRES_OK;
}

static void read_header(void *user, int32_t index)
{
    const sr_card *card = user;
    sr_shot *shot = &card->shots[index];
    if (shot->problem)
        return;
    sr_console_listener.progress(NULL, "reading headers", (double)index / card->shot_count);
    superres_frames *frames = NULL;
    superres_error error;
    if (superres_frames_create(NULL, &frames, &error) != SUPERRES_OK ||
        superres_frames_add_path(frames, shot->path, false, &error) != SUPERRES_OK ||
        superres_frames_describe(frames, 0, &shot->info, &error) != SUPERRES_OK)
        shot->problem = strdup(error.message);
    superres_frames_destroy(frames);
}

/* Letter case is ignored, as the file system of the results may ignore it. */
static int compare_stems(const void *first, const void *second)
{
    const sr_shot *a = first, *b = second;
    const size_t a_length = strlen(a->relative) - strlen(sr_shot_ending(a));
    const size_t b_length = strlen(b->relative) - strlen(sr_shot_ending(b));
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

static void sort_shots(sr_card *card)
{
    sr_shot *shots = card->shots;
    qsort(shots, (size_t)card->shot_count, sizeof *shots, compare_stems);
    for (int32_t i = 1; i < card->shot_count; i++)
        if (compare_stems(&shots[i - 1], &shots[i]) == 0)
            shots[i - 1].shares_stem = shots[i].shares_stem = true;
    qsort(shots, (size_t)card->shot_count, sizeof *shots, compare_shots);
}

superres_status sr_card_scan(sr_card *card, const char *folder, const char *output_folder,
                             superres_error *error)
{
    struct stat root, output = {0};
    if (stat(folder, &root) != 0)
        return sr_refuse(error, SUPERRES_ERROR_INPUT, "cannot read %s: %s", folder,
                         strerror(errno));
    if (!S_ISDIR(root.st_mode))
        return sr_refuse(error, SUPERRES_ERROR_INPUT,
                         "%s is not a folder; give batch the folder that holds the pictures",
                         folder);
    if (output_folder && stat(output_folder, &output) == 0 && is_same_file(&root, &output))
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT,
                         "the results need a folder of their own, such as %s/merged", folder);

    collector found = {.card = card, .root_length = strlen(folder)};
    while (found.root_length > 0 && folder[found.root_length - 1] == '/')
        found.root_length--;
    const superres_status status = walk(&found, folder, &output, error);
    if (status != SUPERRES_OK)
        return status;
    if (!card->shot_count)
        return sr_refuse(error, SUPERRES_ERROR_INPUT, "there is no picture in %s or below it",
                         folder);
    sr_parallel_for(card->shot_count, read_header, card);
    sort_shots(card);
    return SUPERRES_OK;
}

void sr_card_free(sr_card *card)
{
    for (int32_t i = 0; i < card->shot_count; i++) {
        free(card->shots[i].path);
        free(card->shots[i].problem);
        free(card->shots[i].thumbnail);
    }
    for (int32_t i = 0; i < card->group_count; i++)
        free((void *)card->groups[i].paths);
    free(card->shots);
    free(card->groups);
}
