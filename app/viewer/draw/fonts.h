/* The system's fonts: the window's own, and others as names in other scripts call for them. */
#ifndef SR_VIEWER_DRAW_FONTS_H
#define SR_VIEWER_DRAW_FONTS_H

#include <SDL_ttf.h>

#include "viewer/draw/text.h"

enum { SR_LINE_BYTES = 1024 };

/* A stretch of text in one face and script. */
typedef struct {
    TTF_Font *face; /* set to that script until the next run is taken */
    char text[SR_LINE_BYTES];
    size_t length;
} sr_run;

TTF_Font *sr_fonts_face(const sr_fonts *fonts, sr_font font);

/* Takes the first run off `*text`; false at its end. */
bool sr_fonts_take_run(sr_fonts *fonts, sr_font font, const char **text, sr_run *run);

#endif
