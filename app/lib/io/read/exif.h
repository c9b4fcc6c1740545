/* Camera, exposure, time and place, from the tags that all formats share. */
#ifndef SR_READ_EXIF_H
#define SR_READ_EXIF_H

#include "io/read/directory.h"

/* Both override whatever the tags state, and ignore what is damaged. */
void sr_read_exif(sr_tiff *tiff, sr_header *header);
void sr_read_exif_bytes(const uint8_t *bytes, size_t size, sr_header *header);

/* In degrees north and east, and metres above the sea. What makes no sense, as NaN, is left out. */
void sr_set_position(sr_capture_tags *capture, double latitude, double longitude, double altitude);

/* Whether a Software tag is ours. */
bool sr_names_superres(const char *software);

/* Derives the camera's name and the capture time from the frame's capture tags. */
void sr_summarize_capture(sr_frame *frame);

/* For a later frame of a file, whose directory may state another exposure than the first. */
void sr_read_own_exposure(const sr_directory *image, sr_frame *frame);

#endif
