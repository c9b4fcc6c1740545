/* On a real driver: no kernel runs on a buffer that is not where its arguments say. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "api/context.h"
#include "backend/opencl/state.h"

static superres_context *context;

static void a_moved_buffer_fails_the_work_and_stays_untouched(void **state)
{
    (void)state;
    enum { SHIFT = 16 };
    sr_backend *backend = context->backend;
    const sr_backend_ops *ops = backend->ops;
    sr_quad quads[4] = {{{1}}, {{2}}, {{3}}, {{4}}}, *device = ops->allocate(backend, sizeof quads);
    ops->upload(backend, SR_QUEUE_COMPUTE, &(sr_transfer){device, quads, 0, 0, sizeof quads, 1});

    sr_listed_block *buffer = ((sr_opencl *)backend)->buffers;
    buffer->start -= SHIFT;
    ops->run(backend, SR_KERNEL_copy, &(sr_copy_args){device + 1, device, 1},
             (sr_range){0, 0, 1, 1, 1});
    buffer->start += SHIFT;

    ops->download(backend, SR_QUEUE_COMPUTE, &(sr_transfer){quads, device, 0, 0, sizeof quads, 1});
    superres_error error;
    assert_int_equal(ops->finish(backend, 0, "the test", &error), SUPERRES_ERROR_DEVICE);
    assert_non_null(strstr(error.message, "had its memory moved by the driver during the test"));
    assert_int_equal(quads[1].words[0], 2);
    ops->release(backend, device);
}

int main(void)
{
    const superres_context_options options = {.size = sizeof options,
                                              .backend = SUPERRES_BACKEND_OPENCL};
    superres_opencl_info device = {.size = sizeof device};
    if (superres_machine_describe_opencl(0, &device, NULL) != SUPERRES_OK)
        return 77;
    if (superres_context_create(&options, &context, NULL) != SUPERRES_OK)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moved_buffer_fails_the_work_and_stays_untouched)};
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    superres_context_destroy(context);
    return failed;
}
