/* test_kernels baseline|avx2|avx512|cuda: each kernel against ground truth, then whole merges
 * against the baseline's. */
#include "rig.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    static const char *const LEVELS[] = {[SUPERRES_CPU_BEST] = "cuda",
                                         [SUPERRES_CPU_BASELINE] = "baseline",
                                         [SUPERRES_CPU_AVX2] = "avx2",
                                         [SUPERRES_CPU_AVX512] = "avx512"};
    int level = 0;
    while (level < COUNT_OF(LEVELS) && (argc != 2 || strcmp(argv[1], LEVELS[level]) != 0))
        level++;
    if (level == COUNT_OF(LEVELS)) {
        fprintf(stderr, "usage: %s baseline|avx2|avx512|cuda\n", argv[0]);
        return 2;
    }
    tested_options = (superres_context_options){
        .size = sizeof tested_options,
        .backend = level == SUPERRES_CPU_BEST ? SUPERRES_BACKEND_CUDA : SUPERRES_BACKEND_CPU,
        .cpu_level = (superres_cpu_level)level};
    if (!open_rig())
        return 77;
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
    failures += count_untested_kernels();
    if (level != SUPERRES_CPU_BASELINE)
        failures += test_merges();
    close_rig();
    return failures > 0;
}
