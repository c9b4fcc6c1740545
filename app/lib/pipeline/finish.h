/* What a merge's settings and findings come to after the solve: lens, colour and tone. */
#ifndef SR_PIPELINE_FINISH_H
#define SR_PIPELINE_FINISH_H

#include "pipeline/merge.h"

/* The corrections of a frame's lens, if the settings ask for any that its file lacks; else NULL.
 * The listener is told of them once. */
const sr_lens *sr_merge_lens(sr_merge *merge, int frame);

/* What the output's colour is worked out from. `topic` is SR_FIND_BURST or SR_FIND_REFERENCE. */
superres_status sr_merge_scene(sr_merge *merge, sr_topic topic, sr_scene *scene,
                               superres_error *error);

/* Sets the painting's colour and local tone. Unless `placed`, the tone is the same everywhere. */
superres_status sr_merge_color(sr_merge *merge, sr_topic topic, bool placed, sr_painting *painting,
                               superres_error *error);

/* Sets those, unless its colour is set already, and its shading and colour noise. */
superres_status sr_merge_finish(sr_merge *merge, sr_topic topic, sr_painting *painting,
                                superres_error *error);

/* Tells the listener what to try, if the picture is about to come out nearly black. */
superres_status sr_tell_darkness(sr_merge *merge, superres_error *error);

#endif
