/* Launches, and the marks that time them. */
#include <string.h>

#include "backend/host_fft.h"
#include "backend/opencl/state.h"

/* The parameters of an entry point, as kernels/gpu/opencl.h has them. */
enum { ARGS, RANGE, HAVE_MOVED, PLACES, FIRST_BUFFER, BUFFERS = 4 };

/* OpenCL does not tell how many blocks a multiprocessor holds; this is usual for a strip. */
enum { BLOCKS_AT_ONCE = 6 };

static bool set(sr_opencl *cl, cl_kernel entry, int index, size_t bytes, const void *value)
{
    return SR_OPENCL(cl, clSetKernelArg, entry, (cl_uint)index, bytes, value);
}

/* Any word of the arguments that lies in a buffer is taken for a pointer. No kernel works in more
 * than two, which leaves room for numbers that only look like one. */
static void hand_over_buffers(sr_opencl *cl, cl_kernel entry, const char *args, size_t bytes)
{
    const sr_listed_block *used[BUFFERS] = {cl->buffers};
    int count = 0;
    for (size_t at = 0; at < bytes / sizeof(uintptr_t) && count < BUFFERS; at++) {
        uintptr_t word;
        memcpy(&word, args + at * sizeof word, sizeof word);
        const sr_listed_block *block = sr_find_block(cl->buffers, word);
        int known = 0;
        while (known < count && used[known] != block)
            known++;
        if (block && known == count)
            used[count++] = block;
    }
    cl_ulong4 places;
    for (int n = 0; n < BUFFERS; n++) {
        const sr_listed_block *block = used[n < count ? n : 0];
        places.s[n] = block->start;
        set(cl, entry, FIRST_BUFFER + n, sizeof(cl_mem), (const void *)&block->handle);
    }
    set(cl, entry, PLACES, sizeof places, &places);
    set(cl, entry, HAVE_MOVED, sizeof(cl_mem), (const void *)&cl->have_moved);
}

void sr_opencl_run(sr_backend *backend, sr_kernel kernel, const void *args, sr_range range)
{
    sr_opencl *cl = (sr_opencl *)backend;
    const sr_kernel_shape *shape = &sr_kernel_shapes[kernel];
    cl_kernel entry = cl->kernels[kernel];
    if (!cl->buffers || !sr_opencl_is_sound(cl))
        return;
    sr_opencl_write_small(cl, cl->args, 0, args, shape->args_bytes);
    set(cl, entry, ARGS, sizeof(cl_mem), (const void *)&cl->args);
    hand_over_buffers(cl, entry, args, shape->args_bytes);
    /* Nor does it tell of a display's watchdog. Each launch is sent off alone, as that times all
     * that a driver has gathered. */
    const sr_capacity capacity = {cl->device.multiprocessors, BLOCKS_AT_ONCE, true};
    for (sr_band band; sr_next_band(kernel, capacity, &range, &band);) {
        const cl_int4 points = {{band.range.x0, band.range.y0, band.range.x1, band.range.y1}};
        const size_t block[3] = {(size_t)shape->threads_x, (size_t)shape->threads_y, 1};
        const size_t threads[3] = {band.blocks_x * block[0], band.blocks_y * block[1],
                                   (size_t)range.depth};
        if (!set(cl, entry, RANGE, sizeof points, &points) ||
            !sr_opencl_note(cl, shape->entry,
                            cl->calls.clEnqueueNDRangeKernel(cl->queue, entry, 3, NULL, threads,
                                                             block, 0, NULL, NULL)) ||
            !SR_OPENCL(cl, clFlush, cl->queue))
            return;
    }
}

void sr_opencl_fft(sr_backend *backend, float *images, int side, int batch, bool inverse)
{
    sr_opencl *cl = (sr_opencl *)backend;
    if (!sr_fft_by_way_of_host(backend, &cl->fft_staging, images, side, batch, inverse))
        sr_opencl_note(cl, "an FFT on the CPU", CL_OUT_OF_HOST_MEMORY);
}

/* NULL for a mark that counts as passed. */
static cl_event live_event(const sr_opencl *cl, sr_mark mark)
{
    return sr_is_live(mark, cl->latest_mark) ? cl->events[mark % SR_LIVE_MARKS] : NULL;
}

sr_mark sr_opencl_mark(sr_backend *backend, sr_queue queue)
{
    sr_opencl *cl = (sr_opencl *)backend;
    const sr_mark mark = ++cl->latest_mark;
    cl_event *slot = &cl->events[mark % SR_LIVE_MARKS], event = NULL;
    /* The slot's last mark counts as passed from now on, so it has to be. */
    if (*slot) {
        SR_OPENCL(cl, clWaitForEvents, 1, slot);
        cl->calls.clReleaseEvent(*slot);
    }
    *slot = SR_OPENCL(cl, clEnqueueMarkerWithWaitList, cl->queue, 0, NULL, &event) ? event : NULL;
    SR_OPENCL(cl, clFlush, cl->queue);
    return mark;
}

/* In one queue, every mark comes before what is queued later. */
void sr_opencl_await(sr_backend *backend, sr_queue queue, sr_mark mark)
{
}

void sr_opencl_drain(sr_opencl *cl)
{
    sr_opencl_note(cl, "clFinish", cl->calls.clFinish(cl->queue));
}

superres_status sr_opencl_finish(sr_backend *backend, sr_mark mark, const char *stage,
                                 superres_error *error)
{
    sr_opencl *cl = (sr_opencl *)backend;
    cl_event event = live_event(cl, mark);
    if (event)
        SR_OPENCL(cl, clWaitForEvents, 1, &event);
    if (sr_opencl_is_sound(cl) && *cl->had_moved)
        sr_opencl_note(cl, "a launch", SR_BUFFER_MOVED);
    if (sr_opencl_is_sound(cl))
        return SUPERRES_OK;
    if (cl->verdict.status == SUPERRES_OK) {
        /* The caller will free memory that earlier transfers may still be using. */
        sr_opencl_drain(cl);
        sr_opencl_diagnose(&cl->device, cl->failure, stage, &cl->verdict);
    }
    if (error)
        *error = cl->verdict;
    return cl->verdict.status;
}

/* 0 if the driver does not tell. */
static cl_ulong nanoseconds_at(const sr_opencl *cl, sr_mark mark)
{
    cl_event event = live_event(cl, mark);
    cl_ulong time = 0;
    if (event)
        cl->calls.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time,
                                          NULL);
    return time;
}

double sr_opencl_elapsed_ms(sr_backend *backend, sr_mark from, sr_mark to)
{
    const cl_ulong start = nanoseconds_at((sr_opencl *)backend, from);
    const cl_ulong end = nanoseconds_at((sr_opencl *)backend, to);
    return start > 0 && end > start ? (double)(end - start) / 1e6 : 0;
}
