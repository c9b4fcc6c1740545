/* Reading files, and the nameless file that holds what memory cannot. A failure
 * describes the cause alone; the caller adds the name. */
#ifndef SR_OS_INPUT_FILE_H
#define SR_OS_INPUT_FILE_H

#include <superres/types.h>

#include "os/path.h"

/* Reads and writes name their position, so threads may share a file. */
typedef struct {
    int descriptor;
    const char *path; /* borrowed */
    sr_file_identity identity;
    /* The file mapped for reading, on a system where other libraries cannot open every name that
     * this layer can; else NULL. */
    void *bytes;
} sr_file;

/* Regular files only. Fails with INPUT. */
superres_status sr_file_open(const char *path, sr_file *file, superres_error *error);
void sr_file_close(sr_file *file);

bool sr_file_holds(const sr_file *file, uint64_t offset, uint64_t bytes);

/* All of `bytes`, or fails with INPUT. */
superres_status sr_file_read(const sr_file *file, uint64_t offset, void *to, size_t bytes,
                             superres_error *error);

/* An empty file on disk that vanishes once closed. Both fail with OUTPUT. */
superres_status sr_spill_create(sr_file *file, superres_error *error);
superres_status sr_spill_write(const sr_file *file, uint64_t offset, const void *from, size_t bytes,
                               superres_error *error);

#endif
