/* test_kernels baseline|avx2|avx512|cuda|opencl [CASES]: each kernel against ground truth, then
 * whole merges against the baseline's. CASES is a pattern of names, with * and ?. */
#include "rig.h"

#include <stdio.h>
#include <string.h>
#include <superres/machine.h>

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        superres_backend backend;
        superres_cpu_level level;
    } WAYS[] = {{"baseline", SUPERRES_BACKEND_CPU, SUPERRES_CPU_BASELINE},
                {"avx2", SUPERRES_BACKEND_CPU, SUPERRES_CPU_AVX2},
                {"avx512", SUPERRES_BACKEND_CPU, SUPERRES_CPU_AVX512},
                {"cuda", SUPERRES_BACKEND_CUDA, SUPERRES_CPU_BEST},
                {"opencl", SUPERRES_BACKEND_OPENCL, SUPERRES_CPU_BEST}};
    int way = 0;
    while (way < COUNT_OF(WAYS) && (argc < 2 || strcmp(argv[1], WAYS[way].name) != 0))
        way++;
    if (way == COUNT_OF(WAYS)) {
        fprintf(stderr, "usage: %s baseline|avx2|avx512|cuda|opencl [CASES]\n", argv[0]);
        return 2;
    }
    const superres_cpu_level level = WAYS[way].level;
    tested_options = (superres_context_options){
        .size = sizeof tested_options, .backend = WAYS[way].backend, .cpu_level = level};
    superres_opencl_info device = {.size = sizeof device};
    if (!open_rig()) /* a driver that is there and fails its trial is no skip */
        return WAYS[way].backend == SUPERRES_BACKEND_OPENCL &&
                       superres_machine_describe_opencl(0, &device, NULL) == SUPERRES_OK &&
                       device.usable
                   ? 1
                   : 77;
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    int failures = test_frames();
    failures += test_light();
    failures += test_alignment();
    failures += test_shifting();
    failures += test_gathering();
    failures += test_shake();
    failures += test_solve();
    failures += test_network();
    failures += test_modes();
    failures += test_finishing();
    failures += argc > 2 ? 0 : count_untested_kernels();
    if (level != SUPERRES_CPU_BASELINE)
        failures += test_merges();
    close_rig();
    return failures > 0;
}
