#include "card/record.h"

#include "card/names.h"
#include "common/console.h"
#include "os/folder.h"
#include "os/path.h"
#include "os/text_stream.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The records of superres 0.1.0 lack `fingerprints`. */
enum { RECORD_VERSION = 1 };

/* Null for a file that is missing. Only the last part of the path counts, so that a card may be
 * mounted elsewhere. */
static json_t *stamp_of(const char *path)
{
    const int64_t second = 1000000000;
    sr_file_identity file;
    if (!sr_file_identify(path, &file))
        return json_null();
    const int64_t fraction = (file.modified_ns % second + second) % second;
    return json_pack("{so sI s[II]}", "name", sr_json_text(sr_path_name(path)), "bytes",
                     (json_int_t)file.size, "changed",
                     (json_int_t)((file.modified_ns - fraction) / second), (json_int_t)fraction);
}

static json_t *settings_of(const sr_options *options)
{
    sr_options deciding = *options;
    deciding.save.force = false;
    memset(deciding.calibration, 0, sizeof deciding.calibration);
    deciding.reference = options->reference ? sr_path_name(options->reference) : NULL;
    sr_text_stream written;
    FILE *stream = sr_text_open(&written);
    if (!stream)
        return NULL;
    for (sr_option_group group = SR_GROUP_MERGING; group <= SR_GROUP_FILE; group++)
        sr_write_options(stream, &deciding, group);
    char *text = sr_text_close(&written);
    json_t *settings = text ? sr_json_text(text + (*text == ' ')) : NULL;
    free(text);
    return settings;
}

/* A folder stands for its files, since its own stamp stays when one is written over. */
static void add_calibration(json_t *stamps, superres_calibration kind, const char *path)
{
    sr_listing folder;
    if (sr_list_folder(path, &folder, NULL) != SUPERRES_OK)
        json_array_append_new(stamps, json_pack("[io]", kind, stamp_of(path)));
    for (int i = 0; i < folder.count; i++)
        if (!sr_path_is_folder(folder.paths[i]))
            json_array_append_new(stamps, json_pack("[io]", kind, stamp_of(folder.paths[i])));
    sr_listing_free(&folder);
}

/* [kind, stamp] for each file; NULL for none. */
static json_t *calibration_of(const sr_options *options)
{
    json_t *stamps = json_array();
    for (superres_calibration kind = SUPERRES_DARK; kind <= SUPERRES_BIAS; kind++)
        for (int32_t i = 0; i < options->calibration[kind].count; i++)
            add_calibration(stamps, kind, options->calibration[kind].paths[i]);
    if (json_array_size(stamps) > 0)
        return stamps;
    json_decref(stamps);
    return NULL;
}

json_t *sr_record_of(const sr_options *options, const sr_group *group)
{
    json_t *frames = json_array(), *fingerprints = json_array();
    for (int32_t i = 0; i < group->count; i++) {
        const sr_shot *shot = group->shots[i];
        json_array_append_new(frames, stamp_of(shot->path));
        json_array_append_new(fingerprints, shot->fingerprint
                                                ? json_sprintf("%016" PRIx64, shot->fingerprint)
                                                : json_null());
    }
    json_t *record = sr_json_document(RECORD_VERSION);
    json_t *fields =
        json_pack("{s{so so so*} so}", "recipe", "settings", settings_of(options), "frames", frames,
                  "calibration", calibration_of(options), "fingerprints", fingerprints);
    if (json_object_update_new(record, fields) == 0)
        return record;
    json_decref(record);
    return NULL;
}

static const json_t *stamps_in(const json_t *record)
{
    return json_object_get(json_object_get(record, "recipe"), "frames");
}

/* Fingerprints decide where both have one: they survive copying and tagging. */
static bool is_same_frame(const json_t *a, size_t in_a, const json_t *b, size_t in_b)
{
    const json_t *first = json_array_get(json_object_get(a, "fingerprints"), in_a);
    const json_t *second = json_array_get(json_object_get(b, "fingerprints"), in_b);
    if (json_is_string(first) && json_is_string(second))
        return json_equal(first, second);
    return json_equal(json_array_get(stamps_in(a), in_a), json_array_get(stamps_in(b), in_b));
}

static bool share_a_frame(const json_t *a, const json_t *b)
{
    for (size_t i = 0; i < json_array_size(stamps_in(a)); i++)
        for (size_t k = 0; k < json_array_size(stamps_in(b)); k++)
            if (is_same_frame(a, i, b, k))
                return true;
    return false;
}

static sr_standing compare(const json_t *stored, const json_t *wanted, const json_t *result)
{
    const bool exists = json_integer_value(json_object_get(result, "bytes")) > 0;
    if (json_integer_value(json_object_get(stored, "version")) != RECORD_VERSION)
        return exists ? SR_RESULT_UNRECORDED : SR_RESULT_ABSENT;
    if (!share_a_frame(stored, wanted))
        return exists ? SR_RESULT_OF_OTHERS : SR_RESULT_ABSENT;
    const json_t *written = json_object_get(stored, "result");
    if (!exists || !json_is_object(written))
        return SR_RESULT_DUE;
    const bool is_touched = !json_equal(written, result);
    if (json_equal(json_object_get(stored, "recipe"), json_object_get(wanted, "recipe")))
        return is_touched ? SR_RESULT_ALTERED : SR_RESULT_CURRENT;
    return is_touched && !json_object_get(stored, "fingerprints") ? SR_RESULT_SUSPECT
                                                                  : SR_RESULT_DUE;
}

sr_standing sr_record_check(const char *result, const json_t *record)
{
    char *path = sr_record_path(result);
    json_t *stored = path ? sr_json_load(path, NULL) : NULL, *stamp = stamp_of(result);
    const sr_standing standing = compare(stored, record, stamp);
    json_decref(stamp);
    json_decref(stored);
    free(path);
    return standing;
}

bool sr_record_exists(const char *path)
{
    char *record = sr_record_path(path);
    const bool exists = record && sr_path_exists(record);
    free(record);
    return exists;
}

superres_status sr_record_write(const char *result, json_t *record, bool is_done,
                                superres_error *error)
{
    char *path = sr_record_path(result);
    json_object_set_new(record, "result", is_done ? stamp_of(result) : json_null());
    const superres_status status =
        path ? sr_json_save(record, path, error)
             : sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory for %s", result);
    free(path);
    return status;
}
