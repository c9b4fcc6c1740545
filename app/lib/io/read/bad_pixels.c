/* Mends the pixels that a DNG declares bad, from good neighbours of their colour. */
#include <math.h>
#include <stdlib.h>

#include "io/read/opcodes.h"

enum { REACH = 16 }; /* pixels */

bool sr_has_bad_pixels(const sr_opcodes *opcodes)
{
    for (int i = 0; i < opcodes->count; i++) {
        const sr_opcode *opcode = &opcodes->items[i];
        if (opcode->id == SR_FIX_BAD_CONSTANT || (opcode->boxes && opcode->count > 0))
            return true;
    }
    return false;
}

void sr_mark_bad_pixels(const sr_opcodes *opcodes, const uint16_t *stored, uint8_t *bad)
{
    const superres_frame_info *info = opcodes->info;
    const size_t width = (size_t)info->width, pixels = width * (size_t)info->height;
    for (int i = 0; i < opcodes->count; i++) {
        const sr_opcode *opcode = &opcodes->items[i];
        const uint32_t bad_value = opcode->bad_value;
        if (opcode->id == SR_FIX_BAD_CONSTANT && stored && info->channels == 1)
            for (size_t pixel = 0; pixel < pixels; pixel++)
                bad[pixel] |= stored[pixel] == bad_value;
        for (int n = 0; opcode->boxes && n < opcode->count; n++) {
            const sr_box box = opcode->boxes[n];
            for (int y = box.top; y < box.bottom; y++)
                memset(bad + y * width + box.left, 1, (size_t)(box.right - box.left));
        }
    }
}

typedef struct {
    const superres_frame_info *info;
    const uint8_t *bad;
    const uint16_t *samples; /* starting at one plane */
} flawed_plane;

typedef struct {
    float value, distance; /* 0 if there is no such neighbour */
} neighbour;

static neighbour nearest_good(const flawed_plane *plane, int x, int y, int step_x, int step_y)
{
    const superres_frame_info *info = plane->info;
    const int color = sr_color_at(info, x, y, 0);
    for (int steps = 1; steps <= REACH; steps++) {
        x += step_x;
        y += step_y;
        if (x < 0 || y < 0 || x >= info->width || y >= info->height)
            break;
        const size_t pixel = (size_t)y * info->width + x;
        if (!plane->bad[pixel] && sr_color_at(info, x, y, 0) == color)
            return (neighbour){plane->samples[pixel * info->channels],
                               (float)steps * (step_x && step_y ? sqrtf(2) : 1)};
    }
    return (neighbour){0, 0};
}

/* Interpolates along each of four lines, trusting most those that cross no edge. */
static float estimate(const flawed_plane *plane, int x, int y, float otherwise)
{
    static const int lines[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    const float one_sided_weight = 1e-15F;
    float sum = 0, total_weight = 0;
    for (int i = 0; i < 4; i++) {
        const neighbour a = nearest_good(plane, x, y, lines[i][0], lines[i][1]);
        const neighbour b = nearest_good(plane, x, y, -lines[i][0], -lines[i][1]);
        const float length = a.distance + b.distance;
        if (a.distance > 0 && b.distance > 0) {
            const float doubt = (fabsf(a.value - b.value) + 1) * length;
            sum += (a.value * b.distance + b.value * a.distance) / length / (doubt * doubt);
            total_weight += 1 / (doubt * doubt);
        } else if (length > 0) {
            sum += (a.value + b.value) * one_sided_weight;
            total_weight += one_sided_weight;
        }
    }
    return total_weight > 0 ? sum / total_weight : otherwise;
}

superres_status sr_mend_bad_pixels(const superres_frame_info *info, const uint8_t *bad,
                                   uint16_t *samples, sr_watch *watch, superres_error *error)
{
    for (int y = 0; y < info->height; y++) {
        const size_t start = (size_t)y * info->width;
        if (!memchr(bad + start, 1, (size_t)info->width))
            continue;
        SR_TRY(sr_watch_poll(watch, error));
        for (int x = 0; x < info->width; x++) {
            for (int c = 0; bad[start + x] && c < info->channels; c++) {
                const flawed_plane plane = {info, bad, samples + c};
                uint16_t *sample = samples + (start + x) * info->channels + c;
                *sample =
                    (uint16_t)sr_clamped(estimate(&plane, x, y, *sample) + 0.5, 0, UINT16_MAX);
            }
        }
    }
    return SUPERRES_OK;
}
