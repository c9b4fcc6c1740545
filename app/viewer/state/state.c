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
    sr_browser_clear(&state->browser);
    sr_listing_free(&state->to_open);
    free(state->command);
    state->command = NULL;
}

void sr_state_resume(sr_state *state)
{
    if (state->paused && state->banner.is_error)
        state->banner.text[0] = '\0';
    state->attempt += state->paused;
    state->paused = false;
}

/* The adjustments carry over from one burst to the next; what belongs to its frames does not. */
static void take_roll(sr_state *state, sr_roll *roll)
{
    superres_settings settings = state->edit.settings;
    const bool is_another = state->roll.number && !roll->is_revised;
    if (is_another)
        settings.crop = (superres_rect){0};
    settings.reference = roll->named_reference;
    state->saved = state->edit = (sr_edit){.settings = settings};
    sr_history_start(&state->history, &state->edit);

    if (is_another || !state->form.name.text[0])
        sr_save_form_name_result(&state->form, roll->name);
    if (state->banner.is_error)
        state->banner.text[0] = '\0';
    sr_roll_clear(&state->roll);
    state->roll = *roll;
    *roll = (sr_roll){0};

    state->has_alignment = state->shows_frame = state->playing = false;
    state->frame = state->first_in_strip = 0;
    state->tones = (sr_tones){0};
    state->viewport.fitted = true;
    state->tool = SR_TOOL_PAN;
    state->drag.kind = SR_DRAG_NONE;
    sr_state_resume(state);
}

static void take_alignment(sr_state *state, const sr_alignment *alignment)
{
    if (alignment->advice[0])
        sr_state_note(state, alignment->advice);
    state->alignment = *alignment;
    state->has_alignment = true;
}

static void take_reports(sr_state *state, const superres_frame_report *reports)
{
    for (int i = 0; i < sr_state_frame_count(state); i++)
        state->roll.frames[i].report = reports[i];
}

static void take_grey(sr_state *state, sr_white white)
{
    superres_settings *settings = &state->edit.settings;
    settings->balance = SUPERRES_BALANCE_KELVIN;
    settings->kelvin = roundf(white.kelvin);
    settings->tint = roundf(white.tint);
    sr_state_commit(state);
}

static void finish_save(sr_state *state, const char *path)
{
    state->is_saving = false;
    state->saved = state->saving;
    state->form.options.force = false;
    snprintf(state->note, sizeof state->note, "Saved %.2000s", path);
    if (state->leaving)
        sr_state_leave(state, state->leaving);
}

static void abandon_save(sr_state *state, const char *reason)
{
    state->is_saving = false;
    if (*reason) {
        sr_state_open_dialog(state, SR_DIALOG_SAVE);
        snprintf(state->form.failure, sizeof state->form.failure, "%s", reason);
    } else {
        state->leaving = SR_REQUEST_NONE;
        sr_state_note(state, "Nothing was saved");
    }
}

static void show_banner(sr_state *state, const char *text, bool is_error)
{
    if (state->banner.text[0] && state->banner.is_error && !is_error)
        return;
    snprintf(state->banner.text, sizeof state->banner.text, "%s", text);
    state->banner.is_error = is_error;
}

void sr_state_hear(sr_state *state, sr_news *news)
{
    switch (news->kind) {
    case SR_NEWS_OPENED:
        take_roll(state, &news->roll);
        break;
    case SR_NEWS_SHAPE:
        state->roll.shape = news->shape;
        break;
    case SR_NEWS_DEVICE:
        snprintf(state->device, sizeof state->device, "%.255s", news->text);
        break;
    case SR_NEWS_PROGRESS:
        state->progress = news->progress;
        break;
    case SR_NEWS_ALIGNED:
        take_alignment(state, &news->alignment);
        break;
    case SR_NEWS_WEIGHED:
        take_reports(state, news->reports);
        break;
    case SR_NEWS_TONES:
        state->tones = news->tones;
        break;
    case SR_NEWS_GREY:
        take_grey(state, news->white);
        break;
    case SR_NEWS_SAVED:
        finish_save(state, news->text);
        break;
    case SR_NEWS_SAVE_FAILED:
        abandon_save(state, news->text);
        break;
    case SR_NEWS_NOTE:
        sr_state_note(state, news->text);
        break;
    case SR_NEWS_WARNING:
    case SR_NEWS_REFUSED:
        show_banner(state, news->text, news->kind == SR_NEWS_REFUSED);
        break;
    case SR_NEWS_STOPPED:
        show_banner(state, news->text, true);
        state->paused = true;
        state->playing = false;
        break;
    }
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
    if (state->is_saving) {
        sr_state_note(state, "Finishing the save first");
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
        [SR_DIALOG_SAVE] = SR_CONTROL_NAME, [SR_DIALOG_BROWSE] = SR_CONTROL_LOCATION};
    if (dialog == SR_DIALOG_SAVE)
        sr_state_show_merge(state);
    state->dialog = dialog;
    state->drag.kind = SR_DRAG_NONE;
    state->focus = first_controls[dialog];
    state->form.name.selected = true;
    state->form.failure[0] = '\0';
}

sr_list *sr_state_list(sr_state *state)
{
    return state->dialog == SR_DIALOG_BROWSE ? &state->browser.list : NULL;
}

void sr_state_note(sr_state *state, const char *text)
{
    snprintf(state->note, sizeof state->note, "%s", text);
}

int sr_state_frame_count(const sr_state *state)
{
    return state->roll.files.count;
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
