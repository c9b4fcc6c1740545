#include "backend/launches.h"

const sr_kernel_shape sr_kernel_shapes[SR_KERNEL_COUNT] = {
#define SHAPE(name, threads_x, threads_y, points_x, points_y)                                      \
    {"sr_" #name "_entry", sizeof(sr_##name##_args), threads_x, threads_y, points_x, points_y},
    SR_KERNELS(SHAPE)
#undef SHAPE
};

#define ASSERT_FITS(name, ...)                                                                     \
    _Static_assert(sizeof(sr_##name##_args) <= SR_MOST_ARGS_BYTES,                                 \
                   "the parameters of " #name " exceed what a launch takes");
SR_KERNELS(ASSERT_FITS)
#undef ASSERT_FITS

enum {
    MAX_BLOCKS_Y = 65535,
    /* Under a display watchdog a launch gives each multiprocessor at most this many points or
     * threads: some 100 ms on the oldest GPUs at 20,000 operations a point. */
    WATCHDOG_POINTS = 1 << 19
};

static int64_t divide_up(int64_t count, int64_t size)
{
    return (count + size - 1) / size;
}

int64_t sr_most_work(sr_capacity capacity)
{
    return (int64_t)WATCHDOG_POINTS * capacity.multiprocessors;
}

static int64_t block_work(const sr_kernel_shape *shape)
{
    return sr_imax(shape->threads_x * shape->threads_y, shape->points_x * shape->points_y);
}

/* The rows of blocks that one launch may have. */
static int64_t band_height(sr_capacity capacity, int64_t row_work)
{
    if (!capacity.has_watchdog)
        return MAX_BLOCKS_Y;
    const int64_t height = sr_most_work(capacity) / row_work;
    if (height < 1)
        return 1;
    return height < MAX_BLOCKS_Y ? height : MAX_BLOCKS_Y;
}

/* Strips take alike and so run in waves, of which a last one that is part empty takes as long as a
 * full one. Gives the height at which the waves end soonest. */
static int strip_height(sr_capacity capacity, int64_t strips_across, int rows)
{
    enum { LEAST_ROWS = 8, RUN_UP_ROWS = 5 };
    const int64_t wave = (int64_t)capacity.multiprocessors * sr_imax(capacity.blocks_at_once, 1);
    int best = SR_GPU_STRIP_H;
    int64_t least = INT64_MAX;
    for (int height = LEAST_ROWS; height <= SR_GPU_STRIP_H; height++) {
        const int64_t time =
            divide_up(strips_across * divide_up(rows, height), wave) * (height + RUN_UP_ROWS);
        if (time < least) {
            least = time;
            best = height;
        }
    }
    return best;
}

bool sr_next_band(sr_kernel kernel, sr_capacity capacity, sr_range *rest, sr_band *band)
{
    if (rest->x1 <= rest->x0 || rest->y1 <= rest->y0 || rest->depth <= 0)
        return false;
    const sr_kernel_shape *shape = &sr_kernel_shapes[kernel];
    const int64_t blocks_x = divide_up(rest->x1 - rest->x0, shape->points_x);
    const int64_t row_work = blocks_x * rest->depth * block_work(shape);
    const int64_t most_rows = band_height(capacity, row_work) * shape->points_y;
    const int rows = rest->y0 + most_rows < rest->y1 ? (int)most_rows : rest->y1 - rest->y0;
    const int block_rows = sr_is_strip(kernel)
                               ? strip_height(capacity, blocks_x * rest->depth, rows)
                               : shape->points_y;
    *band = (sr_band){.range = *rest,
                      .blocks_x = (unsigned)blocks_x,
                      .blocks_y = (unsigned)divide_up(rows, block_rows),
                      .work = divide_up(rows, shape->points_y) * row_work};
    band->range.y1 = rest->y0 += rows;
    return true;
}
