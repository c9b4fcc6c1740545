/* Launches, and the marks that order and time them. */
#include "backend/cuda/state.h"
#include "os/system.h"

/* Windows gathers launches into packets, and its watchdog times a packet. A query sends one off. */
static void make_room_in_packet(sr_cuda *cuda, sr_capacity capacity, int64_t work)
{
    if (!sr_is_windows || !capacity.has_watchdog)
        return;
    cuda->gathered_work += work;
    if (cuda->gathered_work > sr_most_work(capacity)) {
        cuda->driver.cuStreamQuery(cuda->streams[SR_QUEUE_COMPUTE]);
        cuda->gathered_work = work;
    }
}

void sr_cuda_run(sr_backend *backend, sr_kernel kernel, const void *args, sr_range range)
{
    sr_cuda *cuda = (sr_cuda *)backend;
    SR_CUDA_ENTER(cuda);
    sr_cuda_prepare_kernel(cuda, kernel);
    const sr_kernel_shape *shape = &sr_kernel_shapes[kernel];
    const sr_capacity capacity = {cuda->gpu.multiprocessors, cuda->blocks_at_once[kernel],
                                  cuda->gpu.has_watchdog};
    for (sr_band band; sr_cuda_is_sound(cuda) && sr_next_band(kernel, capacity, &range, &band);) {
        make_room_in_packet(cuda, capacity, band.work);
        void *parameters[] = {(void *)args, &band.range};
        if (!SR_CUDA(cuda, cuLaunchKernel, cuda->functions[kernel], band.blocks_x, band.blocks_y,
                     (unsigned)range.depth, (unsigned)shape->threads_x, (unsigned)shape->threads_y,
                     1, 0, cuda->streams[SR_QUEUE_COMPUTE], parameters, NULL))
            cuda->failure.kernel = shape->entry;
    }
}

/* NULL for a mark that counts as passed. */
static CUevent live_event(const sr_cuda *cuda, sr_mark mark)
{
    return sr_is_live(mark, cuda->latest_mark) ? cuda->events[mark % SR_LIVE_MARKS] : NULL;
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
