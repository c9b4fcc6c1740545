/* ICC profiles of the output colour spaces. */
#ifndef SR_COLOR_PROFILE_H
#define SR_COLOR_PROFILE_H

#include <superres/settings.h>

#include "base/frame.h"

typedef struct {
    const char *name; /* static storage */
    uint32_t size;
    uint8_t bytes[1024];
} sr_profile;

/* Camera colour gets an input profile of `frame`'s camera, with the white balance of the shot. The
 * same arguments always give the same bytes. Fails with MEMORY. */
superres_status sr_make_profile(superres_color color, const sr_frame *frame, sr_profile *profile,
                                superres_error *error);

#endif
