/* A flow for each patch, where the smooth one is restless: its shift from the frame's pose. The
 * kernels that find it compare raw samples with the guide, so the mosaic does not mislead them.
 *
 * They are runs along a row of patches. y counts through a list of the frames' rows, so that calm
 * ones cost nothing, and the frames of a row find its guide in cache. */
#ifndef SR_KERNELS_SHIFTS_H
#define SR_KERNELS_SHIFTS_H

#include "kernels/guide.h"
#include "kernels/tracks.h"

/* Planes for each frame. */
enum { SR_SHIFT_X, SR_SHIFT_Y, SR_SHIFT_PLANES };
enum {
    SR_SMOOTH_X,
    SR_SMOOTH_Y,
    SR_GAIN,
    SR_RESTLESS, /* 1 where the shift may change */
    SR_TAKEN,    /* 1 where it is followed: there, and in the sky between restless patches */
    SR_BASIS_PLANES
};

enum { SR_PERIODS = 8 }; /* the longest of a mosaic */
enum { SR_SLOT_BITS = 8 };

typedef struct {
    sr_raw frames[SR_BATCH];
    sr_pose poses[SR_BATCH];
    int32_t indices[SR_BATCH];
    float ceilings[SR_BATCH];                 /* as in sr_compare_args */
    uint32_t colors[SR_PERIODS * SR_PERIODS]; /* sr_patch_colors, for each place in the pattern */
    sr_mosaic mosaic;
    sr_flow flow;
    sr_tracks tracks;              /* of frame 0; the others follow */
    SR_GLOBAL const int32_t *rows; /* row << SR_SLOT_BITS | slot; the busy ones, then the calm */
    sr_planes guide;
    sr_planes basis;    /* what the smooth flow says */
    sr_planes from, to; /* shifts */
    sr_planes found;    /* the kernel's other results */
    int32_t left, top;  /* of patch (0, 0), on the sensor */
    int32_t columns;    /* of patches; runs may reach further */
    float window;       /* factor of the windows in which shifts agree */
    int32_t busy_count, step;
    float balance[3], cut;
} sr_shifts_args;
SR_ASSERT_SIZE(sr_shifts_args, 2192);

/* The patches of a run. */
typedef struct {
    int column, row, slot;
} sr_patch_run;

SR_INLINE sr_patch_run sr_run_at(SR_CONSTANT sr_shifts_args *a, int x, int y)
{
    const sr_patch_run run = {x, a->rows[y] >> SR_SLOT_BITS,
                              a->rows[y] & ((1 << SR_SLOT_BITS) - 1)};
    return run;
}

SR_INLINE SR_GLOBAL float *sr_of_run(SR_CONSTANT sr_planes *planes, int planes_a_frame,
                                     sr_patch_run run, int plane)
{
    return sr_at(planes, run.column, run.row, planes_a_frame * run.slot + plane);
}

/* A shift for each patch of a run. */
typedef struct {
    float x[SR_LANES], y[SR_LANES];
} sr_lane_shifts;

SR_INLINE void sr_load_shifts(SR_CONSTANT sr_planes *planes, int planes_a_frame, sr_patch_run run,
                              int columns, int rows, sr_lane_shifts *shifts)
{
    SR_GLOBAL const float *at =
        sr_of_run(planes, planes_a_frame, run, 0) + rows * planes->stride + columns;
    SR_EACH_LANE (lane) {
        shifts->x[lane] = at[lane];
        shifts->y[lane] = at[lane + planes->plane];
    }
}

SR_INLINE void sr_store_shifts(SR_CONSTANT sr_shifts_args *a, sr_patch_run run,
                               const sr_lane_shifts *shifts)
{
    SR_GLOBAL float *at = sr_of_run(&a->to, SR_SHIFT_PLANES, run, 0);
    SR_EACH_LANE (lane) {
        at[lane] = shifts->x[lane];
        at[lane + a->to.plane] = shifts->y[lane];
    }
}

/* The samples that a shift brings onto each patch of a run. Of RGB frames only green is looked at.
 */
typedef struct {
    int sites[SR_LANES];            /* of the first sample */
    uint32_t colors[SR_LANES];      /* two bits a pixel */
    float u[SR_LANES], v[SR_LANES]; /* as sr_guess_at takes them */
    float gain[SR_LANES];
    float inside[SR_LANES]; /* 1, or 0 where they leave the frame */
    float black, ceiling;
} sr_probe;

/* Of the patch of sites that begins here, two bits each. */
SR_INLINE uint32_t sr_patch_colors(SR_CONSTANT sr_mosaic *m, int x, int y)
{
    uint32_t colors = 0;
    for (int n = 0; n < SR_PATCH_PIXELS; n++)
        colors |=
            (uint32_t)(m->planes == 3 ? 1 : sr_color_at(m, x + n % SR_PATCH, y + n / SR_PATCH))
            << 2 * n;
    return colors;
}

SR_INLINE void sr_take_probe(SR_CONSTANT sr_shifts_args *a, sr_patch_run run,
                             const sr_lane_shifts *shifts, sr_probe *probe)
{
    SR_CONSTANT sr_mosaic *m = &a->mosaic;
    const sr_raw raw = a->frames[run.slot];
    const sr_pose pose = a->poses[run.slot];
    SR_GLOBAL const float *gains = sr_of_run(&a->basis, SR_BASIS_PLANES, run, SR_GAIN);
    const float far = (float)(m->width + m->height); /* keeps the shifts of padding finite */
    int places[SR_LANES];
    probe->black = raw.black;
    probe->ceiling = a->ceilings[run.slot];
    SR_EACH_LANE (lane) {
        const int x = a->left + SR_PATCH * (run.column + lane), y = a->top + SR_PATCH * run.row;
        const sr_shift affine = sr_pose_at(&pose, (float)x + 1.75f, (float)y + 1.75f);
        const float dx = sr_clamp(affine.x + shifts->x[lane] + 0.25f, -far, far),
                    dy = sr_clamp(affine.y + shifts->y[lane] + 0.25f, -far, far);
        const int whole_x = sr_floor(dx + 0.5f), whole_y = sr_floor(dy + 0.5f);
        const int left = sr_iclamp(x + whole_x, raw.left, raw.right - SR_PATCH);
        const int top = sr_iclamp(y + whole_y, raw.top, raw.bottom - SR_PATCH);
        probe->sites[lane] = sr_site(&raw, m, left, top, 1);
        places[lane] = SR_PERIODS * sr_phase(top, m->period_y, m->inverse_y) +
                       sr_phase(left, m->period_x, m->inverse_x);
        probe->u[lane] = (float)whole_x - dx;
        probe->v[lane] = (float)whole_y - dy;
        probe->gain[lane] = raw.gain * gains[lane];
        probe->inside[lane] = ((left == x + whole_x) & (top == y + whole_y)) ? 1.0f : 0.0f;
    }
    SR_EACH_LANE (lane)
        probe->colors[lane] = a->colors[places[lane]];
}

/* One row of each probed patch, two samples to a word. */
typedef struct {
    uint32_t pairs[SR_LANES][SR_PATCH / 2];
    int row;
} sr_probe_row;

SR_INLINE void sr_read_row(SR_CONSTANT sr_shifts_args *a, sr_patch_run run, const sr_probe *probe,
                           int j, sr_probe_row *row)
{
    SR_GLOBAL const uint16_t *samples =
        a->frames[run.slot].samples + (int64_t)j * a->frames[run.slot].stride;
    row->row = j;
#ifndef SR_ON_GPU
    if (a->mosaic.channels == 1) {
        SR_UNROLL
        for (int lane = 0; lane < SR_LANES; lane++)
            __builtin_memcpy(row->pairs[lane], samples + probe->sites[lane], sizeof *row->pairs);
        return;
    }
#endif
    for (int lane = 0; lane < SR_LANES; lane++) {
        SR_GLOBAL const uint16_t *at = samples + probe->sites[lane];
        const int64_t step = a->mosaic.channels;
        row->pairs[lane][0] = at[0] | (uint32_t)at[step] << 16;
        row->pairs[lane][1] = at[2 * step] | (uint32_t)at[3 * step] << 16;
    }
}

/* What is expected of pixel `i` of a probed row; its `value` is replaced by the sample's excess
 * over that. Where both are clipped they agree. */
SR_INLINE sr_guess sr_probe_gap(SR_CONSTANT sr_shifts_args *a, sr_patch_run run,
                                const sr_probe *probe, const sr_probe_row *row, int i, int lane)
{
    const int color = (int)(probe->colors[lane] >> (8 * row->row + 2 * i) & 3);
    SR_GLOBAL const float *at = sr_expectation(&a->guide, run.column, run.row, i, row->row);
    sr_guess guess = sr_guess_at(at + lane, color, probe->u[lane], probe->v[lane]);
    const float sample = (float)(int)(row->pairs[lane][i / 2] >> 16 * (i % 2) & 0xffff);
    const float balance = sr_by_color(a->balance, color);
    const float ceiling = sr_min(probe->ceiling * balance, a->cut);
    const float value = (sample - probe->black) * probe->gain[lane] * balance;
    guess.value = sr_min(value, ceiling) - sr_min(guess.value, ceiling);
    return guess;
}

/* A chi-squared, capped so that the part of a patch which shows something else does not decide. */
SR_INLINE float sr_capped_misfit(sr_guess gap)
{
    return sr_min(gap.precision * gap.value * gap.value, SR_MISFIT_CAP);
}

#endif
