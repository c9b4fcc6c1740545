#include "viewer/window.h"

#include "common/console.h"
#include "os/desktop.h"
#include "os/system.h"

enum { USUAL_WIDTH = 1600, USUAL_HEIGHT = 1000 };

/* Its pixels are shown in pieces that any renderer takes. */
enum { LARGEST_PIECE = 2048 };

static const SDL_SystemCursor system_cursors[SR_CURSOR_COUNT] = {
    [SR_CURSOR_ARROW] = SDL_SYSTEM_CURSOR_ARROW,
    [SR_CURSOR_CROSS] = SDL_SYSTEM_CURSOR_CROSSHAIR,
    [SR_CURSOR_MOVE] = SDL_SYSTEM_CURSOR_SIZEALL,
    [SR_CURSOR_ACROSS] = SDL_SYSTEM_CURSOR_SIZEWE,
    [SR_CURSOR_UPRIGHT] = SDL_SYSTEM_CURSOR_SIZENS};

/* Without a display SDL falls back on drivers that show nothing, which count only if asked for. */
static superres_status start_video(superres_error *error)
{
    SDL_SetHint(SDL_HINT_QUIT_ON_LAST_WINDOW_CLOSE, "0");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_APP_NAME, "superres");
    SDL_SetHint("SDL_WINDOWS_DPI_SCALING", "1"); /* a unit follows the display's scale */
    if (!sr_is_windows)
        SDL_SetHint(SDL_HINT_VIDEODRIVER, getenv("WAYLAND_DISPLAY") ? "x11,wayland" : "x11");
    if (SDL_Init(SDL_INIT_VIDEO) == 0)
        return SUPERRES_OK;
    return sr_refuse(error, SUPERRES_ERROR_OUTPUT,
                     "there is no display for the viewer (%s); write the picture to a file with "
                     "-o instead",
                     SDL_GetError());
}

/* Where the desktop names no scale, it is judged from the display's pixels, in halves. */
static double display_density(const sr_window *window, int display)
{
    const char *text = getenv("SUPERRES_UI_SCALE");
    const double asked = text ? strtod(text, NULL) : 0;
    if (asked > 0)
        return sr_within(asked, 0.5, 4);
    if (window->desktop_scale > 0)
        return sr_within(window->desktop_scale, 0.5, 4);
    SDL_Rect bounds = {0};
    SDL_GetDisplayBounds(display, &bounds);
    return fmax(1, floor(fmin(bounds.w, bounds.h) / 540) / 2);
}

/* Within the room that taskbars leave, less some for its own frame. */
static SDL_Window *create_window(double density)
{
    enum { TITLE = 40, BORDER = 8 };
    SDL_Rect display = {0, 0, USUAL_WIDTH, USUAL_HEIGHT}, usable = display;
    SDL_GetDisplayBounds(0, &display);
    SDL_GetDisplayUsableBounds(0, &usable);
    sr_box room = {usable.x, usable.y, usable.w, usable.h};
    if (!SDL_RectEquals(&usable, &display)) {
        room = sr_box_inset(room, BORDER * density, BORDER * density);
        /* Windows puts the title above the place asked for; X11 moves the rest down. */
        (sr_is_windows ? sr_cut_top : sr_cut_bottom)(&room, TITLE * density);
    }
    const sr_box box = sr_box_overlap(
        room, sr_box_around(sr_box_centre(room), USUAL_WIDTH * density, USUAL_HEIGHT * density));
    return SDL_CreateWindow("superres", (int)box.x, (int)box.y, (int)box.width, (int)box.height,
                            SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
}

superres_status sr_window_open(sr_window *window, superres_error *error)
{
    *window = (sr_window){0};
    superres_status status = start_video(error);
    if (status == SUPERRES_OK)
        status = sr_fonts_open(&window->fonts, error);
    if (status != SUPERRES_OK)
        return status;

    if (strcmp(SDL_GetCurrentVideoDriver(), "wayland") != 0) /* else SDL's units follow it */
        window->desktop_scale = sr_desktop_scale();
    window->handle = create_window(display_density(window, 0));
    if (window->handle)
        window->renderer = SDL_CreateRenderer(window->handle, -1, 0);
    if (!window->renderer)
        return sr_refuse(error, SUPERRES_ERROR_OUTPUT,
                         "cannot open a window (%s); write the picture to a file with -o instead",
                         SDL_GetError());
    SDL_SetWindowMinimumSize(window->handle, SR_LEAST_WIDTH / 2, SR_LEAST_HEIGHT / 2);
    for (int i = 0; i < SR_CURSOR_COUNT; i++)
        window->cursors[i] = SDL_CreateSystemCursor(system_cursors[i]);
    if (!sr_window_measure(window))
        return sr_refuse(error, SUPERRES_ERROR_MEMORY, "too little memory for the window");
    return SUPERRES_OK;
}

void sr_window_close(sr_window *window)
{
    for (int i = 0; i < SR_CURSOR_COUNT; i++)
        SDL_FreeCursor(window->cursors[i]);
    SDL_FreeSurface(window->pixels);
    if (window->renderer)
        SDL_DestroyRenderer(window->renderer);
    if (window->handle)
        SDL_DestroyWindow(window->handle);
    sr_fonts_close(window->fonts);
    SDL_Quit();
}

bool sr_window_measure(sr_window *window)
{
    int width = 0, height = 0, units = 0;
    SDL_GetRendererOutputSize(window->renderer, &width, &height);
    SDL_GetWindowSize(window->handle, &units, NULL);
    const double pixels_a_unit = (double)width / SDL_max(units, 1);
    const double preferred = display_density(window, SDL_GetWindowDisplayIndex(window->handle));
    const double density = sr_layout_density(width, height, preferred * pixels_a_unit);
    if (density != window->density)
        sr_fonts_set_density(window->fonts, density);
    window->density = density;
    window->points_a_unit = pixels_a_unit / density;

    if (window->pixels && window->pixels->w == width && window->pixels->h == height)
        return true;
    SDL_Surface *pixels =
        SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGBA32);
    if (pixels) {
        SDL_FreeSurface(window->pixels);
        window->pixels = pixels;
    }
    return pixels != NULL;
}

static void present(sr_window *window)
{
    const SDL_Surface *pixels = window->pixels;
    if (!window->piece)
        window->piece =
            SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING,
                              LARGEST_PIECE, LARGEST_PIECE);
    for (int y = 0; y < pixels->h; y += LARGEST_PIECE)
        for (int x = 0; x < pixels->w; x += LARGEST_PIECE) {
            const SDL_Rect from = {0, 0, SDL_min(LARGEST_PIECE, pixels->w - x),
                                   SDL_min(LARGEST_PIECE, pixels->h - y)};
            SDL_UpdateTexture(window->piece, &from,
                              (const uint8_t *)pixels->pixels + y * pixels->pitch + 4 * x,
                              pixels->pitch);
            SDL_RenderCopy(window->renderer, window->piece, &from,
                           &(SDL_Rect){x, y, from.w, from.h});
        }
    SDL_RenderPresent(window->renderer);
}

static void set_title(sr_window *window, const sr_state *state)
{
    char title[sizeof state->roll.name + 16];
    const char *name = state->shows_card ? state->overview.name : state->roll.name;
    snprintf(title, sizeof title, "%s%ssuperres", name, *name ? " - " : "");
    for (char *at = title; *at; at += sr_printable_length(at))
        if (!sr_printable_length(at))
            *at = '?';
    if (strcmp(title, SDL_GetWindowTitle(window->handle)) != 0)
        SDL_SetWindowTitle(window->handle, title);
}

void sr_window_show(sr_window *window, const sr_view *view)
{
    const SDL_Surface *pixels = window->pixels;
    const sr_painter painter = {pixels->pixels, (size_t)pixels->pitch, window->density,
                                (sr_area){0, 0, pixels->w, pixels->h}, window->fonts};
    sr_draw_window(&painter, view);
    present(window);

    set_title(window, view->state);
    const sr_cursor cursor = sr_pointer_cursor(view->state, view->layout);
    if (cursor != window->cursor)
        SDL_SetCursor(window->cursors[cursor]);
    window->cursor = cursor;
}

void sr_window_toggle_full_screen(sr_window *window)
{
    const bool is_full = SDL_GetWindowFlags(window->handle) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(window->handle, is_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}
