/* What the pipeline asks of a device. Back ends know nothing of bursts or of the order of stages.
 *
 * Work is queued: it runs in order within a queue, and queues may overlap. A back end keeps its
 * first failure, ignores the work queued after it, and reports it from `finish`, so that launch
 * code stays linear. The CPU does everything at once, in the call.
 */
#ifndef SR_BACKEND_H
#define SR_BACKEND_H

#include <superres/context.h>

#include "kernels/list.h"

typedef enum { SR_QUEUE_COMPUTE, SR_QUEUE_UPLOAD, SR_QUEUE_DOWNLOAD, SR_QUEUE_COUNT } sr_queue;

/* A point in a queue; marks count up from 1. Only the latest SR_LIVE_MARKS can be timed; an older
 * one counts as passed, and so does 0. */
typedef uint64_t sr_mark;
enum { SR_LIVE_MARKS = 1024 };

static inline bool sr_is_live(sr_mark mark, sr_mark latest)
{
    return mark != 0 && latest - mark < SR_LIVE_MARKS;
}

/* A block of rows; strides are in bytes. */
typedef struct {
    void *to;
    const void *from;
    size_t to_stride, from_stride, row_bytes;
    int rows;
} sr_transfer;

static inline bool sr_is_contiguous(const sr_transfer *transfer)
{
    return transfer->rows == 1 || (transfer->to_stride == transfer->row_bytes &&
                                   transfer->from_stride == transfer->row_bytes);
}

typedef struct sr_backend sr_backend;

typedef struct {
    void (*destroy)(sr_backend *backend);

    /* Device memory, aligned to 256 bytes. NULL when it runs out, which is no lasting failure. */
    void *(*allocate)(sr_backend *backend, size_t bytes);
    void (*release)(sr_backend *backend, void *memory);
    uint64_t (*free_memory)(sr_backend *backend);

    /* Ordinary memory where pinning fails; NULL when that runs out too. */
    void *(*allocate_pinned)(sr_backend *backend, size_t bytes);
    void (*release_pinned)(sr_backend *backend, void *memory);
    bool (*is_pinned)(sr_backend *backend, const void *memory);

    /* Pinned host memory must stay as it is until the queue has passed the transfer. Other host
     * memory is done with when the call returns. */
    void (*upload)(sr_backend *backend, sr_queue queue, const sr_transfer *transfer);
    void (*download)(sr_backend *backend, sr_queue queue, const sr_transfer *transfer);

    /* These two use the compute queue. `args` is the kernel's own struct, and is copied. */
    void (*run)(sr_backend *backend, sr_kernel kernel, const void *args, sr_range range);
    /* In place, unscaled, on `batch` square images of interleaved complex floats. `side` is a power
     * of two, 512 at most. */
    void (*fft)(sr_backend *backend, float *images, int side, int batch, bool inverse);

    sr_mark (*mark)(sr_backend *backend, sr_queue queue);
    /* Holds later work in `queue` until the mark is passed. */
    void (*await)(sr_backend *backend, sr_queue queue, sr_mark mark);
    /* Holds the caller until the mark is passed. `stage` names the work in a failure's message. */
    superres_status (*finish)(sr_backend *backend, sr_mark mark, const char *stage,
                              superres_error *error);
    /* Between two marks that have been passed. */
    double (*elapsed_ms)(sr_backend *backend, sr_mark from, sr_mark to);
} sr_backend_ops;

struct sr_backend {
    const sr_backend_ops *ops;
    superres_backend kind; /* for reports */
    bool is_host;          /* device memory is host memory, so nothing need be copied */
    bool shares_memory;    /* device memory comes out of the host's, as on an integrated GPU too */
    char name[256];
};

/* Fails with DEVICE for a level that this processor lacks. */
superres_status sr_cpu_create(superres_cpu_level level, sr_backend **backend,
                              superres_error *error);

/* Gives small launches the seams of large ones. `width` is a multiple of SR_LANES, up to SR_TILE_W.
 */
void sr_cpu_narrow_pieces(sr_backend *backend, int width);

/* The first line of a failure's message is the cause, and the later ones are the remedy. */
superres_status sr_cuda_create(const superres_context_options *options, sr_backend **backend,
                               superres_error *error);

typedef struct {
    int device;        /* an index among those of all platforms, or -1 for the best */
    bool is_automatic; /* only a GPU will do, and none that has failed its trial before */
    /* What each new device and driver must pass. */
    superres_status (*trial)(sr_backend *backend, superres_error *error);
    const superres_listener *listener;
} sr_opencl_choice;

/* Fails as sr_cuda_create does. */
superres_status sr_opencl_create(const sr_opencl_choice *choice, sr_backend **backend,
                                 superres_error *error);

#endif
