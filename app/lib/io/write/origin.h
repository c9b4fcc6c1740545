/* Who made a file that is about to be replaced. */
#ifndef SR_WRITE_ORIGIN_H
#define SR_WRITE_ORIGIN_H

#include <superres/frames.h>

typedef enum {
    SR_ORIGIN_MERGE, /* a result of ours that no other program has written since */
    SR_ORIGIN_FRAME, /* written by superres_save_frame */
    SR_ORIGIN_CAMERA_RAW,
    SR_ORIGIN_UNREADABLE,
    SR_ORIGIN_OTHER
} sr_origin;

/* Goes by the content of the regular file at `path`, never by its ending. */
sr_origin sr_origin_of(const char *path);

/* A position that was added to a JPEG or PNG without a digest is, byte for byte, what superres
 * writes for frames that have it. So this asks whether none of `frames` has the file's position. */
bool sr_may_be_geotagged(const char *path, const superres_frames *frames);

#endif
