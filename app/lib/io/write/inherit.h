/* Photographers rate and tag one frame of a burst, which need not become the reference. */
#ifndef SR_WRITE_INHERIT_H
#define SR_WRITE_INHERIT_H

#include "base/source.h"

/* Gives `result`, which starts as the reference's tags, the best rating of all frames, and each
 * note of the frame whose sidecars weigh most on it. */
void sr_inherit_notes(const sr_source *source, sr_capture_tags *result);

#endif
