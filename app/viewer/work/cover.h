/* The thumbnail of a card's group or shot, with the colour, tone and crop of its burst. */
#ifndef SR_VIEWER_WORK_COVER_H
#define SR_VIEWER_WORK_COVER_H

#include "viewer/layout/layout.h"
#include "viewer/work/gallery.h"

typedef struct {
    const sr_shot *shot;
    const sr_shot *brightest; /* of a bracket whose darkest is `shot`; else NULL */
    superres_settings settings;
    double moment;  /* of a clip */
    sr_plate plate; /* without pixels if the shot cannot be read */
} sr_cover;

/* What the cell of a group or a shot is to show; without its plate. */
sr_cover sr_cover_of(const sr_state *state, const sr_widget *cell);

/* Gives it its plate. `context` may be NULL. */
void sr_cover_make(superres_context *context, sr_cover *cover);

#endif
