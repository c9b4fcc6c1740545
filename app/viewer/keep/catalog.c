#include "viewer/keep/catalog.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "card/job.h"
#include "card/shot.h"
#include "os/input_file.h"

static const char presets_name[] = "presets.json";

void sr_catalog_clear(sr_catalog *catalog)
{
    sr_store_close(&catalog->store);
    json_decref(catalog->asked);
    json_decref(catalog->changed);
    sr_file_sets_free(catalog->file_sets);
    *catalog = (sr_catalog){0};
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = sr_hash_step(hash, ((const uint8_t *)bytes)[i]);
    return hash;
}

/* The end of a file is picture, which rating and tagging leave alone. */
static uint64_t hash_end_of_file(uint64_t hash, const char *path)
{
    uint8_t end[1 << 14];
    sr_file file;
    if (sr_file_open(path, &file, NULL) != SUPERRES_OK)
        return hash;
    const size_t count = file.identity.size < sizeof end ? (size_t)file.identity.size : sizeof end;
    if (sr_file_read(&file, file.identity.size - count, end, count, NULL) == SUPERRES_OK)
        hash = hash_bytes(hash, end, count);
    sr_file_close(&file);
    return hash;
}

sr_burst_key sr_burst_key_of(const char *frame, double capture_time)
{
    char *file = sr_file_of_frame(frame), seconds[32];
    const char *path = file ? file : frame, *name = capture_time == 0 ? sr_path_name(path) : "";
    snprintf(seconds, sizeof seconds, "/%.0f/", capture_time);
    uint64_t hash = hash_bytes(SR_HASH_START, name, strlen(name));
    hash = hash_end_of_file(hash_bytes(hash, seconds, strlen(seconds)), path);
    free(file);
    sr_burst_key key;
    snprintf(key.text, sizeof key.text, "edits/%016" PRIx64 ".json", hash);
    return key;
}

void sr_history_clear(sr_history *history)
{
    json_decref(history->steps);
    *history = (sr_history){0};
}

static json_t *default_step(void)
{
    const sr_edit usual = sr_edit_default(SUPERRES_COLOR_SRGB);
    return sr_step_of(&usual, NULL);
}

void sr_history_load(sr_history *history, sr_catalog *catalog, sr_burst_key key)
{
    json_t *stored = sr_store_get(&catalog->store, key.text);
    json_t *steps = json_object_get(stored, "steps");
    const json_int_t current = json_integer_value(json_object_get(stored, "current"));
    sr_history_clear(history);
    if (json_is_object(json_array_get(steps, (size_t)current)))
        *history = (sr_history){key, json_copy(steps), (int)current};
    else
        *history = (sr_history){key, json_pack("[o]", default_step()), 0};
    json_decref(stored);
    if (!json_object_get(catalog->changed, key.text))
        sr_history_begin_with(history, catalog->asked);
}

void sr_history_store(const sr_history *history, sr_catalog *catalog)
{
    if (!catalog->changed)
        catalog->changed = json_object();
    json_object_set_new(catalog->changed, history->key.text, json_true());
    sr_store_put(
        &catalog->store, history->key.text,
        json_pack("{si so}", "current", history->current, "steps", json_copy(history->steps)));
}

json_t *sr_history_step(const sr_history *history)
{
    return json_array_get(history->steps, (size_t)history->current);
}

bool sr_history_is_changed_by(const sr_history *history, json_t *changes)
{
    json_t *effective = sr_step_changes(sr_history_step(history), changes);
    const bool is_changed = json_object_size(effective) > 0;
    json_decref(effective);
    return is_changed;
}

void sr_history_add(sr_history *history, json_t *changes)
{
    json_t *step = json_copy(sr_history_step(history));
    json_object_update(step, changes);
    while (sr_history_can_move(history, 1))
        json_array_remove(history->steps, json_array_size(history->steps) - 1);
    json_array_append_new(history->steps, step);
    if (json_array_size(history->steps) > SR_HISTORY_STEPS)
        json_array_remove(history->steps, 0);
    history->current = (int)json_array_size(history->steps) - 1;
}

void sr_history_begin_with(sr_history *history, json_t *changes)
{
    if (!sr_history_is_changed_by(history, changes))
        return;
    const bool is_unedited = json_array_size(history->steps) == 1;
    sr_history_add(history, changes);
    if (is_unedited) {
        json_array_remove(history->steps, 0);
        history->current = 0;
    }
}

bool sr_history_can_move(const sr_history *history, int direction)
{
    return json_array_get(history->steps, (size_t)history->current + (size_t)direction) != NULL;
}

json_t *sr_catalog_presets(sr_catalog *catalog)
{
    json_t *stored = sr_store_get(&catalog->store, presets_name), *presets = json_object();
    json_object_update(presets, json_object_get(stored, "presets"));
    json_decref(stored);
    return presets;
}

void sr_catalog_set_preset(sr_catalog *catalog, const char *name, json_t *changes)
{
    json_t *presets = sr_catalog_presets(catalog);
    if (changes)
        json_object_set_new(presets, name, changes);
    else
        json_object_del(presets, name);
    sr_store_put(&catalog->store, presets_name, json_pack("{so}", "presets", presets));
}
