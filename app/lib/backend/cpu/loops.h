/* The kernels as CPU loops. loops.c is compiled once for each instruction set. */
#ifndef SR_BACKEND_CPU_LOOPS_H
#define SR_BACKEND_CPU_LOOPS_H

#include "kernels/list.h"

/* Runs a kernel on a piece of its range: a strip, or a tile for all other shapes. */
typedef void (*sr_loop)(const void *args, sr_tile piece);

extern const sr_loop sr_loops_baseline[SR_KERNEL_COUNT];
extern const sr_loop sr_loops_avx2[SR_KERNEL_COUNT];
extern const sr_loop sr_loops_avx512[SR_KERNEL_COUNT];

#endif
