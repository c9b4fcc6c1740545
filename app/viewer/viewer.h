/* The viewer: a window in which a burst is examined, adjusted and saved.
 *
 *   state/    what the window shows and remembers, as plain data
 *   keep/     each burst's edits, in the user's data folder
 *   layout/   where everything is, derived from the state
 *   input/    keys and pointer, which change the state
 *   work/     the threads that call the library, and the tiles and thumbnails that they make
 *   draw/     pixels from state, layout and gallery
 *
 * Only draw/ and the files beside this one know of SDL.
 *
 * The widgets are our own so that input and layout are tested without a window. Debian 12's Dear
 * ImGui is C++ and shapes no text, and neither it nor SDL 2 has a file dialog.
 */
#ifndef SR_VIEWER_VIEWER_H
#define SR_VIEWER_VIEWER_H

#include "common/options.h"

/* Runs until the window is closed. Trouble with the burst appears in the window; this fails only
 * when there can be no window, with OUTPUT or MEMORY. */
superres_status sr_viewer_run(const sr_options *options, superres_error *error);

#endif
