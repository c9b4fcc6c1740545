#include "card/record.h"

#include "card/names.h"
#include "common/console.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

enum { RECORD_VERSION = 2 };

static const char *const maker_names[] = {"batch", "viewer"};

/* Version 1 lists fingerprints apart, if at all, and calibration frames as [kind, stamp]. */
static void upgrade(json_t *record)
{
    json_t *recipe = json_object_get(record, "recipe"), *entry;
    size_t i;
    json_array_foreach(json_object_get(record, "fingerprints"), i, entry)
    {
        if (json_is_string(entry))
            json_object_set(json_array_get(json_object_get(recipe, "frames"), i), "fingerprint",
                            entry);
    }
    json_t *calibration = json_object_get(recipe, "calibration");
    json_array_foreach(calibration, i, entry)
    {
        json_object_set(json_array_get(entry, 1), "kind", json_array_get(entry, 0));
        json_array_set(calibration, i, json_array_get(entry, 1));
    }
}

/* NULL unless there is one that this version understands. */
static json_t *load(const char *result)
{
    char *path = sr_record_path(result);
    json_t *record = path ? sr_json_load(path, NULL) : NULL;
    free(path);
    const json_int_t version = json_integer_value(json_object_get(record, "version"));
    if (version == 1)
        upgrade(record);
    if (version >= 1 && version <= RECORD_VERSION)
        return record;
    json_decref(record);
    return NULL;
}

static bool is_by(const json_t *record, sr_maker maker)
{
    const char *name = json_string_value(json_object_get(record, "maker"));
    return name && strcmp(name, maker_names[maker]) == 0;
}

static bool may_replace(const char *path, uint64_t digest)
{
    const superres_save_options options = {.size = sizeof options, .replaces = digest};
    return superres_save_check(NULL, path, &options, NULL) == SUPERRES_OK;
}

/* The same stamp saves reading the file. A record of version 1 has no digest but the file's own. */
static bool is_as_written(const char *path, const json_t *stamp, const json_t *written)
{
    return sr_is_same_stamp(stamp, written) ||
           (json_equal(json_object_get(stamp, "bytes"), json_object_get(written, "bytes")) &&
            may_replace(path, sr_hex_in(written, "digest")));
}

/* What to give as `replaces` if the file is one that the record vouches for. */
static uint64_t vouched_digest(const char *path, const json_t *stamp, const json_t *written)
{
    const uint64_t digest = sr_hex_in(written, "digest"), earlier = sr_hex_in(written, "replaces");
    if ((digest || sr_is_same_stamp(stamp, written)) && may_replace(path, digest))
        return digest;
    return earlier && may_replace(path, earlier) ? earlier : SUPERRES_REPLACE_NOTHING;
}

static sr_standing judge_own_result(const char *path, const json_t *stamp, const json_t *record,
                                    sr_kinship kin, sr_finding *found)
{
    const json_t *written = json_object_get(record, "result");
    const bool has_same_choices = kin.has_all_frames && kin.asks_no_more;
    if (has_same_choices && kin.has_same_tags && is_as_written(path, stamp, written))
        return SR_RESULT_CURRENT;
    if (has_same_choices || (kin.has_all_frames && is_by(record, SR_BY_BATCH))) {
        found->replaces = vouched_digest(path, stamp, written);
        if (found->replaces == SUPERRES_REPLACE_NOTHING)
            found->why_kept = "has changed since it was merged, or is write-protected";
        else if (has_same_choices && kin.has_same_tags &&
                 found->replaces == sr_hex_in(written, "digest"))
            return SR_RESULT_CURRENT; /* its run was killed just before it could say so */
        else
            return SR_RESULT_DUE;
    } else {
        found->why_kept = kin.has_all_frames
                              ? "was made in the viewer with other frames or settings"
                              : "was made of frames that this run lacks";
    }
    return kin.asks_no_more || found->maker == SR_BY_VIEWER ? SR_RESULT_KEPT : SR_RESULT_EARLIER;
}

sr_finding sr_record_check(const char *result, const json_t *recipe)
{
    /* In this order, so that a record which another run writes meanwhile is not taken for damaged.
     */
    const bool has_record = sr_record_exists(result);
    json_t *record = load(result), *stamp = sr_stamp_of(result);
    const json_t *written = json_object_get(record, "result");
    const sr_kinship kin = sr_compare_recipes(recipe, json_object_get(record, "recipe"));
    sr_finding found = {.has_record = has_record,
                        .is_under_way = record && !json_object_get(written, "changed"),
                        .maker = is_by(record, SR_BY_VIEWER) ? SR_BY_VIEWER : SR_BY_BATCH,
                        .replaces = SUPERRES_REPLACE_NOTHING};
    if (record && !kin.shares_a_frame)
        found.standing = stamp || found.is_under_way ? SR_NAME_TAKEN : SR_NAME_FREE;
    else if (!stamp)
        found.standing = record ? SR_RESULT_MISSING : SR_NAME_FREE;
    else if (!json_is_object(written))
        found.standing = SR_FILE_UNRECORDED;
    else
        found.standing = judge_own_result(result, stamp, record, kin, &found);
    json_decref(stamp);
    json_decref(record);
    return found;
}

bool sr_record_exists(const char *path)
{
    char *record = sr_record_path(path);
    const bool exists = record && sr_path_exists(record);
    free(record);
    return exists;
}

superres_status sr_record_write(const char *result, json_t *recipe, sr_voucher voucher,
                                superres_error *error)
{
    json_t *written = voucher.is_done ? sr_stamp_of(result) : voucher.digest ? json_object() : NULL;
    json_object_set_new(written, "digest", sr_hex_of(voucher.digest));
    json_object_set_new(written, "replaces", sr_hex_of(voucher.replaces));
    json_t *record = sr_json_document(RECORD_VERSION);
    const bool is_whole =
        json_object_update_new(record, json_pack("{ss sO so?}", "maker", maker_names[voucher.maker],
                                                 "recipe", recipe, "result", written)) == 0;
    const superres_save_options options = {.force = voucher.digest != 0,
                                           .replaces = SUPERRES_REPLACE_NOTHING};
    char *path = sr_record_path(result);
    const superres_status status =
        path && is_whole ? sr_json_save(record, path, &options, error)
                         : sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory for %s", result);
    free(path);
    json_decref(record);
    return status;
}

void sr_record_remove(const char *result)
{
    char *path = sr_record_path(result);
    if (path)
        sr_file_remove(path);
    free(path);
}
