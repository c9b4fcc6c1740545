/* The fake's device and pinned memory, and copies between them. */
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "os/memory.h"

enum { NAN_BYTE = 0xff, PICTURE_BYTES = 500000 };

static fake_object *find_block(fake_kind kind, const void *address)
{
    fake_object *block = fake.newest;
    while (block && !(block->alive && block->kind == kind &&
                      (uintptr_t)address - (uintptr_t)block->start < block->bytes))
        block = block->older;
    return block;
}

bool fake_holds(fake_kind kind, const void *start, size_t bytes)
{
    const fake_object *block = find_block(kind, start);
    if (!block)
        return false;
    FAKE_REQUIRE(kind == FAKE_PINNED || block->context == fake_context(),
                 "memory belongs to another GPU");
    FAKE_REQUIRE((size_t)((const char *)start - block->start) + bytes <= block->bytes,
                 "a range runs past the end of its block");
    return true;
}

static void add_block(fake_kind kind, void *memory, size_t bytes)
{
    fake_object *block = fake_create(kind, sizeof *block);
    block->start = memset(memory, NAN_BYTE, bytes);
    block->bytes = bytes;
}

static size_t release(fake_kind kind, void *memory)
{
    fake_object *block = find_block(kind, memory);
    FAKE_REQUIRE(block && block->start == memory, "no such block, or it is freed twice");
    fake_require_idle();
    fake_destroy(block, kind);
    return block->bytes;
}

int cuMemGetInfo_v2(size_t *free_bytes, size_t *total_bytes)
{
    FAKE_CALL(true);
    *free_bytes = fake_context()->free_bytes;
    *total_bytes = (size_t)fake_context()->model->total_mb * 1000000;
    return CUDA_SUCCESS;
}

int cuMemAlloc_v2(void **memory, size_t bytes)
{
    FAKE_CALL(true);
    if (bytes == 0)
        return CUDA_ERROR_INVALID_VALUE;
    *memory = bytes > fake_context()->free_bytes ? NULL : sr_large_alloc(bytes);
    if (!*memory)
        return CUDA_ERROR_OUT_OF_MEMORY;
    add_block(FAKE_MEMORY, *memory, bytes);
    fake_context()->free_bytes -= bytes;
    fake.counts.device_bytes += bytes;
    if (fake.counts.peak_device_bytes < fake.counts.device_bytes)
        fake.counts.peak_device_bytes = fake.counts.device_bytes;
    return CUDA_SUCCESS;
}

int cuMemFree_v2(void *memory)
{
    FAKE_ENTER(true);
    const size_t bytes = release(FAKE_MEMORY, memory);
    sr_large_free(memory);
    fake_context()->free_bytes += bytes;
    fake.counts.device_bytes -= bytes;
    return failure;
}

int cuMemHostRegister_v2(void *memory, size_t bytes, unsigned flags)
{
    FAKE_CALL(true);
    FAKE_REQUIRE(flags == 0, "the flags must be 0");
    if (bytes == 0)
        return CUDA_ERROR_INVALID_VALUE;
    add_block(FAKE_PINNED, memory, bytes);
    return CUDA_SUCCESS;
}

int cuMemHostUnregister(void *memory)
{
    FAKE_ENTER(true);
    release(FAKE_PINNED, memory);
    return failure;
}

typedef struct {
    char *to;
    const char *from;
    size_t to_pitch, from_pitch, row_bytes, rows;
} rows_copy;

static void copy_rows(void *data)
{
    const rows_copy *copy = data;
    for (size_t y = 0; y < copy->rows; y++)
        memcpy(copy->to + y * copy->to_pitch, copy->from + y * copy->from_pitch, copy->row_bytes);
}

static void clear_rows(void *data)
{
    const rows_copy *copy = data;
    for (size_t y = 0; y < copy->rows; y++)
        memset(copy->to + y * copy->to_pitch, 0, copy->row_bytes);
}

static void copy_staged(void *data)
{
    rows_copy *copy = data;
    copy->from = (const char *)(copy + 1);
    copy_rows(copy);
}

/* The driver reads pageable memory during the call, and writes the device's in its turn. */
static void stage_upload(const rows_copy *copy, CUstream stream)
{
    const size_t bytes = sizeof *copy + copy->row_bytes * copy->rows;
    rows_copy *staged = malloc(bytes);
    FAKE_REQUIRE(staged, "the fake is out of memory");
    rows_copy gather = *staged = *copy;
    gather.to = (char *)(staged + 1);
    gather.to_pitch = staged->from_pitch = copy->row_bytes;
    copy_rows(&gather);
    fake_enqueue(stream, copy_staged, staged, bytes);
    free(staged);
}

static int queue_copy(rows_copy copy, bool up, CUstream stream)
{
    FAKE_REQUIRE(copy.rows > 0 && copy.row_bytes > 0, "the copy is empty");
    FAKE_REQUIRE(copy.to_pitch >= copy.row_bytes && copy.from_pitch >= copy.row_bytes,
                 "a pitch is less than a row");
    const size_t to_bytes = (copy.rows - 1) * copy.to_pitch + copy.row_bytes;
    const size_t from_bytes = (copy.rows - 1) * copy.from_pitch + copy.row_bytes;
    FAKE_REQUIRE(fake_holds(FAKE_MEMORY, copy.to, to_bytes) == up &&
                     fake_holds(FAKE_MEMORY, copy.from, from_bytes) == !up,
                 "an end of the copy is not the kind of memory that it is said to be");
    const bool pinned = up ? fake_holds(FAKE_PINNED, copy.from, from_bytes)
                           : fake_holds(FAKE_PINNED, copy.to, to_bytes);
    if (up && !pinned)
        stage_upload(&copy, stream);
    else if (!up && from_bytes > PICTURE_BYTES && fake_has_quirk("black-pictures"))
        fake_enqueue(stream, clear_rows, &copy, sizeof copy);
    else
        fake_enqueue(stream, copy_rows, &copy, sizeof copy);
    return CUDA_SUCCESS;
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, CUstream stream)
{
    FAKE_CALL(true);
    return queue_copy((rows_copy){to, from, bytes, bytes, bytes, 1}, true, stream);
}

int cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes, CUstream stream)
{
    FAKE_CALL(true);
    return queue_copy((rows_copy){to, from, bytes, bytes, bytes, 1}, false, stream);
}

static const char *address_of(const sr_cu_copy_end *end)
{
    const char *start = end->memory_type == CU_MEMORYTYPE_DEVICE ? end->device : end->host;
    return start + end->y * end->pitch + end->x_bytes;
}

int cuMemcpy2DAsync_v2(const sr_cu_copy *copy, CUstream stream)
{
    FAKE_CALL(true);
    const rows_copy rows = {(char *)address_of(&copy->to),
                            address_of(&copy->from),
                            copy->to.pitch,
                            copy->from.pitch,
                            copy->row_bytes,
                            copy->rows};
    return queue_copy(rows, copy->to.memory_type == CU_MEMORYTYPE_DEVICE, stream);
}
