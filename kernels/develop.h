/* The last step: orientation, lens shading, colour and tone, and the caller's pixel format. */
#ifndef SR_KERNELS_DEVELOP_H
#define SR_KERNELS_DEVELOP_H

#include "kernels/local_tone.h"

/* As superres_format. */
enum { SR_RGB16, SR_RGB8, SR_RGB_FLOAT, SR_RGBA8 };

typedef struct {
    SR_GLOBAL const float *gains; /* [row][column][colour]; NULL for none */
    sr_placement placement;
} sr_shading_map;

typedef struct {
    SR_GLOBAL const float *from;        /* red of pixel (0, 0) */
    int32_t step_x, step_y, step_color; /* floats */
    int32_t format;
    SR_GLOBAL char *to;
    int64_t to_stride; /* bytes */
    sr_shading_map shading;
    sr_tone_map tone;
    float gains[3]; /* from the values read to camera RGB */
    float cut;      /* 0, or the value read that stands for the camera's white in every colour */
    sr_color_transform color;
} sr_develop_args;
SR_ASSERT_SIZE(sr_develop_args, (144 + sizeof(sr_color_transform) + 7) / 8 * 8);

SR_INLINE void sr_undo_shading(SR_CONSTANT sr_shading_map *map, int x, int y,
                               float rgb[3][SR_LANES])
{
    SR_EACH_LANE (lane) {
        const sr_among among = sr_place_pixel(&map->placement, x + lane, y);
        SR_UNROLL
        for (int c = 0; c < 3; c++)
            rgb[c][lane] *= sr_blend_nodes(map->gains, 3, c, &among);
    }
}

SR_INLINE int sr_quantize(float value, float top)
{
    return (int)(sr_clamp(value, 0, 1) * top + 0.5f);
}

SR_INLINE void sr_store_pixels(SR_GLOBAL char *row, int format, int x, int count,
                               float rgb[3][SR_LANES])
{
    SR_GLOBAL uint16_t *words = (SR_GLOBAL uint16_t *)row + 3 * (int64_t)x;
    SR_GLOBAL float *floats = (SR_GLOBAL float *)row + 3 * (int64_t)x;
    SR_GLOBAL uint8_t *bytes = (SR_GLOBAL uint8_t *)row + (format == SR_RGBA8 ? 4 : 3) * (int64_t)x;
#define SR_STORE_EACH(statement)                                                                   \
    SR_VECTORIZE                                                                                   \
    for (int n = 0; n < count; n++) {                                                              \
        SR_UNROLL                                                                                  \
        for (int c = 0; c < 3; c++)                                                                \
            (statement);                                                                           \
    }
    if (format == SR_RGB16) {
        SR_STORE_EACH(words[3 * n + c] = (uint16_t)sr_quantize(rgb[c][n], 65535))
    } else if (format == SR_RGB_FLOAT) {
        SR_STORE_EACH(floats[3 * n + c] = rgb[c][n])
    } else if (format == SR_RGB8) {
        SR_STORE_EACH(bytes[3 * n + c] = (uint8_t)sr_quantize(rgb[c][n], 255))
    } else {
        SR_STORE_EACH(
            (bytes[4 * n + c] = (uint8_t)sr_quantize(rgb[c][n], 255), bytes[4 * n + 3] = UINT8_MAX))
    }
#undef SR_STORE_EACH
}

SR_INLINE void sr_develop_run(SR_CONSTANT sr_develop_args *a, int x, int y, int count)
{
    float rgb[3][SR_LANES];
    SR_GLOBAL const float *from = a->from + (int64_t)y * a->step_y + (int64_t)x * a->step_x;
    SR_UNROLL
    for (int c = 0; c < 3; c++) {
        SR_GLOBAL const float *plane = from + (int64_t)c * a->step_color;
        if (a->step_x == 1 && count == SR_LANES) {
            SR_EACH_LANE (lane)
                rgb[c][lane] = plane[lane] * a->gains[c];
        } else {
            for (int lane = 0; lane < SR_LANES; lane++)
                rgb[c][lane] = plane[(int64_t)sr_imin(lane, count - 1) * a->step_x] * a->gains[c];
        }
    }
    SR_UNROLL
    for (int c = 0; c < 3; c++) {
        const float cut = a->cut * a->gains[c], white = a->color.is_camera ? a->color.gain : 1;
        if (cut > 0 && cut < 0.9f * white)
            SR_EACH_LANE (lane)
                rgb[c][lane] += (white - cut) * sr_ramp(rgb[c][lane], 0.97f * cut, cut);
    }
    if (a->shading.gains)
        sr_undo_shading(&a->shading, x, y, rgb);
    if (!a->color.is_camera)
        sr_apply_color(&a->color, &a->tone, x, y, rgb);
    sr_store_pixels(a->to + y * a->to_stride, a->format, x, count, rgb);
}

/* Tile; a point is a pixel of the output. */
SR_INLINE void sr_develop(SR_CONSTANT sr_develop_args *a, sr_tile tile)
{
    SR_GRID (run, j, (tile.width + SR_LANES - 1) / SR_LANES, tile.height, SR_TILE_W / SR_LANES,
             SR_TILE_H)
        sr_develop_run(a, tile.x + run * SR_LANES, tile.y + j,
                       sr_imin(SR_LANES, tile.width - run * SR_LANES));
}

#endif
