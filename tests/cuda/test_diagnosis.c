/* Diagnoses that depend on the state of the system, which a fake driver cannot set. */
#include "support.h"

#include <string.h>

#include "backend/cuda/diagnosis.h"
#include "backend/cuda/ptx.h"

static void one_code_is_told_apart_by_the_system(void **state)
{
    (void)state;
    static const struct {
        int result;
        sr_system_facts system;
        const char *cause, *remedy;
    } CASES[] = {
        {100, {.control_node = SR_NODE_MISSING}, "kernel module is not loaded", "modprobe nvidia"},
        {100, {.module_version = "580.65.06"}, "/dev/nvidiactl is missing", "--gpus all"},
        {100, {.control_node = SR_NODE_DENIED}, "may not open /dev/nvidiactl", "group"},
        {100, {.control_node = SR_NODE_WRITABLE}, "is running, but has no GPU", "nvidia-smi"},
        {100, {.is_wsl = true}, "no NVIDIA GPU is visible to WSL2", "install no Linux driver"},
        {999, {.uvm_node = SR_NODE_MISSING}, "nvidia_uvm kernel module is not loaded", "modprobe"},
        {999, {.uvm_node = SR_NODE_WRITABLE}, "as happens after a suspend", "modprobe"},
        {999, {.is_wsl = true}, "could not start under WSL2", "Windows"},
        {100, {.is_windows = true}, "is installed, but has no GPU", "Device Manager"},
        {100, {.is_windows = true, .visible_devices = ""}, "leaves no GPU visible", "Unset it"},
        {999, {.is_windows = true}, "the NVIDIA driver could not start", "Restart Windows"},
        {803, {.is_windows = true}, "nvcuda.dll does not match", "restart Windows"},
        {702, {.is_windows = true}, "the display watchdog of Windows (TDR)", "two seconds"},
        {719, {.is_windows = true}, "or Windows reset it", "Event Viewer"}};
    const sr_driver driver = {0};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const sr_cuda_failure failure = {&driver, .result = CASES[i].result, .call = "cuInit"};
        superres_error error;
        assert_int_equal(sr_diagnose_on(&CASES[i].system, &failure, &error), SUPERRES_ERROR_DEVICE);
        assert_diagnosis(&error, CASES[i].cause, CASES[i].remedy);
    }
}

static void no_remedy_on_windows_is_for_linux(void **state)
{
    (void)state;
    static const char *const WORDS[] = {"sudo", "/dev/", "ulimit", "dmesg", ".so", "LD_", "fork"};
    const sr_driver driver = {0};
    const sr_gpu gpu = {.capability = 86};
    for (int i = 2; i < 2000; i++) {
        const sr_cuda_failure failure = {&driver, i % 2 ? &gpu : NULL, .result = i / 2};
        if (failure.result == CUDA_ERROR_STUB_LIBRARY) /* only Linux has one */
            continue;
        superres_error error;
        sr_diagnose_on(&(sr_system_facts){.is_windows = true}, &failure, &error);
        for (size_t word = 0; word < COUNT_OF(WORDS); word++)
            if (strstr(error.message, WORDS[word]))
                fail_msg("%s", error.message);
    }
}

static void a_mismatch_shows_both_versions(void **state)
{
    (void)state;
    const sr_driver driver = {.path = "/usr/lib/libcuda.so.580.65.06"};
    const sr_cuda_failure failure = {&driver, .result = CUDA_ERROR_SYSTEM_DRIVER_MISMATCH};
    superres_error error;
    sr_diagnose_on(&(sr_system_facts){.module_version = "570.26"}, &failure, &error);
    assert_mentions(error.message, "libcuda.so.580.65.06");
    assert_mentions(error.message, "version is 570.26");
}

static void a_missing_driver_has_a_remedy_for_each_system(void **state)
{
    (void)state;
    superres_error error;
    sr_diagnose_missing_driver(&(sr_system_facts){0}, "the loader's words", "/wsl", &error);
    assert_diagnosis(&error, "no NVIDIA driver was found", "--gpus all");
    assert_mentions(error.message, "the loader's words");
    sr_diagnose_missing_driver(&(sr_system_facts){.is_wsl = true}, "", "/wsl", &error);
    assert_diagnosis(&error, "no NVIDIA driver was found", "comes from Windows");
    sr_diagnose_missing_driver(&(sr_system_facts){.is_windows = true}, "", NULL, &error);
    assert_diagnosis(&error, "no NVIDIA driver was found", "nvidia.com/drivers");
}

static void a_ptx_header_names_its_driver(void **state)
{
    (void)state;
    static const struct {
        const char *ptx;
        sr_ptx_needs needs;
    } CASES[] = {{"//\n.version 6.4\n.target sm_35\n", {64, 35, 10010, 418}},
                 {"//\n.version 9.0\n.target sm_75\n", {90, 75, 13000, 580}},
                 {"//\n.version 10.1\n.target sm_120a\n", {101, 120, 13040, 615}}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const sr_ptx_needs needs = sr_ptx_read_needs(CASES[i].ptx);
        assert_memory_equal(&needs, &CASES[i].needs, sizeof needs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_code_is_told_apart_by_the_system),
        cmocka_unit_test(no_remedy_on_windows_is_for_linux),
        cmocka_unit_test(a_mismatch_shows_both_versions),
        cmocka_unit_test(a_missing_driver_has_a_remedy_for_each_system),
        cmocka_unit_test(a_ptx_header_names_its_driver)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
