/* All that differs between C11 on the host, and CUDA C++ or OpenCL C 1.2 on a GPU.
 *
 * A kernel has one of four shapes:
 *   point  sr_NAME(args, x, y, z) does one point.
 *   run    sr_NAME(args, x, y, z) does SR_LANES points from x on, in SR_EACH_LANE loops: one point
 *          on the GPU, a few vectors on the CPU. Its range is a multiple of 32 wide.
 *   tile   sr_NAME(args, tile) does a tile in phases, each an SR_EACH loop, which pass values on in
 *          SR_SHARED arrays: a thread block on the GPU, vectorised loops in cache on the CPU.
 *   strip  sr_NAME(args, strip) walks down a tall tile row by row, in SR_ACROSS loops. Each column
 *          remembers what it needs of earlier rows in arrays of SR_OWN, indexed by SR_MINE.
 *
 * A pointer names the memory that it points into, unless that is a function's own variables:
 *   SR_GLOBAL    device memory, as all pointers inside the arguments do
 *   SR_CONSTANT  the arguments, or a part of them; it stands for `const` too
 *   SR_LOCAL     an SR_SHARED array, which only a kernel's own function may declare
 *   SR_ANY       any of these, for a helper's parameter; it stands for `const` too
 */
#ifndef SR_KERNELS_DIALECT_H
#define SR_KERNELS_DIALECT_H

#ifdef __OPENCL_C_VERSION__

#define SR_GLOBAL __global
#define SR_CONSTANT __constant
#define SR_LOCAL __local
/* cmake/OpenClSource.cmake repeats a function with SR_ANY for each kind of memory. */
#define SR_OVERLOADED __attribute__((overloadable))

#define uint8_t uchar
#define int16_t short
#define uint16_t ushort
#define int32_t int
#define uint32_t uint
#define int64_t long
#define UINT8_MAX UCHAR_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX

#define imaginary imaginary_part /* a reserved word */
#define __builtin_fabsf fabs
#define __builtin_fminf fmin
#define __builtin_fmaxf fmax
#define __builtin_popcount popcount
#define __builtin_ctz(bits) (31 - (int)clz((bits) & -(bits)))

#define SR_ASSERT_SIZE(type, bytes) typedef char size_of_##type[sizeof(type) == (bytes) ? 1 : -1]

#else

#include <stdbool.h>
#include <stdint.h>

#define SR_GLOBAL
#define SR_CONSTANT const
#define SR_LOCAL
#define SR_ANY const

/* Host and device compile the same line, so they cannot disagree about a struct unnoticed. */
#define SR_ASSERT_SIZE(type, bytes) SR_STATIC_ASSERT(sizeof(type) == (bytes), "size of " #type)

/* Kernels of one shape have one signature, whichever coordinates they use. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#endif

enum { SR_BLOCK_THREADS = 256, SR_GPU_TILE_W = 32, SR_TILE_H = 16 };

/* A strip has SR_STRIP_RIM more columns on each side than it has points. The launch chooses its
 * height; SR_GPU_STRIP_H is the most. */
enum { SR_GPU_STRIP_COLUMNS = 128, SR_GPU_STRIP_H = 96, SR_STRIP_RIM = 4 };

typedef struct {
    int x, y, z, width, height;
} sr_tile;

#if defined(__OPENCL_C_VERSION__)

#ifdef SR_RUSTICL /* Mesa inlines all by itself, and miscopies structs in what clang has inlined   \
                   */
#define SR_INLINE static inline
#else
#define SR_INLINE static inline __attribute__((always_inline))
#endif
#define SR_SHARED __local
#define SR_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define sr_thread() ((unsigned)get_local_id(0))
#define sr_sqrt(v) native_sqrt((float)(v))

#elif defined(__CUDA_ARCH__)

#define SR_INLINE static inline __attribute__((device, always_inline))
#define SR_STATIC_ASSERT static_assert
#define SR_SHARED __attribute__((shared))
#define SR_BARRIER() __syncthreads()

SR_INLINE unsigned sr_thread(void)
{
    return __nvvm_read_ptx_sreg_tid_x();
}

SR_INLINE float sr_sqrt(float v)
{
    float root;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(v));
    return root;
}

#endif

#if defined(__OPENCL_C_VERSION__) || defined(__CUDA_ARCH__)

#define SR_ON_GPU
enum { SR_LANES = 1, SR_TILE_W = SR_GPU_TILE_W };
enum { SR_STRIP_COLUMNS = SR_GPU_STRIP_COLUMNS, SR_OWN = 1 };
#define SR_MINE(i) 0
#define SR_EACH_ROW(j, height)                                                                     \
    for (int j = sr_thread() / 32; j < (height); j += SR_BLOCK_THREADS / 32)
#define SR_EACH_COLUMN(i, width) for (int i = sr_thread() % 32; i < (width); i += 32)
#define SR_BETWEEN(i, first, end)                                                                  \
    for (int once_ = 1, i = sr_thread(); once_ && i >= (first) && i < (end); once_ = 0)
#define SR_ACROSS_OR_MORE(i, count) for (int once_ = 1, i = sr_thread(); once_; once_ = 0)
#define SR_ACROSS_AHEAD(i, count, rows, row_count) SR_ACROSS_OR_MORE (i, count)
#define SR_UNROLL _Pragma("unroll")
#define SR_UNROLL_ON_GPU _Pragma("unroll 4")
#define SR_UNROLL_ALL_ON_GPU SR_UNROLL
#define SR_KEEP_ROLLED _Pragma("unroll 1")
#define SR_VECTORIZE SR_UNROLL
#define SR_ALIGNED
#define SR_GRID(i, j, width, height, most_width, most_height)                                      \
    SR_UNROLL                                                                                      \
    for (int pass_ = 0; pass_ < (most_width) * (most_height); pass_ += SR_BLOCK_THREADS)           \
        for (int once_ = 1, i = (pass_ + sr_thread()) % (unsigned)(most_width),                    \
                 j = (pass_ + sr_thread()) / (unsigned)(most_width);                               \
             once_ && i < (width) && j < (height); once_ = 0)

/* One instruction each. Where `a` is NaN they give `b`, as on the CPU. */
SR_INLINE float sr_min(float a, float b)
{
    return __builtin_fminf(a, b);
}

SR_INLINE float sr_max(float a, float b)
{
    return __builtin_fmaxf(a, b);
}

/* A row of a strip that is asked for well before its use: each thread loads its point at once.
 * Loads return in order, so whatever is read meanwhile should be held in shared memory. */
typedef float sr_early_row;

SR_INLINE sr_early_row sr_ask_for(SR_GLOBAL const float *plane, int offset, int count)
{
    return plane[offset + (sr_thread() < (unsigned)count ? (int)sr_thread() : count - 1)];
}

SR_INLINE float sr_point_of(sr_early_row row, int i)
{
    return row;
}

/* Lets all columns read the row, through sr_held, after the next barrier. */
SR_INLINE void sr_hold(sr_early_row row, SR_LOCAL float *room)
{
    room[sr_thread()] = row;
}

SR_INLINE SR_LOCAL const float *sr_held(SR_GLOBAL const float *row, SR_LOCAL const float *room)
{
    return room;
}

#define sr_foresee(address, bytes) ((void)0)

#else

/* Rows this long stream from memory at full speed; short ones wait for it, prefetched or not. */
enum { SR_LANES = 32, SR_TILE_W = 768 };
enum { SR_STRIP_COLUMNS = 1440, SR_OWN = SR_STRIP_COLUMNS };
#define SR_MINE(i) (i)
#define SR_EACH_ROW(j, height) for (int(j) = 0; (j) < (height); (j)++)
#define SR_EACH_COLUMN(i, width) SR_BETWEEN (i, 0, width)
#define SR_BETWEEN(i, first, end)                                                                  \
    SR_VECTORIZE                                                                                   \
    for (int(i) = (first), end_ = (end); (i) < end_; (i)++)
#define SR_ACROSS_OR_MORE(i, count) SR_BETWEEN (i, 0, count)
#define SR_ACROSS_AHEAD(i, count, rows, row_count)                                                 \
    for (int part_ = 0; sr_fetch_part(rows, row_count, part_), part_ < (count); part_ += SR_PART)  \
        SR_BETWEEN (i, part_, part_ + SR_PART < (count) ? part_ + SR_PART : (count))
#define SR_INLINE static inline __attribute__((always_inline))
#define SR_STATIC_ASSERT _Static_assert
#ifdef SR_PLAIN_LOOPS /* under a sanitizer the hints only cost compile time */
#define SR_UNROLL
#define SR_VECTORIZE
#elif defined(__clang__)
/* At low optimisation the hints below come to nothing, which is no fault. */
#pragma clang diagnostic ignored "-Wpass-failed"
#define SR_UNROLL _Pragma("unroll")
#define SR_VECTORIZE _Pragma("clang loop vectorize(assume_safety)")
#else
#define SR_UNROLL _Pragma("GCC unroll 64")
#define SR_VECTORIZE _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif
#define SR_UNROLL_ON_GPU
#define SR_UNROLL_ALL_ON_GPU
#define SR_KEEP_ROLLED
#define SR_SHARED
#define SR_ALIGNED __attribute__((aligned(64))) /* to a cache line */
#define SR_BARRIER() ((void)0)
#define SR_GRID(i, j, width, height, most_width, most_height)                                      \
    for (int(j) = 0; (j) < (height); (j)++)                                                        \
        SR_VECTORIZE                                                                               \
    for (int(i) = 0; (i) < (width); (i)++)

SR_INLINE float sr_sqrt(float v)
{
    return __builtin_sqrtf(v);
}

/* Ternaries, because fmaxf's rules for NaN stop the vectoriser. */
SR_INLINE float sr_min(float a, float b)
{
    return a < b ? a : b;
}

SR_INLINE float sr_max(float a, float b)
{
    return a > b ? a : b;
}

typedef const float *sr_early_row;

SR_INLINE sr_early_row sr_ask_for(const float *plane, int offset, int count)
{
    return plane + offset;
}

SR_INLINE float sr_point_of(sr_early_row row, int i)
{
    return row[i];
}

SR_INLINE void sr_hold(sr_early_row row, float *room)
{
}

SR_INLINE const float *sr_held(const float *row, const float *room)
{
    return row;
}

enum { SR_PART = 128, SR_LINE_FLOATS = 16 };

SR_INLINE void sr_fetch_part(const sr_early_row *rows, int row_count, int first)
{
    SR_UNROLL
    for (int n = 0; n < row_count * SR_PART; n += SR_LINE_FLOATS)
        __builtin_prefetch(rows[n / SR_PART] + first + n % SR_PART, 0, 2);
}

/* For what a later run will read or write. */
SR_INLINE void sr_foresee(const void *address, int bytes)
{
    SR_UNROLL
    for (int n = 0; n < bytes; n += SR_LINE_FLOATS * sizeof(float))
        __builtin_prefetch((const char *)address + n, 0, 2);
}

#endif

enum { SR_STRIP_W = SR_STRIP_COLUMNS - 2 * SR_STRIP_RIM };

/* The points (i, j) of a tile that is `more_x` wider and `more_y` higher, in any order. */
#define SR_EACH(i, j, tile, more_x, more_y)                                                        \
    SR_GRID (i, j, (tile).width + (more_x), (tile).height + (more_y), SR_TILE_W + (more_x),        \
             SR_TILE_H + (more_y))

/* The columns of a strip. SR_ACROSS_OR_MORE may do any up to SR_STRIP_COLUMNS too, which spares a
 * GPU the branch. SR_ACROSS_AHEAD is the same, and has a CPU fetch early rows bit by bit meanwhile:
 * by itself it would wait for memory and compute in turns. */
#define SR_ACROSS(i, count) SR_BETWEEN (i, 0, count)

#define SR_EACH_LANE(lane)                                                                         \
    SR_VECTORIZE                                                                                   \
    for (int(lane) = 0; (lane) < SR_LANES; (lane)++)

/* The loop that ends a strip's function; `turn` counts from 0. CUDA takes four turns at a time, so
 * that rows pass from turn to turn without being copied, and `turn & 3` costs nothing. */
#ifdef __CUDA_ARCH__
#define SR_TURNS_TO_END(turn, count)                                                               \
    for (int round_ = 0;; round_++)                                                                \
        SR_UNROLL                                                                                  \
    for (int part_ = 0, turn = 4 * round_; part_ < 4; part_++, turn++)                             \
        if (turn >= (count))                                                                       \
            return;                                                                                \
        else
#else
#define SR_TURNS_TO_END(turn, count)                                                               \
    SR_KEEP_ROLLED                                                                                 \
    for (int(turn) = 0; (turn) < (count); (turn)++)
#endif

/* clang-format off */
#ifdef __cplusplus
#define SR_ZEROS {}
#else
#define SR_ZEROS {0}
#endif
/* clang-format on */

typedef SR_GLOBAL void *sr_pointer;
SR_ASSERT_SIZE(sr_pointer, 8);

#endif
