#include "rig.h"

#include <stdio.h>
#include <string.h>

#include "api/context.h"

enum { ARENA_BYTES = 24 << 20, GUARD_BYTES = 256, GUARD = 0xff, MOST_BUFFERS = 128 };

superres_context_options tested_options;
const superres_context_options BASELINE_OPTIONS = {.size = sizeof BASELINE_OPTIONS,
                                                   .backend = SUPERRES_BACKEND_CPU,
                                                   .cpu_level = SUPERRES_CPU_BASELINE};
const char XTRANS[] = "GGRGGBGGBGGRBRGRBGGGBGGRGGRGGBRBGBRG";

typedef struct {
    superres_context *context;
    char *memory;
} device;

static device tested, baseline;
static _Alignas(GUARD_BYTES) char arena[ARENA_BYTES];
static size_t used, guards[MOST_BUFFERS], pointers[MOST_BUFFERS]; /* offsets */
static int guard_count, pointer_count;
static uint32_t seed;
static bool launched[SR_KERNEL_COUNT];

static bool open_device(device *which, const superres_context_options *options)
{
    superres_error error;
    if (superres_context_create(options, &which->context, &error) != SUPERRES_OK) {
        printf("skipped: %s\n", error.message);
        return false;
    }
    sr_backend *backend = which->context->backend;
    which->memory = backend->ops->allocate(backend, ARENA_BYTES);
    assert_non_null(which->memory);
    return true;
}

void narrow_pieces(superres_context *context)
{
    if (context->backend->is_host)
        sr_cpu_narrow_pieces(context->backend, PIECE_WIDTH);
}

bool open_rig(void)
{
    if (!open_device(&tested, &tested_options))
        return false;
    narrow_pieces(tested.context);
    return open_device(&baseline, &BASELINE_OPTIONS);
}

static void close_device(const device *which)
{
    which->context->backend->ops->release(which->context->backend, which->memory);
    superres_context_destroy(which->context);
}

void close_rig(void)
{
    close_device(&tested);
    close_device(&baseline);
}

/* Reads as NaN, so that a value taken from here is noticed too. */
static void add_guard(void)
{
    const size_t end = (used + 2 * (size_t)GUARD_BYTES - 1) / GUARD_BYTES * GUARD_BYTES;
    assert_true(end <= ARENA_BYTES && guard_count < MOST_BUFFERS);
    memset(arena + used, GUARD, end - used);
    guards[guard_count++] = used;
    used = end;
}

int clear_rig(void **state)
{
    (void)state;
    used = 0;
    guard_count = pointer_count = 0;
    seed = 1;
    add_guard();
    return 0;
}

void *fresh(size_t bytes)
{
    char *start = arena + used;
    used += bytes;
    add_guard();
    return memset(start, 0, bytes);
}

sr_planes fresh_planes(int width, int height, int rim, int count)
{
    const int stride = width + 2 * rim, plane = stride * (height + 2 * rim);
    return (sr_planes){FRESH(float, (size_t)plane *count) + rim * stride + rim, stride, plane};
}

sr_grey_level fresh_grey(int width, int height, int frames)
{
    return (sr_grey_level){FRESH(float, (size_t)width *height *frames), (int64_t)width * height,
                           width, height};
}

sr_raw fresh_raw(const sr_mosaic *mosaic)
{
    const int stride = (mosaic->width * mosaic->channels + 1) / 2 * 2;
    return (sr_raw){.samples = FRESH(uint16_t, stride * mosaic->height),
                    .stride = stride,
                    .right = mosaic->width,
                    .bottom = mosaic->height,
                    .black = BLACK,
                    .white = WHITE,
                    .gain = 1.0f / (WHITE - BLACK)};
}

sr_flow fresh_flow(int width, int height, int frames, double dx, double dy, float gain)
{
    const int columns = width / SR_NODE_STEP + 4, rows = height / SR_NODE_STEP + 4;
    const sr_flow flow = {FRESH(sr_node, columns * rows * frames), columns, rows};
    EACH (n, columns * rows * frames)
        flow.nodes[n] =
            (sr_node){(int)lround(dx * SR_FLOW_ONE), (int)lround(dy * SR_FLOW_ONE), gain, 0};
    return flow;
}

void note_pointer(const void *place)
{
    assert_true(pointer_count < MOST_BUFFERS);
    pointers[pointer_count++] = (size_t)((const char *)place - arena);
}

static int period_of(const char *pattern)
{
    return (int)lround(sqrt((double)strlen(pattern)));
}

int color_of(const char *pattern, int x, int y)
{
    static const char NAMES[] = "RGB";
    const int period = period_of(pattern);
    const int column = (x % period + period) % period, row = (y % period + period) % period;
    return (int)(strchr(NAMES, pattern[row * period + column]) - NAMES);
}

sr_mosaic mosaic_of(const char *pattern, int width, int height)
{
    const int period = pattern ? period_of(pattern) : 1, planes = pattern ? 1 : 3;
    sr_mosaic mosaic = {.width = width,
                        .height = height,
                        .channels = planes,
                        .planes = planes,
                        .period_x = period,
                        .period_y = period,
                        .inverse_x = 1.0f / (float)period,
                        .inverse_y = 1.0f / (float)period};
    EACH_POINT (x, y, period, pattern ? period : 0)
        mosaic.colors[y / 2] |= (uint32_t)color_of(pattern, x, y) << (16 * (y % 2) + 2 * x);
    return mosaic;
}

/* If these eight bytes point into the buffers at `from`, they now point into those at `to`. */
static void move_pointer(char *place, const char *from, const char *to)
{
    uintptr_t address;
    memcpy(&address, place, sizeof address);
    if (address - (uintptr_t)from < used)
        address += (uintptr_t)to - (uintptr_t)from;
    memcpy(place, &address, sizeof address);
}

static void move_noted_pointers(const char *from, const char *to)
{
    EACH (n, pointer_count)
        move_pointer(arena + pointers[n], from, to);
}

static sr_backend *send(const device *to)
{
    sr_backend *backend = to->context->backend;
    move_noted_pointers(arena, to->memory);
    backend->ops->upload(backend, SR_QUEUE_COMPUTE,
                         &(sr_transfer){to->memory, arena, 0, 0, used, 1});
    move_noted_pointers(to->memory, arena);
    return backend;
}

static void fetch(void)
{
    sr_backend *backend = tested.context->backend;
    const sr_backend_ops *ops = backend->ops;
    ops->download(backend, SR_QUEUE_COMPUTE, &(sr_transfer){arena, tested.memory, 0, 0, used, 1});
    superres_error error;
    if (ops->finish(backend, ops->mark(backend, SR_QUEUE_COMPUTE), "a test", &error) != SUPERRES_OK)
        fail_msg("%s", error.message);
    move_noted_pointers(tested.memory, arena);
    EACH (buffer, guard_count)
        EACH (n, GUARD_BYTES)
            if ((unsigned char)arena[guards[buffer] + n] != GUARD)
                fail_msg("a kernel wrote past buffer %d, or before the next", buffer);
}

static void launch_on(const device *which, sr_kernel kernel, const void *args, size_t bytes,
                      sr_range range)
{
    _Alignas(max_align_t) char moved[4096];
    memcpy(moved, args, bytes);
    for (size_t at = 0; at + sizeof(void *) <= bytes; at += sizeof(void *))
        move_pointer(moved + at, arena, which->memory);
    sr_backend *backend = send(which);
    backend->ops->run(backend, kernel, moved, range);
}

void launch(sr_kernel kernel, const void *args, size_t bytes, sr_range range)
{
    launched[kernel] = true;
    launch_on(&baseline, kernel, args, bytes, range);
    launch_on(&tested, kernel, args, bytes, range);
    fetch();
}

void transform(sr_complex *images, int batch, bool inverse)
{
    sr_backend *backend = send(&tested);
    void *on_device = tested.memory + ((char *)images - arena);
    backend->ops->fft(backend, on_device, SR_THUMB, batch, inverse);
    fetch();
}

float baseline_of(const float *value)
{
    float other;
    memcpy(&other, baseline.memory + ((const char *)value - arena), sizeof other);
    return other;
}

static double scramble(uint32_t number)
{
    EACH (round, 3)
        number = (number ^ number >> 15) * 0x2c1b3c6dU;
    return (number >> 8) / (double)(1 << 24);
}

float uniform(double low, double high)
{
    return (float)(low + (high - low) * scramble(seed++));
}

/* A cubic B-spline through random knots. */
static double spline_weight(double distance)
{
    const double d = fabs(distance);
    return d < 1 ? (4 - 6 * d * d + 3 * d * d * d) / 6 : (2 - d) * (2 - d) * (2 - d) / 6;
}

double texture(double x, double y)
{
    double sum = 0;
    EACH_POINT (i, j, 4, 4) {
        const int column = (int)floor(x) - 1 + i, row = (int)floor(y) - 1 + j;
        sum += spline_weight(x - column) * spline_weight(y - row) *
               scramble((uint32_t)(row * 7919 + column + 1000000));
    }
    return sum;
}

int count_untested_kernels(void)
{
#define NAME(name, ...) #name,
    static const char *const NAMES[] = {SR_KERNELS(NAME)};
#undef NAME
    int count = 0;
    EACH (kernel, SR_KERNEL_COUNT) {
        if (!launched[kernel])
            printf("no case launches the kernel %s\n", NAMES[kernel]);
        count += !launched[kernel];
    }
    return count;
}
