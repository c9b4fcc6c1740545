/* The compressions of DNG. */
#ifndef SR_READ_CODECS_H
#define SR_READ_CODECS_H

#include "io/read/block.h"

/* NULL if there is none. */
const sr_codec *sr_find_codec(int compression);

#endif
