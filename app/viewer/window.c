#include "viewer/window.h"

#include "common/console.h"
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

/* X11 has no scale but Xft.dpi. SDL gives that for both axes where it is set, and else what follows
 * from the monitor's size, which is often false: then the display's pixels decide, in halves. */
static double display_density(int display)
{
    const char *text = getenv("SUPERRES_UI_SCALE");
    const double asked = text ? strtod(text, NULL) : 0;
    if (asked > 0)
        return sr_within(asked, 0.5, 4);
    if (sr_is_windows)
        return 1;
    float across = 0, down = 0;
    SDL_GetDisplayDPI(display, NULL, &across, &down);
    if (strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0 && across > 0 && across == down &&
        across == roundf(across))
        return sr_within(across / 96, 0.5, 4);
    SDL_Rect bounds = {0};
    SDL_GetDisplayBounds(display, &bounds);
    return fmax(1, floor(fmin(bounds.w, bounds.h) / 540) / 2);
}

/* Within the room that taskbars leave. Where that is tight it is maximised, since only the window
 * manager knows how large its frame is. */
static SDL_Window *create_window(void)
{
    enum { FRAME = 48 };
    const double density = display_density(0);
    SDL_Rect room = {0, 0, USUAL_WIDTH, USUAL_HEIGHT};
    SDL_GetDisplayUsableBounds(0, &room);
    const int width = (int)fmin(room.w, USUAL_WIDTH * density);
    const int height = (int)fmin(room.h, USUAL_HEIGHT * density);
    const bool is_tight = width == room.w || room.h - height < 2 * FRAME * density;
    return SDL_CreateWindow(
        "superres", room.x + (room.w - width) / 2, room.y + (room.h - height) / 2, width, height,
        SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | (is_tight ? SDL_WINDOW_MAXIMIZED : 0));
}

superres_status sr_window_open(sr_window *window, superres_error *error)
{
    *window = (sr_window){0};
    superres_status status = start_video(error);
    if (status == SUPERRES_OK)
        status = sr_fonts_open(&window->fonts, error);
    if (status != SUPERRES_OK)
        return status;

    window->handle = create_window();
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
    const double preferred = display_density(SDL_GetWindowDisplayIndex(window->handle));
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
