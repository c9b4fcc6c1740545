#include "card/recipe.h"

#include "os/checksum.h"
#include "os/folder.h"
#include "os/text_stream.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

json_t *sr_hex_of(uint64_t number)
{
    return number ? json_sprintf("%016" PRIx64, number) : NULL;
}

uint64_t sr_hex_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? strtoull(text, NULL, 16) : 0;
}

json_t *sr_stamp_of(const char *path)
{
    const int64_t second = 1000000000;
    sr_file_identity file;
    if (!sr_file_identify(path, &file))
        return NULL;
    const int64_t fraction = (file.modified_ns % second + second) % second;
    return json_pack("{so sI s[II]}", "name", sr_json_text(sr_path_name(path)), "bytes",
                     (json_int_t)file.size, "changed",
                     (json_int_t)((file.modified_ns - fraction) / second), (json_int_t)fraction);
}

/* Of a file's two ends, where its tags lie, beside samples enough to tell it by their noise. */
static uint64_t digest_of(const char *path)
{
    enum { END_BYTES = 128 << 10 };
    sr_file file;
    if (sr_file_open(path, &file, NULL) != SUPERRES_OK)
        return 0;
    const uint64_t size = file.identity.size,
                   end = size / 2 < END_BYTES ? size - size / 2 : END_BYTES;
    uint32_t sum = 0;
    const bool is_read = sr_add_to_checksum(&file, 0, end, &sum) &&
                         sr_add_to_checksum(&file, size - end, size, &sum);
    const uint64_t digest = is_read ? sr_digest_of(&file, sum) : 0;
    sr_file_close(&file);
    return digest;
}

/* Gives the entry, which is the list's; NULL for a file that is missing. */
static json_t *add_file(json_t *list, const char *path)
{
    json_t *entry = path ? sr_stamp_of(path) : NULL;
    if (json_array_append_new(list, entry) != 0)
        return NULL;
    json_object_set_new(entry, "digest", sr_hex_of(digest_of(path)));
    return entry;
}

/* Every option of the table that shapes the picture or its file, unless it is at its default. */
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
    for (sr_option_group group = SR_GROUP_COMMAND + 1; group < SR_GROUP_MACHINE; group++)
        sr_write_options(stream, &deciding, group);
    for (int32_t i = 0; i < options->left_out_count; i++)
        fprintf(stream, " without %s", sr_path_name(options->left_out[i]));
    char *text = sr_text_close(&written);
    json_t *settings = text ? sr_json_text(text + (*text == ' ')) : NULL;
    free(text);
    return settings;
}

static void add_calibration(json_t *list, superres_calibration kind, const char *path)
{
    sr_listing folder;
    if (sr_list_folder(path, &folder, NULL) != SUPERRES_OK)
        json_object_set_new(add_file(list, path), "kind", json_integer(kind));
    for (int i = 0; i < folder.count; i++)
        if (!sr_path_is_folder(folder.paths[i]))
            json_object_set_new(add_file(list, folder.paths[i]), "kind", json_integer(kind));
    sr_listing_free(&folder);
}

static void add_shot(json_t *frames, json_t *sidecars, const sr_shot *shot)
{
    json_t *entry = add_file(frames, shot->path);
    json_object_set_new(entry, "fingerprint", sr_hex_of(shot->fingerprint));
    json_object_set_new(entry, "frame_count", json_integer(shot->frame_count));
    for (int i = 0; i < SR_SIDECAR_NAMES; i++) {
        char *sidecar = sr_sidecar_path(shot->path, i);
        add_file(sidecars, sidecar);
        free(sidecar);
    }
}

json_t *sr_recipe_of(const sr_options *options, const sr_group *group)
{
    json_t *frames = json_array(), *calibration = json_array(), *sidecars = json_array();
    for (int32_t i = 0; i < group->count; i++)
        add_shot(frames, sidecars, group->shots[i]);
    for (superres_calibration kind = SUPERRES_DARK; kind <= SUPERRES_BIAS; kind++)
        for (int32_t i = 0; i < options->calibration[kind].count; i++)
            add_calibration(calibration, kind, options->calibration[kind].paths[i]);
    return json_pack("{so so so so}", "settings", settings_of(options), "frames", frames,
                     "calibration", calibration, "sidecars", sidecars);
}

static bool agree(const json_t *a, const json_t *b, const char *key)
{
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

static bool differ(const json_t *a, const json_t *b, const char *key)
{
    return json_object_get(a, key) && json_object_get(b, key) && !agree(a, b, key);
}

bool sr_is_same_stamp(const json_t *a, const json_t *b)
{
    return agree(a, b, "name") && agree(a, b, "bytes") && agree(a, b, "changed");
}

/* A fingerprint survives tagging. The stamp decides only where an earlier release kept no more. */
static bool is_same_frame(const json_t *a, const json_t *b)
{
    if (differ(a, b, "kind") || differ(a, b, "frame_count"))
        return false;
    return agree(a, b, "digest") || agree(a, b, "fingerprint") ||
           (!differ(a, b, "digest") && !differ(a, b, "fingerprint") && sr_is_same_stamp(a, b));
}

static bool is_same_file(const json_t *a, const json_t *b)
{
    return is_same_frame(a, b) && agree(a, b, "bytes") && !differ(a, b, "digest");
}

typedef bool matcher(const json_t *a, const json_t *b);

/* How many entries of the list `key` in `part` are in that of `whole`. */
static size_t count_among(const json_t *part, const json_t *whole, const char *key, matcher *match)
{
    const json_t *sought = json_object_get(part, key), *list = json_object_get(whole, key);
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(sought); i++) {
        bool is_found = false;
        for (size_t k = 0; k < json_array_size(list) && !is_found; k++)
            is_found = match(json_array_get(sought, i), json_array_get(list, k));
        count += is_found;
    }
    return count;
}

static bool are_among(const json_t *part, const json_t *whole, const char *key, matcher *match)
{
    return count_among(part, whole, key, match) == json_array_size(json_object_get(part, key));
}

static bool are_same(const json_t *a, const json_t *b, const char *key)
{
    return are_among(a, b, key, is_same_file) && are_among(b, a, key, is_same_file);
}

sr_kinship sr_compare_recipes(const json_t *recipe, const json_t *earlier)
{
    const bool lists_sidecars = json_object_get(earlier, "sidecars") != NULL;
    return (sr_kinship){
        .shares_a_frame = count_among(earlier, recipe, "frames", is_same_frame) > 0,
        .has_all_frames = are_among(earlier, recipe, "frames", is_same_frame) &&
                          are_among(earlier, recipe, "calibration", is_same_frame),
        .asks_no_more = agree(recipe, earlier, "settings") &&
                        are_same(recipe, earlier, "calibration") &&
                        are_among(recipe, earlier, "frames", is_same_frame),
        .has_same_tags = are_among(recipe, earlier, "frames", is_same_file) &&
                         (!lists_sidecars || are_same(recipe, earlier, "sidecars")),
    };
}
