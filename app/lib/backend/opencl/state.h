/* The OpenCL back end's state, shared by its files.
 *
 * All of the interface's queues are one, since OpenCL leaves it undefined what a buffer holds when
 * two queues use it at once, and a burst has only one buffer.
 */
#ifndef SR_BACKEND_OPENCL_STATE_H
#define SR_BACKEND_OPENCL_STATE_H

#include "backend/blocks.h"
#include "backend/launches.h"
#include "backend/opencl/diagnosis.h"

enum { SR_STAGING_BYTES = 2 << 20 };

typedef struct {
    sr_backend base;
    sr_opencl_calls calls;
    sr_opencl_device device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernels[SR_KERNEL_COUNT], locate;
    cl_event events[SR_LIVE_MARKS]; /* mark m has slot m % SR_LIVE_MARKS */
    sr_mark latest_mark;

    /* Each block's handle is its cl_mem. */
    sr_listed_block *buffers, *pinned;
    cl_mem args, place, have_moved; /* see kernels/gpu/opencl.h */
    cl_ulong *had_moved;            /* pinned; as of the last download */
    char *staging;                  /* pinned; small uploads wait their turn here */
    size_t staged;                  /* bytes of it */
    float *fft_staging;

    sr_opencl_failure failure; /* the first; nothing is queued once its result is set */
    superres_error verdict;    /* on that failure, from the first `finish` after it */
} sr_opencl;

/* Keeps the first failure, and gives whether `result` is success. */
static inline bool sr_opencl_note(sr_opencl *cl, const char *call, cl_int result)
{
    if (result != CL_SUCCESS && cl->failure.result == CL_SUCCESS)
        cl->failure = (sr_opencl_failure){result, call};
    return result == CL_SUCCESS;
}

static inline bool sr_opencl_is_sound(const sr_opencl *cl)
{
    return cl->failure.result == CL_SUCCESS;
}

/* Makes the call unless something has failed, and gives whether it succeeded. */
#define SR_OPENCL(cl, call, ...)                                                                   \
    sr_opencl_note(cl, #call,                                                                      \
                   sr_opencl_is_sound(cl) ? (cl)->calls.call(__VA_ARGS__) : (cl)->failure.result)

/* program.c */
uint32_t sr_opencl_source_checksum(void);
superres_status sr_opencl_compile(sr_opencl *cl, superres_error *error);
/* False if the driver does not take it, which is no failure. */
bool sr_opencl_load_program(sr_opencl *cl, const unsigned char *program, size_t bytes);
/* To be freed; NULL if the driver gives none. */
unsigned char *sr_opencl_export_program(sr_opencl *cl, uint64_t *bytes);
void sr_opencl_drop_program(sr_opencl *cl);

/* memory.c */
void sr_opencl_start_memory(sr_opencl *cl);
void sr_opencl_stop_memory(sr_opencl *cl);
void *sr_opencl_allocate(sr_backend *backend, size_t bytes);
void sr_opencl_release(sr_backend *backend, void *memory);
uint64_t sr_opencl_free_memory(sr_backend *backend);
void *sr_opencl_allocate_pinned(sr_backend *backend, size_t bytes);
void sr_opencl_release_pinned(sr_backend *backend, void *memory);
bool sr_opencl_is_pinned(sr_backend *backend, const void *memory);
void sr_opencl_upload(sr_backend *backend, sr_queue queue, const sr_transfer *transfer);
void sr_opencl_download(sr_backend *backend, sr_queue queue, const sr_transfer *transfer);
/* Queues a write of at most SR_STAGING_BYTES; `from` is done with on return. */
void sr_opencl_write_small(sr_opencl *cl, cl_mem to, size_t offset, const void *from, size_t bytes);

/* queue.c */
void sr_opencl_run(sr_backend *backend, sr_kernel kernel, const void *args, sr_range range);
void sr_opencl_fft(sr_backend *backend, float *images, int side, int batch, bool inverse);
sr_mark sr_opencl_mark(sr_backend *backend, sr_queue queue);
void sr_opencl_await(sr_backend *backend, sr_queue queue, sr_mark mark);
superres_status sr_opencl_finish(sr_backend *backend, sr_mark mark, const char *stage,
                                 superres_error *error);
double sr_opencl_elapsed_ms(sr_backend *backend, sr_mark from, sr_mark to);
/* Waits for the queue, even after a failure. */
void sr_opencl_drain(sr_opencl *cl);

#endif
