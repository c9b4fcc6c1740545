/* The readers of headers. Each fills a zeroed header, which the caller frees even on failure. */
#ifndef SR_READ_FORMATS_H
#define SR_READ_FORMATS_H

#include "io/read/reader.h"

superres_status sr_describe_dng(const sr_file *file, sr_header *header, superres_error *error);

#endif
