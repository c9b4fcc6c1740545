/* Buffers and their addresses, pinned memory, and the transfers between them. */
#include <string.h>

#include "backend/opencl/state.h"
#include "os/memory.h"

enum { ALIGNMENT = 256, MOST_STAGED_BYTES = SR_STAGING_BYTES / 4 };

static size_t aligned(size_t bytes)
{
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static cl_mem small_buffer(sr_opencl *cl, cl_mem_flags flags, size_t bytes)
{
    cl_int result;
    cl_mem buffer = cl->calls.clCreateBuffer(cl->context, flags, bytes, NULL, &result);
    sr_opencl_note(cl, "clCreateBuffer", result);
    return buffer;
}

void sr_opencl_start_memory(sr_opencl *cl)
{
    cl->args = small_buffer(cl, CL_MEM_READ_ONLY, SR_MOST_ARGS_BYTES);
    cl->place = small_buffer(cl, CL_MEM_READ_WRITE, sizeof(cl_ulong));
    cl->have_moved = small_buffer(cl, CL_MEM_READ_WRITE, sizeof(cl_ulong));
    cl->staging = sr_opencl_allocate_pinned(&cl->base, SR_STAGING_BYTES + sizeof(cl_ulong));
    if (!sr_opencl_note(cl, "clCreateBuffer", cl->staging ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY))
        return;
    cl->had_moved = (cl_ulong *)(cl->staging + SR_STAGING_BYTES);
    *cl->had_moved = 0;
    sr_opencl_write_small(cl, cl->have_moved, 0, cl->had_moved, sizeof(cl_ulong));
}

void sr_opencl_stop_memory(sr_opencl *cl)
{
    sr_opencl_release_pinned(&cl->base, cl->staging);
    sr_opencl_release_pinned(&cl->base, cl->fft_staging);
    const cl_mem buffers[] = {cl->args, cl->place, cl->have_moved};
    for (int i = 0; i < 3; i++)
        if (buffers[i])
            cl->calls.clReleaseMemObject(buffers[i]);
}

/* Most drivers take the memory only now, at its first use. */
static cl_int locate(sr_opencl *cl, cl_mem buffer, cl_ulong *place)
{
    const sr_opencl_calls *calls = &cl->calls;
    const size_t one = 1;
    cl_int result = calls->clSetKernelArg(cl->locate, 0, sizeof(cl_mem), (const void *)&buffer);
    if (result == CL_SUCCESS)
        result = calls->clSetKernelArg(cl->locate, 1, sizeof(cl_mem), (const void *)&cl->place);
    if (result == CL_SUCCESS)
        result = calls->clEnqueueNDRangeKernel(cl->queue, cl->locate, 1, NULL, &one, &one, 0, NULL,
                                               NULL);
    if (result == CL_SUCCESS)
        result = calls->clEnqueueReadBuffer(cl->queue, cl->place, CL_TRUE, 0, sizeof *place, place,
                                            0, NULL, NULL);
    return result;
}

/* Two buffers that were seen at one address cannot both be there. */
static bool is_taken(const sr_opencl *cl, uintptr_t start, size_t bytes)
{
    for (const sr_listed_block *other = cl->buffers; other; other = other->next)
        if (start < other->start + other->bytes && other->start < start + bytes)
            return true;
    return false;
}

void *sr_opencl_allocate(sr_backend *backend, size_t bytes)
{
    sr_opencl *cl = (sr_opencl *)backend;
    if (!sr_opencl_is_sound(cl) || bytes > sr_opencl_free_memory(backend))
        return NULL;
    bytes += ALIGNMENT;
    cl_int result;
    cl_ulong place = 0;
    cl_mem buffer = cl->calls.clCreateBuffer(cl->context, CL_MEM_READ_WRITE, bytes, NULL, &result);
    if (result == CL_SUCCESS)
        result = locate(cl, buffer, &place);
    if (result == CL_SUCCESS && is_taken(cl, place, bytes))
        result = SR_BUFFER_MOVED;
    if (result == CL_SUCCESS && sr_list_block(&cl->buffers, place, bytes, buffer))
        return (void *)aligned(place); /* NOLINT(performance-no-int-to-ptr): the device's address */
    if (buffer)
        cl->calls.clReleaseMemObject(buffer);
    if (!sr_opencl_ran_out(result) && result != CL_OUT_OF_RESOURCES)
        sr_opencl_note(cl, "clCreateBuffer", result);
    return NULL;
}

void sr_opencl_release(sr_backend *backend, void *memory)
{
    sr_opencl *cl = (sr_opencl *)backend;
    const sr_listed_block *block = sr_find_block(cl->buffers, (uintptr_t)memory);
    if (!block)
        return;
    sr_opencl_drain(cl);
    cl->calls.clReleaseMemObject(block->handle);
    sr_forget_block(&cl->buffers, block);
}

/* OpenCL does not tell what others use, so a quarter is left to them. A burst needs one buffer. */
uint64_t sr_opencl_free_memory(sr_backend *backend)
{
    const sr_opencl *cl = (sr_opencl *)backend;
    const uint64_t largest = cl->device.largest_buffer - ALIGNMENT;
    uint64_t left = cl->device.info.total_memory / 4 * 3;
    for (const sr_listed_block *block = cl->buffers; block; block = block->next)
        left -= block->bytes < left ? block->bytes : left;
    return left < largest ? left : largest;
}

static void unmap(sr_opencl *cl, cl_mem buffer, void *memory)
{
    if (memory)
        cl->calls.clEnqueueUnmapMemObject(cl->queue, buffer, memory, 0, NULL, NULL);
    sr_opencl_drain(cl);
    if (buffer)
        cl->calls.clReleaseMemObject(buffer);
}

/* Every maker's way to pinned memory is to keep a buffer on the host mapped. */
void *sr_opencl_allocate_pinned(sr_backend *backend, size_t bytes)
{
    sr_opencl *cl = (sr_opencl *)backend;
    cl_int result;
    cl_mem buffer = cl->calls.clCreateBuffer(cl->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                             bytes, NULL, &result);
    void *memory = !buffer ? NULL
                           : cl->calls.clEnqueueMapBuffer(cl->queue, buffer, CL_TRUE,
                                                          CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0,
                                                          NULL, NULL, &result);
    if (memory && sr_list_block(&cl->pinned, (uintptr_t)memory, bytes, buffer))
        return memory;
    unmap(cl, buffer, memory);
    return sr_large_alloc(bytes);
}

void sr_opencl_release_pinned(sr_backend *backend, void *memory)
{
    sr_opencl *cl = (sr_opencl *)backend;
    const sr_listed_block *block = sr_find_block(cl->pinned, (uintptr_t)memory);
    if (block) {
        unmap(cl, block->handle, memory);
        sr_forget_block(&cl->pinned, block);
    } else {
        sr_large_free(memory);
    }
}

bool sr_opencl_is_pinned(sr_backend *backend, const void *memory)
{
    return sr_find_block(((sr_opencl *)backend)->pinned, (uintptr_t)memory) != NULL;
}

void sr_opencl_write_small(sr_opencl *cl, cl_mem to, size_t offset, const void *from, size_t bytes)
{
    if (cl->staged + bytes > SR_STAGING_BYTES) {
        sr_opencl_drain(cl);
        cl->staged = 0;
    }
    const void *copy = memcpy(cl->staging + cl->staged, from, bytes);
    if (SR_OPENCL(cl, clEnqueueWriteBuffer, cl->queue, to, CL_FALSE, offset, bytes, copy, 0, NULL,
                  NULL))
        cl->staged += aligned(bytes);
}

/* A transfer as OpenCL takes it. */
typedef struct {
    cl_mem buffer; /* NULL when there is nothing to do */
    size_t origin[3], region[3];
    cl_bool waits;
} passage;

static const size_t NO_OFFSET[3] = {0, 0, 0};

static passage passage_of(sr_opencl *cl, const sr_transfer *rows, const void *on_device,
                          const void *on_host)
{
    const sr_listed_block *block = sr_find_block(cl->buffers, (uintptr_t)on_device);
    if (rows->rows <= 0 || rows->row_bytes == 0)
        return (passage){0};
    if (!block) {
        sr_opencl_note(cl, "a transfer", CL_INVALID_MEM_OBJECT);
        return (passage){0};
    }
    const bool whole = sr_is_contiguous(rows);
    return (passage){.buffer = block->handle,
                     .origin = {(uintptr_t)on_device - block->start},
                     .region = {rows->row_bytes * (whole ? (size_t)rows->rows : 1),
                                whole ? 1 : (size_t)rows->rows, 1},
                     .waits = !sr_opencl_is_pinned(&cl->base, on_host)};
}

void sr_opencl_upload(sr_backend *backend, sr_queue queue, const sr_transfer *transfer)
{
    sr_opencl *cl = (sr_opencl *)backend;
    const passage p = passage_of(cl, transfer, transfer->to, transfer->from);
    if (!p.buffer)
        return;
    if (p.region[1] > 1)
        SR_OPENCL(cl, clEnqueueWriteBufferRect, cl->queue, p.buffer, p.waits, p.origin, NO_OFFSET,
                  p.region, transfer->to_stride, 0, transfer->from_stride, 0, transfer->from, 0,
                  NULL, NULL);
    else if (p.waits && p.region[0] <= MOST_STAGED_BYTES)
        sr_opencl_write_small(cl, p.buffer, p.origin[0], transfer->from, p.region[0]);
    else
        SR_OPENCL(cl, clEnqueueWriteBuffer, cl->queue, p.buffer, p.waits, p.origin[0], p.region[0],
                  transfer->from, 0, NULL, NULL);
}

/* No result reaches the host without word of whether the kernels before it ran. */
void sr_opencl_download(sr_backend *backend, sr_queue queue, const sr_transfer *transfer)
{
    sr_opencl *cl = (sr_opencl *)backend;
    const passage p = passage_of(cl, transfer, transfer->from, transfer->to);
    if (!p.buffer || !SR_OPENCL(cl, clEnqueueReadBuffer, cl->queue, cl->have_moved, CL_FALSE, 0,
                                sizeof(cl_ulong), cl->had_moved, 0, NULL, NULL))
        return;
    if (p.region[1] > 1)
        SR_OPENCL(cl, clEnqueueReadBufferRect, cl->queue, p.buffer, p.waits, p.origin, NO_OFFSET,
                  p.region, transfer->from_stride, 0, transfer->to_stride, 0, transfer->to, 0, NULL,
                  NULL);
    else
        SR_OPENCL(cl, clEnqueueReadBuffer, cl->queue, p.buffer, p.waits, p.origin[0], p.region[0],
                  transfer->to, 0, NULL, NULL);
}
