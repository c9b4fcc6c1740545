#include "viewer/session.h"

#include <stdlib.h>
#include <string.h>

sr_session *sr_session_start(const sr_options *options, void (*wake)(void *user), void *user)
{
    sr_session *session = calloc(1, sizeof *session);
    if (!session)
        return NULL;
    session->options = *options;
    sr_state *state = &session->state;
    sr_state_start(state, &options->settings);
    sr_layout_resize(state, SR_LEAST_WIDTH, SR_LEAST_HEIGHT, 1);
    sr_save_form_start(&state->form, options->output, &options->save);

    bool has_memory = true;
    for (int i = 0; i < options->path_count; i++)
        has_memory &= sr_listing_add(&state->to_open, strdup(options->paths[i]));
    if (!has_memory || !(session->worker = sr_worker_start(options, wake, user))) {
        sr_session_end(session);
        return NULL;
    }
    if (state->to_open.count) {
        state->progress = (sr_activity){"Opening", 0};
        sr_worker_open(session->worker, &state->to_open);
    }
    return session;
}

void sr_session_end(sr_session *session)
{
    if (session->worker)
        sr_worker_stop(session->worker);
    sr_state_clear(&session->state);
    free(session);
}

/* It names the reference, which leaving out the frames that are switched off might else change. */
static char *spell_command(const sr_session *session)
{
    const sr_state *state = &session->state;
    const sr_listing *all = &state->roll.files;
    const char **paths = (const char **)calloc((size_t)all->count, sizeof *paths);
    if (!paths)
        return NULL;
    const sr_save_target target = sr_save_form_target(&state->form);
    const int reference = sr_state_reference(state);
    sr_options options;
    sr_options_init(&options);
    options.paths = paths;
    for (int i = 0; i < all->count; i++)
        if (sr_edit_frame_is_on(&state->edit, i))
            paths[options.path_count++] = all->paths[i];
    options.reference = reference == SUPERRES_AUTO ? NULL : all->paths[reference];
    options.output = target.path;
    options.save = target.options;
    options.settings = state->edit.settings;
    options.context = session->options.context;
    char *command = sr_command_line(&options);
    free((void *)paths);
    return command;
}

/* The mean of a few points around the pointer, since one pixel is noisy. */
static void find_grey(sr_session *session)
{
    enum { REACH = 3 };
    const sr_point pointer = session->state.pointer;
    const sr_pane *pane = sr_layout_pane_at(&session->layout, pointer);
    if (!pane)
        return;
    const sr_viewport *view = &pane->viewport;
    const sr_point middle = sr_viewport_to_picture(view, pointer);
    const double step = fmax(1, 1 / view->magnification);
    sr_gallery *gallery = sr_worker_gallery(session->worker);
    float sum[3] = {0}, count = 0;

    sr_lock(&gallery->lock);
    for (int y = -REACH; y <= REACH; y++)
        for (int x = -REACH; x <= REACH; x++) {
            const sr_point at = {middle.x + x * step, middle.y + y * step};
            sr_sample sample;
            if (!sr_gallery_sample(gallery, pane->subject, at, 1 / step, &sample))
                continue;
            for (int c = 0; c < 3; c++)
                sum[c] += sample.values[c];
            count++;
        }
    sr_unlock(&gallery->lock);
    if (count > 0)
        sr_worker_find_grey(session->worker,
                            (float[]){sum[0] / count, sum[1] / count, sum[2] / count});
}

sr_request sr_session_update(sr_session *session)
{
    sr_state *state = &session->state;
    if (!state->request) /* else news could make another */
        sr_worker_deliver(session->worker, state);
    const sr_request request = state->request;
    state->request = SR_REQUEST_NONE;
    if (request == SR_REQUEST_COMMAND) {
        free(state->command);
        state->command = spell_command(session);
    }

    sr_orders orders;
    sr_layout_build(state, &session->layout);
    sr_layout_orders(state, &session->layout, &orders);
    sr_worker_order(session->worker, &orders);

    if (request == SR_REQUEST_OPEN) {
        sr_worker_open(session->worker, &state->to_open);
    } else if (request == SR_REQUEST_SAVE) {
        const sr_save_target target = sr_save_form_target(&state->form);
        sr_worker_save(session->worker, &target);
    } else if (request == SR_REQUEST_CANCEL_SAVE) {
        sr_worker_cancel_save(session->worker);
    } else if (request == SR_REQUEST_GREY) {
        find_grey(session);
    }
    return request;
}

void sr_session_play_on(sr_session *session)
{
    sr_state *state = &session->state;
    if (state->playing && sr_worker_is_settled(session->worker))
        sr_show_frame(state, sr_state_next_frame(state));
}
