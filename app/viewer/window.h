/* The window itself: SDL's objects, and the pixels that are shown in it. */
#ifndef SR_VIEWER_WINDOW_H
#define SR_VIEWER_WINDOW_H

#include <SDL.h>

#include "viewer/draw/draw.h"
#include "viewer/input/pointer.h"

typedef struct {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    SDL_Texture *piece;
    SDL_Cursor *cursors[SR_CURSOR_COUNT];
    sr_cursor cursor;
    sr_fonts *fonts;
    SDL_Surface *pixels;
    double desktop_scale; /* 0 if it has none */
    double density;
    double points_a_unit; /* of SDL's coordinates */
} sr_window;

/* Close it after a failure too. */
superres_status sr_window_open(sr_window *window, superres_error *error);
void sr_window_close(sr_window *window);

/* Follows the window's size and display. False when memory runs out. */
bool sr_window_measure(sr_window *window);

/* Sets the title and the cursor as well. */
void sr_window_show(sr_window *window, const sr_view *view);

void sr_window_toggle_full_screen(sr_window *window);

#endif
