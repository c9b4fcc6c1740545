/* The CRC-32 of a part of a file. */
#ifndef SR_OS_CHECKSUM_H
#define SR_OS_CHECKSUM_H

#include "os/input_file.h"

/* Carries `*sum`, which starts at 0, on over the bytes from `begin` up to `end`, on all cores.
 * False if they cannot be read. */
bool sr_add_to_checksum(const sr_file *file, uint64_t begin, uint64_t end, uint32_t *sum);

/* What tells a file from others: its size and a checksum. It is above 1 unless the file is empty.
 */
static inline uint64_t sr_digest_of(const sr_file *file, uint32_t sum)
{
    return file->identity.size << 32 | sum;
}

#endif
