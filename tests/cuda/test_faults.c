/* The back end at work while the driver misbehaves. The fake itself aborts on any leak or misuse.
 */
#include "support.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "api/context.h"
#include "backend/cuda/state.h"
#include "fake/internal.h"
#include "os/system.h"

enum { SIDE = 8, FLOATS = 2 * SIDE * SIDE, BYTES = FLOATS * sizeof(float), QUADS = FLOATS / 4 };

/* An impulse goes up, is copied and transformed, and comes down flat: every call is used. */
static superres_status transform_impulse(sr_backend *backend, float *host, float *device,
                                         superres_error *error)
{
    const sr_backend_ops *ops = backend->ops;
    memset(host, 0, BYTES);
    host[0] = 1;
    ops->upload(backend, SR_QUEUE_UPLOAD, &(sr_transfer){device, host, 0, 0, BYTES, 1});
    const sr_mark uploaded = ops->mark(backend, SR_QUEUE_UPLOAD);
    ops->await(backend, SR_QUEUE_COMPUTE, uploaded);
    const sr_copy_args args = {(sr_quad *)(device + FLOATS), (const sr_quad *)device, QUADS};
    ops->run(backend, SR_KERNEL_copy, &args, (sr_range){0, 0, QUADS, 1, 1});
    ops->fft(backend, device + FLOATS, SIDE, 1, false);
    ops->await(backend, SR_QUEUE_DOWNLOAD, ops->mark(backend, SR_QUEUE_COMPUTE));
    ops->download(backend, SR_QUEUE_DOWNLOAD, &(sr_transfer){host, device + FLOATS, 8, 8, 4, SIDE});
    const sr_mark done = ops->mark(backend, SR_QUEUE_DOWNLOAD);
    const superres_status status = ops->finish(backend, done, "the exercise", error);
    assert_true(ops->elapsed_ms(backend, uploaded, done) >= 0);
    for (int i = 0; i < SIDE && status == SUPERRES_OK; i++)
        assert_true(fabsf(host[2 * i] - 1) < 1e-6F);
    return status;
}

static superres_status exercise(superres_context *context, superres_error *error)
{
    sr_backend *backend = context->backend;
    float *host = superres_pinned_alloc(context, BYTES);
    float *device = backend->ops->allocate(backend, 2 * (size_t)BYTES);
    assert_non_null(host);
    const superres_status status = device ? transform_impulse(backend, host, device, error)
                                          : backend->ops->finish(backend, 0, "allocation", error);
    backend->ops->release(backend, device);
    superres_pinned_free(context, host);
    return status;
}

/* Gives whether the call was reached. */
static bool survive_failure(const char *machine, int code, int nth)
{
    char variables[128];
    snprintf(variables, sizeof variables, "%s FAKE_CUDA_FAIL=cu:%d:%d", machine, code, nth);
    start_attempt attempt = start_cuda(variables);
    if (attempt.context)
        attempt.status = exercise(attempt.context, &attempt.error);
    superres_context_destroy(attempt.context);
    if (attempt.status != SUPERRES_OK) {
        assert_true(attempt.status == SUPERRES_ERROR_DEVICE ||
                    attempt.status == SUPERRES_ERROR_MEMORY);
        /* A sentence before any code, and another for the remedy. */
        const char *message = attempt.error.message, *number = strstr(message, "CUDA error");
        assert_true(!number || number - message > 20);
        assert_true(strlen(message) > strcspn(message, "\n") + 20);
    }
    assert_int_equal(fake_count().contexts, 0);
    assert_int_equal(fake_count().device_bytes, 0);
    return fake_count().injected_failures > 0;
}

static void any_call_may_fail_with_any_error(void **state)
{
    (void)state;
    static const int CODES[] = {1,   2,   34,  46,  100, 101, 102, 201, 209, 218, 221, 222,
                                223, 400, 700, 701, 702, 709, 719, 802, 803, 804, 805, 999};
    /* Most calls look up a kernel, and those differ in nothing. */
    int first_lookups_end = 30, later_lookups = -3 * 4;
    for (int n = 0; n < sr_module_count; n++)
        first_lookups_end += sr_modules[n].is_occasional ? 0 : 1;
    for (int kernel = 0; kernel < SR_KERNEL_COUNT; kernel++)
        later_lookups += sr_modules[sr_module_of[kernel]].is_occasional ? 0 : 3;
    for (size_t i = 0; i < COUNT_OF(CODES); i++) {
        int nth = 1;
        while (survive_failure("", CODES[i], nth))
            nth += nth == first_lookups_end ? later_lookups : 1;
        assert_true(nth > first_lookups_end + later_lookups + 50);
    }
}

static void a_fault_ends_the_work_and_names_the_stage(void **state)
{
    (void)state;
    const start_attempt attempt = start_cuda("");
    fake_fail("cuEventSynchronize:700:1");
    superres_error error, later;
    assert_int_equal(exercise(attempt.context, &error), SUPERRES_ERROR_DEVICE);
    assert_diagnosis(&error, "the GPU faulted on an illegal address", "restarted");
    assert_mentions(error.message, "during the exercise");

    const int launches = fake_count().launches;
    assert_int_equal(exercise(attempt.context, &later), SUPERRES_ERROR_DEVICE);
    assert_string_equal(later.message, error.message);
    assert_int_equal(fake_count().launches, launches);
    superres_context_destroy(attempt.context);
}

static void ffts_move_to_the_cpu_when_cufft_fails(void **state)
{
    (void)state;
    static const char *const RULES[] = {"", "cufftMakePlan:2", "cufftExec:6"};
    for (size_t i = 0; i < COUNT_OF(RULES); i++) {
        const start_attempt attempt = start_cuda("");
        fake_fail(RULES[i]);
        assert_int_equal(exercise(attempt.context, NULL), SUPERRES_OK);
        assert_int_equal(exercise(attempt.context, NULL), SUPERRES_OK);
        assert_int_equal(fake_count().cufft_transforms, i == 0 ? 2 : 0);
        assert_int_equal(fake_count().injected_failures, i != 0);
        superres_context_destroy(attempt.context);
    }
}

static void ordinary_memory_serves_when_pinning_fails(void **state)
{
    (void)state;
    const start_attempt attempt =
        start_cuda("FAKE_CUDA_FAIL=cuMemHostRegister_v2:2 SUPERRES_NO_CUFFT=1");
    sr_backend *backend = attempt.context->backend;
    void *memory = superres_pinned_alloc(attempt.context, BYTES);
    assert_non_null(memory);
    assert_false(backend->ops->is_pinned(backend, memory));
    superres_pinned_free(attempt.context, memory);
    assert_int_equal(exercise(attempt.context, NULL), SUPERRES_OK);
    superres_context_destroy(attempt.context);
}

static int launches_for_a_tall_copy(const char *machine)
{
    const int rows = 60000 * sr_kernel_shapes[SR_KERNEL_copy].points_y;
    const start_attempt attempt = start_cuda(machine);
    sr_backend *backend = attempt.context->backend;
    sr_quad *from = backend->ops->allocate(backend, 2 * sizeof *from * rows);
    const sr_copy_args args = {from + rows, from, 1};
    const int before = fake_count().launches;
    backend->ops->run(backend, SR_KERNEL_copy, &args, (sr_range){0, 0, 1, rows, 1});
    backend->ops->release(backend, from);
    superres_context_destroy(attempt.context);
    return fake_count().launches - before;
}

static void launches_are_cut_only_under_a_watchdog(void **state)
{
    (void)state;
    assert_int_equal(launches_for_a_tall_copy("FAKE_CUDA_GPUS=large"), 1);
    assert_int_equal(fake_count().queries, 0);
    const int launches = launches_for_a_tall_copy("FAKE_CUDA_GPUS=laptop");
    assert_in_range(launches, 2, 10);
    assert_in_range(fake_count().queries, sr_is_windows * (launches - 1), sr_is_windows * launches);
}

static void one_thread_may_alternate_between_gpus(void **state)
{
    (void)state;
    use_machine("FAKE_CUDA_GPUS=large,medium");
    superres_context *contexts[3];
    for (int i = 0; i < 3; i++) {
        const superres_context_options options = {
            .backend = SUPERRES_BACKEND_CUDA, .use_device = true, .device = i % 2};
        contexts[i] = start_with(options).context;
    }
    for (int i = 0; i < 3; i++) {
        for (int j = i; j < 3; j++)
            assert_int_equal(exercise(contexts[j], NULL), SUPERRES_OK);
        superres_context_destroy(contexts[i]);
    }
}

static void assert_current(CUcontext expected)
{
    CUcontext current;
    assert_int_equal(cuCtxGetCurrent(&current), CUDA_SUCCESS);
    assert_ptr_equal(current, expected);
}

static void the_callers_context_stays_current(void **state)
{
    (void)state;
    /* None, the one that superres uses too, and another GPU's. */
    for (int device = -1; device < 2; device++) {
        use_machine("FAKE_CUDA_GPUS=large,medium");
        CUcontext callers = NULL;
        if (device >= 0)
            cuDevicePrimaryCtxRetain(&callers, device);
        cuCtxSetCurrent(callers);
        superres_context *context =
            start_with((superres_context_options){.backend = SUPERRES_BACKEND_CUDA}).context;
        assert_current(callers);
        assert_int_equal(exercise(context, NULL), SUPERRES_OK);
        assert_current(callers);
        fake_fail("cuLaunchKernel:700");
        assert_int_equal(exercise(context, NULL), SUPERRES_ERROR_DEVICE);
        assert_current(callers);
        superres_context_destroy(context);
        assert_current(callers);
        cuCtxSetCurrent(NULL);
        if (device >= 0)
            cuDevicePrimaryCtxRelease_v2(device);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_call_may_fail_with_any_error),
                                       cmocka_unit_test(a_fault_ends_the_work_and_names_the_stage),
                                       cmocka_unit_test(ffts_move_to_the_cpu_when_cufft_fails),
                                       cmocka_unit_test(ordinary_memory_serves_when_pinning_fails),
                                       cmocka_unit_test(launches_are_cut_only_under_a_watchdog),
                                       cmocka_unit_test(the_callers_context_stays_current),
                                       cmocka_unit_test(one_thread_may_alternate_between_gpus)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
