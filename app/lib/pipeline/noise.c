#include "pipeline/noise.h"

#include <math.h>
#include <stdlib.h>

#include "base/statistics.h"
#include "pipeline/store.h"

enum { MOST_COLUMNS = 96, MOST_ROWS = 24, BINS = 24, FEWEST_IN_BIN = 12 };
enum { MOST_SAMPLES = MOST_COLUMNS * MOST_ROWS * SR_NOISE_FRAMES };

/* The flattest tenth of the blocks shows the noise; chance puts their variance this far below it. */
static const float FLAT_SHARE = 0.1f, FLAT_BIAS = 0.85f;

/* For a lone frame without a profile: a small sensor in fair light. */
static const sr_noise ASSUMED = {2e-4f, 1e-6f};

typedef struct {
    float level, variance, weight;
} point;

typedef struct {
    sr_noise_sample samples[MOST_SAMPLES];
    float variances[MOST_SAMPLES];
    uint8_t bins[MOST_SAMPLES];
    int count;
} readings;

static sr_noise profile_of(const sr_merge *merge, int index)
{
    const superres_frame_info *info = &sr_frame_of(merge, index)->info;
    const sr_noise noise = {info->noise_scale[SUPERRES_GREEN], info->noise_offset[SUPERRES_GREEN]};
    const bool sound = noise.scale >= 0 && noise.offset >= 0 && noise.scale + noise.offset < 1;
    return sound ? noise : (sr_noise){0, 0};
}

static bool is_known(sr_noise noise)
{
    return noise.scale + noise.offset > 0;
}

/* How much noisier a frame's sensor setting is than the reference's. */
static sr_noise relative_noise(const sr_merge *merge, int index)
{
    const sr_noise own = profile_of(merge, index), base = profile_of(merge, merge->reference);
    if (own.scale > 0 && own.offset > 0 && base.scale > 0 && base.offset > 0)
        return (sr_noise){own.scale / base.scale, own.offset / base.offset};
    const float iso = sr_frame_of(merge, index)->info.iso;
    const float base_iso = sr_frame_of(merge, merge->reference)->info.iso;
    const float gain = iso > 0 && base_iso > 0 ? iso / base_iso : 1;
    return (sr_noise){gain, gain * gain};
}

/* The frames to compare the reference with: of its own exposure, if there are any. */
static int choose_partners(const sr_merge *merge, int32_t *partners)
{
    int indices[SR_NOISE_FRAMES + 1], count = 0;
    int found = sr_spread_frames(merge, merge->frames[merge->reference].group, SR_NOISE_FRAMES + 1,
                                 indices);
    if (found < 2)
        found = sr_spread_frames(merge, -1, SR_NOISE_FRAMES + 1, indices);
    for (int n = 0; n < found && count < SR_NOISE_FRAMES; n++)
        if (indices[n] != merge->reference)
            partners[count++] = indices[n];
    return count;
}

/* Without room for the frames, one row of blocks of one pair is on the device at a time. */
static superres_status launch_samples(sr_merge *merge, sr_sample_noise_args *args, int rows,
                                      superres_error *error)
{
    const bool at_once = merge->store.resident;
    const int row_step = at_once ? rows : 1, frame_step = at_once ? args->frame_count : 1;
    for (int row = 0; row < rows; row += row_step)
        for (args->first = 0; args->first < args->frame_count; args->first += frame_step) {
            const superres_rect strip = {0, row * args->step_y, merge->mosaic.width, SR_NOISE_BLOCK};
            sr_store_clear(merge);
            SR_TRY(sr_fetch(merge, merge->reference, strip, &args->reference, error));
            for (int n = args->first; n < args->first + frame_step; n++)
                SR_TRY(sr_fetch(merge, args->indices[n],
                                sr_follow_flow(merge, args->indices[n], strip), &args->frames[n],
                                error));
            sr_launch(&merge->device, SR_KERNEL_sample_noise, args,
                      (sr_range){0, row, args->columns, row + row_step, frame_step},
                      4 * SR_NOISE_BLOCK * SR_NOISE_BLOCK);
        }
    return SUPERRES_OK;
}

static superres_status take_readings(sr_merge *merge, readings *r, superres_error *error)
{
    const sr_mosaic *m = &merge->mosaic;
    sr_sample_noise_args args = {.mosaic = *m,
                                 .flow = merge->flow,
                                 .samples = (sr_noise_sample *)merge->scratch,
                                 .columns = sr_imin(m->width / SR_NOISE_BLOCK, MOST_COLUMNS)};
    const int rows = sr_imin(m->height / SR_NOISE_BLOCK, MOST_ROWS);
    args.step_x = m->width / args.columns;
    args.step_y = m->height / rows;
    args.frame_count = choose_partners(merge, args.indices);
    r->count = rows * args.frame_count * args.columns;
    if (r->count == 0)
        return SUPERRES_OK;
    SR_TRY(launch_samples(merge, &args, rows, error));
    SR_TRY(sr_read_back(&merge->device, r->samples, args.samples, r->count * sizeof *r->samples,
                        error));

    float partner_noise[SR_NOISE_FRAMES];
    for (int n = 0; n < args.frame_count; n++)
        partner_noise[n] =
            relative_noise(merge, args.indices[n]).scale / merge->frames[args.indices[n]].exposure;
    for (int n = 0; n < r->count; n++)
        r->samples[n].variance /= 1 + partner_noise[n / args.columns % args.frame_count];
    return SUPERRES_OK;
}

/* One point for each half octave of brightness. Blocks that do not differ at all are of a copied
 * frame or have no noise, and tell nothing in either case. */
static int flat_points(readings *r, point points[BINS])
{
    for (int n = 0; n < r->count; n++) {
        const int bin = (int)(-2 * sr_log2(sr_clamp(r->samples[n].level, 1e-6f, 1)));
        r->bins[n] = (uint8_t)(r->samples[n].variance > 0 ? sr_imin(bin, BINS - 1) : BINS);
    }
    int found = 0;
    for (int bin = 0; bin < BINS; bin++) {
        int count = 0;
        float levels = 0;
        for (int n = 0; n < r->count; n++)
            if (r->bins[n] == bin) {
                r->variances[count++] = r->samples[n].variance;
                levels += r->samples[n].level;
            }
        if (count >= sr_imin(FEWEST_IN_BIN, r->count / 4 + 1))
            points[found++] = (point){sr_max(levels / (float)count, 0),
                                      sr_quantile(r->variances, count, FLAT_SHARE) / FLAT_BIAS,
                                      sqrtf((float)count)};
    }
    return found;
}

/* Least squares of relative errors. Texture only raises a point, so those above the line count
 * less and less. A weak pull toward an offset of a few photons settles a scene of one brightness. */
static sr_noise fit_line(const point *points, int count)
{
    sr_noise line = {0, 0};
    for (int round = 0; round < 6; round++) {
        double ll = 0, l1 = 0, ones = 0, lv = 0, v = 0;
        for (int n = 0; n < count; n++) {
            const point p = points[n];
            const double fitted = round ? sr_variance(line, p.level) : p.variance;
            const double excess = fmax(p.variance / fitted - 1, 0);
            const double weight = p.weight / (fitted * fitted) / (1 + 30 * excess * excess);
            ll += weight * p.level * p.level;
            l1 += weight * p.level;
            ones += weight;
            lv += weight * p.level * p.variance;
            v += weight * p.variance;
        }
        const double pull = 1e-3 * ones, typical = l1 / ones + 1e-9, ratio = 0.2 * typical;
        const double a = ll + pull * ratio * ratio, b = l1 - pull * ratio, c = ones + pull;
        const double scale = fmin(fmax((lv * c - v * b) / (a * c - b * b), 0), v / ones / typical);
        line = (sr_noise){(float)scale, (float)fmax((v - scale * l1) / ones, 1e-3 * v / ones)};
    }
    return line;
}

/* Texture can only inflate a measurement, so a profile may lie further below it than above. */
static bool agrees(sr_noise profile, sr_noise measured, const point *points, int count)
{
    float ratios[BINS];
    for (int n = 0; n < count; n++)
        ratios[n] = sr_variance(measured, points[n].level) / sr_variance(profile, points[n].level);
    const float ratio = sr_quantile(ratios, count, 0.5f);
    return ratio > 0.6f && ratio < 3.0f;
}

superres_status sr_estimate_noise(sr_merge *merge, superres_error *error)
{
    readings *r = malloc(sizeof *r);
    if (!r)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to measure the noise");
    sr_enter_stage(&merge->device, SR_STAGE_NOISE);
    point points[BINS];
    const superres_status status = take_readings(merge, r, error);
    const int count = status == SUPERRES_OK ? flat_points(r, points) : 0;
    free(r);

    const sr_noise profile = profile_of(merge, merge->reference);
    sr_noise noise = is_known(profile) ? profile : ASSUMED;
    const sr_noise measured = count > 0 ? fit_line(points, count) : noise;
    merge->noise_measured =
        count > 0 && !(is_known(profile) && agrees(profile, measured, points, count));
    if (merge->noise_measured)
        noise = measured;
    for (int index = 0; index < merge->source.count; index++) {
        const superres_frame_info *info = &sr_frame_of(merge, index)->info;
        const sr_noise relative = relative_noise(merge, index);
        const float rounding = sr_max(1 / (12 * sr_square(info->white - info->black)), 1e-10f);
        merge->frames[index].noise = (sr_noise){noise.scale * relative.scale,
                                                sr_max(noise.offset * relative.offset, rounding)};
    }
    return status;
}

sr_noise sr_balanced_noise(const sr_merge *merge, int index, float balance)
{
    const sr_frame_state *frame = &merge->frames[index];
    const float gain = balance / frame->exposure;
    return (sr_noise){frame->noise.scale * gain, frame->noise.offset * gain * gain};
}
