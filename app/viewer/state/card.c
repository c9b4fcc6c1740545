#include "viewer/state/card.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "viewer/state/keeping.h"

void sr_card_show(sr_state *state)
{
    sr_roll_clear(&state->roll);
    state->shows_card = true;
    sr_keeping_note_card(state);

    state->is_guessed = state->panels_hidden = state->paused = false;
    state->first_in_strip = 0;
    state->tool = SR_TOOL_PAN;
    state->focus = state->dialog ? state->focus : SR_CONTROL_NONE;
    state->drag.kind = SR_DRAG_NONE;
    sr_state_show_merge(state);
    if (state->dialog != SR_DIALOG_BROWSE)
        sr_state_open_dialog(state, SR_DIALOG_NONE);
    state->request = SR_REQUEST_CLOSE_BURST;
}

static void request_burst(sr_state *state)
{
    state->shows_card = false;
    state->progress = (sr_activity){"Opening", 0};
    state->request = SR_REQUEST_OPEN_BURST;
}

/* A damaged file is left out, so that the rest can be looked at. */
static void open_group(sr_state *state, const sr_group *group)
{
    sr_listing_free(&state->to_open);
    for (int i = 0; i < group->count; i++)
        if (group->shots[i]->problem)
            sr_state_show_banner(state, group->shots[i]->problem, !sr_group_frames(group));
        else
            sr_listing_add(&state->to_open, strdup(group->shots[i]->path));
    if (state->to_open.count)
        request_burst(state);
}

void sr_card_open_burst(sr_state *state)
{
    state->banner.text[0] = '\0';
    open_group(state, sr_overview_group(&state->overview, state->overview.list.cursor));
}

void sr_card_forget(sr_state *state)
{
    sr_overview_clear(&state->overview);
    state->shows_card = state->is_guessed = false;
    state->scan_progress = (sr_activity){0};
}

bool sr_card_is_busy(const sr_state *state)
{
    return state->jobs.total || state->scan_progress.activity[0];
}

void sr_card_begin_merging(sr_state *state)
{
    const sr_overview *overview = &state->overview;
    for (int item = 0; item < overview->list.count; item++)
        if (sr_overview_may_merge(overview, item, state->merges_chosen)) {
            sr_overview_note(overview, sr_overview_group(overview, item)->shots[0])->fate =
                SR_FATE_WAITING;
            state->jobs.total++;
        }
    sr_state_open_dialog(state, SR_DIALOG_NONE);
    state->request = SR_REQUEST_MERGE_CARD;
}

/* Grouping decodes every frame, so what seems to be one burst is opened without waiting for it. */
static void take_scan(sr_state *state, const sr_scan *scan)
{
    sr_overview *overview = &state->overview;
    if (!sr_overview_start(overview, scan->shots, scan->count)) {
        sr_state_show_banner(state, "too little memory for the list of shots", true);
        return;
    }
    memcpy(overview->name, scan->name, sizeof overview->name);
    sr_save_form_name_results(&state->form, scan->name);
    state->banner.text[0] = '\0';
    if (!scan->seems_one_burst) {
        sr_card_show(state);
        return;
    }
    sr_listing_free(&state->to_open);
    for (int i = 0; i < scan->count; i++)
        sr_listing_add(&state->to_open, strdup(scan->shots[i].path));
    request_burst(state);
    state->is_guessed = true;
}

static void take_group(sr_state *state, sr_group *group)
{
    sr_overview *overview = &state->overview;
    if (!overview->notes)
        return;
    sr_keeping_note_group(state, group);
    sr_overview_add(overview, group);
    if (overview->list.cursor < 0 && overview->list.second_part)
        sr_list_pick(&overview->list, 0, SR_PICK_ONE);
    sr_keeping_follow_card(state);
    if (!state->is_guessed || sr_overview_readable_count(overview) < 2)
        return;
    state->is_guessed = false;
    if (!sr_edit_change(&state->edit, &state->saved) && !state->dialog && !state->is_saving)
        sr_card_show(state);
    else
        sr_state_show_banner(
            state, "These frames are not all one burst. Card (G) shows the groups.", false);
}

/* A folder of one burst needs no card. */
static void finish_grouping(sr_state *state)
{
    const sr_overview *overview = &state->overview;
    state->scan_progress = (sr_activity){0};
    int grouped = 0;
    for (int i = 0; i < overview->card.group_count; i++)
        grouped += overview->card.groups[i].count;
    if (grouped < overview->card.shot_count)
        sr_state_note(state, "Not all shots were grouped; open the folder again for the rest");
    else if (state->shows_card && !state->dialog && !state->jobs.total &&
             overview->list.second_part == 1 && sr_overview_readable_count(overview) == 1)
        open_group(state, sr_overview_group(overview, 0));
}

static void take_job(sr_state *state, const sr_job_news *job)
{
    sr_shot_note *note = sr_overview_note(&state->overview, job->first);
    state->jobs.under_way += job->fraction - note->fraction;
    state->jobs.done += job->fate > SR_FATE_MERGING;
    state->jobs.merged += job->fate == SR_FATE_MERGED || job->fate == SR_FATE_ADVISED;
    state->jobs.failed += job->fate == SR_FATE_FAILED;
    note->fate = job->fate;
    note->fraction = job->fraction;
    free(note->message);
    note->message = strdup(job->message);
}

static void finish_jobs(sr_state *state)
{
    for (int i = 0; i < state->overview.card.shot_count; i++) {
        sr_shot_note *note = &state->overview.notes[i];
        note->fraction = 0;
        if (note->fate <= SR_FATE_MERGING)
            note->fate = SR_FATE_NONE;
    }
    snprintf(state->note, sizeof state->note, "%d merged, %d done before, %d failed, %d not done",
             state->jobs.merged, state->jobs.done - state->jobs.merged - state->jobs.failed,
             state->jobs.failed, state->jobs.total - state->jobs.done);
    if (state->jobs.failed) /* it should be seen */
        state->leaving = SR_REQUEST_NONE;
    memset(&state->jobs, 0, sizeof state->jobs);
    state->form.options.force = false;
    if (state->leaving && !state->dialog)
        sr_state_leave(state, state->leaving);
}

void sr_card_hear(sr_state *state, sr_news *news)
{
    if (news->kind == SR_NEWS_SCAN_PROGRESS)
        state->scan_progress = news->progress;
    else if (news->kind == SR_NEWS_SCANNED)
        take_scan(state, &news->scan);
    else if (news->kind == SR_NEWS_GROUP)
        take_group(state, &news->group);
    else if (news->kind == SR_NEWS_GROUPED)
        finish_grouping(state);
    else if (news->kind == SR_NEWS_JOB)
        take_job(state, &news->job);
    else
        finish_jobs(state);
}
