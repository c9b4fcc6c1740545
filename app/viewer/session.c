#include "viewer/session.h"

#include <stdlib.h>
#include <string.h>

#include "card/job.h"
#include "viewer/state/card.h"
#include "viewer/state/keeping.h"

/* A folder by itself may hold any number of bursts. */
static void open_paths(sr_session *session, bool may_be_card)
{
    sr_state *state = &session->state;
    sr_listing *paths = &state->to_open;
    sr_card_forget(state);
    sr_card_worker_stop(session->card);
    session->card = NULL;
    if (may_be_card && paths->count == 1 && sr_path_is_folder(paths->paths[0]))
        session->card =
            sr_card_worker_start(&session->options, paths->paths[0], session->wake, session->user);
    *(session->card ? &state->scan_progress : &state->progress) = (sr_activity){"Opening", 0};
    if (!session->card)
        sr_worker_open(session->worker, paths);
}

/* To be freed; NULL when memory runs out. */
static char *whole_path(const char *path)
{
    char here[SR_PATH_BYTES];
    sr_full_path(".", here);
    return sr_path_join(sr_path_root_length(path) ? "" : here, path);
}

static bool take_calibration(sr_state *state, const sr_options *options)
{
    bool has_memory = true;
    for (superres_calibration kind = SUPERRES_DARK; kind <= SUPERRES_BIAS; kind++) {
        sr_listing paths = {0};
        for (int i = 0; i < options->calibration[kind].count; i++)
            has_memory &= sr_listing_add(&paths, whole_path(options->calibration[kind].paths[i]));
        if (paths.count)
            sr_state_calibrate(state, kind, &paths);
    }
    return has_memory;
}

sr_session *sr_session_start(const sr_options *options, const char *data_folder,
                             void (*wake)(void *user), void *user)
{
    sr_session *session = calloc(1, sizeof *session);
    if (!session)
        return NULL;
    session->options = *options;
    session->wake = wake;
    session->user = user;
    sr_state *state = &session->state;
    sr_state_start(state, &options->settings);
    state->edit.clip = (superres_clip_options){.frames = options->clip.frames,
                                               .use_moment = options->clip.use_moment,
                                               .moment = options->clip.moment};
    sr_layout_resize(state, SR_LEAST_WIDTH, SR_LEAST_HEIGHT, 1);
    sr_save_form_start(&state->form, options->output, &options->save);

    bool has_memory = take_calibration(state, options);
    if (data_folder)
        sr_store_open(&state->catalog.store, data_folder, wake, user);
    sr_keeping_start(state, options->view);
    for (int i = 0; i < options->path_count; i++)
        has_memory &= sr_listing_add(&state->to_open, strdup(options->paths[i]));
    if (!has_memory || !(session->worker = sr_worker_start(options, wake, user))) {
        sr_session_end(session);
        return NULL;
    }
    /* A merge that is only to be looked at, or has its reference named, is one burst. */
    if (state->to_open.count)
        open_paths(session, !options->view && !options->reference);
    return session;
}

void sr_session_end(sr_session *session)
{
    if (session->worker)
        sr_worker_stop(session->worker);
    sr_card_worker_stop(session->card);
    sr_state_clear(&session->state);
    free(session);
}

/* Of a clip, and such that its moment and number of frames say all. */
static bool is_plain_stretch(const sr_state *state)
{
    return state->roll.clip.seconds > 0 && state->edit.settings.reference == SUPERRES_AUTO &&
           sr_state_frames_on(state) == sr_state_frame_count(state);
}

/* Its paths are whole, so that it works in any folder. It names the reference, which leaving out
 * the frames that are switched off might else change. */
static char *spell_command(const sr_session *session)
{
    const sr_state *state = &session->state;
    const sr_save_target target = sr_save_form_target(&state->form);
    sr_options options;
    sr_options_init(&options);
    sr_listing files = {0};
    bool has_memory = true;
    if (is_plain_stretch(state)) {
        char *clip = sr_file_of_frame(state->roll.files.paths[0]);
        has_memory = clip && sr_listing_add(&files, whole_path(clip));
        free(clip);
        options.clip = state->roll.clip.stretch;
    }
    for (int i = 0; i < sr_state_frame_count(state) && has_memory && !is_plain_stretch(state);
         i++) {
        if (!sr_edit_frame_is_on(&state->edit, i))
            continue;
        has_memory = sr_listing_add(&files, whole_path(state->roll.files.paths[i]));
        if (has_memory && i == sr_state_reference(state))
            options.reference = files.paths[files.count - 1];
    }
    options.paths = (const char *const *)files.paths;
    options.path_count = files.count;
    options.output = target.path;
    options.save = target.options;
    sr_edit_into_options(&state->edit, &options);
    options.context = session->options.context;
    char *command = has_memory ? sr_command_line(&options) : NULL;
    sr_listing_free(&files);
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

static void serve(sr_session *session, sr_request request)
{
    sr_state *state = &session->state;
    switch (request) {
    case SR_REQUEST_OPEN:
        open_paths(session, true);
        break;
    case SR_REQUEST_OPEN_BURST:
        sr_worker_open(session->worker, &state->to_open);
        break;
    case SR_REQUEST_CLOSE_BURST:
        sr_worker_close(session->worker);
        break;
    case SR_REQUEST_MERGE_CARD:
        sr_card_worker_merge(session->card, state);
        break;
    case SR_REQUEST_STOP_CARD:
        sr_card_worker_cancel(session->card, state);
        break;
    case SR_REQUEST_SAVE: {
        const sr_save_target target = sr_state_save_target(state);
        sr_worker_save(session->worker, &target);
        break;
    }
    case SR_REQUEST_CANCEL_SAVE:
        sr_worker_cancel_save(session->worker);
        break;
    case SR_REQUEST_GREY:
        find_grey(session);
        break;
    case SR_REQUEST_COMMAND:
        free(state->command);
        state->command = spell_command(session);
        break;
    default:
        break;
    }
}

static void give_orders(sr_session *session)
{
    sr_orders orders;
    sr_layout_build(&session->state, &session->layout);
    sr_layout_orders(&session->state, &session->layout, &orders);
    sr_worker_order(session->worker, &orders);
    if (session->card)
        sr_card_worker_order(session->card, &session->state, &session->layout);
}

static void watch_store(sr_session *session)
{
    superres_error failure;
    sr_store_is_sound(&session->state.catalog.store, &failure);
    if (!failure.status || session->has_told_of_store)
        return;
    char text[SR_MESSAGE_BYTES];
    snprintf(text, sizeof text, "Edits last only until superres is closed: %.1900s",
             failure.message);
    sr_state_show_banner(&session->state, text, true);
    session->has_told_of_store = true;
}

sr_request sr_session_update(sr_session *session)
{
    sr_state *state = &session->state;
    /* News may make a request too, so it waits for one that the user has made. */
    if (!state->request) {
        sr_worker_deliver(session->worker, state);
        if (session->card)
            sr_mailbox_deliver(&session->card->mailbox, state);
    }
    watch_store(session);
    const sr_request request = state->request;
    state->request = SR_REQUEST_NONE;
    give_orders(session);
    if (request) {
        serve(session, request);
        give_orders(session);
    }
    return request;
}

void sr_session_play_on(sr_session *session)
{
    sr_state *state = &session->state;
    if (state->playing && sr_worker_is_settled(session->worker))
        sr_show_frame(state, sr_state_next_frame(state));
}
