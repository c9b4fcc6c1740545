#include "backend/cpu/loops.h"

/* The arguments are copied so that the compiler knows that no store changes them. */
#define STEPPED_LOOP(name, step)                                                                   \
    static void loop_##name(const void *shared_args, sr_tile piece)                                \
    {                                                                                              \
        const sr_##name##_args args = *(const sr_##name##_args *)shared_args;                      \
        for (int y = piece.y; y < piece.y + piece.height; y++)                                     \
            for (int x = piece.x; x < piece.x + piece.width; x += (step))                          \
                sr_##name(&args, x, y, piece.z);                                                   \
    }
#define POINT_LOOP(unused, name) STEPPED_LOOP(name, 1)
#define RUN_LOOP(unused, name) STEPPED_LOOP(name, SR_LANES)
#define TILE_LOOP(unused, name)                                                                    \
    static void loop_##name(const void *shared_args, sr_tile piece)                                \
    {                                                                                              \
        const sr_##name##_args args = *(const sr_##name##_args *)shared_args;                      \
        sr_##name(&args, piece);                                                                   \
    }
SR_KERNELS_BY_SHAPE(POINT_LOOP, RUN_LOOP, TILE_LOOP, TILE_LOOP, )

#define TABLE_ENTRY(name, ...) loop_##name,
const sr_loop SR_LOOP_TABLE[SR_KERNEL_COUNT] = {SR_KERNELS(TABLE_ENTRY)};
