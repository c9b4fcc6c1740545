#ifndef SR_IO_READ_RAW_LIBRARY_H
#define SR_IO_READ_RAW_LIBRARY_H

#include <libraw/libraw.h>

#include "os/input_file.h"

/* Gives LibRaw's code. `file` stays open while `raw` is in use. */
static inline int sr_libraw_open(libraw_data_t *raw, const sr_file *file)
{
    return file->bytes ? libraw_open_buffer(raw, file->bytes, file->identity.size)
                       : libraw_open_file(raw, file->path);
}

#endif
