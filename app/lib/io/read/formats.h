/* The readers of headers. Each fills in a header, which the caller frees even on failure.
 * Those of raw files describe its `frame_index`, and set its `frame_count`. */
#ifndef SR_READ_FORMATS_H
#define SR_READ_FORMATS_H

#include "io/read/reader.h"

#define SR_CAVEAT_NOT_SQUARE "its pixels are not square, and the result is not stretched to fit"

superres_status sr_describe_dng(const sr_file *file, sr_header *header, superres_error *error);
superres_status sr_describe_vendor(const sr_file *file, sr_header *header, superres_error *error);
superres_status sr_describe_jpeg(const sr_file *file, sr_header *header, superres_error *error);
superres_status sr_describe_heif(const sr_file *file, sr_header *header, superres_error *error);
superres_status sr_describe_png(const sr_file *file, sr_header *header, superres_error *error);
superres_status sr_describe_tiff(const sr_file *file, sr_header *header, superres_error *error);

#endif
