/* The one rule for replacing a file, which holds for every picture and report of every command.
 *
 * A file is replaced unasked only if superres wrote it and nobody has changed it. Where superres
 * chose the name, it must also be the very file that this run is known to make again. A camera's
 * raw file is never replaced.
 */
#ifndef SR_OS_REPLACE_H
#define SR_OS_REPLACE_H

#include <superres/save.h>

#include "os/input_file.h"

typedef enum {
    SR_ORIGIN_OURS,      /* of the kind that is being written, and as superres left it */
    SR_ORIGIN_OTHER,     /* someone else's, or changed */
    SR_ORIGIN_CAMERA_RAW /* or what is kept like one */
} sr_origin;

/* Goes by the content of an open file, never by its ending. Sets the digest of one that is ours. */
typedef sr_origin sr_examiner(const sr_file *file, uint64_t *digest);

typedef struct {
    sr_examiner *examine;
    uint64_t replaces; /* as in superres_save_options */
    bool force;
    bool has_no_force; /* so that messages do not offer it */
} sr_permit;

/* Fails with OUTPUT unless a file may take the name `path` now. */
superres_status sr_check_replacing(const char *path, const sr_permit *permit,
                                   superres_error *error);

#endif
