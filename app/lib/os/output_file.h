/* A file that takes its name only once it is whole and on disk. Failures are OUTPUT or MEMORY. */
#ifndef SR_OS_OUTPUT_FILE_H
#define SR_OS_OUTPUT_FILE_H

#include "os/replace.h"

typedef struct sr_output sr_output;

/* Starts an empty file in the folder of `path`, or of the file that `path` links to. */
superres_status sr_output_open(const char *path, sr_output **file, superres_error *error);

const char *sr_output_path(const sr_output *file);

/* Fails if the disk has less room than `bytes`. */
superres_status sr_output_expect(const sr_output *file, uint64_t bytes, superres_error *error);

/* These return false on failure, and the file remembers the first. Writing starts the write-back,
 * so that little is left for the commit to wait for. */
bool sr_output_write_at(sr_output *file, uint64_t offset, const void *bytes, size_t count);
bool sr_output_append(sr_output *file, const void *bytes, size_t count);
bool sr_output_read_at(sr_output *file, uint64_t offset, void *bytes, size_t count);

uint64_t sr_output_size(const sr_output *file);

/* What is written so far, for reading. Not to be closed. */
sr_file sr_output_view(const sr_output *file);

/* Describes the remembered failure, if there is one. */
superres_status sr_output_status(const sr_output *file, superres_error *error);

/* Waits until all is on disk, and gives the file its name. A free name is taken atomically. What
 * has come to stand there meanwhile is replaced only as sr_check_replacing allows. */
superres_status sr_output_publish(sr_output *file, const sr_permit *permit, superres_error *error);

/* Frees `file`, which may be NULL, and removes it unless it was published. */
void sr_output_close(sr_output *file);

#endif
