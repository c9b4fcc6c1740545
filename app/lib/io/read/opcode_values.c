/* The opcodes that change each value by itself. List 1 sees stored numbers; the others see black
 * at 0 and white at 1. */
#include "io/read/opcodes.h"

static bool is_curve(const sr_opcode *opcode)
{
    return opcode->id == SR_MAP_TABLE || opcode->id == SR_MAP_POLYNOMIAL;
}

static bool changes_values(const sr_opcode *opcode)
{
    return !opcode->deferred && (opcode->id == SR_FIX_VIGNETTE || opcode->id >= SR_MAP_TABLE);
}

/* Curves are defined from black up. Below, they go on straight, so that noise keeps its mean. */
static float map_by_table(const sr_opcode *opcode, float value)
{
    const float unit = opcode->list == 1 ? 1 : UINT16_MAX;
    const int index = sr_clamped(value * unit + 0.5F, 0, opcode->count - 1);
    return opcode->values[index] / unit + (value < 0 ? value : 0);
}

static float map_by_polynomial(const sr_opcode *opcode, float value)
{
    const int last = value < 0 && opcode->count > 2 ? 1 : opcode->count - 1;
    float sum = 0;
    for (int i = last; i >= 0; i--)
        sum = sum * value + opcode->values[i];
    return sum;
}

static float changed(const sr_opcode *opcode, float value, int x, int y, int plane)
{
    switch (opcode->id) {
    case SR_MAP_TABLE:
        return map_by_table(opcode, value);
    case SR_MAP_POLYNOMIAL:
        return map_by_polynomial(opcode, value);
    case SR_DELTA_PER_ROW:
        return value + opcode->values[(y - opcode->area.top) / opcode->row_pitch];
    case SR_DELTA_PER_COLUMN:
        return value + opcode->values[(x - opcode->area.left) / opcode->column_pitch];
    case SR_SCALE_PER_ROW:
        return value * opcode->values[(y - opcode->area.top) / opcode->row_pitch];
    case SR_SCALE_PER_COLUMN:
        return value * opcode->values[(x - opcode->area.left) / opcode->column_pitch];
    default:
        return value * sr_opcode_gain(opcode, x, y, plane);
    }
}

static void apply(const sr_opcode *opcode, const superres_frame_info *info, sr_span *span)
{
    const sr_box area = opcode->area;
    const int y = span->y, pitch = opcode->column_pitch;
    if (y < area.top || y >= area.bottom || (y - area.top) % opcode->row_pitch != 0)
        return;
    if (info->pattern_width == 0 && !sr_opcode_has_plane(opcode, span->plane))
        return;
    const int end = span->x + span->count < area.right ? span->x + span->count : area.right;
    const int steps_before = span->x > area.left ? (span->x - area.left + pitch - 1) / pitch : 0;
    for (int x = area.left + steps_before * pitch; x < end; x += pitch) {
        const int plane = sr_opcode_plane(opcode, info, x, y, span->plane);
        if (sr_opcode_has_plane(opcode, plane))
            span->values[x - span->x] = changed(opcode, span->values[x - span->x], x, y, plane);
    }
}

static void apply_to_stored(const void *user, sr_span *span)
{
    const sr_opcodes *opcodes = user;
    for (int i = 0; i < opcodes->count; i++)
        if (opcodes->items[i].list == 1 && changes_values(&opcodes->items[i]))
            apply(&opcodes->items[i], opcodes->info, span);
}

static void apply_to_linear(const void *user, sr_span *span)
{
    const sr_opcodes *opcodes = user;
    for (int i = 0; i < opcodes->count; i++)
        if (opcodes->items[i].list > 1 && changes_values(&opcodes->items[i]))
            apply(&opcodes->items[i], opcodes->info, span);
    if (opcodes->residue.gains)
        sr_apply_residue(opcodes, span);
}

void sr_opcodes_attach(const sr_opcodes *opcodes, sr_levels *levels)
{
    levels->stored.user = levels->linear.user = opcodes;
    if (opcodes->residue.gains)
        levels->linear.apply = apply_to_linear;
    for (int i = 0; i < opcodes->count; i++) {
        const sr_opcode *opcode = &opcodes->items[i];
        if (!changes_values(opcode))
            continue;
        if (opcode->list == 1) {
            levels->stored.apply = apply_to_stored;
        } else {
            levels->linear.apply = apply_to_linear;
            levels->linear.is_curve |= is_curve(opcode);
        }
    }
}
