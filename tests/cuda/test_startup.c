/* Creating a context: the choice of a GPU, cuFFT, budgets, and each way of failing. */
#include "support.h"

#include <string.h>

#include "api/context.h"
#include "backend/cuda/ptx.h"

static const struct {
    const char *machine, *cause, *remedy, *figures;
} FAILURES[] = {
    {"FAKE_CUDA_FAIL=cu:34", "is the CUDA toolkit's stub", "`stubs`", "fake-cuda/libcuda.so.1"},
    {"CUDA_VISIBLE_DEVICES=", "leaves no GPU visible", "Unset it", "CUDA_VISIBLE_DEVICES=\"\""},
    {"CUDA_VISIBLE_DEVICES=7,0 FAKE_CUDA_GPUS=", "leaves no GPU visible", "Unset it", "\"7,0\""},
    {"FAKE_CUDA_FAIL=cuInit:101", "does not know the GPU", "--device", "error 101 from cuInit"},
    {"FAKE_CUDA_FAIL=cuInit:803", "does not match the kernel module", "reboot", "libcuda.so.1"},
    {"FAKE_CUDA_FAIL=cuInit:804", "does not cover this GPU", "`compat`", "libcuda.so.1"},
    {"FAKE_CUDA_FAIL=cuInit:802", "is not running", "nvidia-fabricmanager", "802"},
    {"FAKE_CUDA_FAIL=cuDevicePrimaryCtxRetain:102", "has no licence", "nvidia-gridd", "102"},
    {"FAKE_CUDA_FAIL=cuInit:805", "(MPS) cannot be reached", "nvidia-cuda-mps-control", "805"},
    {"FAKE_CUDA_FAIL=cuInit:3", "could not start in this process", "forked", "cuInit"},
    {"FAKE_CUDA_FAIL=cuInit:304", "the operating system refused", "/dev/nvidia", "304"},
    {"FAKE_CUDA_FAIL=cuInit:2", "out of memory or address space", "ulimit -v", "cuInit"},
    {"FAKE_CUDA_GPUS=prohibited", "is prohibited", "administrator", "Fake Prohibited"},
    {"FAKE_CUDA_GPUS=taken", "is in exclusive compute mode", "Wait", "error 46"},
    {"FAKE_CUDA_GPUS=taken FAKE_CUDA_FAIL=cuDevicePrimaryCtxRetain:101",
     "is in exclusive compute mode", "Wait", "error 101"},
    {"FAKE_CUDA_FAIL=cuDevicePrimaryCtxRetain:46", "is busy or unavailable", "Wait", "Fake Large"},
    {"FAKE_CUDA_FAIL=cuModuleLoad:222", "is too old for the kernels", "Upgrade", "the real cause"},
    {"FAKE_CUDA_FAIL=cuModuleLoad:209", "could not compile the kernels", "Upgrade", "has 9.0"},
    {"FAKE_CUDA_FAIL=cuModuleLoad:221", "libnvidia-ptxjitcompiler.so.1, is missing", "install", ""},
    {"FAKE_CUDA_FAIL=cuModuleLoad:223", "is switched off", "CUDA_DISABLE_PTX_JIT", "223"},
    {"FAKE_CUDA_FAIL=cuModuleGetFunction:500", "lacks a kernel", "report", "sr_copy_entry"},
    {"FAKE_CUDA_FAIL=cuLaunchKernel:702", "the display watchdog", "without a display", "702"},
    {"FAKE_CUDA_FAIL=cuLaunchKernel:700", "the GPU faulted", "restarted",
     "during the trial launch"},
    {"FAKE_CUDA_FAIL=cuMemcpyDtoH:719", "the GPU faulted", "restarted", "during the trial launch"},
    {"FAKE_CUDA_FAIL=cuLaunchKernel:701", "do not fit this GPU", "report", "sr_copy_entry"},
    {"FAKE_CUDA_QUIRK=few-threads", "does not match its launch", "report", "threads a block"},
    {"FAKE_CUDA_FAIL=cuStreamCreate:201", "has no CUDA context", "report", "cuStreamCreate"},
    {"FAKE_CUDA_FAIL=cuMemGetInfo:709", "was destroyed while in use", "report", "709"},
    {"FAKE_CUDA_FAIL=cuLaunchKernel:400", "handle is dead", "report", "400"},
    {"FAKE_CUDA_FAIL=cuDevicePrimaryCtxRetain:2", "is out of memory", "Close", "80000 MB"},
    {"FAKE_CUDA_GPUS=full", "is out of memory", "Close",
     "160 MB are needed, and 99 MB of its 80000"},
    {"FAKE_CUDA_QUIRK=wrong-results", "a wrong result in the trial launch", "JIT cache", ""},
    {"FAKE_CUDA_FAIL=cuDeviceGetName:12345", "the NVIDIA driver failed", "nvidia-smi",
     "own words"}};

static void each_failure_has_its_cause_and_remedy(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(FAILURES); i++) {
        const start_attempt attempt = start_cuda(FAILURES[i].machine);
        assert_int_equal(attempt.status, strstr(FAILURES[i].cause, "out of memory")
                                             ? SUPERRES_ERROR_MEMORY
                                             : SUPERRES_ERROR_DEVICE);
        assert_diagnosis(&attempt.error, FAILURES[i].cause, FAILURES[i].remedy);
        assert_mentions(attempt.error.message, FAILURES[i].figures);
        assert_int_equal(fake_count().contexts, 0);
    }
}

static void auto_takes_the_cpu_and_gives_the_cause_in_one_line(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(FAILURES); i++) {
        use_machine(FAILURES[i].machine);
        const start_attempt attempt = start_with((superres_context_options){0});
        assert_int_equal(attempt.info.backend, SUPERRES_BACKEND_CPU);
        assert_mentions(attempt.info.fallback_reason, FAILURES[i].cause);
        assert_null(strchr(attempt.info.fallback_reason, '\n'));
        superres_context_destroy(attempt.context);
    }
}

/* The ImageStackAlignator report, on a GTX 960M. */
static void driver_older_than_the_ptx(void **state)
{
    (void)state;
    start_attempt attempt = start_cuda("FAKE_CUDA_GPUS=laptop FAKE_CUDA_VERSION=8000");
    assert_diagnosis(&attempt.error, "is too old for the kernels", "Upgrade the driver to 384");
    assert_mentions(attempt.error.message, "runs CUDA 8.0, and PTX 6.0 needs CUDA 9.0");

    /* That user's own driver is new enough for these kernels. */
    attempt = start_cuda("FAKE_CUDA_GPUS=laptop FAKE_CUDA_VERSION=10000");
    assert_int_equal(attempt.status, SUPERRES_OK);
    superres_context_destroy(attempt.context);
}

/* The GVDB report, on devices of 3.0 and 5.0. */
static void ptx_target_above_the_device(void **state)
{
    (void)state;
    start_attempt attempt = start_cuda("FAKE_CUDA_GPUS=kepler");
    assert_diagnosis(&attempt.error, "is too old: it has compute capability", "--backend cpu");
    assert_mentions(attempt.error.message, "3.0, and the kernels need 5.0");

    attempt = start_cuda("FAKE_CUDA_GPUS=laptop");
    assert_int_equal(attempt.status, SUPERRES_OK);
    superres_context_destroy(attempt.context);
}

/* The pbrt-v4 report, where the first line of the log misled. */
static void debug_ptx_and_a_log_cut_short(void **state)
{
    (void)state;
    for (int n = 0; n < sr_module_count; n++) {
        assert_null(strstr(sr_modules[n].ptx, ", debug"));
        assert_null(strstr(sr_modules[n].ptx, ".debug_info"));
    }
    const start_attempt attempt = start_cuda("FAKE_CUDA_FAIL=cuModuleLoad:218");
    assert_diagnosis(&attempt.error, "could not compile the kernels", "a harmless remark\n");
    assert_mentions(attempt.error.message, "line 77; error   : the real cause");
}

static superres_cufft_info cufft_of(const start_attempt *attempt)
{
    superres_cufft_info cufft = {.size = sizeof cufft};
    assert_int_equal(attempt->status, SUPERRES_OK);
    assert_int_equal(superres_context_describe_cufft(attempt->context, &cufft, NULL), SUPERRES_OK);
    superres_context_destroy(attempt->context);
    return cufft;
}

/* The managedCuda report. */
static void library_not_on_the_search_path(void **state)
{
    (void)state;
    const start_attempt attempt = start_cuda("FAKE_CUDA_VERSION=11080");
    const superres_cufft_info cufft = cufft_of(&attempt);
    assert_int_equal(cufft.version, 0);
    assert_mentions(cufft.problem, "no suitable cuFFT was found");
    assert_mentions(cufft.problem, "libcufft.so.10, of CUDA 11, suits");
    assert_mentions(cufft.sought, "fake-cuda/libcufft.so.10: file too short");
    assert_mentions(cufft.sought, "\n/nonexistent/lib64/libcufft.so.10: not found");
    assert_string_equal(attempt.heard, "");
}

/* The llvm-ptx-samples report. */
static void arguments_of_another_size_than_the_kernel_takes(void **state)
{
    (void)state;
    const start_attempt attempt = start_cuda("FAKE_CUDA_QUIRK=narrow-pointers");
    assert_diagnosis(&attempt.error, "does not match its launch", "rebuild");
    assert_mentions(attempt.error.message, "24 bytes of arguments, where it takes 16");
}

static void cufft_is_chosen_by_driver_and_gpu(void **state)
{
    (void)state;
    start_attempt attempt = start_cuda("");
    superres_cufft_info cufft = cufft_of(&attempt);
    assert_int_equal(cufft.version, 12000);
    assert_mentions(cufft.path, "fake-cuda/libcufft.so.12");
    assert_string_equal(cufft.problem, "");

    const char *const too_old[] = {"FAKE_CUDA_GPUS=laptop", "FAKE_CUDA_VERSION=12040"};
    for (size_t i = 0; i < COUNT_OF(too_old); i++) {
        attempt = start_cuda(too_old[i]);
        cufft = cufft_of(&attempt);
        assert_null(strstr(cufft.sought, "libcufft.so.12"));
        assert_mentions(cufft.problem, "libcufft.so.11, of CUDA 12, suits");
    }

    attempt = start_cuda("SUPERRES_NO_CUFFT=1");
    assert_string_equal(cufft_of(&attempt).sought, "");
}

static void a_cufft_older_than_the_gpu_is_left_alone(void **state)
{
    (void)state;
    static const struct {
        const char *machine;
        int version;
        const char *sought, *remedy;
    } CASES[] = {
        {"FAKE_CUDA_GPUS=blackwell FAKE_CUFFT_VERSION=11300", 0, "older than this GPU",
         "of CUDA 13"},
        {"FAKE_CUDA_GPUS=blackwell FAKE_CUFFT_VERSION=11303", 11303, "loaded", ""},
        {"FAKE_CUDA_GPUS=large FAKE_CUFFT_VERSION=10702", 0, "older than this GPU", "of CUDA 13"},
        {"FAKE_CUDA_GPUS=medium FAKE_CUFFT_VERSION=10702", 10702, "loaded", ""},
        {"FAKE_CUDA_GPUS=future", 0, "", "upgrade superres"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const start_attempt attempt = start_cuda(CASES[i].machine);
        const superres_cufft_info cufft = cufft_of(&attempt);
        assert_int_equal(cufft.version, CASES[i].version);
        assert_mentions(cufft.sought, CASES[i].sought);
        assert_mentions(cufft.problem, CASES[i].remedy);
    }
}

static void what_only_slows_the_work_is_a_warning(void **state)
{
    (void)state;
    static const char *const CASES[][3] = {
        {"FAKE_CUDA_FAIL=cufftMakePlan:5", "does not work with this GPU",
         "libcufft.so.12, of CUDA"},
        {"FAKE_CUDA_FAIL=cufftMakePlan:2", "ran out of GPU memory", "run on the CPU"},
        {"FAKE_CUDA_FAIL=cufftCreate:17", "libnvJitLink", "run on the CPU"},
        {"CUDA_CACHE_DISABLE=1", "CUDA_CACHE_DISABLE is set", "unset it"},
        {"CUDA_CACHE_PATH=/dev/null/cache", "/dev/null/cache cannot be written",
         "CUDA_CACHE_PATH"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const start_attempt attempt = start_cuda(CASES[i][0]);
        assert_int_equal(attempt.status, SUPERRES_OK);
        assert_mentions(attempt.heard, "warning: ");
        assert_mentions(attempt.heard, CASES[i][1]);
        assert_mentions(attempt.heard, CASES[i][2]);
        superres_context_destroy(attempt.context);
    }
}

static void a_slow_compilation_is_announced(void **state)
{
    (void)state;
    const start_attempt attempt = start_cuda("FAKE_CUDA_QUIRK=cold-cache");
    assert_mentions(attempt.heard, "note: Compiling the kernels for Fake Large");
    superres_context_destroy(attempt.context);
}

static superres_status launch_nothing(superres_context *context, sr_kernel kernel,
                                      superres_error *error)
{
    context->backend->ops->run(context->backend, kernel, NULL, (sr_range){0});
    return context->backend->ops->finish(context->backend, 0, "the test", error);
}

static void an_occasional_module_is_loaded_once_when_needed(void **state)
{
    (void)state;
    superres_context *context = start_cuda("").context;
    const int at_first = fake_count().modules;
    superres_error error;
    assert_int_equal(launch_nothing(context, SR_KERNEL_vote, &error), SUPERRES_OK);
    assert_int_equal(launch_nothing(context, SR_KERNEL_elect, &error), SUPERRES_OK);
    assert_int_equal(fake_count().modules, at_first + 1);
    fake_fail("cuModuleLoad:218");
    assert_int_equal(launch_nothing(context, SR_KERNEL_search, &error), SUPERRES_ERROR_DEVICE);
    assert_diagnosis(&error, "could not compile the kernels", "the real cause");
    superres_context_destroy(context);

    use_machine("");
    context = start_with((superres_context_options){.loads_everything = true}).context;
    assert_int_equal(fake_count().modules, sr_module_count);
    superres_context_destroy(context);
}

static void the_best_usable_gpu_is_taken(void **state)
{
    (void)state;
    static const char *const CASES[][3] = {
        {"FAKE_CUDA_GPUS=laptop,large,medium", "Fake Large", ""},
        {"FAKE_CUDA_GPUS=kepler,prohibited,laptop", "Fake GTX 960M", ""},
        {"FAKE_CUDA_GPUS=laptop,taken,medium", "Fake Medium", "GPU 1 is passed over for GPU 2"},
        {"FAKE_CUDA_GPUS=full,medium", "Fake Medium", "Fake Full is out of memory"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        use_machine(CASES[i][0]);
        const start_attempt attempt = start_with((superres_context_options){0});
        assert_int_equal(attempt.info.backend, SUPERRES_BACKEND_CUDA);
        assert_string_equal(attempt.info.device_name, CASES[i][1]);
        assert_string_equal(attempt.info.fallback_reason, "");
        assert_mentions(attempt.heard, CASES[i][2]);
        assert_int_equal(fake_count().contexts, 1);
        superres_context_destroy(attempt.context);
    }
    const start_attempt none = start_cuda("FAKE_CUDA_GPUS=kepler,taken");
    assert_diagnosis(&none.error, "is in exclusive compute mode", "GPU 0 be used: Fake Kepler");
}

static void a_gpu_can_be_named(void **state)
{
    (void)state;
    use_machine("FAKE_CUDA_GPUS=large,laptop");
    superres_context_options options = {
        .backend = SUPERRES_BACKEND_CUDA, .use_device = true, .device = 1};
    start_attempt attempt = start_with(options);
    assert_string_equal(attempt.info.device_name, "Fake GTX 960M");
    superres_context_destroy(attempt.context);

    options.device = 2;
    attempt = start_with(options);
    assert_diagnosis(&attempt.error, "there is no GPU", "0: Fake Large\n  1: Fake GTX 960M");
    options.device = -1;
    assert_int_equal(start_with(options).status, SUPERRES_ERROR_ARGUMENT);
}

static void the_cpu_back_end_leaves_the_driver_alone(void **state)
{
    (void)state;
    use_machine("");
    const start_attempt attempt =
        start_with((superres_context_options){.backend = SUPERRES_BACKEND_CPU});
    assert_int_equal(attempt.info.backend, SUPERRES_BACKEND_CPU);
    assert_string_equal(attempt.info.fallback_reason, "");
    assert_int_equal(attempt.info.device_budget, attempt.info.host_budget);
    assert_int_equal(fake_count().calls, 0);
    superres_context_destroy(attempt.context);
}

static void the_budget_is_the_limit_or_what_is_free(void **state)
{
    (void)state;
    static const uint64_t CASES[][3] = {{0, 1500000000, 1600000000},
                                        {8000000000, 1500000000, 1600000000},
                                        {200000000, 190000000, 195000000}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        use_machine("FAKE_CUDA_GPUS=laptop"); /* 1700 MB are free */
        const start_attempt attempt =
            start_with((superres_context_options){.memory_limit = CASES[i][0]});
        assert_in_range(attempt.info.device_budget, CASES[i][1], CASES[i][2]);
        superres_context_destroy(attempt.context);
    }
}

static void the_survey_lists_gpus_without_a_context(void **state)
{
    (void)state;
    use_machine("FAKE_CUDA_GPUS=kepler,laptop FAKE_CUDA_FAIL=cuDevicePrimaryCtxRetain:999");
    superres_machine_info machine = {.size = sizeof machine};
    superres_machine_describe(&machine);
    assert_int_equal(machine.gpu_count, 2);
    assert_int_equal(machine.driver_version, 13000);
    assert_string_equal(machine.driver_problem, "");

    superres_gpu_info gpu = {.size = sizeof gpu};
    assert_int_equal(superres_machine_describe_gpu(0, &gpu, NULL), SUPERRES_OK);
    assert_false(gpu.usable);
    assert_mentions(gpu.problem, "Fake Kepler is too old");
    assert_int_equal(superres_machine_describe_gpu(1, &gpu, NULL), SUPERRES_OK);
    assert_true(gpu.usable && gpu.has_watchdog);
    assert_int_equal(gpu.capability, 50);
    assert_int_equal(gpu.total_memory, 2000000000);
    assert_int_equal(superres_machine_describe_gpu(2, &gpu, NULL), SUPERRES_ERROR_DEVICE);
    assert_int_equal(fake_count().injected_failures, 0);
}

int main(void)
{
    if (sr_ptx_read_needs(sr_ptx).target != 50)
        return 77; /* a build by nvcc, which the fake's older GPUs cannot run */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_failure_has_its_cause_and_remedy),
        cmocka_unit_test(auto_takes_the_cpu_and_gives_the_cause_in_one_line),
        cmocka_unit_test(driver_older_than_the_ptx),
        cmocka_unit_test(ptx_target_above_the_device),
        cmocka_unit_test(debug_ptx_and_a_log_cut_short),
        cmocka_unit_test(library_not_on_the_search_path),
        cmocka_unit_test(arguments_of_another_size_than_the_kernel_takes),
        cmocka_unit_test(cufft_is_chosen_by_driver_and_gpu),
        cmocka_unit_test(a_cufft_older_than_the_gpu_is_left_alone),
        cmocka_unit_test(what_only_slows_the_work_is_a_warning),
        cmocka_unit_test(a_slow_compilation_is_announced),
        cmocka_unit_test(an_occasional_module_is_loaded_once_when_needed),
        cmocka_unit_test(the_best_usable_gpu_is_taken),
        cmocka_unit_test(a_gpu_can_be_named),
        cmocka_unit_test(the_cpu_back_end_leaves_the_driver_alone),
        cmocka_unit_test(the_budget_is_the_limit_or_what_is_free),
        cmocka_unit_test(the_survey_lists_gpus_without_a_context)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
