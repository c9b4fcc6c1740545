#include "analysis/sensor/noise.h"

#include <math.h>
#include <stdlib.h>

#include "base/statistics.h"
#include "os/parallel.h"

enum { MOST_SPOTS = 1024, MOST_FRAMES = 12, BINS = 24, FEWEST_IN_BIN = 16 };
enum { MOST_SAMPLES = 4 * MOST_SPOTS };

/* The flattest quarter of the blocks shows the noise; chance puts their variance this far below. */
static const float FLAT_SHARE = 0.25f, FLAT_BIAS = 0.87f;

/* Nine in ten blocks of white noise show less pattern than this. */
static const float NOISE_PATTERN = 0.06f;

/* Below this level the curve of sRGB is straight, so the error of coding falls no further. */
static const float CODED_TOE = 0.003f;

/* Where nothing tells: a small sensor in fair light. */
static const sr_noise ASSUMED = {2e-4f, 1e-6f};

typedef struct {
    float level, variance, weight;
} point;

/* Where a frame shows a spot: the nearest sites of like colour, and how far off those are. */
typedef struct {
    int index, left, top;
    float off_x, off_y, roll, gain;
} view;

typedef struct {
    view pairs[MOST_SPOTS][2]; /* for each place on a grid */
    bool has_pair[MOST_SPOTS];
    sr_noise_spot spots[MOST_SPOTS];
    float noisiness[MOST_SPOTS]; /* the variance of a spot's difference, over the reference's own */
    int spot_count, launched;
    bool developed; /* the samples are of blotches */
    sr_noise_sample samples[MOST_SAMPLES];
    sr_noise_sample alike[MOST_SAMPLES]; /* those of one bin */
    float scratch[MOST_SAMPLES];
    uint8_t bins[MOST_SAMPLES];
    int count;
} readings;

static sr_noise profile_of(const sr_engine *engine, int index)
{
    const superres_frame_info *info = &sr_frame_of(engine, index)->info;
    const sr_noise noise = {info->noise_scale[SUPERRES_GREEN], info->noise_offset[SUPERRES_GREEN]};
    const bool sound = noise.scale >= 0 && noise.offset >= 0 && noise.scale + noise.offset < 1;
    return sound ? noise : (sr_noise){0, 0};
}

static bool is_known(sr_noise noise)
{
    return noise.scale + noise.offset > 0;
}

/* How much noisier a frame's sensor setting is than the reference's. */
static sr_noise relative_noise(const sr_engine *engine, const sr_analysis *analysis, int index)
{
    const sr_noise own = profile_of(engine, index), base = profile_of(engine, analysis->reference);
    if (own.scale > 0 && own.offset > 0 && base.scale > 0 && base.offset > 0)
        return (sr_noise){own.scale / base.scale, own.offset / base.offset};
    const float iso = sr_frame_of(engine, index)->info.iso;
    const float base_iso = sr_frame_of(engine, analysis->reference)->info.iso;
    const float gain = iso > 0 && base_iso > 0 ? iso / base_iso : 1;
    return (sr_noise){gain, gain * gain};
}

static int view_spot(const sr_engine *engine, const sr_analysis *analysis, const int *indices,
                     int count, int x, int y, view *views)
{
    const sr_mosaic *m = &engine->mosaic;
    int found = 0;
    for (int n = 0; n < count; n++) {
        const sr_node flow =
            sr_flow_at(&analysis->host_flow, indices[n], x + SR_NOISE_BLOCK, y + SR_NOISE_BLOCK);
        const float dx = (float)flow.dx / SR_FLOW_ONE, dy = (float)flow.dy / SR_FLOW_ONE;
        const int whole_x = m->period_x * sr_floor(dx * m->inverse_x + 0.5f);
        const int whole_y = m->period_y * sr_floor(dy * m->inverse_y + 0.5f);
        const float roll = 2 * analysis->frames[indices[n]].motion.dy[1] /
                           hypotf((float)m->width, (float)m->height);
        const superres_rect sites = {x + whole_x, y + whole_y, SR_NOISE_SPOT, SR_NOISE_SPOT};
        if (sr_contains((superres_rect){0, 0, m->width, m->height}, sites))
            views[found++] = (view){indices[n],          sites.x, sites.y,  dx - (float)whole_x,
                                    dy - (float)whole_y, roll,    flow.gain};
    }
    return found;
}

static bool are_copies(const sr_frame_state *a, const sr_frame_state *b)
{
    return a->level == b->level && a->curvature[0] == b->curvature[0];
}

/* Texture adds to a difference with the square of the distance between the sites. */
static bool closest_pair(const sr_analysis *analysis, const view *views, int count, view pair[2])
{
    float least = INFINITY;
    for (const view *a = views; a < views + count; a++)
        for (const view *b = views; b < a; b++) {
            const float distance = sr_square(a->off_x - b->off_x) + sr_square(a->off_y - b->off_y) +
                                   sr_square((a->roll - b->roll) * SR_NOISE_BLOCK);
            if (distance < least &&
                !are_copies(&analysis->frames[a->index], &analysis->frames[b->index])) {
                least = distance;
                pair[0] = *a;
                pair[1] = *b;
            }
        }
    return least < INFINITY;
}

/* A lone frame is compared with itself, one period of the mosaic further on. */
static bool own_pair(const sr_mosaic *m, view own, view pair[2])
{
    pair[0] = pair[1] = own;
    pair[1].left -= m->period_x;
    return pair[1].left >= 0;
}

static sr_sample_noise_args lay_out_readings(sr_engine *engine)
{
    sr_arena arena = sr_claim_scratch(engine);
    sr_sample_noise_args args = {.channels = engine->mosaic.channels};
    args.spots = sr_arena_take(&arena, sizeof(sr_noise_spot) * MOST_SPOTS);
    args.samples = sr_arena_take(&arena, sizeof(sr_noise_sample) * MOST_SAMPLES);
    return args;
}

static void launch_spots(sr_engine *engine, readings *r)
{
    const sr_sample_noise_args args = lay_out_readings(engine);
    if (r->spot_count > r->launched)
        sr_write_out(&engine->device, (sr_noise_spot *)args.spots + r->launched,
                     r->spots + r->launched, (r->spot_count - r->launched) * sizeof *r->spots);
    sr_launch(&engine->device, r->developed ? SR_KERNEL_sample_blotches : SR_KERNEL_sample_noise,
              &args, (sr_range){r->launched, 0, r->spot_count, 4, 1},
              4 * SR_NOISE_BLOCK * SR_NOISE_BLOCK);
    r->launched = r->spot_count;
    sr_store_clear(&engine->store);
}

static superres_status add_spot(sr_engine *engine, const sr_analysis *analysis, readings *r,
                                const view pair[2], superres_error *error)
{
    if (!sr_store_has_room(&engine->store, (superres_rect){0, 0, SR_NOISE_SPOT, 4 * SR_NOISE_SPOT}))
        launch_spots(engine, r);
    sr_noise_spot *spot = &r->spots[r->spot_count];
    r->noisiness[r->spot_count] = 0;
    for (int k = 0; k < 2; k++) {
        const superres_rect sites = {pair[k].left, pair[k].top, SR_NOISE_SPOT, SR_NOISE_SPOT};
        sr_raw raw;
        SR_TRY(sr_fetch(engine, analysis, pair[k].index, sites, &raw, error));
        spot->frames[k].samples = raw.samples + sr_site(&raw, &engine->mosaic, sites.x, sites.y, 0);
        spot->frames[k].stride = raw.stride;
        spot->frames[k].black = raw.black;
        spot->frames[k].white = raw.white;
        spot->frames[k].gain = raw.gain * pair[k].gain;
        r->noisiness[r->spot_count] += relative_noise(engine, analysis, pair[k].index).scale /
                                       analysis->frames[pair[k].index].exposure;
    }
    spot->shift_x = pair[1].off_x - pair[0].off_x;
    spot->shift_y = pair[1].off_y - pair[0].off_y;
    r->spot_count++;
    return SUPERRES_OK;
}

typedef struct {
    const sr_engine *engine;
    const sr_analysis *analysis;
    const int *indices;
    int frames, step;
    bool is_lone;
    readings *r;
} pairing;

static void pair_row(void *user, int row)
{
    const pairing *p = user;
    const int columns = sr_ceil_div(p->engine->mosaic.width, p->step);
    for (int column = 0, n = row * columns; column < columns; column++, n++) {
        view views[MOST_FRAMES];
        const int count = view_spot(p->engine, p->analysis, p->indices, p->frames, column * p->step,
                                    row * p->step, views);
        p->r->has_pair[n] = p->is_lone
                                ? count && own_pair(&p->engine->mosaic, views[0], p->r->pairs[n])
                                : closest_pair(p->analysis, views, count, p->r->pairs[n]);
    }
}

static superres_status take_readings(sr_engine *engine, const sr_analysis *analysis, readings *r,
                                     superres_error *error)
{
    const sr_mosaic *m = &engine->mosaic;
    int indices[MOST_FRAMES];
    int frames = sr_spread_frames(analysis, analysis->frames[analysis->reference].group,
                                  MOST_FRAMES, indices);
    if (frames < 2)
        frames = sr_spread_frames(analysis, -1, MOST_FRAMES, indices);
    int step = SR_NOISE_SPOT;
    while (sr_ceil_div(m->width, step) * sr_ceil_div(m->height, step) > MOST_SPOTS)
        step++;

    r->spot_count = r->launched = 0;
    sr_store_clear(&engine->store);
    const int rows = sr_ceil_div(m->height, step);
    /* Fine texture then passes for noise, so a profile is better. */
    const bool is_lone =
        frames == 1 && !r->developed && !is_known(profile_of(engine, analysis->reference));
    sr_parallel_for(rows, pair_row,
                    &(pairing){engine, analysis, indices, frames, step, is_lone, r});
    for (int n = 0; n < rows * sr_ceil_div(m->width, step); n++)
        if (r->has_pair[n])
            SR_TRY(add_spot(engine, analysis, r, r->pairs[n], error));
    r->count = 4 * r->spot_count;
    if (r->count == 0)
        return SUPERRES_OK;
    launch_spots(engine, r);
    SR_TRY(sr_read_back(&engine->device, r->samples, lay_out_readings(engine).samples,
                        r->count * sizeof *r->samples, error));
    for (int n = 0; n < r->count; n++)
        r->samples[n].variance /= r->noisiness[n / 4];
    return SUPERRES_OK;
}

/* The noise that these samples of one brightness show. `scratch` has room for as many numbers. */
static float white_variance(const sr_noise_sample *samples, int count, float *scratch)
{
    for (int n = 0; n < count; n++)
        scratch[n] = samples[n].variance;
    return sr_quantile(scratch, count, FLAT_SHARE) / FLAT_BIAS;
}

/* The same of blotches. Compression leaves some blocks all but equal, so the scene's slope tells
 * which are flat. Frames that are blurred unlike differ in step with that slope: the steep blocks
 * show by how much, and that is taken off. */
static float blotch_variance(const sr_noise_sample *samples, int count, float *scratch)
{
    for (int n = 0; n < count; n++)
        scratch[n] = samples[n].pattern;
    const float flat = sr_quantile(scratch, count, 0.4f),
                steep = sr_quantile(scratch, count, 0.75f);
    int kept = 0;
    for (int n = 0; n < count; n++)
        if (samples[n].pattern >= steep)
            scratch[kept++] = samples[n].variance / (samples[n].pattern + 1e-20f);
    const float by_slope = sr_quantile(scratch, kept, 0.5f);
    kept = 0;
    for (int n = 0; n < count; n++)
        if (samples[n].pattern <= flat)
            scratch[kept++] = sr_max(samples[n].variance - by_slope * samples[n].pattern,
                                     SR_LEAST_BLOTCH * samples[n].variance);
    return SR_BLOTCH_NOISE * sr_quantile(scratch, kept, 0.5f);
}

static int bin_of(float level)
{
    return sr_imin((int)(-2 * sr_log2(sr_clamp(level, 1e-6f, 1))), BINS - 1);
}

/* One point for each half octave of brightness. Blocks that do not differ at all tell nothing.
 * Where few pass `most_pattern`, those are texture that passed by chance. */
static int flat_points(readings *r, float most_pattern, point points[BINS])
{
    for (int n = 0; n < r->count; n++) {
        const sr_noise_sample sample = r->samples[n];
        const bool telling = sample.variance > 0 && sample.pattern < most_pattern;
        r->bins[n] = (uint8_t)(telling ? bin_of(sample.level) : BINS);
    }
    int found = 0, total = 0;
    for (int bin = 0; bin < BINS; bin++) {
        int count = 0;
        float levels = 0;
        for (int n = 0; n < r->count; n++)
            if (r->bins[n] == bin) {
                r->alike[count++] = r->samples[n];
                levels += r->samples[n].level;
            }
        total += count;
        if (count >= sr_imin(FEWEST_IN_BIN, r->count / 4 + 1))
            points[found++] = (point){sr_max(levels / (float)count, 0),
                                      r->developed ? blotch_variance(r->alike, count, r->scratch)
                                                   : white_variance(r->alike, count, r->scratch),
                                      sqrtf((float)count)};
    }
    return 5 * total > r->count || most_pattern > 1 ? found : 0;
}

/* Least squares of relative errors. Texture only raises a point, so those above the line count
 * less and less. A weak pull toward an offset of a few photons settles a scene of one brightness.
 */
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
        /* Blocks within the noise of black say nothing of the slope. */
        const double typical = fmax(l1 / ones, 3 * sqrt(v / ones));
        const double pull = 1e-3 * ones, ratio = 0.2 * typical;
        const double a = ll + pull * ratio * ratio, b = l1 - pull * ratio, c = ones + pull;
        const double scale = fmin(fmax((lv * c - v * b) / (a * c - b * b), 0), v / ones / typical);
        line = (sr_noise){(float)scale, (float)fmax((v - scale * l1) / ones, 1e-3 * v / ones)};
    }
    return line;
}

static bool agrees(sr_noise profile, sr_noise measured, const point *points, int count)
{
    float ratios[BINS];
    for (int n = 0; n < count; n++)
        ratios[n] = sr_variance(measured, points[n].level) / sr_variance(profile, points[n].level);
    const float ratio = sr_quantile(ratios, count, 0.5f);
    return ratio > SR_PROFILE_LEAST && ratio < SR_PROFILE_MOST;
}

superres_status sr_estimate_noise(sr_engine *engine, const sr_analysis *analysis, sr_noise *noise,
                                  bool *is_measured, superres_error *error)
{
    readings *r = malloc(sizeof *r);
    if (!r)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to measure the noise");
    sr_enter_stage(&engine->device, SR_STAGE_NOISE);
    point points[BINS];
    const bool developed = sr_frame_of(engine, analysis->reference)->color.already_toned ||
                           engine->mosaic.channels == 3;
    r->developed = developed;
    const superres_status status = take_readings(engine, analysis, r, error);
    const sr_noise profile = profile_of(engine, analysis->reference);
    /* Only blocks that look like noise alone may overrule a profile. Demosaiced noise never does.
     */
    int count = 0;
    if (status == SUPERRES_OK && !developed)
        count = flat_points(r, NOISE_PATTERN, points);
    if (status == SUPERRES_OK && count == 0 && !is_known(profile))
        count = flat_points(r, INFINITY, points);
    free(r);

    *noise = is_known(profile) ? profile : ASSUMED;
    const sr_noise measured = count > 0 ? fit_line(points, count) : *noise;
    *is_measured = count > 0 && !(is_known(profile) && agrees(profile, measured, points, count));
    if (*is_measured)
        *noise = measured;
    if (*is_measured && developed)
        noise->offset = sr_max(noise->offset, CODED_TOE * noise->scale);
    return status;
}

sr_noise sr_noise_of_frame(const sr_engine *engine, const sr_analysis *analysis, sr_noise noise,
                           int index)
{
    const superres_frame_info *info = &sr_frame_of(engine, index)->info;
    const sr_noise relative = relative_noise(engine, analysis, index);
    const float rounding = sr_max(1 / (12 * sr_square(info->white - info->black)), 1e-10f);
    return (sr_noise){noise.scale * relative.scale,
                      sr_max(noise.offset * relative.offset, rounding)};
}
