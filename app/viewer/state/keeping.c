#include "viewer/state/keeping.h"

#include <string.h>

static json_t *changes_between(const sr_edit *before, const sr_edit *after, json_t *frames)
{
    json_t *from = sr_step_of(before, frames), *to = sr_step_of(after, frames);
    json_t *changes = sr_step_changes(from, to);
    json_decref(from);
    json_decref(to);
    return changes;
}

void sr_keeping_start(sr_state *state, bool is_exact)
{
    const sr_edit usual = sr_edit_default(state->edit.settings.color);
    json_t *asked = changes_between(&usual, &state->edit, NULL);
    state->asked_of_first = is_exact ? sr_step_of(&state->edit, NULL) : json_copy(asked);
    json_object_del(asked, "crop");
    json_object_del(asked, "rotate");
    json_object_del(asked, "at");
    state->catalog.asked = asked;
    state->saved = state->committed = state->edit;
}

static void show_history(sr_state *state)
{
    sr_step_into_edit(sr_history_step(&state->history), state->frame_names,
                      &state->catalog.file_sets, &state->edit);
    state->committed = state->edit;
}

static bool comes_before(double time, const char *path, double other_time, const char *other_path)
{
    return time != other_time ? time < other_time
                              : strcmp(sr_path_name(path), sr_path_name(other_path)) < 0;
}

static sr_burst_key key_of_roll(const sr_roll *roll)
{
    int first = 0;
    for (int i = 1; i < roll->files.count; i++)
        if (comes_before(roll->frames[i].capture_time, roll->files.paths[i],
                         roll->frames[first].capture_time, roll->files.paths[first]))
            first = i;
    return sr_burst_key_of(roll->files.paths[first], roll->frames[first].capture_time);
}

/* A damaged file is not among the frames that open. */
static sr_burst_key key_of_group(const sr_overview *overview, const sr_group *group)
{
    const sr_shot *first = group->shots[0];
    for (int i = 1; i < group->count; i++) {
        const sr_shot *shot = group->shots[i];
        if (!shot->problem &&
            (first->problem || comes_before(shot->info.capture_time, shot->path,
                                            first->info.capture_time, first->path)))
            first = shot;
    }
    sr_burst_key *key = &sr_overview_note(overview, first)->key;
    if (!key->text[0])
        *key = sr_burst_key_of(first->path, first->info.capture_time);
    return *key;
}

/* What the command line says of one picture is not for the next. */
static void forget_first(sr_state *state)
{
    json_decref(state->asked_of_first);
    state->asked_of_first = NULL;
}

void sr_keeping_follow_roll(sr_state *state)
{
    const sr_roll *roll = &state->roll;
    json_decref(state->frame_names);
    state->frame_names = json_object();
    for (int i = 0; i < roll->files.count; i++) {
        const char *name = sr_step_name_frame(state->frame_names, roll->files.paths[i]);
        if (i == roll->named_reference)
            json_object_set_new(state->asked_of_first, "reference", json_string(name));
    }
    if (!roll->is_revised || (roll->clip.seconds == 0 && !sr_history_can_move(&state->history, -1)))
        sr_history_load(&state->history, &state->catalog, key_of_roll(roll));
    else if (roll->clip.seconds == 0) /* its first frame may have gone */
        state->history.key = key_of_roll(roll);
    sr_history_begin_with(&state->history, state->asked_of_first);
    if (roll->clip.seconds == 0 || roll->is_revised)
        forget_first(state);
    show_history(state);
}

static void note_group(sr_state *state, const sr_group *group, json_t *step)
{
    json_t *frames = json_object();
    const char *reference = json_string_value(json_object_get(step, "reference"));
    sr_edit edit = {0};
    sr_step_into_edit(step, NULL, &state->catalog.file_sets, &edit);
    for (int i = 0; i < group->count; i++) {
        sr_shot_note *note = sr_overview_note(&state->overview, group->shots[i]);
        const char *name = sr_step_name_frame(frames, group->shots[i]->path);
        note->is_off = sr_step_find_off(step, name) >= 0;
        note->is_reference = reference && strcmp(reference, name) == 0;
        if (note->fate > SR_FATE_MERGING && !json_equal(note->step, step))
            note->fate = SR_FATE_NONE; /* that result is of another edit */
        json_decref(note->step);
        note->step = json_incref(step);
        note->settings = edit.settings;
        note->clip = edit.clip;
        memcpy((void *)note->calibration, (const void *)edit.calibration, sizeof edit.calibration);
    }
    json_decref(frames);
}

static sr_history history_of(sr_state *state, const sr_group *group)
{
    sr_history history = {0};
    sr_history_load(&history, &state->catalog, key_of_group(&state->overview, group));
    return history;
}

void sr_keeping_note_group(sr_state *state, const sr_group *group)
{
    sr_history history = history_of(state, group);
    note_group(state, group, sr_history_step(&history));
    sr_history_clear(&history);
}

void sr_keeping_follow_card(sr_state *state)
{
    const sr_group *group =
        sr_overview_group(&state->overview, sr_overview_subject(&state->overview));
    if (!state->shows_card)
        return;
    const sr_burst_key key = group ? key_of_group(&state->overview, group) : (sr_burst_key){0};
    if (strcmp(key.text, state->history.key.text) == 0 && !state->frame_names)
        return;
    json_decref(state->frame_names);
    state->frame_names = NULL;
    sr_history_clear(&state->history);
    if (group)
        state->history = history_of(state, group);
    show_history(state);
}

void sr_keeping_note_card(sr_state *state)
{
    forget_first(state);
    for (int i = 0; i < state->overview.card.group_count; i++)
        sr_keeping_note_group(state, &state->overview.card.groups[i]);
    sr_keeping_follow_card(state);
}

/* Adds `changes` or, without any, undoes or redoes. Each of several bursts gets a step even if it
 * changes nothing, so that they are undone together. */
static void revise(sr_state *state, sr_history *history, json_t *changes, int direction,
                   bool is_alone)
{
    if (changes && (!is_alone || sr_history_is_changed_by(history, changes)))
        sr_history_add(history, changes);
    else if (!changes && sr_history_can_move(history, direction))
        history->current += direction;
    else
        return;
    sr_history_store(history, &state->catalog);
}

static void revise_group(sr_state *state, const sr_group *group, json_t *changes, int direction,
                         bool is_alone)
{
    sr_history history = history_of(state, group);
    revise(state, &history, changes, direction, is_alone);
    note_group(state, group, sr_history_step(&history));
    if (strcmp(history.key.text, state->history.key.text) == 0) {
        sr_history_clear(&state->history);
        state->history = history;
    } else {
        sr_history_clear(&history);
    }
}

static void revise_all(sr_state *state, json_t *changes, int direction)
{
    const sr_overview *overview = &state->overview;
    if (!state->history.steps) {
        state->edit = state->committed;
        return;
    }
    if (state->shows_card) {
        const int subject = sr_overview_subject(overview);
        const bool is_alone = sr_list_chosen_count(&overview->list) < 2;
        for (int item = 0; item < overview->list.count; item++)
            if (item == subject || overview->list.chosen[item])
                revise_group(state, sr_overview_group(overview, item), changes, direction,
                             is_alone);
    } else {
        revise(state, &state->history, changes, direction, true);
    }
    show_history(state);
}

void sr_keeping_apply(sr_state *state, json_t *changes)
{
    if (json_object_size(changes))
        revise_all(state, changes, 0);
    json_decref(changes);
}

void sr_keeping_record(sr_state *state)
{
    if (sr_edit_change(&state->committed, &state->edit) == SR_CHANGE_NONE)
        return;
    state->committed.settings.color = state->edit.settings.color;
    sr_keeping_apply(state, changes_between(&state->committed, &state->edit, state->frame_names));
}

void sr_keeping_move(sr_state *state, int direction)
{
    revise_all(state, NULL, direction);
}

void sr_keeping_switch_shot(sr_state *state)
{
    const sr_overview *overview = &state->overview;
    const sr_group *group = sr_overview_group(overview, overview->list.cursor);
    sr_history history = history_of(state, group);
    json_t *frames = json_object(), *off = json_array();
    const char *name = "";
    for (int i = 0; i <= overview->frame; i++)
        name = sr_step_name_frame(frames, group->shots[i]->path);
    json_array_extend(off, json_object_get(sr_history_step(&history), "off"));
    const int place = sr_step_find_off(sr_history_step(&history), name);
    if (place < 0)
        json_array_append_new(off, json_string(name));
    else
        json_array_remove(off, (size_t)place);

    json_t *changes = json_pack("{so}", "off", off);
    revise_group(state, group, changes, 0, true);
    json_decref(changes);
    json_decref(frames);
    sr_history_clear(&history);
}
