/* Editors leave a raw file alone, and keep what the photographer changes in a file beside it. */
#ifndef SR_READ_SIDECAR_H
#define SR_READ_SIDECAR_H

#include "io/read/reader.h"

/* Completes the notes and the position of the picture at `path`, once its own tags are read. A
 * sidecar that cannot be read becomes a caveat. */
void sr_read_sidecars(const char *path, sr_header *header);

#endif
