/* A result's Software text ends in a digest of the whole file, by which it is known to be as it was
 * written. An editor either replaces that text or keeps a digest that no longer fits. */
#ifndef SR_WRITE_SEAL_H
#define SR_WRITE_SEAL_H

#include "io/write/metadata.h"
#include "os/input_file.h"
#include "os/output_file.h"

/* What writers put; sr_seal fills in the digits. */
#define SR_SEAL_START " (crc32 "
#define SR_SOFTWARE_TO_SEAL SR_SOFTWARE SR_SEAL_START "00000000)"

typedef enum {
    SR_SEAL_FOREIGN, /* the file does not name superres as its software */
    SR_SEAL_ABSENT,  /* a frame, or a result of version 0.1.0 that has no digest */
    SR_SEAL_BROKEN,
    SR_SEAL_INTACT
} sr_seal_state;

/* Reads the whole file if it has a digest. */
sr_seal_state sr_check_seal(const sr_file *file);

/* Completes a file that is otherwise whole; one without SR_SOFTWARE_TO_SEAL stays as it is. */
superres_status sr_seal(sr_output *output, superres_error *error);

#endif
