/* Editing the points of the tone curve, which always stay valid settings. */
#ifndef SR_VIEWER_CURVE_H
#define SR_VIEWER_CURVE_H

#include <superres/settings.h>

#include "viewer/state/geometry.h"
#include "viewer/state/news.h"

/* Switches to a curve of the user's own, which at first follows the response in use. */
void sr_curve_begin(superres_settings *settings, const sr_tones *tones);

/* The index of the new point; -1 if there is no room for one at this input. */
int sr_curve_add(superres_settings *settings, sr_point point);

/* A point stays between its neighbours. */
void sr_curve_move(superres_settings *settings, int index, sr_point to);

/* The first and last points stay. */
void sr_curve_remove(superres_settings *settings, int index);

#endif
