/* Diagnoses that depend on the state of the system, which a fake driver cannot set. */
#include "support.h"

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
        {999, {.is_wsl = true}, "could not start under WSL2", "Windows"}};
    const sr_driver driver = {0};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const sr_cuda_failure failure = {&driver, .result = CASES[i].result, .call = "cuInit"};
        superres_error error;
        assert_int_equal(sr_diagnose_on(&CASES[i].system, &failure, &error), SUPERRES_ERROR_DEVICE);
        assert_diagnosis(&error, CASES[i].cause, CASES[i].remedy);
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

static void a_missing_driver_has_another_remedy_under_wsl(void **state)
{
    (void)state;
    superres_error error;
    sr_diagnose_missing_driver(&(sr_system_facts){0}, "the loader's words", "/wsl", &error);
    assert_diagnosis(&error, "no NVIDIA driver was found", "--gpus all");
    assert_mentions(error.message, "the loader's words");
    sr_diagnose_missing_driver(&(sr_system_facts){.is_wsl = true}, "", "/wsl", &error);
    assert_diagnosis(&error, "no NVIDIA driver was found", "comes from Windows");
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
        cmocka_unit_test(a_mismatch_shows_both_versions),
        cmocka_unit_test(a_missing_driver_has_another_remedy_under_wsl),
        cmocka_unit_test(a_ptx_header_names_its_driver)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
