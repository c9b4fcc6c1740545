#include "viewer/keep/step.h"

#include <stdlib.h>
#include <string.h>

#include "os/path.h"

static const char *const calibration_names[SR_CALIBRATIONS] = {"dark", "flat", "bias"};

static bool is_setting(const sr_option *option)
{
    const size_t place = option->offset - offsetof(sr_options, settings);
    return option->commands & SR_VIEW && place < sizeof(superres_settings) &&
           place != offsetof(superres_settings, color);
}

static bool is_kept(const sr_option *option)
{
    return is_setting(option) || option->offset == offsetof(sr_options, clip) ||
           option->offset == offsetof(sr_options, clip.frames);
}

const char *sr_step_name_frame(json_t *frames, const char *path)
{
    const json_int_t index = (json_int_t)json_object_size(frames);
    json_t *name = sr_json_text(sr_path_name(path));
    if (name && json_object_get(frames, json_string_value(name))) { /* from another folder */
        json_t *numbered = json_sprintf("%s/%d", json_string_value(name), (int)index + 1);
        json_decref(name);
        name = numbered;
    }
    json_object_set_new(frames, json_string_value(name), json_integer(index));
    const char *key = json_object_iter_key(json_object_iter_at(frames, json_string_value(name)));
    json_decref(name);
    return key ? key : "";
}

/* A path that is not UTF-8 is an array of its bytes. */
static json_t *spell_path(const char *path)
{
    json_t *text = json_string(path), *bytes = text ? NULL : json_array();
    for (; bytes && *path; path++)
        json_array_append_new(bytes, json_integer((unsigned char)*path));
    return text ? text : bytes;
}

static char *read_path(const json_t *spelled)
{
    if (json_is_string(spelled))
        return strdup(json_string_value(spelled));
    char *path = calloc(json_array_size(spelled) + 1, 1);
    for (size_t i = 0; path && i < json_array_size(spelled); i++)
        path[i] = (char)json_integer_value(json_array_get(spelled, i));
    return path;
}

static json_t *spell_set(const sr_file_set *set)
{
    json_t *paths = set ? json_array() : json_null();
    for (int i = 0; set && i < set->files.count; i++)
        json_array_append_new(paths, spell_path(set->files.paths[i]));
    return paths;
}

static const sr_file_set *read_set(const json_t *paths, sr_file_set **sets)
{
    sr_listing files = {0};
    for (size_t i = 0; i < json_array_size(paths); i++)
        sr_listing_add(&files, read_path(json_array_get(paths, i)));
    return files.count ? sr_file_set_of(sets, &files) : NULL;
}

json_t *sr_step_of(const sr_edit *edit, json_t *frames)
{
    const sr_options options = {.settings = edit->settings, .clip = edit->clip};
    json_t *step = json_object();
    for (const sr_option *option = sr_option_table; option->name; option++) {
        char buffer[SR_VALUE_SIZE];
        if (is_kept(option))
            json_object_set_new(step, option->name,
                                sr_json_text(option->type->format(
                                    option, (const char *)&options + option->offset, buffer)));
    }
    if (!edit->clip.frames)
        json_object_set_new(step, "frames", json_null());
    for (int kind = 0; kind < SR_CALIBRATIONS; kind++)
        json_object_set_new(step, calibration_names[kind], spell_set(edit->calibration[kind]));

    json_t *off = json_array(), *number;
    const char *name, *reference = NULL;
    json_object_foreach(frames, name, number)
    {
        const int frame = (int)json_integer_value(number);
        if (!sr_edit_frame_is_on(edit, frame))
            json_array_append_new(off, json_string(name));
        if (frame == edit->settings.reference)
            reference = name;
    }
    json_object_update_new(step, json_pack("{ss? so}", "reference", reference, "off", off));
    return step;
}

static int frame_called(const json_t *frames, const json_t *name)
{
    const json_t *number = json_object_get(frames, json_string_value(name));
    return number ? (int)json_integer_value(number) : SUPERRES_AUTO;
}

/* One frame stays on, and the reference is among those. */
static void read_frames(const json_t *step, const json_t *frames, sr_edit *edit)
{
    const json_t *off = json_object_get(step, "off");
    size_t on = json_object_size(frames);
    for (size_t i = 0; i < json_array_size(off) && on > 1; i++) {
        const int frame = frame_called(frames, json_array_get(off, i));
        if (frame >= 0) {
            sr_edit_switch_frame(edit, frame, false);
            on--;
        }
    }
    const int reference = frame_called(frames, json_object_get(step, "reference"));
    if (reference >= 0 && sr_edit_frame_is_on(edit, reference))
        edit->settings.reference = reference;
}

void sr_step_into_edit(const json_t *step, json_t *frames, sr_file_set **sets, sr_edit *edit)
{
    *edit = sr_edit_default(edit->settings.color);
    sr_options options;
    for (const sr_option *option = sr_option_table; option->name; option++) {
        const char *text = json_string_value(json_object_get(step, option->name));
        options.settings = edit->settings;
        options.clip = edit->clip;
        if (text && is_kept(option) &&
            option->type->parse(option, text, (char *)&options + option->offset)) {
            edit->settings = options.settings;
            edit->clip = options.clip;
        }
    }
    for (int kind = 0; kind < SR_CALIBRATIONS; kind++)
        edit->calibration[kind] = read_set(json_object_get(step, calibration_names[kind]), sets);
    read_frames(step, frames, edit);
}

json_t *sr_step_changes(const json_t *before, json_t *after)
{
    json_t *changes = json_object(), *value;
    const char *name;
    json_object_foreach(after, name, value)
    {
        if (!json_equal(value, json_object_get(before, name)))
            json_object_set(changes, name, value);
    }
    return changes;
}

json_t *sr_step_look(const json_t *step)
{
    json_t *look = json_object();
    for (const sr_option *option = sr_option_table; option->name; option++)
        if (is_setting(option))
            json_object_set(look, option->name, json_object_get(step, option->name));
    json_object_del(look, "crop");
    json_object_del(look, "rotate");
    return look;
}

int sr_step_find_off(const json_t *step, const char *frame)
{
    const json_t *off = json_object_get(step, "off");
    for (size_t i = 0; i < json_array_size(off); i++) {
        const char *name = json_string_value(json_array_get(off, i));
        if (name && strcmp(name, frame) == 0)
            return (int)i;
    }
    return -1;
}
