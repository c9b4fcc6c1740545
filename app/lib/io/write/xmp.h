/* The photographer's notes as an XMP packet. */
#ifndef SR_WRITE_XMP_H
#define SR_WRITE_XMP_H

#include "io/write/picture.h"

/* `*packet` is to be freed; NULL if there is nothing to say, or --strip forbids it. It fits one
 * segment of a JPEG. Fails with MEMORY. */
superres_status sr_make_xmp(const sr_picture *picture, char **packet, superres_error *error);

#endif
