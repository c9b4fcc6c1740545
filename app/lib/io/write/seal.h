/* A result's Software text ends in a digest of the whole file, by which it is known to be as it was
 * written. An editor either replaces that text or keeps a digest that no longer fits. */
#ifndef SR_WRITE_SEAL_H
#define SR_WRITE_SEAL_H

#include "os/output_file.h"

/* What writers put as the software; sr_seal fills in the digits. */
#define SR_SOFTWARE_NAME "superres"
#define SR_SEAL_START " (crc32 "
#define SR_SOFTWARE_OF(version) SR_SOFTWARE_NAME " " version SR_SEAL_START "00000000)"
#define SR_SOFTWARE SR_SOFTWARE_OF(SR_VERSION)

/* Reads the whole file if it has a digest, and gives that. */
bool sr_is_seal_intact(const sr_file *file, uint64_t *digest);

/* Completes a file that is otherwise whole and has SR_SOFTWARE, and gives its digest. */
superres_status sr_seal(sr_output *output, uint64_t *digest, superres_error *error);

#endif
