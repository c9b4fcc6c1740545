#include "analysis/motion/fit.h"

#include <math.h>

enum { THUMB_AREA = SR_THUMB * SR_THUMB };

/* Of a spline's knots, in nodes. */
enum { WIDEST_SPACING = 16, AFFINE_ONLY = 2 * WIDEST_SPACING };

static sr_grid grid_of(const sr_batch *b, int level)
{
    const sr_mosaic *m = b->mosaic;
    const int step = SR_NODE_STEP << level;
    return (sr_grid){.motions = b->motions,
                     .departures = b->departures[level % 2],
                     .columns = sr_ceil_div(m->width, step) + 3,
                     .rows = sr_ceil_div(m->height, step) + 3,
                     .level = level,
                     .step = (float)step,
                     .center_x = (float)m->width / 2,
                     .center_y = (float)m->height / 2,
                     .inverse_radius = 2 / hypotf((float)m->width, (float)m->height)};
}

sr_batch sr_lay_out_batch(const sr_mosaic *m, sr_flow flow, sr_arena *arena, int capacity)
{
    sr_batch b = {.mosaic = m, .flow = flow, .capacity = capacity};
    const sr_grid grid = grid_of(&b, 0);
    const size_t frames = capacity, nodes = frames * (grid.columns + 2) * (grid.rows + 2);
    b.reference = sr_lay_out_pyramid(m, arena, 1);
    b.frames = sr_lay_out_pyramid(m, arena, capacity);
    b.motions = sr_arena_take(arena, frames * sizeof *b.motions);
    for (int parity = 0; parity < 2; parity++)
        b.departures[parity] = sr_arena_take(arena, nodes * sizeof(sr_departure));
    b.equations = sr_arena_take(arena, nodes * sizeof *b.equations);
    b.across = sr_arena_take(arena, nodes * sizeof *b.across);
    b.tallies = sr_arena_take(arena, nodes * sizeof *b.tallies);
    b.rows = sr_arena_take(arena, frames * grid.rows * sizeof *b.rows);
    b.knots = sr_arena_take(arena, nodes * sizeof *b.knots);
    b.steps = sr_arena_take(arena, frames * 8 * sizeof *b.steps);
    b.turned = sr_arena_take(arena, sizeof(sr_complex) * SR_ANGLES * THUMB_AREA);
    b.thumbs = sr_arena_take(arena, sizeof(sr_complex) * frames * THUMB_AREA);
    b.products = sr_arena_take(arena, sizeof(sr_complex) * frames * SR_ANGLES * THUMB_AREA);
    b.contrasts = sr_arena_take(arena, sizeof(sr_contrast) * (frames + 1) * SR_THUMB);
    b.peaks = sr_arena_take(arena, sizeof(sr_peak) * frames * SR_ANGLES * SR_THUMB);
    return b;
}

static float thumb_step(const sr_pyramid *pyramid)
{
    const sr_grey_level *top = &pyramid->levels[pyramid->top];
    return sr_max((float)sr_imax(top->width, top->height) / SR_THUMB, 1);
}

static void make_spectra(sr_device *device, const sr_pyramid *pyramid, bool turned, int count,
                         sr_complex *spectra)
{
    sr_backend *backend = device->backend;
    const sr_thumbnail_args args = {pyramid->levels[pyramid->top], spectra, thumb_step(pyramid),
                                    turned};
    sr_launch(device, SR_KERNEL_thumbnail, &args, sr_extent(SR_THUMB, SR_THUMB, count), 12);
    backend->ops->fft(backend, &spectra->real, SR_THUMB, count, false);
}

static void prealign(sr_device *device, const sr_batch *b)
{
    sr_enter_stage(device, SR_STAGE_PREALIGN);
    make_spectra(device, &b->reference, true, SR_ANGLES, b->turned);
    make_spectra(device, &b->frames, false, b->count, b->thumbs);
    const sr_cross_power_args cross = {b->turned, b->thumbs, b->products};
    sr_launch(device, SR_KERNEL_cross_power, &cross,
              sr_extent(SR_THUMB, SR_THUMB, b->count * SR_ANGLES), 24);
    device->backend->ops->fft(device->backend, &b->products->real, SR_THUMB, b->count * SR_ANGLES,
                              true);
    const sr_column_peaks_args peaks = {b->products, b->peaks};
    sr_launch(device, SR_KERNEL_column_peaks, &peaks, sr_extent(SR_THUMB, SR_ANGLES, b->count),
              8 * SR_THUMB);

    /* Chance peaks grow as the picture fills less of the thumbnail. */
    const float step = thumb_step(&b->frames);
    const float filled = (float)b->frames.levels[b->frames.top].frame_stride / (step * step);
    const sr_sum_contrast_args sums = {b->reference.levels[b->frames.top],
                                       b->frames.levels[b->frames.top], b->contrasts, step, 0};
    sr_launch(device, SR_KERNEL_sum_contrast, &sums, sr_extent(SR_THUMB, b->count + 1, 1),
              4 * SR_THUMB);
    const sr_choose_pose_args pose = {.peaks = b->peaks,
                                      .contrasts = b->contrasts,
                                      .motions = b->motions,
                                      .pixel = step * (float)(2 << b->frames.top),
                                      .radius = 1 / grid_of(b, 0).inverse_radius,
                                      .least_height = SR_CHANCE_PEAK * sqrtf(THUMB_AREA / filled)};
    sr_launch(device, SR_KERNEL_choose_pose, &pose, sr_extent(b->count, 1, 1), 0);
    sr_enter_stage(device, SR_STAGE_ALIGN);
}

static void fit_spline(sr_device *device, const sr_batch *b, const sr_grid *grid, int spacing)
{
    const bool fits_gain = grid->level == 0 && spacing >= 4;
    const sr_spline_across_args args = {.grid = *grid,
                                        .equations = b->equations,
                                        .across = b->across,
                                        .knots = b->knots,
                                        .knot_columns = sr_ceil_div(grid->columns, spacing) + 2,
                                        .knot_rows = sr_ceil_div(grid->rows, spacing) + 2,
                                        .spacing = spacing,
                                        .threshold = (grid->level ? SR_COARSE_BEND : SR_FINE_BEND) /
                                                     (float)spacing,
                                        .gain_threshold = fits_gain ? SR_FINE_BEND : 1e30f};
    sr_launch(device, SR_KERNEL_spline_across, &args,
              sr_extent(args.knot_columns, grid->rows, b->count), 28 * (spacing + 1));
    sr_launch(device, SR_KERNEL_spline_down, &args,
              sr_extent(args.knot_columns, args.knot_rows, b->count), 28 * spacing + 12);
    sr_launch(device, SR_KERNEL_apply_spline, &args, sr_extent(grid->columns, grid->rows, b->count),
              80);
}

/* One such block makes its square restless, so that the dense flow follows it on raw samples.
 * A mosaic whose period is two grey pixels shows as stripes itself, and its seed cannot guide.
 * After one step every map is in doubt. */
static float stripe_strain(const sr_batch *b)
{
    return b->mosaic->period_x % 4 && !b->is_hurried ? 64 * SR_RESTLESS_STRAIN : 0;
}

static void improve_motion(sr_device *device, const sr_batch *b, const sr_grid *grid,
                           int finest_spacing)
{
    const sr_range nodes = sr_extent(grid->columns, grid->rows, b->count);
    const sr_match_args match = {.grid = *grid,
                                 .reference = b->reference.levels[grid->level],
                                 .frames = b->frames.levels[grid->level],
                                 .equations = b->equations,
                                 .tallies = b->tallies,
                                 .mask = b->mask};
    sr_launch(device, SR_KERNEL_match, &match, nodes, 4 * 4 * SR_BLOCK * SR_BLOCK + 52);
    const sr_sum_rows_args affine = {*grid,    b->equations,     b->tallies, b->rows,
                                     b->steps, stripe_strain(b), 0};
    sr_launch(device, SR_KERNEL_sum_rows, &affine, sr_extent(grid->rows, b->count, 1),
              40 * grid->columns);
    sr_launch(device, SR_KERNEL_fit_affine, &affine, sr_extent(b->count, 1, 1), 0);
    if (finest_spacing == AFFINE_ONLY)
        return;
    sr_launch(device, SR_KERNEL_apply_affine, &affine, nodes, 56);
    const int side = sr_imax(grid->columns, grid->rows);
    for (int spacing = WIDEST_SPACING; spacing >= finest_spacing; spacing /= 2)
        if (2 * spacing <= side && (!b->is_stiff || (float)side <= SR_STIFF_KNOTS * (float)spacing))
            fit_spline(device, b, grid, spacing);
}

static void fix_flow(sr_device *device, const sr_batch *b, const sr_grid *grid, const int *indices,
                     int count)
{
    sr_fix_flow_args args = {
        .grid = *grid, .flow = b->flow, .equations = b->equations, .tallies = b->tallies};
    for (int n = 0; n < count; n++)
        args.frames[n] = indices[n];
    sr_launch(device, SR_KERNEL_fix_flow, &args, sr_extent(b->flow.columns, b->flow.rows, count),
              24);
}

static sr_grid enter_level(sr_device *device, const sr_batch *b, sr_grid coarser, int level)
{
    const sr_subdivide_args args = {coarser, grid_of(b, level)};
    sr_launch(device, SR_KERNEL_subdivide, &args,
              sr_extent(args.fine.columns, args.fine.rows, b->count), 15);
    return args.fine;
}

void sr_fit_motion(sr_device *device, const sr_batch *b)
{
    sr_shrink_pyramid(device, &b->frames, b->count);
    prealign(device, b);
    sr_grid grid = {0};
    for (int level = b->frames.top; level >= 0; level--) {
        grid = enter_level(device, b, grid, level);
        for (int step = 0; level == b->frames.top && step < 3; step++)
            improve_motion(device, b, &grid, AFFINE_ONLY);
        for (int step = 0; step < (level || b->is_hurried ? 1 : 2); step++)
            improve_motion(device, b, &grid, level ? (int)ceilf(SR_COARSE_KNOTS / grid.step) : 1);
    }
    fix_flow(device, b, &grid, b->indices, b->count);
}

void sr_fit_layer(sr_device *device, const sr_batch *b, const sr_layer_start *start)
{
    sr_write_out(device, b->motions, &start->motion, sizeof start->motion);
    const int first = start->is_final ? 0 : sr_imin(2, b->frames.top); /* above it, stars fade */
    sr_grid grid = grid_of(b, first);
    const sr_continue_bends_args args = {grid, b->flow, start->pose, start->slot, start->pace};
    sr_launch(device, SR_KERNEL_continue_bends, &args, sr_extent(grid.columns, grid.rows, 1), 28);
    if (start->is_final) {
        improve_motion(device, b, &grid, AFFINE_ONLY);
        sr_write_out(device, b->motions, &start->motion, offsetof(sr_motion, gain));
    }
    for (int level = first; level >= 0 && !start->is_final; level--) {
        if (level < first)
            grid = enter_level(device, b, grid, level);
        const int spacing = level ? (int)ceilf(SR_COARSE_KNOTS / grid.step) : 2;
        for (int step = 0; step < (level ? 3 : 6); step++)
            improve_motion(device, b, &grid, step < 2 ? AFFINE_ONLY : spacing);
    }
    fix_flow(device, b, &grid, b->indices, 1);
}

void sr_fix_no_motion(sr_device *device, const sr_batch *b, int index)
{
    fix_flow(device, b, &(sr_grid){0}, &index, 1);
}
