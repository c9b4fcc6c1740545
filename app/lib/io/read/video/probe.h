/* Understanding what ffprobe says, in its flat form: streams.stream.0.pix_fmt="yuv420p". The values
 * come from the file, and so are untrusted. */
#ifndef SR_VIDEO_PROBE_H
#define SR_VIDEO_PROBE_H

#include "io/read/developed.h"
#include "io/read/video/planes.h"

/* Of the first key that ends in "." and `name`. False, with `text` untouched, if there is none. */
bool sr_probe_text(const char *answer, const char *name, char *text, size_t size);

/* A decimal number or a fraction; 0 if it is absent or neither. */
double sr_probe_number(const char *answer, const char *name);

/* The size and layout in which ffmpeg gives the stream's pictures. Where it leaves them open,
 * a still is taken to be coded as a JPEG is, and a video as players guess. */
superres_status sr_probe_planes(const char *answer, bool is_still, sr_planes *planes,
                                superres_error *error);

sr_color_claim sr_probe_color(const char *answer);

/* Orientation, camera, place, and the time at which filming began. */
void sr_probe_capture(const char *answer, sr_frame *frame);

#endif
