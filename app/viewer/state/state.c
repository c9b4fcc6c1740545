#include "viewer/state/state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "viewer/state/crop.h"
#include "viewer/state/keeping.h"

void sr_state_start(sr_state *state, const superres_settings *settings)
{
    memset(state, 0, sizeof *state);
    state->edit.settings = *settings;
    state->saved = state->committed = state->edit;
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
    sr_history_clear(&state->history);
    sr_catalog_clear(&state->catalog);
    json_decref(state->frame_names);
    json_decref(state->asked_of_first);
    json_decref(state->presets.copied);
    sr_listing_free(&state->presets.names);
    sr_list_clear(&state->presets.list);
}

void sr_state_calibrate(sr_state *state, superres_calibration kind, sr_listing *paths)
{
    const sr_file_set *set = sr_file_set_of(&state->catalog.file_sets, paths);
    if (set)
        state->edit.calibration[kind] = set;
    else
        sr_state_show_banner(state, "These are too many files; choose their folder", true);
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
    const sr_change change = sr_edit_change(&state->committed, &state->edit);
    if (change != SR_CHANGE_NONE)
        sr_state_show_merge(state);
    if (change >= SR_CHANGE_MERGE)
        sr_state_resume(state);
    sr_keeping_record(state);
    sr_keeping_follow_card(state);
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
    } else if (sr_state_frame_count(state) && sr_edit_change(&state->edit, &state->saved) &&
               !sr_store_is_sound(&state->catalog.store, NULL)) {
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
        [SR_DIALOG_PRESETS] = SR_CONTROL_PRESET,
        [SR_DIALOG_MERGE] = SR_CONTROL_RESULTS,
        [SR_DIALOG_BROWSE] = SR_CONTROL_LOCATION};
    if (dialog == SR_DIALOG_SAVE)
        sr_state_show_merge(state);
    state->dialog = dialog;
    state->drag.kind = SR_DRAG_NONE;
    state->focus = first_controls[dialog];
    state->is_typing = false;
    state->form.name.selected = state->form.results.selected = true;
    state->form.failure[0] = '\0';
}

sr_page sr_state_page(const sr_state *state)
{
    return state->tool == SR_TOOL_CROP ? SR_PAGE_CROP : state->page;
}

void sr_state_show_page(sr_state *state, sr_page page)
{
    if (page == sr_state_page(state))
        return;
    state->focus = SR_CONTROL_NONE;
    state->tool = page == SR_PAGE_CROP ? SR_TOOL_CROP : SR_TOOL_PAN;
    if (page != SR_PAGE_CROP) {
        state->page = page;
        return;
    }
    state->viewport.fitted = true;
    sr_state_show_merge(state);
}

double sr_state_ratio(const sr_state *state)
{
    const sr_box whole = sr_state_whole(state);
    const double original = fmax(whole.width / whole.height, whole.height / whole.width);
    const double ratios[] = {0, original, 1, 5 / 4.0, 4 / 3.0, 3 / 2.0, 16 / 9.0};
    const bool is_upright = (whole.height > whole.width) != state->ratio_is_turned;
    return state->ratio && is_upright ? 1 / ratios[state->ratio] : ratios[state->ratio];
}

void sr_state_shape_crop(sr_state *state)
{
    if (state->ratio)
        state->edit.settings.crop =
            sr_crop_shape(sr_state_crop(state), sr_state_whole(state), sr_state_ratio(state));
}

sr_save_target sr_state_save_target(const sr_state *state)
{
    if (!state->editor_file.text[0])
        return sr_save_form_target(&state->form);
    sr_save_form form = state->form;
    form.name = state->editor_file;
    form.options.depth = 16;
    form.options.force = false;
    return sr_save_form_target(&form);
}

sr_list *sr_state_list(const sr_state *state)
{
    const sr_list *list = state->shows_card && !state->dialog ? &state->overview.list : NULL;
    if (state->dialog == SR_DIALOG_BROWSE)
        list = &state->browser.list;
    else if (state->dialog == SR_DIALOG_PRESETS)
        list = &state->presets.list;
    return (sr_list *)list;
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

bool sr_state_awaits_stretch(const sr_state *state)
{
    const sr_roll_clip *clip = &state->roll.clip;
    return clip->seconds > 0 &&
           !(clip->has_stretch && sr_edit_has_stretch(&state->edit, clip->stretch));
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
