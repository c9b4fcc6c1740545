/* Running ffmpeg and ffprobe. Both are GPL as distributions build them, and so are not linked. */
#ifndef SR_VIDEO_FFMPEG_H
#define SR_VIDEO_FFMPEG_H

#include "io/read/reader.h"
#include "os/child.h"

enum { SR_MAX_WORDS = 48 };

/* A program that is running. Stop it whatever happened; all zero counts as stopped. */
typedef struct {
    const char *name;
    sr_child *child;
    sr_watch *watch;
    double patience_s; /* after this much silence it is taken to hang */
} sr_run;

/* What is read: a local file, or else bytes. The demuxer is named, so nothing is taken for a
 * playlist. */
typedef struct {
    const char *demuxer;
    const char *url; /* from sr_file_url */
    const void *bytes;
    size_t size;
} sr_input;

/* Of an absolute path, from `offset` on; to be freed. */
char *sr_file_url(const char *path, uint64_t offset);

/* `before` and `after` are the words around the input. Each ends with NULL. */
superres_status sr_run_start(sr_run *run, const char *name, const char *const *before,
                             const sr_input *input, const char *const *after, sr_watch *watch,
                             superres_error *error);

/* Gives fewer than `bytes` only at the end of the output, and then fails if the program did. */
superres_status sr_run_read(sr_run *run, void *to, size_t bytes, size_t *got,
                            superres_error *error);

/* All of `bytes`, or fails. */
superres_status sr_run_read_picture(sr_run *run, void *to, size_t bytes, superres_error *error);

void sr_run_stop(sr_run *run);

/* What ffprobe says of the first video stream and of the file, for probe.h; to be freed whatever
 * the result. */
superres_status sr_probe(const sr_input *input, sr_watch *watch, char **answer,
                         superres_error *error);

#define SR_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

#endif
