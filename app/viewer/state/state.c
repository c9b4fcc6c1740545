#include "viewer/state/state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "viewer/state/crop.h"

void sr_state_start(sr_state *state, const superres_settings *settings)
{
    memset(state, 0, sizeof *state);
    state->edit.settings = *settings;
    state->saved = state->edit;
    sr_history_start(&state->history, &state->edit);
    state->viewport.fitted = true;
    state->split = 0.5;
    state->aligns_frame = true;
    state->pointer = (sr_point){-1, -1};
}

void sr_state_clear(sr_state *state)
{
    sr_roll_clear(&state->roll);
    sr_overview_clear(&state->overview);
    sr_browser_clear(&state->browser);
    sr_listing_free(&state->to_open);
    free(state->command);
    state->command = NULL;
    for (sr_file_set *set; (set = state->file_sets); free(set)) {
        state->file_sets = set->older;
        sr_listing_free(&set->files);
    }
}

void sr_state_calibrate(sr_state *state, superres_calibration kind, sr_listing *paths)
{
    sr_file_set *set = paths->count <= SR_MOST_LISTED_PATHS ? malloc(sizeof *set) : NULL;
    if (!set) {
        sr_state_show_banner(state, "These are too many files; choose their folder", true);
        sr_listing_free(paths);
        return;
    }
    *set = (sr_file_set){*paths, state->file_sets};
    *paths = (sr_listing){0};
    state->edit.calibration[kind] = state->file_sets = set;
}

void sr_state_resume(sr_state *state)
{
    if (state->paused && state->banner.is_error)
        state->banner.text[0] = '\0';
    state->attempt += state->paused;
    state->paused = false;
}

void sr_state_show_merge(sr_state *state)
{
    state->shows_frame = state->playing = false;
}

void sr_state_commit(sr_state *state)
{
    const sr_change change =
        sr_edit_change(&state->history.steps[state->history.current], &state->edit);
    if (change != SR_CHANGE_NONE)
        sr_state_show_merge(state);
    if (change >= SR_CHANGE_MERGE)
        sr_state_resume(state);
    sr_history_record(&state->history, &state->edit);
}

void sr_state_leave(sr_state *state, sr_request how)
{
    state->leaving = how;
    if (how == SR_REQUEST_OPEN && !state->to_open.count) { /* a burst was opened while it waited */
        state->leaving = SR_REQUEST_NONE;
    } else if (state->is_saving) {
        sr_state_note(state, "Finishing the save first");
    } else if (state->jobs.total) {
        sr_state_note(state, "Finishing the card's merges first; Stop ends them");
    } else if (sr_state_frame_count(state) && sr_edit_change(&state->edit, &state->saved)) {
        sr_state_open_dialog(state, SR_DIALOG_UNSAVED);
    } else {
        state->leaving = SR_REQUEST_NONE;
        state->request = how;
    }
}

void sr_state_open_dialog(sr_state *state, sr_dialog dialog)
{
    static const sr_control first_controls[SR_DIALOG_UNSAVED + 1] = {
        [SR_DIALOG_SAVE] = SR_CONTROL_NAME,
        [SR_DIALOG_MERGE] = SR_CONTROL_RESULTS,
        [SR_DIALOG_BROWSE] = SR_CONTROL_LOCATION};
    if (dialog == SR_DIALOG_SAVE)
        sr_state_show_merge(state);
    state->dialog = dialog;
    state->drag.kind = SR_DRAG_NONE;
    state->focus = first_controls[dialog];
    state->form.name.selected = state->form.results.selected = true;
    state->form.failure[0] = '\0';
}

sr_list *sr_state_list(sr_state *state)
{
    if (state->dialog)
        return state->dialog == SR_DIALOG_BROWSE ? &state->browser.list : NULL;
    return state->shows_card ? &state->overview.list : NULL;
}

void sr_state_show_banner(sr_state *state, const char *text, bool is_error)
{
    if (state->banner.text[0] && state->banner.is_error && !is_error)
        return;
    snprintf(state->banner.text, sizeof state->banner.text, "%s", text);
    state->banner.is_error = is_error;
}

void sr_state_note(sr_state *state, const char *text)
{
    snprintf(state->note, sizeof state->note, "%s", text);
}

sr_activity sr_state_activity(const sr_state *state)
{
    if (state->progress.activity[0] && !state->shows_card)
        return state->progress;
    if (!state->jobs.total)
        return state->scan_progress;
    sr_activity merging = {.fraction =
                               (state->jobs.done + state->jobs.under_way) / state->jobs.total};
    snprintf(merging.activity, sizeof merging.activity, "%d of %d done", state->jobs.done,
             state->jobs.total);
    return merging;
}

int sr_state_strip_count(const sr_state *state)
{
    const sr_group *group = sr_overview_group(&state->overview, state->overview.list.cursor);
    return state->shows_card && group ? group->count : sr_state_frame_count(state);
}

void sr_state_reveal_in_strip(sr_state *state, int frame)
{
    state->first_in_strip =
        (int)sr_within(state->first_in_strip, frame - state->strip_length + 1, frame);
}

int sr_state_frame_count(const sr_state *state)
{
    return state->roll.files.count;
}

int sr_state_advice_count(const sr_state *state)
{
    int count = sr_state_frame_count(state) && state->has_alignment && state->alignment.advice[0];
    for (int i = 0; i < sr_state_frame_count(state); i++)
        count += state->roll.frames[i].found.worth.reason > SUPERRES_REASON_SWITCHED_OFF;
    return count;
}

int sr_state_frames_on(const sr_state *state)
{
    int count = 0;
    for (int i = 0; i < sr_state_frame_count(state); i++)
        count += sr_edit_frame_is_on(&state->edit, i);
    return count;
}

int sr_state_reference(const sr_state *state)
{
    if (state->has_alignment &&
        sr_edit_change(&state->alignment.edit, &state->edit) < SR_CHANGE_ALIGNMENT)
        return state->alignment.reference;
    return state->edit.settings.reference;
}

int sr_state_next_frame(const sr_state *state)
{
    const int count = sr_state_frame_count(state);
    for (int step = 1; step < count; step++)
        if (sr_edit_frame_is_on(&state->edit, (state->frame + step) % count))
            return (state->frame + step) % count;
    return state->frame;
}

sr_box sr_state_whole(const sr_state *state)
{
    return (sr_box){0, 0, fmax(state->roll.shape.width, 1), fmax(state->roll.shape.height, 1)};
}

sr_box sr_state_crop(const sr_state *state)
{
    return sr_crop_box(state->edit.settings.crop, sr_state_whole(state));
}

sr_subject sr_state_subject(const sr_state *state)
{
    if (!state->shows_frame)
        return (sr_subject){SR_SUBJECT_MERGE, 0};
    return (sr_subject){state->aligns_frame ? SR_SUBJECT_ALIGNED_FRAME : SR_SUBJECT_FRAME,
                        state->frame};
}

sr_subject sr_state_layer(const sr_state *state)
{
    const bool of_frame = state->layer == SR_SUBJECT_FLOW || state->layer == SR_SUBJECT_MASK;
    return (sr_subject){state->layer, of_frame ? state->frame : 0};
}
