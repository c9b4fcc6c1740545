#include "viewer/state/card_actions.h"

#include "viewer/state/card.h"
#include "viewer/state/keeping.h"

bool sr_card_action_is_available(const sr_state *state, sr_action action)
{
    const sr_overview *overview = &state->overview;
    if (action == SR_ACTION_STOP_CARD)
        return sr_card_is_busy(state);
    if (action == SR_ACTION_SHOW_CARD)
        return overview->notes && !state->shows_card && !state->is_saving;
    if (!state->shows_card || !sr_overview_group(overview, overview->list.cursor))
        return false;
    if (action >= SR_ACTION_SWITCH_SHOT && state->jobs.total)
        return false;
    switch (action) {
    case SR_ACTION_SPLIT_GROUP:
        return overview->frame > 0 && sr_overview_subject(overview) == overview->list.cursor;
    case SR_ACTION_JOIN_GROUPS:
        return sr_list_chosen_count(&overview->list) > 1;
    case SR_ACTION_ASK_MERGE_CHOSEN:
        return sr_overview_merge_count(overview, true) > 0;
    case SR_ACTION_ASK_MERGE_ALL: /* not until all are known */
        return !state->scan_progress.activity[0] && sr_overview_merge_count(overview, false) > 0;
    case SR_ACTION_MERGE_CARD:
        return state->form.results.text[0] &&
               sr_overview_merge_count(overview, state->merges_chosen) > 0;
    default:
        return true;
    }
}

/* Both parts have the edit of the whole. */
static void split_group(sr_state *state)
{
    const bool is_edited = sr_history_can_move(&state->history, -1);
    json_t *step = is_edited ? json_incref(sr_history_step(&state->history)) : NULL;
    sr_overview_split(&state->overview);
    sr_keeping_note_card(state);
    sr_keeping_apply(state, step);
}

void sr_card_action_perform(sr_state *state, sr_action action)
{
    sr_overview *overview = &state->overview;
    const sr_group *group = sr_overview_group(overview, overview->list.cursor);
    switch (action) {
    case SR_ACTION_SHOW_CARD:
        state->banner.text[0] = '\0';
        sr_card_show(state);
        break;
    case SR_ACTION_OPEN_BURST:
        sr_card_open_burst(state);
        break;
    case SR_ACTION_PREVIOUS_SHOT:
    case SR_ACTION_NEXT_SHOT:
        overview->frame =
            (overview->frame + (action == SR_ACTION_NEXT_SHOT ? 1 : group->count - 1)) %
            group->count;
        sr_state_reveal_in_strip(state, overview->frame);
        break;
    case SR_ACTION_SWITCH_SHOT:
        sr_keeping_switch_shot(state);
        break;
    case SR_ACTION_SPLIT_GROUP:
        split_group(state);
        break;
    case SR_ACTION_JOIN_GROUPS:
        sr_overview_join(overview);
        sr_keeping_note_card(state);
        break;
    case SR_ACTION_ASK_MERGE_CHOSEN:
    case SR_ACTION_ASK_MERGE_ALL:
        state->merges_chosen = action == SR_ACTION_ASK_MERGE_CHOSEN;
        sr_state_open_dialog(state, SR_DIALOG_MERGE);
        break;
    case SR_ACTION_MERGE_CARD:
        sr_card_begin_merging(state);
        break;
    default:
        state->request = SR_REQUEST_STOP_CARD;
    }
}
