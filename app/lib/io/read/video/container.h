/* Where a file's film lies, and whether it is whole. Its inside is left to FFmpeg. */
#ifndef SR_VIDEO_CONTAINER_H
#define SR_VIDEO_CONTAINER_H

#include "io/read/reader.h"

#define SR_MATROSKA_SIGNATURE "\x1a\x45\xdf\xa3"

/* Names the demuxer of a video that begins at `offset`. Refuses one that is cut short. */
superres_status sr_check_container(const sr_file *file, uint64_t offset, const char **demuxer,
                                   superres_error *error);

/* Where the film begins among the bytes of a Motion Photo; 0 if they hold none. */
size_t sr_find_film(const uint8_t *bytes, size_t size);

#endif
