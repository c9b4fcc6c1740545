#include "cli/batch/record.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RECORD_VERSION = 1, PATH_SIZE = PATH_MAX + 16 };

static const char *record_path(const char *result, char path[PATH_SIZE])
{
    const char *name = basename(result);
    snprintf(path, PATH_SIZE, "%.*s.%s.superres", (int)(name - result), result, name);
    return path;
}

/* Null for a file that is missing. Only the last part of the path counts, so that a card may be
 * mounted elsewhere. */
static json_t *stamp_of(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return json_null();
    return json_pack("{so sI s[II]}", "name", sr_json_text(basename(path)), "bytes",
                     (json_int_t)file.st_size, "changed", (json_int_t)file.st_mtim.tv_sec,
                     (json_int_t)file.st_mtim.tv_nsec);
}

static json_t *settings_of(const sr_options *options)
{
    sr_options deciding = *options;
    deciding.save.force = false;
    deciding.reference = options->reference ? basename(options->reference) : NULL;
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return NULL;
    for (sr_option_group group = SR_GROUP_MERGING; group <= SR_GROUP_FILE; group++)
        sr_write_options(stream, &deciding, group);
    json_t *settings = fclose(stream) == 0 ? sr_json_text(text + (length > 0)) : NULL;
    free(text);
    return settings;
}

json_t *sr_recipe_of(const sr_options *options)
{
    json_t *frames = json_array();
    for (int32_t i = 0; i < options->path_count; i++)
        json_array_append_new(frames, stamp_of(options->paths[i]));
    return json_pack("{so so}", "settings", settings_of(options), "frames", frames);
}

sr_standing sr_record_check(const char *result, const json_t *recipe)
{
    char path[PATH_SIZE];
    json_t *record = json_load_file(record_path(result, path), 0, NULL), *stamp = stamp_of(result);
    sr_standing standing = SR_RESULT_DUE;
    if (json_integer_value(json_object_get(record, "version")) == RECORD_VERSION &&
        json_equal(json_object_get(record, "recipe"), recipe) &&
        json_integer_value(json_object_get(stamp, "bytes")) > 0)
        standing = json_equal(json_object_get(record, "result"), stamp) ? SR_RESULT_CURRENT
                                                                        : SR_RESULT_ALTERED;
    json_decref(stamp);
    json_decref(record);
    return standing;
}

bool sr_record_exists(const char *path)
{
    char record[PATH_SIZE];
    return access(record_path(path, record), F_OK) == 0;
}

void sr_record_remove(const char *result)
{
    char path[PATH_SIZE];
    unlink(record_path(result, path));
}

superres_status sr_record_write(const char *result, json_t *recipe, superres_error *error)
{
    char path[PATH_SIZE];
    json_t *record = sr_json_document(RECORD_VERSION);
    json_object_set(record, "recipe", recipe);
    json_object_set_new(record, "result", stamp_of(result));
    const superres_status status = sr_json_save(record, record_path(result, path), error);
    json_decref(record);
    return status;
}
