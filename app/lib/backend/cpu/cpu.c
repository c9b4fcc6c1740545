/* The CPU back end: every call does its work at once, on all cores. */
#include <stdio.h>
#include <stdlib.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "backend/backend.h"
#include "backend/cpu/loops.h"
#include "backend/host_fft.h"
#include "base/status.h"
#include "os/clock.h"
#include "os/memory.h"
#include "os/parallel.h"

/* The place in each table, after all kernels, of the loop that stands in for sr_convolution. */
enum { QUICK_CONVOLUTION = SR_KERNEL_COUNT };

typedef struct {
    sr_backend base;
    sr_loop *const *loops;
    int tile_width, strip_width; /* of the widest pieces */
    const char *lacked;          /* what there was no memory for since the last `finish`, or NULL */
    sr_mark latest_mark;
    double mark_ms[SR_LIVE_MARKS];
} cpu_backend;

typedef struct {
    sr_loop *loop;
    const void *args;
    sr_range range;
    int width, height; /* of a piece */
    int columns, rows; /* of pieces */
} launch;

static void run_piece(void *user, int index)
{
    const launch *job = user;
    const int x = job->range.x0 + index % job->columns * job->width;
    const int y = job->range.y0 + index / job->columns % job->rows * job->height;
    const sr_tile piece = {x, y, index / job->columns / job->rows,
                           sr_imin(job->width, job->range.x1 - x),
                           sr_imin(job->height, job->range.y1 - y)};
#ifdef __x86_64__
    /* Denormals cost a hundred cycles here, and the GPU flushes them too. */
    enum { FLUSH_DENORMALS = 0x8040 };
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | FLUSH_DENORMALS);
    job->loop(job->args, piece);
    _mm_setcsr(mode);
#else
    job->loop(job->args, piece);
#endif
}

static int parts(int total, int size)
{
    return (total + size - 1) / size;
}

/* A few strips for each thread, but none so low that the rows it must read first dominate. */
static int strip_height(int height, int columns)
{
    return sr_imax(parts(height, parts(4 * sr_thread_count(), columns)), 32);
}

static void run(sr_backend *backend, sr_kernel kernel, const void *args, sr_range range)
{
    if (range.x1 <= range.x0 || range.y1 <= range.y0)
        return;
    const int width = range.x1 - range.x0, height = range.y1 - range.y0;
    cpu_backend *cpu = (cpu_backend *)backend;
    const int entry = kernel == SR_KERNEL_convolution ? QUICK_CONVOLUTION : (int)kernel;
    launch job = {.loop = cpu->loops[entry], .args = args, .range = range};
    job.columns = parts(width, sr_is_strip(kernel) ? cpu->strip_width : cpu->tile_width);
    job.width = sr_is_strip(kernel) ? 8 * parts(width, 8 * job.columns) : cpu->tile_width;
    job.height = sr_is_strip(kernel) ? strip_height(height, job.columns) : SR_TILE_H;
    job.rows = parts(height, job.height);
    if (!sr_parallel_for_deep(job.columns * job.rows * range.depth, run_piece, &job))
        cpu->lacked = "a thread's stack";
}

void sr_cpu_narrow_pieces(sr_backend *backend, int width)
{
    cpu_backend *cpu = (cpu_backend *)backend;
    cpu->tile_width = cpu->strip_width = width;
}

static void fft(sr_backend *backend, float *images, int side, int batch, bool inverse)
{
    if (!sr_host_fft(images, side, batch, inverse))
        ((cpu_backend *)backend)->lacked = "an FFT";
}

static void destroy(sr_backend *backend)
{
    free(backend);
}

static void *allocate(sr_backend *backend, size_t bytes)
{
    return sr_large_alloc(bytes);
}

static void release(sr_backend *backend, void *memory)
{
    sr_large_free(memory);
}

static uint64_t free_memory(sr_backend *backend)
{
    return sr_host_memory_free();
}

static bool is_pinned(sr_backend *backend, const void *memory)
{
    return true;
}

static void copy(sr_backend *backend, sr_queue queue, const sr_transfer *t)
{
    sr_parallel_copy(t->to, t->to_stride, t->from, t->from_stride, t->row_bytes, t->rows);
}

static sr_mark mark(sr_backend *backend, sr_queue queue)
{
    cpu_backend *cpu = (cpu_backend *)backend;
    cpu->mark_ms[++cpu->latest_mark % SR_LIVE_MARKS] = sr_now_ms();
    return cpu->latest_mark;
}

static void await(sr_backend *backend, sr_queue queue, sr_mark passed)
{
}

static superres_status finish(sr_backend *backend, sr_mark passed, const char *stage,
                              superres_error *error)
{
    cpu_backend *cpu = (cpu_backend *)backend;
    const char *lacked = cpu->lacked;
    if (!lacked)
        return SUPERRES_OK;
    cpu->lacked = NULL;
    return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory for %s in the stage '%s'", lacked,
                   stage);
}

static double elapsed_ms(sr_backend *backend, sr_mark from, sr_mark to)
{
    const double *times = ((cpu_backend *)backend)->mark_ms;
    return times[to % SR_LIVE_MARKS] - times[from % SR_LIVE_MARKS];
}

static const sr_backend_ops cpu_ops = {.destroy = destroy,
                                       .allocate = allocate,
                                       .release = release,
                                       .free_memory = free_memory,
                                       .allocate_pinned = allocate,
                                       .release_pinned = release,
                                       .is_pinned = is_pinned,
                                       .upload = copy,
                                       .download = copy,
                                       .run = run,
                                       .fft = fft,
                                       .mark = mark,
                                       .await = await,
                                       .finish = finish,
                                       .elapsed_ms = elapsed_ms};

#define DECLARE(isa, name) sr_loop SR_LOOP(name, isa);
#define ENTRY(isa, name) SR_LOOP(name, isa),
#define TABLE(isa)                                                                                 \
    SR_KERNELS_BY_SHAPE(DECLARE, DECLARE, DECLARE, DECLARE, isa)                                   \
    DECLARE(isa, quick_convolution)                                                                \
    static sr_loop *const loops_##isa[] = {SR_KERNELS_BY_SHAPE(ENTRY, ENTRY, ENTRY, ENTRY, isa)    \
                                               ENTRY(isa, quick_convolution)}
TABLE(baseline);
#ifdef __x86_64__
TABLE(avx2);
#endif
#ifdef SR_HAVE_AVX512
TABLE(avx512);
#endif

/* NULL for a level that this processor lacks. */
static sr_loop *const *loops_of(superres_cpu_level level)
{
#ifdef __x86_64__
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (level == SUPERRES_CPU_AVX2 && avx2)
        return loops_avx2;
#endif
#ifdef SR_HAVE_AVX512
    if (level == SUPERRES_CPU_AVX512 && avx2 && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return loops_avx512;
#endif
    return level == SUPERRES_CPU_BASELINE ? loops_baseline : NULL;
}

superres_status sr_cpu_create(superres_cpu_level level, sr_backend **backend, superres_error *error)
{
    static const char *const names[] = {"best", "baseline", "AVX2", "AVX-512"};
    if ((unsigned)level > SUPERRES_CPU_AVX512)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "there is no CPU level %d", (int)level);
    if (level == SUPERRES_CPU_BEST)
        for (level = SUPERRES_CPU_AVX512; !loops_of(level);)
            level--;
    if (!loops_of(level))
        return sr_fail(error, SUPERRES_ERROR_DEVICE, "this processor has no %s", names[level]);

    cpu_backend *cpu = calloc(1, sizeof *cpu);
    if (!cpu)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory for the CPU back end");
    cpu->base.ops = &cpu_ops;
    cpu->base.kind = SUPERRES_BACKEND_CPU;
    cpu->base.is_host = cpu->base.shares_memory = true;
    cpu->loops = loops_of(level);
    cpu->tile_width = SR_TILE_W;
    cpu->strip_width = SR_STRIP_W;
    snprintf(cpu->base.name, sizeof cpu->base.name, "CPU (%d thread%s, %s)", sr_thread_count(),
             sr_thread_count() == 1 ? "" : "s", names[level]);
    *backend = &cpu->base;
    return SUPERRES_OK;
}
