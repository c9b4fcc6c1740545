/* What the files of the fake driver and the fake cuFFT share. */
#ifndef FAKE_CUDA_INTERNAL_H
#define FAKE_CUDA_INTERNAL_H

#include "backend/cuda/abi.h"
#include "fake.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declaration */
#define FAKE_DECLARE(symbol, parameters) FAKE_API int symbol parameters;
SR_CUDA_CALLS(FAKE_DECLARE)
SR_CUDA_NEWER_CALLS(FAKE_DECLARE)
SR_CUFFT_CALLS(FAKE_DECLARE)

typedef struct {
    const char *key, *name;
    int capability, multiprocessors, total_mb, free_mb, watchdog, compute_mode, integrated;
} fake_model;

/* A GPU with its primary context. */
struct CUctx_st {
    const fake_model *model;
    int retains, streams_made;
    int fault; /* sticky */
    uint64_t free_bytes;
};

typedef enum {
    FAKE_MEMORY,
    FAKE_PINNED,
    FAKE_MODULE,
    FAKE_STREAM,
    FAKE_EVENT,
    FAKE_PLAN
} fake_kind;

/* Begins every handle. It outlives its release, so that a later use is seen. */
typedef struct fake_object {
    fake_kind kind;
    bool alive;
    CUcontext context;
    char *start; /* of memory */
    size_t bytes;
    struct fake_object *older;
} fake_object;

typedef struct {
    fake_object *newest;
    fake_counts counts;
    int eager_queue, cufft_version;
    char quirk[32];
} fake_state;

FAKE_API extern fake_state fake;

bool fake_has_quirk(const char *quirk);

/* Takes the one lock, and gives the error that the call is to return, or 0. */
FAKE_API int fake_enter(const char *call, bool needs_context);
FAKE_API void fake_leave(const int *entered);

/* Begins a call that frees something, which is done even if it then reports `failure`. */
#define FAKE_ENTER(needs_context)                                                                  \
    const int failure __attribute__((cleanup(fake_leave))) = fake_enter(__func__, needs_context)

/* Begins any other call. */
#define FAKE_CALL(needs_context)                                                                   \
    FAKE_ENTER(needs_context);                                                                     \
    if (failure)                                                                                   \
    return failure

FAKE_API _Noreturn void fake_abort(const char *rule);
#define FAKE_REQUIRE(condition, rule) ((condition) ? (void)0 : fake_abort(rule))

FAKE_API CUcontext fake_context(void);

/* A zeroed struct of `bytes` that begins with a fake_object. */
FAKE_API void *fake_create(fake_kind kind, size_t bytes);
FAKE_API void fake_require_live(const void *handle, fake_kind kind);
FAKE_API void fake_destroy(void *handle, fake_kind kind);

/* Whether a block of this kind holds the range; one that holds only its start aborts. */
FAKE_API bool fake_holds(fake_kind kind, const void *start, size_t bytes);

/* Queues a call of `perform` on a copy of `data`. */
FAKE_API void fake_enqueue(CUstream stream, void (*perform)(void *data), const void *data,
                           size_t bytes);
void fake_drain(CUstream stream);
FAKE_API void fake_require_idle(void);

#endif
