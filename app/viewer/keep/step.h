/* An edit as it is stored: a JSON object with a member for each option of the command line that
 * shapes the picture, spelled as there, and the names of the `reference` and of the frames that are
 * `off`. What is not given is null. Some of those members alone are "changes" to a step. */
#ifndef SR_VIEWER_KEEP_STEP_H
#define SR_VIEWER_KEEP_STEP_H

#include "common/json.h"
#include "viewer/state/edit.h"

/* Adds the next frame to `frames`, an object that numbers them by name, and gives its name there.
 * That is its file's, so that a card may be mounted or copied anywhere. */
const char *sr_step_name_frame(json_t *frames, const char *path);

/* Both accept NULL for `frames`. */
json_t *sr_step_of(const sr_edit *edit, json_t *frames);

/* Passes over what it does not know, and leaves the colour space, which belongs to the file that is
 * saved. Calibration frames are found among `*sets`, or added. */
void sr_step_into_edit(const json_t *step, json_t *frames, sr_file_set **sets, sr_edit *edit);

/* The members of `after` that `before` does not have so. */
json_t *sr_step_changes(const json_t *before, json_t *after);

/* The members that make sense for another burst: no framing, frames or calibration. */
json_t *sr_step_look(const json_t *step);

/* Where the frame stands in the step's `off`; -1 if it is on. */
int sr_step_find_off(const json_t *step, const char *frame);

#endif
