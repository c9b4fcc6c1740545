/* Whole merges through the CUDA back end, on the fake driver. */
#include "support.h"

#include <stdio.h>
#include <string.h>

#include "bench/scenes/scenes.h"
#include "bench/simulator/simulator.h"

enum { WIDTH = 330, HEIGHT = 102, FRAMES = 3 };

typedef uint16_t picture[2 * HEIGHT][2 * WIDTH][3];

static sim_burst *shot;
static superres_frames *frames;
static picture on_cpu, on_gpu;

static superres_status merge(superres_context *context, picture pixels, superres_error *error)
{
    const superres_image image = {pixels, sizeof pixels[0], 2 * WIDTH, 2 * HEIGHT, SUPERRES_RGB16};
    superres_burst *burst = NULL;
    memset(pixels, 0, sizeof(picture));
    assert_non_null(context);
    superres_status status = superres_burst_create(context, frames, NULL, NULL, &burst, error);
    if (status == SUPERRES_OK)
        status = superres_burst_render(burst, 0, 0, &image, error);
    superres_burst_destroy(burst);
    return status;
}

static void assert_merges_as_the_cpu_does(superres_context *context, const char *machine)
{
    superres_error error;
    if (merge(context, on_gpu, &error) != SUPERRES_OK)
        fail_msg("with \"%s\": %s", machine, error.message);
    if (memcmp(on_gpu, on_cpu, sizeof on_cpu) != 0)
        fail_msg("with \"%s\" the picture differs from the CPU's", machine);
}

static void the_picture_is_the_cpus_whatever_the_machine(void **state)
{
    (void)state;
    static const char *const MACHINES[] = {"",
                                           "FAKE_CUDA_EAGER=0",
                                           "FAKE_CUDA_EAGER=1",
                                           "FAKE_CUDA_EAGER=2",
                                           "FAKE_CUDA_GPUS=laptop",
                                           "FAKE_CUDA_FAIL=cufftExec:6:2",
                                           "FAKE_CUDA_FAIL=cuMemHostRegister_v2:2"};
    for (size_t i = 0; i < COUNT_OF(MACHINES); i++) {
        const start_attempt attempt = start_cuda(MACHINES[i]);
        assert_merges_as_the_cpu_does(attempt.context, MACHINES[i]);
        if (i == 0)
            assert_merges_as_the_cpu_does(attempt.context, "the memory of an earlier burst");
        superres_context_destroy(attempt.context);
    }
}

static void a_small_limit_holds_and_changes_nothing(void **state)
{
    (void)state;
    start_attempt attempt = start_cuda("");
    assert_merges_as_the_cpu_does(attempt.context, "");
    superres_context_destroy(attempt.context);
    const uint64_t limit = fake_count().peak_device_bytes * 9 / 10;

    use_machine("");
    attempt = start_with((superres_context_options){.memory_limit = limit});
    assert_merges_as_the_cpu_does(attempt.context, "a limit");
    assert_in_range(fake_count().peak_device_bytes, 1, limit);
    superres_context_destroy(attempt.context);
}

static void an_integrated_gpu_shares_the_hosts_budget(void **state)
{
    (void)state;
    start_attempt attempt = start_cuda("FAKE_CUDA_GPUS=integrated");
    assert_in_range(attempt.info.device_budget, 1, attempt.info.host_budget);
    assert_merges_as_the_cpu_does(attempt.context, "an integrated GPU");
    superres_context_destroy(attempt.context);

    /* Under one limit, the frames and bands on the host leave it less than a card has. */
    const superres_context_options limited = {.memory_limit = fake_count().peak_device_bytes};
    uint64_t peaks[2];
    for (int i = 0; i < 2; i++) {
        use_machine(i ? "FAKE_CUDA_GPUS=integrated" : "");
        attempt = start_with(limited);
        assert_merges_as_the_cpu_does(attempt.context, "a limit");
        peaks[i] = fake_count().peak_device_bytes;
        superres_context_destroy(attempt.context);
    }
    assert_true(peaks[1] < peaks[0]);

    attempt = start_cuda("FAKE_CUDA_GPUS=cached"); /* the page cache holds all but 100 MB */
    assert_non_null(attempt.context);
    assert_in_range(attempt.info.device_budget, attempt.info.host_budget / 2,
                    attempt.info.host_budget);
    superres_context_destroy(attempt.context);
}

static void memory_taken_after_the_check_fails_early_with_figures(void **state)
{
    (void)state;
    const start_attempt attempt = start_cuda("");
    const int launches = fake_count().launches;
    fake_leave_free(100000);
    superres_error error;
    assert_int_equal(merge(attempt.context, on_gpu, &error), SUPERRES_ERROR_MEMORY);
    assert_mentions(error.message, " MB");
    assert_int_equal(fake_count().launches, launches);

    fake_leave_free(1000000000);
    assert_merges_as_the_cpu_does(attempt.context, "memory given back");
    superres_context_destroy(attempt.context);
}

static void a_fault_at_any_time_ends_the_merge_and_names_the_stage(void **state)
{
    (void)state;
    enum { MOMENTS = 7 };
    start_attempt attempt = start_cuda("");
    const int before = fake_count().launches;
    assert_merges_as_the_cpu_does(attempt.context, "");
    const int launches = fake_count().launches - before;
    superres_context_destroy(attempt.context);

    static const int CODES[] = {700, 701, 702, 719};
    for (int moment = 0; moment <= MOMENTS; moment++) {
        attempt = start_cuda("");
        char rule[64];
        snprintf(rule, sizeof rule, "cuLaunchKernel:%d:%d", CODES[moment % COUNT_OF(CODES)],
                 1 + (launches - 1) * moment / MOMENTS);
        fake_fail(rule);
        superres_error error;
        assert_int_equal(merge(attempt.context, on_gpu, &error), SUPERRES_ERROR_DEVICE);
        assert_mentions(error.message, ", during ");
        superres_context_destroy(attempt.context);
    }
}

static int merge_on_cpu(void **state)
{
    (void)state;
    const sim_recipe recipe = sim_default_recipe(scene_harbour, WIDTH, HEIGHT, FRAMES);
    shot = sim_shoot(&recipe);
    const start_attempt attempt =
        start_with((superres_context_options){.backend = SUPERRES_BACKEND_CPU});
    const bool merged = shot && superres_frames_create(NULL, &frames, NULL) == SUPERRES_OK &&
                        sim_add_frames(shot, frames, NULL) == SUPERRES_OK &&
                        merge(attempt.context, on_cpu, NULL) == SUPERRES_OK;
    superres_context_destroy(attempt.context);
    return merged && on_cpu[HEIGHT][WIDTH][SUPERRES_GREEN] > 0 ? 0 : -1;
}

static int release_burst(void **state)
{
    (void)state;
    superres_frames_destroy(frames);
    sim_burst_destroy(shot);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_picture_is_the_cpus_whatever_the_machine),
        cmocka_unit_test(a_small_limit_holds_and_changes_nothing),
        cmocka_unit_test(an_integrated_gpu_shares_the_hosts_budget),
        cmocka_unit_test(memory_taken_after_the_check_fails_early_with_figures),
        cmocka_unit_test(a_fault_at_any_time_ends_the_merge_and_names_the_stage)};
    return cmocka_run_group_tests(tests, merge_on_cpu, release_burst);
}
