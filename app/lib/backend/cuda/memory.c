/* Device and pinned memory, and the transfers between them. */
#include <string.h>

#include "backend/cuda/state.h"
#include "os/memory.h"
#include "os/parallel.h"

/* The driver takes a copy of so little pageable memory in the call, without waiting for the GPU. */
enum { STAGED_UPLOAD_BYTES = 64 << 10 };

enum { TOUCHED_BYTES = 2 << 20 }; /* a huge page */

void *sr_cuda_allocate(sr_backend *backend, size_t bytes)
{
    sr_cuda *cuda = (sr_cuda *)backend;
    void *memory = NULL;
    SR_CUDA_ENTER(cuda);
    const int result = cuda->driver.cuMemAlloc_v2(&memory, bytes ? bytes : 1);
    if (result == CUDA_ERROR_OUT_OF_MEMORY || !sr_cuda_check(cuda, "cuMemAlloc", result))
        return NULL;
    return memory;
}

void sr_cuda_release(sr_backend *backend, void *memory)
{
    sr_cuda *cuda = (sr_cuda *)backend;
    if (!memory)
        return;
    SR_CUDA_ENTER(cuda);
    sr_cuda_drain(cuda);
    SR_CUDA(cuda, cuMemFree_v2, memory);
}

uint64_t sr_cuda_free_memory(sr_backend *backend)
{
    sr_cuda *cuda = (sr_cuda *)backend;
    size_t free_bytes = 0, total_bytes = 0;
    SR_CUDA_ENTER(cuda);
    if (!SR_CUDA(cuda, cuMemGetInfo_v2, &free_bytes, &total_bytes))
        return 0;
    /* Of an integrated GPU the driver leaves out the page cache, which the host would give up. */
    const uint64_t on_host = backend->shares_memory ? sr_host_memory_free() : 0;
    return on_host > free_bytes ? on_host : free_bytes;
}

static void touch_piece(void *memory, int piece)
{
    memset((char *)memory + (size_t)piece * TOUCHED_BYTES, 0, TOUCHED_BYTES);
}

/* Most of pinning is the first touch of the pages, which the driver would do on one core.
 */
void *sr_cuda_allocate_pinned(sr_backend *backend, size_t bytes)
{
    sr_cuda *cuda = (sr_cuda *)backend;
    void *memory = sr_large_alloc(bytes);
    if (!memory)
        return NULL;
    sr_parallel_for((int)(bytes / TOUCHED_BYTES), touch_piece, memory);
    SR_CUDA_ENTER(cuda);
    if (sr_cuda_is_sound(cuda) && sr_list_block(&cuda->pinned, (uintptr_t)memory, bytes, NULL) &&
        cuda->driver.cuMemHostRegister_v2(memory, bytes, 0) != CUDA_SUCCESS)
        sr_forget_block(&cuda->pinned, cuda->pinned);
    return memory;
}

void sr_cuda_release_pinned(sr_backend *backend, void *memory)
{
    sr_cuda *cuda = (sr_cuda *)backend;
    const sr_listed_block *block = sr_find_block(cuda->pinned, (uintptr_t)memory);
    if (block) {
        SR_CUDA_ENTER(cuda);
        sr_cuda_drain(cuda);
        SR_CUDA(cuda, cuMemHostUnregister, memory);
        sr_forget_block(&cuda->pinned, block);
    }
    sr_large_free(memory);
}

bool sr_cuda_is_pinned(sr_backend *backend, const void *memory)
{
    return sr_find_block(((sr_cuda *)backend)->pinned, (uintptr_t)memory) != NULL;
}

static sr_cu_copy_end copy_end(bool on_device, const void *memory, size_t stride)
{
    if (on_device)
        return (sr_cu_copy_end){
            .memory_type = CU_MEMORYTYPE_DEVICE, .device = memory, .pitch = stride};
    return (sr_cu_copy_end){.memory_type = CU_MEMORYTYPE_HOST, .host = memory, .pitch = stride};
}

static void copy(sr_cuda *cuda, sr_queue queue, const sr_transfer *transfer, bool up)
{
    SR_CUDA_ENTER(cuda);
    if (transfer->rows <= 0 || transfer->row_bytes == 0 || !sr_cuda_is_sound(cuda))
        return;
    CUstream stream = cuda->streams[queue];
    const size_t bytes = transfer->row_bytes * (size_t)transfer->rows;
    if (!sr_is_contiguous(transfer)) {
        const sr_cu_copy block = {copy_end(!up, transfer->from, transfer->from_stride),
                                  copy_end(up, transfer->to, transfer->to_stride),
                                  transfer->row_bytes, (size_t)transfer->rows};
        SR_CUDA(cuda, cuMemcpy2DAsync_v2, &block, stream);
    } else if (up) {
        SR_CUDA(cuda, cuMemcpyHtoDAsync_v2, transfer->to, transfer->from, bytes, stream);
    } else {
        SR_CUDA(cuda, cuMemcpyDtoHAsync_v2, transfer->to, transfer->from, bytes, stream);
    }
    /* Memory that is not ours may have been pinned by its owner, and is then still in use. */
    const bool staged = up && bytes <= STAGED_UPLOAD_BYTES;
    if (!staged && !sr_cuda_is_pinned(&cuda->base, up ? transfer->from : transfer->to))
        SR_CUDA(cuda, cuStreamSynchronize, stream);
}

void sr_cuda_upload(sr_backend *backend, sr_queue queue, const sr_transfer *transfer)
{
    copy((sr_cuda *)backend, queue, transfer, true);
}

void sr_cuda_download(sr_backend *backend, sr_queue queue, const sr_transfer *transfer)
{
    copy((sr_cuda *)backend, queue, transfer, false);
}
