/* Camera, exposure, time and place, from the tags that all formats share. */
#ifndef SR_READ_EXIF_H
#define SR_READ_EXIF_H

#include "io/read/directory.h"

/* Overrides whatever the tags state, and ignores what is damaged. Returns the EXIF directory, if
 * there is one. */
const sr_directory *sr_read_exif(sr_tiff *tiff, sr_header *header);

/* Derives the camera's name and the capture time from the frame's capture tags. */
void sr_summarize_capture(sr_frame *frame);

#endif
