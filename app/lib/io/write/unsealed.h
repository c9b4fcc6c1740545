/* Files that name superres but have no digest: frames, and the results of version 0.1.0. */
#ifndef SR_WRITE_UNSEALED_H
#define SR_WRITE_UNSEALED_H

#include "os/input_file.h"

/* Whether the file is laid out as superres did it, and holds nothing that editors add. */
bool sr_looks_untouched(const sr_file *file);

#endif
