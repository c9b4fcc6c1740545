/* LibRaw gives a camera the colours of any whose name begins its own, so a new model passes for its
 * forerunner. */
#ifndef SR_READ_CAMERA_LIST_H
#define SR_READ_CAMERA_LIST_H

#include <stdbool.h>

/* Whether the camera is not among `known`, though its name begins with that of one that is. `known`
 * ends with NULL, and has entries such as "Sony ILCE-7RM2 (A7R II)" and "Canon EOS 77D / 9000D". */
bool sr_only_begins_as_known(const char *const *known, const char *make, const char *model);

#endif
