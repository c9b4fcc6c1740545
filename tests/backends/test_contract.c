/* test_contract cuda|opencl: what backend.h promises, on whichever driver the loader finds; under
 * CUDA with cuFFT and without. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <superres/machine.h>

#include "api/context.h"

static superres_context *context;
static sr_backend *backend;
static const sr_backend_ops *ops;

static void finish(sr_queue queue)
{
    superres_error error;
    if (ops->finish(backend, ops->mark(backend, queue), "the test", &error) != SUPERRES_OK)
        fail_msg("%s", error.message);
}

static void upload(sr_queue queue, void *to, const void *from, size_t bytes)
{
    ops->upload(backend, queue, &(sr_transfer){to, from, bytes, bytes, bytes, 1});
}

static void download(sr_queue queue, void *to, const void *from, size_t bytes)
{
    ops->download(backend, queue, &(sr_transfer){to, from, bytes, bytes, bytes, 1});
}

static void strided_transfers_move_only_their_rows(void **state)
{
    (void)state;
    enum { ROWS = 7, ROW_BYTES = 13, SENT = 17, HELD = 32, RECEIVED = 15 };
    unsigned char sent[ROWS][SENT], received[ROWS][RECEIVED] = {0};
    for (int i = 0; i < ROWS * SENT; i++)
        sent[i / SENT][i % SENT] = (unsigned char)(i + 1);
    void *device = ops->allocate(backend, (size_t)ROWS * HELD);
    assert_int_equal((uintptr_t)device % 256, 0);
    ops->upload(backend, SR_QUEUE_UPLOAD,
                &(sr_transfer){device, sent, HELD, SENT, ROW_BYTES, ROWS});
    memset(sent, 0, sizeof sent); /* ordinary memory is done with */
    ops->download(backend, SR_QUEUE_UPLOAD,
                  &(sr_transfer){received, device, RECEIVED, HELD, ROW_BYTES, ROWS});
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < RECEIVED; x++)
            assert_int_equal(received[y][x], x < ROW_BYTES ? y * SENT + x + 1 : 0);
    ops->release(backend, device);
}

/* More rows than one launch can have, through all three queues. */
static void marks_order_the_queues(void **state)
{
    (void)state;
    enum { ROWS = 300001, BYTES = ROWS * sizeof(sr_quad) };
    sr_quad *host = superres_pinned_alloc(context, 2 * (size_t)BYTES);
    sr_quad *device = ops->allocate(backend, 2 * (size_t)BYTES);
    assert_true(ops->is_pinned(backend, host + ROWS));
    assert_false(ops->is_pinned(backend, &host));
    for (uint32_t i = 0; i < 2 * ROWS; i++)
        host[i] = (sr_quad){{i, 1, 2, 3}};

    upload(SR_QUEUE_UPLOAD, device, host, BYTES);
    ops->await(backend, SR_QUEUE_COMPUTE, ops->mark(backend, SR_QUEUE_UPLOAD));
    const sr_mark before = ops->mark(backend, SR_QUEUE_COMPUTE);
    const sr_copy_args args = {device + ROWS, device, 1};
    ops->run(backend, SR_KERNEL_copy, &args, (sr_range){0, 5, 1, 5, 1});
    ops->run(backend, SR_KERNEL_copy, &args, (sr_range){0, 0, 1, ROWS, 1});
    const sr_mark after = ops->mark(backend, SR_QUEUE_COMPUTE);
    ops->await(backend, SR_QUEUE_DOWNLOAD, after);
    download(SR_QUEUE_DOWNLOAD, host + ROWS, device + ROWS, BYTES);
    finish(SR_QUEUE_DOWNLOAD);

    assert_int_equal(memcmp(host, host + ROWS, BYTES), 0);
    assert_true(ops->elapsed_ms(backend, before, after) > 0);
    ops->release(backend, device);
    superres_pinned_free(context, host);
}

static void an_old_mark_has_really_passed(void **state)
{
    (void)state;
    int *host = superres_pinned_alloc(context, sizeof *host);
    void *device = ops->allocate(backend, sizeof *host);
    *host = 0;
    upload(SR_QUEUE_DOWNLOAD, device, &(int){42}, sizeof *host);
    download(SR_QUEUE_DOWNLOAD, host, device, sizeof *host);
    const sr_mark old = ops->mark(backend, SR_QUEUE_DOWNLOAD);
    for (int i = 0; i < SR_LIVE_MARKS; i++)
        ops->mark(backend, SR_QUEUE_COMPUTE);
    assert_int_equal(ops->finish(backend, old, "the test", NULL), SUPERRES_OK);
    assert_int_equal(*host, 42);
    ops->release(backend, device);
    superres_pinned_free(context, host);
}

static void running_out_of_memory_does_not_last(void **state)
{
    (void)state;
    assert_null(ops->allocate(backend, (size_t)1 << 44));
    finish(SR_QUEUE_COMPUTE);
}

/* Image i is an impulse at (i, 1), whose transform is a plane wave. */
static void check_fft(int side, int batch, bool inverse)
{
    const size_t floats = 2 * (size_t)side * side, bytes = floats * batch * sizeof(float);
    float *host = calloc(1, bytes), *device = ops->allocate(backend, bytes);
    for (int i = 0; i < batch; i++)
        host[i * floats + 2 * (side + i % side)] = 1;
    upload(SR_QUEUE_COMPUTE, device, host, bytes);
    ops->fft(backend, device, side, batch, inverse);
    download(SR_QUEUE_COMPUTE, host, device, bytes);
    finish(SR_QUEUE_COMPUTE);
    double worst = 0;
    for (int i = 0; i < batch; i++) {
        for (int at = 0; at<side * side; at += side> 8 ? 37 : 1) {
            const int u = at % side, v = at / side;
            const double phase = (inverse ? 2 : -2) * M_PI * (u * i + v) / side;
            const float *value = host + i * floats + 2 * at;
            const double distance = hypot(value[0] - cos(phase), value[1] - sin(phase));
            worst = distance > worst || isnan(distance) ? distance : worst;
        }
    }
    ops->release(backend, device);
    free(host);
    assert_true(worst < 1e-5);
}

static void ffts_are_right_at_any_size(void **state)
{
    (void)state;
    check_fft(2, 3, false);
    check_fft(64, 7, true);
    check_fft(128, 70, false); /* in two parts */
    check_fft(512, 1, true);
    for (int batch = 1; batch < 40; batch++) /* more than there are places for plans */
        check_fft(8, batch, batch % 2);
}

static void *measure(void *bandwidth)
{
    superres_context_measure_bandwidth(context, bandwidth, NULL);
    return NULL;
}

static void another_thread_may_take_over(void **state)
{
    (void)state;
    double bandwidth = 0;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, measure, &bandwidth), 0);
    pthread_join(thread, NULL);
    assert_true(bandwidth > 0);
    finish(SR_QUEUE_COMPUTE);
}

static bool has_cuda(void)
{
    superres_machine_info machine = {.size = sizeof machine};
    superres_machine_describe(&machine);
    superres_gpu_info gpu = {.size = sizeof gpu};
    for (int i = 0; i < machine.gpu_count && !gpu.usable; i++)
        superres_machine_describe_gpu(i, &gpu, NULL);
    if (!gpu.usable)
        printf("skipped: %s%s\n", machine.driver_problem, gpu.problem);
    return gpu.usable;
}

static bool has_opencl(void)
{
    superres_opencl_info device = {.size = sizeof device};
    superres_error error;
    for (int i = 0; !device.usable; i++)
        if (superres_machine_describe_opencl(i, &device, &error) != SUPERRES_OK) {
            printf("skipped: %s\n", i ? device.problem : error.message);
            break;
        }
    return device.usable;
}

int main(int argc, char **argv)
{
    const bool on_opencl = argc > 1 && strcmp(argv[1], "opencl") == 0;
    const struct CMUnitTest tests[] = {cmocka_unit_test(strided_transfers_move_only_their_rows),
                                       cmocka_unit_test(marks_order_the_queues),
                                       cmocka_unit_test(an_old_mark_has_really_passed),
                                       cmocka_unit_test(running_out_of_memory_does_not_last),
                                       cmocka_unit_test(ffts_are_right_at_any_size),
                                       cmocka_unit_test(another_thread_may_take_over)};
    const superres_context_options options = {.size = sizeof options,
                                              .backend = on_opencl ? SUPERRES_BACKEND_OPENCL
                                                                   : SUPERRES_BACKEND_CUDA,
                                              .memory_limit = 32000000};
    if (!(on_opencl ? has_opencl() : has_cuda()))
        return 77;
    int failed = 0;
    for (int round = 0; round < (on_opencl ? 1 : 2); round++) {
        setenv("SUPERRES_NO_CUFFT", round ? "1" : "0", true);
        superres_error error;
        if (superres_context_create(&options, &context, &error) != SUPERRES_OK) {
            puts(error.message);
            return 1;
        }
        backend = context->backend;
        ops = backend->ops;
        failed += cmocka_run_group_tests(tests, NULL, NULL);
        superres_context_destroy(context);
    }
    return failed;
}
