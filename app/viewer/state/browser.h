/* Walking through folders to choose files, or a folder. */
#ifndef SR_VIEWER_STATE_BROWSER_H
#define SR_VIEWER_STATE_BROWSER_H

#include "viewer/state/list.h"
#include "viewer/state/text_field.h"

enum { SR_MOST_PLACES = 12 };

typedef struct {
    bool wants_folder; /* so that no files are listed */
    char folder[SR_PATH_BYTES];
    sr_text_field location; /* the folder, until something else is typed */
    sr_listing entries;     /* folders, then pictures and videos */
    int folder_count;
    sr_list list;
    sr_listing places; /* home, pictures, the working folder and mounted volumes */
    char failure[SR_PATH_BYTES + 256];
} sr_browser;

/* Begins at `start` or, if that is no folder, at the nearest above it. */
void sr_browser_start(sr_browser *browser, const char *start, bool wants_folder);
void sr_browser_clear(sr_browser *browser);

/* `where` is as typed, from the present folder. If it cannot be listed, `failure` says why. */
void sr_browser_go(sr_browser *browser, const char *where);

/* Makes the location that of the folder again. */
void sr_browser_drop_typing(sr_browser *browser);

/* What Enter or a double click does: goes into the folder that is typed or chosen, or says why it
 * cannot. False if there is nowhere to go, and the choice stands. */
bool sr_browser_enter(sr_browser *browser);

/* Adds to empty `paths` what is typed, else what is chosen, else the folder. False if what is typed
 * is not there, or memory runs out. */
bool sr_browser_choice(sr_browser *browser, sr_listing *paths);

#endif
