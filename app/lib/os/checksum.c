#include "os/checksum.h"

#include <libdeflate.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <zlib.h>

#include "os/parallel.h"

enum { MOST_PIECES = 64, READ_BYTES = 256 << 10 };

typedef struct {
    const sr_file *file;
    uint64_t begin, size;
    int pieces;
    uint32_t sums[MOST_PIECES];
    atomic_bool failed;
} summing;

static uint64_t piece_start(const summing *job, int piece)
{
    return job->begin + job->size * (uint64_t)piece / (uint64_t)job->pieces;
}

static void sum_piece(void *user, int piece)
{
    summing *job = user;
    uint8_t *bytes = malloc(READ_BYTES);
    const uint64_t end = piece_start(job, piece + 1);
    for (uint64_t at = piece_start(job, piece); at < end && !job->failed; at += READ_BYTES) {
        const size_t count = end - at < READ_BYTES ? (size_t)(end - at) : READ_BYTES;
        if (bytes && sr_file_read(job->file, at, bytes, count, NULL) == SUPERRES_OK)
            job->sums[piece] = libdeflate_crc32(job->sums[piece], bytes, count);
        else
            job->failed = true;
    }
    free(bytes);
}

bool sr_add_to_checksum(const sr_file *file, uint64_t begin, uint64_t end, uint32_t *sum)
{
    if (begin > end)
        return false;
    const uint64_t reads = (end - begin) / READ_BYTES + 1;
    summing job = {.file = file,
                   .begin = begin,
                   .size = end - begin,
                   .pieces = reads < MOST_PIECES ? (int)reads : MOST_PIECES};
    sr_parallel_for(job.pieces, sum_piece, &job);
    for (int i = 0; i < job.pieces; i++)
        *sum = (uint32_t)crc32_combine(*sum, job.sums[i],
                                       (z_off_t)(piece_start(&job, i + 1) - piece_start(&job, i)));
    return !job.failed;
}
