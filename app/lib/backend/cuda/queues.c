/* Launches, and the marks that order and time them. */
#include "backend/cuda/state.h"
#include "os/system.h"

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

static int64_t most_work(const sr_cuda *cuda)
{
    return (int64_t)WATCHDOG_POINTS * cuda->gpu.multiprocessors;
}

static int64_t block_work(const sr_kernel_shape *shape)
{
    const int threads = shape->threads_x * shape->threads_y;
    const int points = shape->points_x * shape->points_y;
    return points > threads ? points : threads;
}

/* The rows of blocks that one launch may have. */
static int64_t band_height(const sr_cuda *cuda, int64_t row_work)
{
    if (!cuda->gpu.has_watchdog)
        return MAX_BLOCKS_Y;
    const int64_t height = most_work(cuda) / row_work;
    if (height < 1)
        return 1;
    return height < MAX_BLOCKS_Y ? height : MAX_BLOCKS_Y;
}

/* Windows gathers launches into packets, and its watchdog times a packet. A query sends one off. */
static void make_room_in_packet(sr_cuda *cuda, int64_t work)
{
    if (!sr_is_windows || !cuda->gpu.has_watchdog)
        return;
    cuda->gathered_work += work;
    if (cuda->gathered_work > most_work(cuda)) {
        cuda->driver.cuStreamQuery(cuda->streams[SR_QUEUE_COMPUTE]);
        cuda->gathered_work = work;
    }
}

/* Strips take alike and so run in waves, of which a last one that is part empty takes as long as a
 * full one. Gives the height at which the waves end soonest. */
static int strip_height(const sr_cuda *cuda, sr_kernel kernel, int64_t strips_across, int rows)
{
    enum { LEAST_ROWS = 8, RUN_UP_ROWS = 5 };
    const int64_t wave =
        (int64_t)cuda->gpu.multiprocessors * sr_imax(cuda->blocks_at_once[kernel], 1);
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

void sr_cuda_run(sr_backend *backend, sr_kernel kernel, const void *args, sr_range range)
{
    sr_cuda *cuda = (sr_cuda *)backend;
    SR_CUDA_ENTER(cuda);
    if (range.x1 <= range.x0 || range.y1 <= range.y0 || range.depth <= 0 || !sr_cuda_is_sound(cuda))
        return;
    const sr_kernel_shape *shape = &sr_kernel_shapes[kernel];
    const int64_t blocks_x = divide_up(range.x1 - range.x0, shape->points_x);
    const int64_t row_work = blocks_x * range.depth * block_work(shape);
    const int64_t rows = band_height(cuda, row_work) * shape->points_y;
    for (sr_range band = range; band.y0 < range.y1; band.y0 = band.y1) {
        band.y1 = band.y0 + rows < range.y1 ? (int32_t)(band.y0 + rows) : range.y1;
        const int height = band.y1 - band.y0;
        make_room_in_packet(cuda, divide_up(height, shape->points_y) * row_work);
        const int64_t blocks_y = divide_up(
            height, sr_is_strip(kernel) ? strip_height(cuda, kernel, blocks_x * range.depth, height)
                                        : shape->points_y);
        void *parameters[] = {(void *)args, &band};
        if (!SR_CUDA(cuda, cuLaunchKernel, cuda->functions[kernel], (unsigned)blocks_x,
                     (unsigned)blocks_y, (unsigned)range.depth, (unsigned)shape->threads_x,
                     (unsigned)shape->threads_y, 1, 0, cuda->streams[SR_QUEUE_COMPUTE], parameters,
                     NULL)) {
            cuda->failure.kernel = shape->entry;
            return;
        }
    }
}

/* NULL for a mark that counts as passed. */
static CUevent live_event(const sr_cuda *cuda, sr_mark mark)
{
    const bool live = mark != 0 && cuda->latest_mark - mark < SR_LIVE_MARKS;
    return live ? cuda->events[mark % SR_LIVE_MARKS] : NULL;
}

sr_mark sr_cuda_mark(sr_backend *backend, sr_queue queue)
{
    sr_cuda *cuda = (sr_cuda *)backend;
    SR_CUDA_ENTER(cuda);
    const sr_mark mark = ++cuda->latest_mark;
    if (!sr_cuda_is_sound(cuda))
        return mark;
    /* The slot's last mark counts as passed from now on, so it has to be. */
    CUevent event = cuda->events[mark % SR_LIVE_MARKS];
    if (event ? SR_CUDA(cuda, cuEventSynchronize, event)
              : SR_CUDA(cuda, cuEventCreate, &event, 0)) {
        cuda->events[mark % SR_LIVE_MARKS] = event;
        SR_CUDA(cuda, cuEventRecord, event, cuda->streams[queue]);
    }
    return mark;
}

void sr_cuda_await(sr_backend *backend, sr_queue queue, sr_mark mark)
{
    sr_cuda *cuda = (sr_cuda *)backend;
    SR_CUDA_ENTER(cuda);
    CUevent event = live_event(cuda, mark);
    if (event && sr_cuda_is_sound(cuda))
        SR_CUDA(cuda, cuStreamWaitEvent, cuda->streams[queue], event, 0);
}

void sr_cuda_drain(sr_cuda *cuda)
{
    SR_CUDA_ENTER(cuda);
    for (int queue = 0; queue < SR_QUEUE_COUNT; queue++)
        if (cuda->streams[queue])
            SR_CUDA(cuda, cuStreamSynchronize, cuda->streams[queue]);
}

superres_status sr_cuda_finish(sr_backend *backend, sr_mark mark, const char *stage,
                               superres_error *error)
{
    sr_cuda *cuda = (sr_cuda *)backend;
    SR_CUDA_ENTER(cuda);
    CUevent event = live_event(cuda, mark);
    if (event && sr_cuda_is_sound(cuda))
        SR_CUDA(cuda, cuEventSynchronize, event);
    if (cuda->failure.result == CUDA_SUCCESS)
        return SUPERRES_OK;
    if (cuda->verdict.status == SUPERRES_OK) {
        /* The caller will free memory that earlier transfers may still be using. */
        sr_cuda_drain(cuda);
        sr_cuda_failure failure = cuda->failure;
        failure.stage = stage;
        sr_diagnose(&failure, &cuda->verdict);
    }
    if (error)
        *error = cuda->verdict;
    return cuda->verdict.status;
}

double sr_cuda_elapsed_ms(sr_backend *backend, sr_mark from, sr_mark to)
{
    sr_cuda *cuda = (sr_cuda *)backend;
    SR_CUDA_ENTER(cuda);
    CUevent start = live_event(cuda, from), end = live_event(cuda, to);
    float ms = 0;
    if (start && end && sr_cuda_is_sound(cuda) &&
        cuda->driver.cuEventElapsedTime(&ms, start, end) == CUDA_SUCCESS)
        return ms;
    return 0;
}
