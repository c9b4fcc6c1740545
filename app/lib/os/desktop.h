/* The user's desktop. In the target superres_desktop, which the library does without. */
#ifndef SR_OS_DESKTOP_H
#define SR_OS_DESKTOP_H

#include <stdbool.h>

/* Where superres keeps this user's data, whether or not it exists. To be freed; NULL if there is no
 * such place. */
char *sr_data_folder(void);

/* The size that the user has set for controls, beyond what SDL follows by itself; 0 if none is. */
double sr_desktop_scale(void);

/* Starts the program that SUPERRES_EDITOR names, or else a photo editor, on a file with a whole
 * path, and leaves it running. A failure sets errno. */
bool sr_open_in_editor(const char *path);

#endif
