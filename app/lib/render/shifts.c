#include "render/shifts.h"

#include <string.h>

enum { RUN = 32, MARGIN_PATCHES = SR_SHIFT_MARGIN / SR_PATCH };

sr_shifting sr_lay_out_guide(sr_arena *arena, superres_rect area, int batch)
{
    const int columns = sr_round_up(area.width / SR_PATCH, RUN), rows = area.height / SR_PATCH;
    sr_shifting s = {.area = area};
    s.guide = sr_arena_planes(arena, columns, rows, 0, SR_PATCH_PIXELS * SR_EXPECTATION_PLANES);
    s.found = sr_arena_planes(arena, columns, rows, SR_REFINE_REACH, SR_SPLIT_PLANES * batch);
    if (s.found.origin)
        s.dense = sr_planes_from(s.found, MARGIN_PATCHES, MARGIN_PATCHES, 0);
    return s;
}

sr_shifting sr_lay_out_shifts(sr_arena *arena, sr_shifting s, int batch)
{
    const int columns = sr_round_up(s.area.width / SR_PATCH, RUN), rows = s.area.height / SR_PATCH;
    s.basis = sr_arena_planes(arena, columns, rows, 0, SR_BASIS_PLANES * batch);
    for (int n = 0; n < 2; n++)
        s.shifts[n] =
            sr_arena_planes(arena, columns, rows, SR_REFINE_REACH, SR_SHIFT_PLANES * batch);
    return s;
}

static void expect(const sr_pass *pass, const sr_shifting *s, sr_expect_args *args,
                   float noise_factor)
{
    const sr_noise noise = sr_mixed_noise(pass->analysis, pass->analysis->reference);
    args->guide = s->guide;
    args->noise = (sr_noise){noise_factor * noise.scale, noise_factor * noise.offset};
    sr_enter_stage(&pass->engine->device, SR_STAGE_SHIFT);
    sr_launch(&pass->engine->device, SR_KERNEL_expect, args,
              sr_extent(s->area.width, s->area.height, 1), args->is_solved ? 80 : 44);
}

void sr_guide_by_reference(const sr_pass *pass, const sr_shifting *s, sr_planes rgb)
{
    sr_expect_args args = {
        .picture = rgb, .alias = SR_GUIDE_ALIAS, .roughness = SR_GUIDE_ROUGHNESS};
    expect(pass, s, &args, 2);
}

void sr_guide_by_rehearsal(const sr_pass *pass, const sr_shifting *s, sr_planes roots,
                           float pedestal)
{
    sr_expect_args args = {.picture = roots,
                           .is_solved = true,
                           .pedestal = pedestal,
                           .alias = SR_REHEARSAL_ALIAS,
                           .roughness = SR_REHEARSAL_ROUGHNESS};
    expect(pass, s, &args, SR_REHEARSAL_NOISE);
}

/* A kernel, and the patches beyond its range that it reads. */
typedef struct {
    sr_kernel kernel;
    int step, reach;
    double bytes_per_patch;
} step;

/* The reaches add up to no more than the margin. */
static const step steps[] = {
    {SR_KERNEL_seed_shifts, 0, 0, 24},   {SR_KERNEL_choose_shifts, 0, 0, 56},
    {SR_KERNEL_weigh_shifts, 0, 0, 68},  {SR_KERNEL_refine_shifts, 0, SR_REFINE_REACH, 48},
    {SR_KERNEL_choose_shifts, 2, 2, 56}, {SR_KERNEL_choose_shifts, 1, 1, 56},
    {SR_KERNEL_weigh_shifts, 0, 0, 68},  {SR_KERNEL_refine_shifts, 0, SR_REFINE_REACH, 48},
    {SR_KERNEL_weigh_shifts, 0, 0, 68},  {SR_KERNEL_refine_shifts, 1, SR_REFINE_REACH, 48},
    {SR_KERNEL_split_patches, 0, 1, 76}};

void sr_find_shifts(const sr_pass *pass, const sr_shifting *s, float cut, const sr_raw *frames,
                    const int *indices, int count)
{
    sr_engine *engine = pass->engine;
    const sr_analysis *analysis = pass->analysis;
    sr_shifts_args args = {.mosaic = engine->mosaic,
                           .flow = analysis->flow,
                           .tracks = analysis->tracks,
                           .guide = s->guide,
                           .basis = s->basis,
                           .from = s->shifts[0],
                           .to = s->shifts[1],
                           .found = s->found,
                           .left = s->area.x,
                           .top = s->area.y,
                           .columns = s->area.width / SR_PATCH,
                           .window = pass->method.rehearses ? SR_REHEARSAL_WINDOW : 1,
                           .frame_count = count,
                           .cut = cut};
    memcpy(args.balance, analysis->balance, sizeof args.balance);
    for (int n = 0; n < SR_PERIODS * SR_PERIODS; n++)
        args.colors[n] = sr_patch_colors(&engine->mosaic, n % SR_PERIODS, n / SR_PERIODS);
    for (int n = 0; n < count; n++) {
        args.frames[n] = frames[n];
        args.indices[n] = indices[n];
        args.poses[n] = sr_pose_of(&analysis->frames[indices[n]].motion, &engine->mosaic);
        args.ceilings[n] = sr_common_ceiling(analysis, indices[n]);
    }
    sr_enter_stage(&engine->device, SR_STAGE_SHIFT);
    const int rows = s->area.height / SR_PATCH;
    for (size_t n = 0, spent = 2; n < sizeof steps / sizeof *steps; n++) {
        spent += steps[n].reach;
        args.step = steps[n].step;
        const sr_range range = {0, (int)spent * count, sr_round_up(args.columns, RUN),
                                (rows - (int)spent) * count, 1};
        sr_launch(&engine->device, steps[n].kernel, &args, range, steps[n].bytes_per_patch);
        if (steps[n].kernel != SR_KERNEL_weigh_shifts) {
            const sr_planes newest = args.to;
            args.to = args.from;
            args.from = newest;
        }
    }
}
