/* The event loop: turns SDL's events into input, and sleeps whenever there are none. */
#include "viewer/viewer.h"

#include <errno.h>
#include <string.h>

#include "common/console.h"
#include "os/desktop.h"
#include "viewer/input/keys.h"
#include "viewer/session.h"
#include "viewer/state/typing.h"
#include "viewer/window.h"

enum { PLAY_INTERVAL_MS = 125 };

typedef struct {
    sr_window window;
    sr_session *session;
    Uint64 next_frame_at;
    bool key_was_command; /* so that its letter is not typed into a field that it opened */
    bool is_done;
} viewer;

static const struct {
    SDL_Keycode code;
    int key;
} named_keys[] = {{SDLK_ESCAPE, SR_KEY_ESCAPE},  {SDLK_RETURN, SR_KEY_ENTER},
                  {SDLK_KP_ENTER, SR_KEY_ENTER}, {SDLK_TAB, SR_KEY_TAB},
                  {SDLK_DELETE, SR_KEY_DELETE},  {SDLK_BACKSPACE, SR_KEY_BACKSPACE},
                  {SDLK_INSERT, SR_KEY_INSERT},  {SDLK_HOME, SR_KEY_HOME},
                  {SDLK_END, SR_KEY_END},        {SDLK_LEFT, SR_KEY_LEFT},
                  {SDLK_RIGHT, SR_KEY_RIGHT},    {SDLK_UP, SR_KEY_UP},
                  {SDLK_DOWN, SR_KEY_DOWN},      {SDLK_F11, SR_KEY_F11},
                  {SDLK_PAGEUP, SR_KEY_PAGE_UP}, {SDLK_PAGEDOWN, SR_KEY_PAGE_DOWN}};

/* 0 for signs and digits, which arrive as text, and for keys that are not ours. On a keyboard
 * without Latin letters, they count where an English one has them. */
static int key_of(const SDL_Keysym *symbol)
{
    int key = symbol->sym >= SDLK_a && symbol->sym <= SDLK_z ? symbol->sym : 0;
    if (symbol->sym > 0xFF && symbol->scancode >= SDL_SCANCODE_A &&
        symbol->scancode <= SDL_SCANCODE_Z)
        key = 'a' + (int)symbol->scancode - SDL_SCANCODE_A;
    for (int i = 0; i < SR_COUNT(named_keys); i++)
        if (named_keys[i].code == symbol->sym)
            key = named_keys[i].key;
    if (!key)
        return 0;
    return key | (symbol->mod & KMOD_SHIFT ? SR_SHIFT : 0) |
           (symbol->mod & KMOD_CTRL ? SR_CTRL : 0);
}

static void handle_key(sr_state *state, const SDL_KeyboardEvent *event)
{
    const int key = key_of(&event->keysym);
    const bool may_repeat = (key & ~SR_SHIFT) > SR_KEY_ENTER && key != SR_KEY_F11 &&
                            (!(key & SR_CTRL) || event->keysym.sym == SDLK_z);
    if (event->type == SDL_KEYUP)
        sr_key_release(state, key);
    else if (key && !(event->keysym.mod & (KMOD_ALT | KMOD_GUI)) && (!event->repeat || may_repeat))
        sr_key_press(state, key);
}

static void move_pointer(viewer *app, int x, int y)
{
    const double points = app->window.points_a_unit;
    sr_pointer_move(&app->session->state, &app->session->layout,
                    (sr_point){(x + 0.5) * points, (y + 0.5) * points});
}

static void handle_press(viewer *app, const SDL_MouseButtonEvent *event)
{
    sr_click click = event->clicks % 2 == 0 ? SR_CLICK_DOUBLE : SR_CLICK_SINGLE;
    if (event->button != SDL_BUTTON_LEFT)
        click = SR_CLICK_RIGHT;
    else if (SDL_GetModState() & (KMOD_CTRL | KMOD_GUI | KMOD_SHIFT))
        click = SDL_GetModState() & KMOD_SHIFT ? SR_CLICK_SHIFT : SR_CLICK_CTRL;
    move_pointer(app, event->x, event->y);
    sr_pointer_press(&app->session->state, &app->session->layout, click);
}

static void follow_window(viewer *app)
{
    const sr_window *window = &app->window;
    sr_window_measure(&app->window);
    sr_layout_resize(&app->session->state, window->pixels->w, window->pixels->h, window->density);
}

static void handle_window(viewer *app, const SDL_WindowEvent *event)
{
    sr_state *state = &app->session->state;
    switch (event->event) {
    case SDL_WINDOWEVENT_SIZE_CHANGED:
    case SDL_WINDOWEVENT_DISPLAY_CHANGED:
        follow_window(app);
        break;
    case SDL_WINDOWEVENT_LEAVE:
        if (!state->drag.kind)
            state->pointer = (sr_point){-1, -1};
        break;
    case SDL_WINDOWEVENT_FOCUS_LOST:
        state->flipped = false;
        break;
    case SDL_WINDOWEVENT_CLOSE:
        sr_action_perform(state, SR_ACTION_QUIT);
        break;
    }
}

static void handle_drop(sr_state *state, const SDL_DropEvent *event)
{
    if (event->type == SDL_DROPBEGIN)
        sr_listing_free(&state->to_open);
    else if (event->type == SDL_DROPFILE)
        sr_listing_add(&state->to_open, strdup(event->file));
    else if (event->type == SDL_DROPCOMPLETE && state->to_open.count)
        sr_state_leave(state, SR_REQUEST_OPEN);
    SDL_free(event->file);
}

static void handle(viewer *app, const SDL_Event *event)
{
    sr_state *state = &app->session->state;
    switch (event->type) {
    case SDL_QUIT: /* a signal, which is not asked about */
        app->is_done = true;
        break;
    case SDL_WINDOWEVENT:
        handle_window(app, &event->window);
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        app->key_was_command =
            event->type == SDL_KEYDOWN && key_of(&event->key.keysym) && !sr_control_caret(state);
        handle_key(state, &event->key);
        break;
    case SDL_TEXTINPUT:
        if (!app->key_was_command)
            sr_key_type(state, event->text.text);
        break;
    case SDL_MOUSEMOTION:
        move_pointer(app, event->motion.x, event->motion.y);
        break;
    case SDL_MOUSEBUTTONDOWN:
        handle_press(app, &event->button);
        break;
    case SDL_MOUSEBUTTONUP:
        sr_pointer_release(state);
        break;
    case SDL_MOUSEWHEEL:
        sr_pointer_wheel(state, &app->session->layout, event->wheel.y);
        break;
    case SDL_DROPBEGIN:
    case SDL_DROPFILE:
    case SDL_DROPTEXT:
    case SDL_DROPCOMPLETE:
        handle_drop(state, &event->drop);
        break;
    }
}

static void open_editor(sr_state *state)
{
    char text[SR_MESSAGE_BYTES];
    if (sr_open_in_editor(state->editor_file.text))
        return;
    snprintf(text, sizeof text,
             "Saved %.1500s, but no editor could be started: %s. Install darktable, RawTherapee or "
             "GIMP, or set SUPERRES_EDITOR to your own.",
             state->editor_file.text, sr_error_text(errno));
    sr_state_show_banner(state, text, true);
}

static void update(viewer *app)
{
    sr_state *state = &app->session->state;
    const sr_request request = sr_session_update(app->session);
    if (request == SR_REQUEST_QUIT) {
        app->is_done = true;
    } else if (request == SR_REQUEST_FULL_SCREEN) {
        sr_window_toggle_full_screen(&app->window);
    } else if (request == SR_REQUEST_COMMAND && state->command) {
        SDL_SetClipboardText(state->command);
    } else if (request == SR_REQUEST_EDITOR) {
        open_editor(state);
    } else if (request == SR_REQUEST_PASTE) {
        char *text = SDL_GetClipboardText();
        sr_key_type(state, text);
        SDL_free(text);
    }
}

/* Handles all events that are waiting, so that drawing never falls behind the pointer. Gives
 * whether any came from the user. */
static bool handle_events(viewer *app, int timeout_ms)
{
    bool has_input = false;
    SDL_Event event;
    for (bool has_event = SDL_WaitEventTimeout(&event, timeout_ms); has_event && !app->is_done;
         has_event = SDL_PollEvent(&event)) {
        has_input |= event.type != SDL_USEREVENT;
        handle(app, &event);
        update(app);
    }
    return has_input;
}

static int milliseconds_until(Uint64 tick)
{
    const Uint64 now = SDL_GetTicks64();
    return tick > now ? (int)(tick - now) : 0;
}

/* News alone is drawn no sooner than `rested_at`. */
static void await_events(viewer *app, Uint64 rested_at)
{
    const bool is_playing = app->session->state.playing;
    bool has_input = handle_events(app, is_playing ? milliseconds_until(app->next_frame_at) : -1);
    while (!has_input && !app->is_done && milliseconds_until(rested_at))
        has_input = handle_events(app, milliseconds_until(rested_at));
    if (is_playing && !milliseconds_until(app->next_frame_at)) {
        app->next_frame_at = SDL_GetTicks64() + PLAY_INTERVAL_MS;
        sr_session_play_on(app->session);
        update(app);
    }
}

/* Each drawing is followed by a rest as long, so that a stream of news leaves time for the work. */
static void run(viewer *app)
{
    sr_session *session = app->session;
    follow_window(app);
    for (update(app); !app->is_done;) {
        const Uint64 began = SDL_GetTicks64();
        sr_window_show(&app->window, &(sr_view){&session->state, &session->layout,
                                                sr_worker_gallery(session->worker),
                                                session->card ? &session->card->covers : NULL});
        await_events(app, 2 * SDL_GetTicks64() - began);
    }
}

static void wake(void *unused)
{
    (void)unused;
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
}

superres_status sr_viewer_run(const sr_options *options, superres_error *error)
{
    viewer app = {0};
    sr_release_signals(); /* SDL takes them, and ends the loop */
    superres_status status = sr_window_open(&app.window, error);
    char *data_folder = sr_data_folder();
    if (status == SUPERRES_OK &&
        !(app.session = sr_session_start(options, data_folder, wake, NULL)))
        status = sr_refuse(error, SUPERRES_ERROR_MEMORY, "too little memory for the viewer");
    free(data_folder);
    if (status == SUPERRES_OK) {
        run(&app);
        SDL_HideWindow(app.window.handle);
        sr_session_end(app.session);
    }
    sr_window_close(&app.window);
    return status;
}
