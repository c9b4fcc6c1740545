/* The kernels as CPU loops. */
#ifndef SR_BACKEND_CPU_LOOPS_H
#define SR_BACKEND_CPU_LOOPS_H

#include "kernels/dialect.h"

/* Runs a kernel on a piece of its range: a strip, or a tile for all other shapes. */
typedef void sr_loop(const void *args, sr_tile piece);

/* A kernel's loop for an instruction set. */
#define SR_LOOP(name, isa) SR_JOIN_LOOP(name, isa)
#define SR_JOIN_LOOP(name, isa) sr_loop_##name##_##isa

#endif
