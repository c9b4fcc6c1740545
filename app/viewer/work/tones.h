/* The histogram of the merge, and the tone curve as the library applies it. */
#ifndef SR_VIEWER_TONES_H
#define SR_VIEWER_TONES_H

#include "viewer/work/studio.h"

superres_status sr_measure_tones(sr_studio *studio, sr_tones *tones);

#endif
