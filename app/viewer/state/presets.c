#include "viewer/state/presets.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "viewer/state/keeping.h"

static int by_name(const void *first, const void *second)
{
    return strcasecmp(*(char *const *)first, *(char *const *)second);
}

static int find_typed(const sr_presets *presets)
{
    for (int i = 0; i < presets->list.count; i++)
        if (strcmp(presets->names.paths[i], presets->name.text) == 0)
            return i;
    return -1;
}

bool sr_preset_name_is_taken(const sr_state *state)
{
    return find_typed(&state->presets) >= 0;
}

/* The one whose name was typed is chosen. */
static void list_presets(sr_state *state)
{
    sr_presets *presets = &state->presets;
    json_t *all = sr_catalog_presets(&state->catalog);
    sr_listing_free(&presets->names);
    sr_list_clear(&presets->list);
    for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at))
        sr_listing_add(&presets->names, strdup(json_object_iter_key(at)));
    json_decref(all);
    if (presets->names.count && sr_list_start(&presets->list, presets->names.count)) {
        presets->list.count = presets->names.count;
        qsort((void *)presets->names.paths, (size_t)presets->names.count, sizeof(char *), by_name);
        sr_list_pick(&presets->list, (int)fmax(find_typed(presets), 0), SR_PICK_ONE);
    }
    sr_text_field_set(&presets->name, "");
}

static void apply(sr_state *state, json_t *changes)
{
    sr_keeping_apply(state, changes);
    sr_state_show_merge(state);
    sr_state_resume(state);
}

static void apply_preset(sr_state *state, const char *name)
{
    json_t *all = sr_catalog_presets(&state->catalog);
    apply(state, sr_step_look(json_object_get(all, name)));
    json_decref(all);
    sr_state_open_dialog(state, SR_DIALOG_NONE);
}

bool sr_preset_action_is_available(const sr_state *state, sr_action action)
{
    if (!state->history.steps)
        return false;
    if (action == SR_ACTION_PASTE)
        return state->presets.copied != NULL;
    if (action == SR_ACTION_SAVE_PRESET)
        return state->presets.name.text[0];
    return action < SR_ACTION_SAVE_PRESET || state->presets.list.count > 0;
}

void sr_preset_action_perform(sr_state *state, sr_action action)
{
    sr_presets *presets = &state->presets;
    const json_t *step = sr_history_step(&state->history);
    switch (action) {
    case SR_ACTION_COPY:
        json_decref(presets->copied);
        presets->copied = sr_step_look(step);
        sr_state_note(state, "Settings copied; Paste gives them to other bursts");
        break;
    case SR_ACTION_PASTE:
        apply(state, json_incref(presets->copied));
        break;
    case SR_ACTION_ASK_PRESET:
        list_presets(state);
        sr_state_open_dialog(state, SR_DIALOG_PRESETS);
        break;
    case SR_ACTION_SAVE_PRESET:
        sr_catalog_set_preset(&state->catalog, presets->name.text, sr_step_look(step));
        list_presets(state);
        break;
    case SR_ACTION_APPLY_PRESET:
        apply_preset(state, presets->names.paths[presets->list.cursor]);
        break;
    default:
        sr_catalog_set_preset(&state->catalog, presets->names.paths[presets->list.cursor], NULL);
        list_presets(state);
    }
}
