#include "cli/wildcard.h"

#include <string.h>

#include "common/console.h"
#include "os/path.h"

static const char *const OPTION_NAMES[] = {"dark", "flat", "bias"};

static int folder_length(const char *path)
{
    return (int)(sr_path_name(path) - path);
}

static bool share_a_folder(const char *a, const char *b)
{
    return folder_length(a) == folder_length(b) && memcmp(a, b, (size_t)folder_length(a)) == 0;
}

/* In one folder, and named alike but for their numbers. */
static bool share_a_series(const char *a, const char *b)
{
    if (!share_a_folder(a, b))
        return false;
    for (a = sr_path_name(a), b = sr_path_name(b);; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

typedef struct {
    const char *const *words;
    int word_count;
    const char **paths;
    sr_options *options;
} command_line;

typedef struct {
    int first, count; /* among the paths */
} run;

/* The files that come straight after `value`, and are like it. */
static run run_after(const command_line *line, const char *value,
                     bool (*alike)(const char *, const char *))
{
    const int path_count = line->options->path_count;
    int word = 1;
    while (word < line->word_count && line->words[word - 1] != value)
        word++;
    run found = {0, 0};
    while (word < line->word_count && found.first < path_count &&
           line->paths[found.first] != line->words[word])
        found.first++;
    for (; word < line->word_count && found.first + found.count < path_count; word++) {
        const char *path = line->paths[found.first + found.count];
        if (path != line->words[word] || !alike(value, path) || sr_path_is_folder(path))
            break;
        found.count++;
    }
    return found;
}

static int paths_beside(const command_line *line, const char *value)
{
    int count = 0;
    for (int n = 0; n < line->options->path_count; n++)
        count += share_a_folder(value, line->paths[n]) && !sr_path_is_folder(line->paths[n]);
    return count;
}

/* A run that is all there is must be the burst. */
static superres_status reclaim(const command_line *line, superres_calibration kind,
                               const char *value, superres_error *error)
{
    sr_options *options = line->options;
    sr_path_list *list = &options->calibration[kind];
    const char *name = OPTION_NAMES[kind];
    const run series = run_after(line, value, share_a_series),
              folder = run_after(line, value, share_a_folder);
    if (sr_path_is_folder(value) || series.count == options->path_count)
        return SUPERRES_OK;
    const bool is_doubtful = folder.count > series.count && folder.count < options->path_count &&
                             folder.count == paths_beside(line, value) && folder_length(value) > 0;
    if (is_doubtful || series.count > SR_MOST_LISTED_PATHS - list->count)
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT,
                         "%s follows --%s %s, as if from a wildcard; give --%s a folder of those "
                         "frames alone, or name the burst's frames before it",
                         line->paths[folder.first], name, value, name);
    const char **first = line->paths + series.first;
    for (int n = 0; n < series.count; n++)
        list->paths[list->count++] = first[n];
    options->path_count -= series.count;
    for (int n = 0; series.first + n < options->path_count; n++)
        first[n] = first[n + series.count];
    return SUPERRES_OK;
}

superres_status sr_reclaim_wildcards(int count, const char *const *words, const char **paths,
                                     sr_options *options, superres_error *error)
{
    const command_line line = {words, count, paths, options};
    for (superres_calibration kind = SUPERRES_DARK; kind <= SUPERRES_BIAS; kind++) {
        const sr_path_list *list = &options->calibration[kind];
        for (int n = 0, given = list->count; n < given; n++)
            if (reclaim(&line, kind, list->paths[n], error) != SUPERRES_OK)
                return error->status;
    }
    return SUPERRES_OK;
}
