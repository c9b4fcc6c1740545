/* What merged DNGs and single frames share. */
#ifndef SR_WRITE_DNG_H
#define SR_WRITE_DNG_H

#include "io/read/tags.h"
#include "io/write/metadata.h"

enum { SR_DNG_MAX_SIDE = 65000 };

/* The DNGPrivateData of a merge. Editors keep it, so it tells a retouched result from a camera's
 * file. */
#define SR_MERGE_MARK SR_SOFTWARE_NAME

/* Adds the versions, the camera's name and the orientation. */
void sr_add_dng_identity(const sr_frame *frame, bool strip, sr_tags *main);

void sr_add_dng_color(const sr_color_tags *color, const float neutral[3], sr_tags *main);

#endif
