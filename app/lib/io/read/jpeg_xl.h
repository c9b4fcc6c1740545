#ifndef SR_READ_JPEG_XL_H
#define SR_READ_JPEG_XL_H

#include "io/read/block.h"

superres_status sr_decode_jpeg_xl(sr_raster_block *block, superres_error *error);

#endif
