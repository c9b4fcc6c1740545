#include "pipeline/align.h"

#include <math.h>

#include "pipeline/pyramid.h"

enum { THUMB_AREA = SR_THUMB * SR_THUMB };

typedef struct {
    int capacity, count; /* of frames */
    int indices[SR_BATCH];
    sr_pyramid reference, frames;
    sr_motion *motions;
    sr_departure *departures[2]; /* of even and odd levels */
    sr_equation *equations, *across;
    sr_tally *tallies;
    sr_row_sums *rows;
    sr_departure *knots;
    float *steps;
    sr_complex *turned, *thumbs, *products;
    sr_peak *peaks;
} batch;

static sr_grid grid_of(const sr_mosaic *m, const batch *b, int level)
{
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

static batch lay_out_batch(const sr_mosaic *m, sr_arena *arena, int capacity)
{
    batch b = {.capacity = capacity};
    const sr_grid grid = grid_of(m, &b, 0);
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
    b.peaks = sr_arena_take(arena, sizeof(sr_peak) * frames * SR_ANGLES * SR_THUMB);
    return b;
}

size_t sr_align_bytes(const sr_mosaic *mosaic, int batch_size)
{
    sr_arena arena = {0};
    lay_out_batch(mosaic, &arena, batch_size);
    return arena.peak;
}

static float thumb_step(const sr_pyramid *pyramid)
{
    const sr_grey_level *top = &pyramid->levels[pyramid->top];
    return sr_max((float)sr_imax(top->width, top->height) / SR_THUMB, 1);
}

static void make_spectra(sr_merge *merge, const sr_pyramid *pyramid, bool turned, int count,
                         sr_complex *spectra)
{
    sr_backend *backend = merge->device.backend;
    const sr_thumbnail_args args = {pyramid->levels[pyramid->top], spectra, thumb_step(pyramid),
                                    turned};
    sr_launch(&merge->device, SR_KERNEL_thumbnail, &args, sr_extent(SR_THUMB, SR_THUMB, count), 12);
    backend->ops->fft(backend, &spectra->real, SR_THUMB, count, false);
}

static void prealign(sr_merge *merge, const batch *b)
{
    sr_device *device = &merge->device;
    sr_enter_stage(device, SR_STAGE_PREALIGN);
    make_spectra(merge, &b->reference, true, SR_ANGLES, b->turned);
    make_spectra(merge, &b->frames, false, b->count, b->thumbs);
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
    const sr_choose_pose_args pose = {.peaks = b->peaks,
                                      .motions = b->motions,
                                      .pixel = step * (float)(2 << b->frames.top),
                                      .radius = 1 / grid_of(&merge->mosaic, b, 0).inverse_radius,
                                      .least_height = 0.11f * sqrtf(THUMB_AREA / filled)};
    sr_launch(device, SR_KERNEL_choose_pose, &pose, sr_extent(b->count, 1, 1), 0);
    sr_enter_stage(device, SR_STAGE_ALIGN);
}

static void fit_spline(sr_merge *merge, const batch *b, const sr_grid *grid, int spacing)
{
    const bool fits_gain = grid->level == 0 && spacing >= 4;
    const sr_spline_across_args args = {.grid = *grid,
                                        .equations = b->equations,
                                        .across = b->across,
                                        .knots = b->knots,
                                        .knot_columns = sr_ceil_div(grid->columns, spacing) + 2,
                                        .knot_rows = sr_ceil_div(grid->rows, spacing) + 2,
                                        .spacing = spacing,
                                        .threshold = sr_tune("fit_t", 6) * powf((float)spacing, -sr_tune("fit_p", 0.5f)) * (grid->level ? sr_tune("fit_c", 1) : 1),
                                        .gain_threshold = fits_gain ? sr_tune("gain_t", 10) : 1e30f};
    sr_device *device = &merge->device;
    sr_launch(device, SR_KERNEL_spline_across, &args,
              sr_extent(args.knot_columns, grid->rows, b->count), 28 * (spacing + 1));
    sr_launch(device, SR_KERNEL_spline_down, &args,
              sr_extent(args.knot_columns, args.knot_rows, b->count), 28 * spacing + 12);
    sr_launch(device, SR_KERNEL_apply_spline, &args, sr_extent(grid->columns, grid->rows, b->count),
              80);
}

static void improve_motion(sr_merge *merge, const batch *b, const sr_grid *grid, bool local)
{
    enum { WIDEST_SPACING = 16 };
    sr_device *device = &merge->device;
    const sr_range nodes = sr_extent(grid->columns, grid->rows, b->count);
    const sr_match_args match = {*grid, b->reference.levels[grid->level],
                                 b->frames.levels[grid->level], b->equations, b->tallies};
    sr_launch(device, SR_KERNEL_match, &match, nodes, 4 * 4 * SR_BLOCK * SR_BLOCK + 52);
    const sr_sum_rows_args affine = {*grid, b->equations, b->tallies, b->rows, b->steps};
    sr_launch(device, SR_KERNEL_sum_rows, &affine, sr_extent(grid->rows, b->count, 1),
              40 * grid->columns);
    sr_launch(device, SR_KERNEL_fit_affine, &affine, sr_extent(b->count, 1, 1), 0);
    if (!local)
        return;
    sr_launch(device, SR_KERNEL_apply_affine, &affine, nodes, 56);
    for (int spacing = WIDEST_SPACING; spacing >= 1; spacing /= 2)
        if (2 * spacing <= sr_imax(grid->columns, grid->rows))
            fit_spline(merge, b, grid, spacing);
}

static void fix_flow(sr_merge *merge, const sr_grid *grid, const int *indices, int count)
{
    sr_fix_flow_args args = {.grid = *grid, .flow = merge->flow};
    for (int n = 0; n < count; n++)
        args.frames[n] = indices[n];
    sr_launch(&merge->device, SR_KERNEL_fix_flow, &args,
              sr_extent(merge->flow.columns, merge->flow.rows, count), 24);
}

/* Another scene agrees nowhere, and what it leaves unexplained does not fade from level to level as
 * noise does. A blank wall agrees nowhere either, but leaves only noise. */
static bool is_unrelated(const sr_motion *motion, const sr_pyramid *pyramid)
{
    const int level = sr_imin(2, pyramid->top);
    const sr_tally fine = motion->tallies[0], coarse = motion->tallies[level];
    const float possible = (float)pyramid->levels[0].frame_stride / (SR_BLOCK * SR_BLOCK);
    if (possible < 64)
        return false;
    if (fine.blocks < 0.15f * possible)
        return true;
    return level > 0 && coarse.blocks > 0 && coarse.agreeing < 0.12f * coarse.blocks &&
           coarse.log_residual / coarse.blocks > fine.log_residual / fine.blocks - 0.5f * (float)level &&
           coarse.log_residual / coarse.blocks > -20;
}

static superres_status align_batch(sr_merge *merge, batch *b, superres_error *error)
{
    sr_shrink_pyramid(merge, &b->frames, b->count);
    prealign(merge, b);
    sr_subdivide_args grids = {0};
    for (int level = b->frames.top; level >= 0; level--) {
        grids = (sr_subdivide_args){grids.fine, grid_of(&merge->mosaic, b, level)};
        sr_launch(&merge->device, SR_KERNEL_subdivide, &grids,
                  sr_extent(grids.fine.columns, grids.fine.rows, b->count), 15);
        for (int step = 0; level == b->frames.top && step < 3; step++)
            improve_motion(merge, b, &grids.fine, false);
        for (int step = 0; step < (level ? sr_tune("coarse_its", 2) : sr_tune("fine_its", 2)); step++)
            improve_motion(merge, b, &grids.fine, true);
    }
    fix_flow(merge, &grids.fine, b->indices, b->count);

    sr_motion motions[SR_BATCH];
    SR_TRY(sr_read_back(&merge->device, motions, b->motions, b->count * sizeof *motions, error));
    for (int n = 0; n < b->count; n++) {
        merge->frames[b->indices[n]].motion = motions[n];
        merge->frames[b->indices[n]].unrelated = is_unrelated(&motions[n], &b->frames);
    }
    b->count = 0;
    return SUPERRES_OK;
}

/* A group and the reference are cut at the same brightness, so that clipping looks alike in both. */
static superres_status align_group(sr_merge *merge, batch *b, int group, int *done,
                                   superres_error *error)
{
    bool has_reference = false;
    for (int index = 0; index < merge->source.count; index++) {
        const sr_frame_state *frame = &merge->frames[index];
        if (frame->group != group || index == merge->reference)
            continue;
        SR_TRY(sr_progress(&merge->listener, "aligning", (double)(*done)++ / merge->source.count,
                           error));
        const float ceiling = 0.99f / sr_max(frame->exposure, 1);
        if (!has_reference) {
            SR_TRY(sr_make_grey(merge, merge->reference, ceiling, &b->reference, 0, error));
            sr_shrink_pyramid(merge, &b->reference, 1);
            has_reference = true;
        }
        SR_TRY(sr_make_grey(merge, index, ceiling, &b->frames, b->count, error));
        b->indices[b->count++] = index;
        if (b->count == b->capacity)
            SR_TRY(align_batch(merge, b, error));
    }
    return b->count ? align_batch(merge, b, error) : SUPERRES_OK;
}

/* On the CPU a few frames keep the cores busy, and more would only fall out of cache. */
static int batch_capacity(const sr_merge *merge)
{
    enum { HOST_BYTES = 96 << 20 };
    const size_t room = merge->device.backend->is_host && merge->scratch_bytes > HOST_BYTES
                            ? HOST_BYTES
                            : merge->scratch_bytes;
    int capacity = sr_iclamp(merge->source.count - 1, 1, SR_BATCH);
    while (capacity > 1 && sr_align_bytes(&merge->mosaic, capacity) > room)
        capacity--;
    return capacity;
}

superres_status sr_align_frames(sr_merge *merge, superres_error *error)
{
    sr_arena arena = sr_scratch(merge);
    batch b = lay_out_batch(&merge->mosaic, &arena, batch_capacity(merge));
    sr_enter_stage(&merge->device, SR_STAGE_ALIGN);
    fix_flow(merge, &(sr_grid){0}, &merge->reference, 1);
    merge->frames[merge->reference].motion = (sr_motion){.gain = 1};
    merge->frames[merge->reference].unrelated = false;
    for (int group = 0, done = 1; done < merge->source.count; group++)
        SR_TRY(align_group(merge, &b, group, &done, error));
    const size_t nodes = (size_t)merge->source.count * merge->flow.rows * merge->flow.columns;
    return sr_read_back(&merge->device, merge->host_flow.nodes, merge->flow.nodes,
                        nodes * sizeof(sr_node), error);
}
