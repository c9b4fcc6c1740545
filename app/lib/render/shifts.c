#include "render/shifts.h"

#include <string.h>

enum { RUN = 32 };

sr_shifting sr_lay_out_shifting(sr_arena *arena, superres_rect area, int frames)
{
    sr_shifting s = {.area = sr_grown(area, SR_SHIFT_REACH)};
    const int columns = sr_round_up(s.area.width / SR_PATCH, RUN), rows = s.area.height / SR_PATCH;
    s.guide = sr_arena_planes(arena, columns, rows, 0, SR_PATCH_PIXELS * SR_EXPECTATION_PLANES);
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
static void expect(const sr_pass *pass, const sr_shifting *s, sr_sight seen, bool is_solved,
                   int frames)
{
    const sr_noise noise = sr_mixed_noise(pass->analysis, pass->analysis->reference);
    const float error = is_solved ? SR_SOLVED_ERROR : 1;
    const int corner = -seen.density * SR_SHIFT_REACH;
    const sr_expect_args args = {.picture = sr_planes_from(seen.rgb, corner, corner, 0),
                                 .guide = s->guide,
                                 .restless = {sr_at(&s->basis, 0, 0, SR_TAKEN), s->basis.stride,
                                              SR_BASIS_PLANES * s->basis.plane},
                                 .frame_count = frames,
                                 .density = seen.density,
                                 .noise = {(1 + error) * noise.scale, (1 + error) * noise.offset},
                                 .alias = error * SR_GUIDE_ALIAS};
    sr_launch(&pass->engine->device, SR_KERNEL_expect, &args,
              sr_extent(s->area.width, s->area.height, 1), 32 + 12 * seen.density * seen.density);
}

/* A kernel, and the patches beyond its range that it reads. */
typedef struct {
    sr_kernel kernel;
    int step, reach;
    float bytes_per_patch;
    bool is_fine; /* a rough flow goes without it */
} step;

/* The reaches add up to no more than SR_SHIFT_REACH. */
static const step steps[] = {{SR_KERNEL_seed_shifts, 0, 0, 24, false},
                             {SR_KERNEL_choose_shifts, 0, 0, 56, false},
                             {SR_KERNEL_weigh_shifts, 0, 0, 68, false},
                             {SR_KERNEL_refine_shifts, 0, SR_REFINE_REACH, 48, false},
                             {SR_KERNEL_choose_shifts, 1, 1, 56, true},
                             {SR_KERNEL_weigh_shifts, 0, 0, 68, true},
                             {SR_KERNEL_refine_shifts, 0, SR_REFINE_REACH, 48, true},
                             {SR_KERNEL_weigh_shifts, 0, 0, 68, true},
                             {SR_KERNEL_refine_shifts, 1, SR_REFINE_REACH, 48, true},
                             {SR_KERNEL_split_patches, 0, 1, 76, false}};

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
                           .guide = s->guide,
                           .basis = s->basis,
                           .from = s->shifts[0],
                           .to = s->shifts[1],
                           .found = sr_moved(s->found, 0, 0, SR_SPLIT_PLANES * slots.first),
                           .left = s->area.x,
                           .top = s->area.y,
                           .columns = s->area.width / SR_PATCH,
                           .window = is_solved ? SR_SOLVED_WINDOW : 1,
                           .frame_count = count,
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
    const int rows = s->area.height / SR_PATCH;
    for (size_t n = 0, spent = 0; n < sizeof steps / sizeof *steps; n++) {
        if (is_rough && steps[n].is_fine)
            continue;
        spent += steps[n].reach;
        args.step = steps[n].step;
        const sr_range range = {0, (int)spent * count, sr_round_up(args.columns, RUN),
                                (rows - (int)spent) * count, 1};
        sr_launch(&engine->device, steps[n].kernel, &args, range, steps[n].bytes_per_patch);
        if (steps[n].kernel == SR_KERNEL_seed_shifts)
            expect(pass, s, seen, is_solved, count);
        if (steps[n].kernel != SR_KERNEL_weigh_shifts) {
            const sr_planes newest = args.to;
            args.to = args.from;
            args.from = newest;
        }
    }
}
