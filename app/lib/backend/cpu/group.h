/* One group of kernels as CPU loops, for one instruction set. The build names both. */
#include "backend/cpu/loops.h"

#include SR_GROUP_HEADER

/* The arguments are copied so that the compiler knows that no store changes them. */
#define STEPPED_LOOP(name, step)                                                                   \
    sr_loop SR_LOOP(name, SR_ISA);                                                                 \
    void SR_LOOP(name, SR_ISA)(const void *shared_args, sr_tile piece)                             \
    {                                                                                              \
        const sr_##name##_args args = *(const sr_##name##_args *)shared_args;                      \
        for (int y = piece.y; y < piece.y + piece.height; y++)                                     \
            for (int x = piece.x; x < piece.x + piece.width; x += (step))                          \
                sr_##name(&args, x, y, piece.z);                                                   \
    }
#define POINT_LOOP(unused, name) STEPPED_LOOP(name, 1)
#define RUN_LOOP(unused, name) STEPPED_LOOP(name, SR_LANES)
#define TILE_LOOP(unused, name)                                                                    \
    sr_loop SR_LOOP(name, SR_ISA);                                                                 \
    void SR_LOOP(name, SR_ISA)(const void *shared_args, sr_tile piece)                             \
    {                                                                                              \
        const sr_##name##_args args = *(const sr_##name##_args *)shared_args;                      \
        sr_##name(&args, piece);                                                                   \
    }
SR_GROUP(POINT_LOOP, RUN_LOOP, TILE_LOOP, TILE_LOOP, )
