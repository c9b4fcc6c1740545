/* A back end as one burst uses it: launches, and what each stage has cost. */
#ifndef SR_ENGINE_DEVICE_H
#define SR_ENGINE_DEVICE_H

#include <superres/burst.h>

#include "backend/backend.h"

typedef enum {
    SR_STAGE_LOAD,
    SR_STAGE_SURVEY,
    SR_STAGE_DEFECTS,
    SR_STAGE_PREALIGN,
    SR_STAGE_ALIGN,
    SR_STAGE_NOISE,
    SR_STAGE_TRACK,
    SR_STAGE_LENS,
    SR_STAGE_SHAKE,
    SR_STAGE_DEMOSAIC,
    SR_STAGE_SHIFT,
    SR_STAGE_REJECT,
    SR_STAGE_BIN,
    SR_STAGE_STEER,
    SR_STAGE_SOLVE,
    SR_STAGE_NETWORK,
    SR_STAGE_DEVELOP,
    SR_STAGE_DOWNLOAD,
    SR_STAGE_COUNT,
    SR_STAGE_NONE = SR_STAGE_COUNT
} sr_stage;

typedef struct {
    sr_stage stage;
    sr_mark from, to;
} sr_span;

typedef struct {
    sr_backend *backend;
    sr_stage stage; /* of the compute queue; it began at `began` */
    sr_mark began;
    sr_span spans[SR_LIVE_MARKS / 4]; /* not yet timed */
    int span_count;
    double milliseconds[SR_STAGE_NONE + 1];
    uint64_t bytes[SR_STAGE_NONE + 1];
} sr_device;

/* Later launches count toward `stage`. */
void sr_enter_stage(sr_device *device, sr_stage stage);

/* `bytes_per_point` is the kernel's traffic, counting each buffer once. */
void sr_launch(sr_device *device, sr_kernel kernel, const void *args, sr_range range,
               double bytes_per_point);

sr_mark sr_mark_queue(sr_device *device, sr_queue queue);

/* Queues a transfer that counts toward loading or downloading, and returns the mark after it. */
sr_mark sr_upload(sr_device *device, sr_queue queue, const sr_transfer *rows);
sr_mark sr_download(sr_device *device, sr_queue queue, const sr_transfer *rows);

superres_status sr_wait(sr_device *device, sr_mark mark, superres_error *error);

/* Copies a table from ordinary memory to the device, in the compute queue. */
void sr_write_out(sr_device *device, void *to, const void *from, size_t bytes);

/* Copies from device memory in the compute queue; that is done at the mark returned. */
sr_mark sr_ask_back(sr_device *device, void *to, const void *from, size_t bytes);

/* Waits for the compute queue, and copies from device memory. */
superres_status sr_read_back(sr_device *device, void *to, const void *from, size_t bytes,
                             superres_error *error);

/* Waits until all queues are idle, so that no host memory is still in use. Returns `status`, or the
 * device's failure where there was no earlier one. */
superres_status sr_drain(sr_device *device, superres_status status, superres_error *error);

/* Lists the stages that have done any work. */
void sr_describe_costs(const sr_device *device, superres_costs *costs);

#endif
