#include "viewer/state/hear.h"

#include <stdio.h>
#include <string.h>

#include "viewer/state/card.h"
#include "viewer/state/keeping.h"

/* A clip's next stretch may arrive while a slider is held. */
static void take_edit_of_roll(sr_state *state)
{
    const sr_edit held = state->edit;
    sr_keeping_follow_roll(state);
    if (state->drag.kind >= SR_DRAG_CROP) {
        const int reference = state->edit.settings.reference;
        state->edit.settings = held.settings;
        state->edit.settings.reference = reference;
        state->edit.clip = held.clip;
    }
}

static void start_afresh(sr_state *state)
{
    if (state->roll.number > 1 || !state->form.name.text[0])
        sr_save_form_name_result(&state->form, state->roll.name);
    state->viewport.fitted = true;
    state->tool = SR_TOOL_PAN;
    state->ratio = 0;
    state->focus = state->dialog ? state->focus : SR_CONTROL_NONE;
    state->is_typing = false;
    state->drag.kind = SR_DRAG_NONE;
}

static void take_roll(sr_state *state, sr_roll *roll)
{
    if (state->overview.notes && roll->clip.seconds == 0 &&
        (state->is_guessed || sr_overview_readable_count(&state->overview) == 1))
        memcpy(roll->name, state->overview.name, sizeof roll->name); /* it is all of its folder */
    if (state->banner.is_error)
        state->banner.text[0] = '\0';
    sr_roll_clear(&state->roll);
    state->roll = *roll;
    *roll = (sr_roll){0};
    if (!state->roll.is_revised)
        start_afresh(state);
    take_edit_of_roll(state);
    if (!state->roll.is_revised)
        state->saved = state->edit;

    state->has_alignment = state->shows_frame = state->playing = false;
    state->frame = state->first_in_strip = 0;
    state->tones = (sr_tones){0};
    sr_state_resume(state);
}

static void take_alignment(sr_state *state, const sr_alignment *alignment)
{
    if (alignment->advice[0])
        sr_state_note(state, alignment->advice);
    state->alignment = *alignment;
    state->has_alignment = true;
}

static void take_reports(sr_state *state, const sr_weighing *reports)
{
    for (int i = 0; i < sr_state_frame_count(state); i++)
        state->roll.frames[i].found = reports[i];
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
    if (state->editor_file.text[0]) {
        sr_text_field_set(&state->editor_file, path);
        state->request = SR_REQUEST_EDITOR;
    }
    if (state->leaving)
        sr_state_leave(state, state->leaving);
}

static void abandon_save(sr_state *state, const char *reason)
{
    state->is_saving = false;
    if (*reason && state->editor_file.text[0]) {
        state->leaving = SR_REQUEST_NONE;
        sr_state_show_banner(state, reason, true);
    } else if (*reason) {
        sr_state_open_dialog(state, SR_DIALOG_SAVE);
        sr_save_form_refuse(&state->form, reason);
    } else {
        state->leaving = SR_REQUEST_NONE;
        sr_state_note(state, "Nothing was saved");
    }
}

void sr_state_hear(sr_state *state, sr_news *news)
{
    switch (news->kind) {
    case SR_NEWS_OPENED:
        if (!state->shows_card) /* else it was left while it opened */
            take_roll(state, &news->roll);
        break;
    case SR_NEWS_SHAPE:
        state->roll.shape = news->shape;
        break;
    case SR_NEWS_DEVICE:
        state->device = news->device;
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
        sr_state_show_banner(state, news->text, news->kind == SR_NEWS_REFUSED);
        if (news->kind == SR_NEWS_REFUSED && !sr_state_frame_count(state) &&
            state->overview.card.shots)
            sr_card_show(state);
        break;
    case SR_NEWS_STOPPED:
        sr_state_show_banner(state, news->text, true);
        state->paused = true;
        state->playing = false;
        break;
    default:
        sr_card_hear(state, news);
    }
}
