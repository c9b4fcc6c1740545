/* Where the pipeline gets its samples, knowing nothing of files. */
#ifndef SR_BASE_SOURCE_H
#define SR_BASE_SOURCE_H

#include "base/frame.h"

typedef struct {
    const sr_frame *frame;
    const char *name;
    const uint16_t *samples; /* the whole frame if it is in memory as `read` gives it, else NULL */
    size_t stride;           /* of `samples`, in bytes */
} sr_source_frame;

typedef struct {
    const void *owner;
    int count;
    uint64_t held_bytes; /* host memory that the source has allocated for decoded samples */
    sr_source_frame (*get)(const void *owner, int index);
    /* Uses all cores, and costs in proportion to the region. Thread-safe. `stride` is in bytes. */
    superres_status (*read)(const void *owner, int index, superres_rect region, uint16_t *samples,
                            size_t stride, superres_error *error);
} sr_source;

#endif
