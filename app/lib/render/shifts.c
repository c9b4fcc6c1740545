#include "render/shifts.h"

#include <string.h>

enum { RUN = SR_GUIDE_RUN };

sr_shifting sr_lay_out_shifting(sr_arena *arena, superres_rect area, int frames)
{
    sr_shifting s = {.area = sr_grown(area, SR_SHIFT_REACH)};
    const int columns = sr_round_up(s.area.width / SR_PATCH, RUN), rows = s.area.height / SR_PATCH;
    s.guide = sr_arena_planes(arena, columns * SR_GUIDE_FLOATS, rows, 0, 1);
    s.rows = sr_arena_take(arena, sizeof *s.rows * rows * frames);
    s.found = sr_arena_planes(arena, columns, rows, SR_REFINE_REACH, SR_SPLIT_PLANES * frames);
    s.basis = sr_arena_planes(arena, columns, rows, 0, SR_BASIS_PLANES * frames);
    for (int n = 0; n < 2; n++)
        s.shifts[n] =
            sr_arena_planes(arena, columns, rows, SR_REFINE_REACH, SR_SHIFT_PLANES * frames);
    s.dense = sr_moved(s.found, SR_SHIFT_REACH / SR_PATCH, SR_SHIFT_REACH / SR_PATCH, 0);
    return s;
}

/* One frame's demosaic errs most in fine detail, just where a sample's place matters most; a solved
 * model far less. */
static void expect(const sr_pass *pass, sr_slots slots, const sr_shifting *s, sr_sight seen,
                   bool is_solved)
{
    const sr_noise noise = sr_mixed_noise(pass->analysis, pass->analysis->reference);
    const float error = is_solved ? SR_SOLVED_ERROR : 1;
    const int corner = -seen.density * SR_SHIFT_REACH;
    sr_expect_args args = {.picture = sr_planes_from(seen.rgb, corner, corner, 0),
                           .guide = s->guide,
                           .flow = pass->analysis->flow,
                           .frame_count = slots.end - slots.first,
                           .left = s->area.x,
                           .top = s->area.y,
                           .density = seen.density,
                           .noise = {(1 + error) * noise.scale, (1 + error) * noise.offset},
                           .alias = error * SR_GUIDE_ALIAS};
    memcpy(args.indices, slots.batch->indices + slots.first,
           args.frame_count * sizeof *args.indices);
    sr_launch(&pass->engine->device, SR_KERNEL_expect, &args,
              sr_extent(s->area.width, s->area.height, 1), 32 + 12 * seen.density * seen.density);
}

/* Lists the frames' rows on the device, and returns how many are busy: the restless ones, and those
 * that they read. The calm ones fill the list from its end. */
static int list_rows(const sr_pass *pass, sr_slots slots, const sr_shifting *s)
{
    enum { ROWS_AT_ONCE = 256, RIM = SR_PATCH * SR_REFINE_REACH };
    const int rows = s->area.height / SR_PATCH, frames = slots.end - slots.first;
    int busy_end = 0, calm_start = rows * frames;
    for (int first = 0; first < rows; first += ROWS_AT_ONCE) {
        int32_t busy[ROWS_AT_ONCE * SR_BATCH], calm[ROWS_AT_ONCE * SR_BATCH];
        int busy_count = 0, calm_count = 0;
        for (int row = first; row < sr_imin(first + ROWS_AT_ONCE, rows); row++) {
            const superres_rect near = {s->area.x, s->area.y + SR_PATCH * row - RIM, s->area.width,
                                        SR_PATCH + 2 * RIM};
            for (int n = 0; n < frames; n++)
                *(sr_frame_is_restless(pass->analysis, slots.batch->indices[slots.first + n], near)
                      ? &busy[busy_count++]
                      : &calm[calm_count++]) = row << SR_SLOT_BITS | n;
        }
        calm_start -= calm_count;
        sr_write_out(&pass->engine->device, s->rows + busy_end, busy, busy_count * sizeof *busy);
        sr_write_out(&pass->engine->device, s->rows + calm_start, calm, calm_count * sizeof *calm);
        busy_end += busy_count;
    }
    return busy_end;
}

typedef struct {
    sr_kernel kernel;
    int step;
    float bytes_per_patch;
    bool is_fine; /* a rough flow goes without it */
} step;

/* What they read beyond their patches adds up to no more than SR_SHIFT_REACH. */
static const step steps[] = {
    {SR_KERNEL_seed_shifts, 0, 24, false},  {SR_KERNEL_choose_shifts, 0, 56, false},
    {SR_KERNEL_weigh_shifts, 0, 68, false}, {SR_KERNEL_refine_shifts, 0, 48, false},
    {SR_KERNEL_choose_shifts, 1, 56, true}, {SR_KERNEL_weigh_shifts, 0, 68, true},
    {SR_KERNEL_refine_shifts, 0, 48, true}, {SR_KERNEL_weigh_shifts, 0, 68, true},
    {SR_KERNEL_refine_shifts, 1, 48, true}, {SR_KERNEL_split_patches, 0, 76, false}};

void sr_find_shifts(const sr_pass *pass, sr_slots slots, bool is_rough, const sr_model *model,
                    sr_sight seen, const sr_shifting *s)
{
    sr_engine *engine = pass->engine;
    const sr_analysis *analysis = pass->analysis;
    const int count = slots.end - slots.first;
    const bool is_solved = model->fine.origin != NULL;
    sr_enter_stage(&engine->device, SR_STAGE_SHIFT);
    sr_shifts_args args = {.mosaic = engine->mosaic,
                           .flow = analysis->flow,
                           .tracks = analysis->tracks,
                           .rows = s->rows,
                           .guide = s->guide,
                           .basis = s->basis,
                           .from = s->shifts[0],
                           .to = s->shifts[1],
                           .found = sr_moved(s->found, 0, 0, SR_SPLIT_PLANES * slots.first),
                           .left = s->area.x,
                           .top = s->area.y,
                           .columns = s->area.width / SR_PATCH,
                           .window = is_solved ? SR_SOLVED_WINDOW : 1,
                           .busy_count = list_rows(pass, slots, s),
                           .cut = pass->plan.cut};
    memcpy(args.balance, analysis->balance, sizeof args.balance);
    for (int n = 0; n < SR_PERIODS * SR_PERIODS; n++)
        args.colors[n] = sr_patch_colors(&engine->mosaic, n % SR_PERIODS, n / SR_PERIODS);
    for (int n = 0; n < count; n++) {
        const int index = args.indices[n] = slots.batch->indices[slots.first + n];
        args.frames[n] = slots.batch->windows[slots.first + n];
        args.poses[n] = sr_pose_of(&analysis->frames[index].motion, &engine->mosaic);
        args.ceilings[n] = sr_common_ceiling(analysis, index);
    }
    expect(pass, slots, s, seen, is_solved);
    for (size_t n = 0; n < sizeof steps / sizeof *steps; n++) {
        if (is_rough && steps[n].is_fine)
            continue;
        args.step = steps[n].step;
        const int rows = steps[n].kernel == SR_KERNEL_split_patches
                             ? s->area.height / SR_PATCH * count
                             : args.busy_count;
        sr_launch(&engine->device, steps[n].kernel, &args,
                  sr_extent(sr_round_up(args.columns, RUN), rows, 1), steps[n].bytes_per_patch);
        if (steps[n].kernel != SR_KERNEL_weigh_shifts) {
            const sr_planes newest = args.to;
            args.to = args.from;
            args.from = newest;
        }
    }
}
