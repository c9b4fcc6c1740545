#include "viewer/state/choosing.h"

#include "viewer/state/controls.h"

void sr_choosing_begin(sr_state *state, sr_control control)
{
    const sr_text_field *field = sr_control_field(state, control);
    const char *start = state->browser.folder;
    if (field)
        start = field->text;
    else if (sr_state_frame_count(state))
        start = state->roll.files.paths[0];
    sr_browser_start(&state->browser, start, field != NULL);
    state->browsing_for = control;
    sr_state_open_dialog(state, SR_DIALOG_BROWSE);
}

void sr_choosing_cancel(sr_state *state)
{
    sr_browser_clear(&state->browser);
    sr_dialog origin = SR_DIALOG_NONE;
    if (state->browsing_for == SR_CONTROL_FOLDER)
        origin = SR_DIALOG_SAVE;
    else if (state->browsing_for == SR_CONTROL_RESULTS)
        origin = SR_DIALOG_MERGE;
    sr_state_open_dialog(state, origin);
}

void sr_choosing_accept(sr_state *state)
{
    sr_listing paths = {0};
    sr_text_field *field = sr_control_field(state, state->browsing_for);
    if (sr_browser_choice(&state->browser, &paths)) {
        sr_choosing_cancel(state);
        if (state->browsing_for >= SR_CONTROL_DARK) {
            sr_state_calibrate(state, (superres_calibration)(state->browsing_for - SR_CONTROL_DARK),
                               &paths);
        } else if (field) {
            sr_text_field_set(field, paths.paths[0]);
        } else {
            const sr_listing earlier = state->to_open;
            state->to_open = paths;
            paths = earlier;
            sr_state_leave(state, SR_REQUEST_OPEN);
        }
    }
    sr_listing_free(&paths);
}
