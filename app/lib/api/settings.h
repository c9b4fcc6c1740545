#ifndef SR_API_SETTINGS_H
#define SR_API_SETTINGS_H

#include <superres/settings.h>

/* The caller's settings, which may be NULL or of another version, over the defaults. */
superres_settings sr_whole_settings(const superres_settings *given);

#endif
