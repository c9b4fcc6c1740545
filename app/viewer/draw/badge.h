/* A few words on a lozenge, over a picture. */
#ifndef SR_VIEWER_DRAW_BADGE_H
#define SR_VIEWER_DRAW_BADGE_H

#include "viewer/draw/text.h"

enum { SR_BADGE_HEIGHT = 22, SR_BADGE_MARGIN = 10 };

/* At the top of `room`, and only if it fits. An alert is bold, on the colour that marks. */
void sr_draw_badge(const sr_painter *painter, sr_box room, sr_align align, const char *text);
void sr_draw_alert_badge(const sr_painter *painter, sr_box room, sr_align align, const char *text);

/* A small one in the corner of a thumbnail. */
void sr_draw_tag(const sr_painter *painter, sr_box room, const char *text, sr_ink ink);

#endif
