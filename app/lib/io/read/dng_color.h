/* The colour tags of a DNG. */
#ifndef SR_READ_DNG_COLOR_H
#define SR_READ_DNG_COLOR_H

#include "io/read/directory.h"

void sr_read_dng_color(const sr_directory *first, sr_frame *frame);

#endif
