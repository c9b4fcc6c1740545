#include "bench/left_out.h"

#include "bench/picture.h"
#include "common/console.h"
#include "os/parallel.h"

#include <math.h>
#include <stdlib.h>

enum {
    SCALE = BENCH_LEFT_OUT_SCALE,
    BORDER = 16 * SCALE, /* picture pixels that are not scored: few frames saw them */
    SLOPE_REACH = 2 * SCALE,
    TAPS = 7,
    /* Slopes are sorted into bins, 16 to an octave, from 2^-24 to 2^8. */
    BINS_PER_OCTAVE = 16,
    SLOPE_BINS = 32 * BINS_PER_OCTAVE,
    BANDS = 256
};

typedef struct {
    double count, squared_error[BENCH_METHOD_COUNT];
} tally;

typedef struct {
    const bench_held_frame *frame;
    const bench_renders *renders;
    superres_rect region;
    tally (*bands)[SLOPE_BINS]; /* each band of the frame's rows has its own bins */
} prediction;

static float clamp(float value, float low, float high)
{
    return value > high ? high : value > low ? value : low;
}

static float flow_at(const superres_image *flow, int axis, float x, float y)
{
    const float u = clamp(x - 0.5F, 0, (float)flow->width - 1.001F);
    const float v = clamp(y - 0.5F, 0, (float)flow->height - 1.001F);
    const float *upper = (const float *)bench_pixel(flow, (int)u, (int)v) + axis;
    const float *lower = (const float *)bench_pixel(flow, (int)u, (int)v + 1) + axis;
    const float right = u - (float)(int)u, down = v - (float)(int)v;
    return (1 - down) * (upper[0] + right * (upper[3] - upper[0])) +
           down * (lower[0] + right * (lower[3] - lower[0]));
}

/* Where in the renders the frame's pixel lies, a pixel covering 0 to 1. The flow is given at the
 * place sought, so it is followed until it settles. False outside the scored part. */
static bool trace_back(const prediction *job, int column, int row, float *x, float *y)
{
    const superres_image *flow = &job->frame->flow;
    const float own_x = SCALE * ((float)column + 0.5F) - (float)job->region.x;
    const float own_y = SCALE * ((float)row + 0.5F) - (float)job->region.y;
    *x = own_x;
    *y = own_y;
    float change = INFINITY;
    for (int step = 0; step < 12 && change > 0.004F; step++) {
        const float next_x = own_x - SCALE * flow_at(flow, 0, *x, *y);
        const float next_y = own_y - SCALE * flow_at(flow, 1, *x, *y);
        change = fabsf(next_x - *x) + fabsf(next_y - *y);
        *x = next_x;
        *y = next_y;
    }
    return *x >= BORDER && *x < (float)(flow->width - BORDER) && *y >= BORDER &&
           *y < (float)(flow->height - BORDER);
}

/* The mean of two neighbouring pixels about `centre`, each interpolated by a polynomial through six
 * others; a cubic would soften them, and so reward oversharpening. The middle tap is the pixel that
 * holds the centre. */
static void aperture_weights(float centre, float weights[TAPS])
{
    const float t = centre - (float)(int)centre + 2;
    weights[0] = 0;
    for (int i = 0; i < TAPS - 1; i++) {
        float numerator = 1, denominator = 2;
        for (int k = 0; k < TAPS - 1; k++)
            if (k != i) {
                numerator *= t - (float)k;
                denominator *= (float)(i - k);
            }
        weights[i + 1] = numerator / denominator;
        weights[i] += weights[i + 1];
    }
}

static float predict(const superres_image *image, int channel, float x, float y)
{
    float across[TAPS], down[TAPS], sum = 0;
    aperture_weights(x, across);
    aperture_weights(y, down);
    for (int j = 0; j < TAPS; j++) {
        const float *row = bench_pixel(image, (int)x - TAPS / 2, (int)y - TAPS / 2 + j);
        for (int i = 0; i < TAPS; i++)
            sum += down[j] * across[i] * row[3 * i + channel];
    }
    return sum;
}

/* Differences over a wide base, all colours together, so that noise has little say. */
static int slope_bin(const superres_image *image, int x, int y)
{
    float across = 0, down = 0;
    for (int along = -SLOPE_REACH; along <= SLOPE_REACH; along += SCALE) {
        const float *left = bench_pixel(image, x - SLOPE_REACH, y + along);
        const float *right = bench_pixel(image, x + SLOPE_REACH, y + along);
        const float *above = bench_pixel(image, x + along, y - SLOPE_REACH);
        const float *below = bench_pixel(image, x + along, y + SLOPE_REACH);
        for (int c = 0; c < 3; c++) {
            across += right[c] - left[c];
            down += below[c] - above[c];
        }
    }
    const float octaves = log2f(across * across + down * down) / 2 + 24;
    return (int)clamp(octaves * BINS_PER_OCTAVE, 0, SLOPE_BINS - 1);
}

static int channel_of(const superres_frame_info *info, int column, int row, int component)
{
    if (info->pattern_width == 0)
        return info->channels == 3 ? component : SUPERRES_GREEN;
    return info
        ->pattern[row % info->pattern_height * info->pattern_width + column % info->pattern_width];
}

static void predict_pixel(const prediction *job, int column, int row, tally bins[SLOPE_BINS])
{
    const superres_frame_info *info = job->frame->info;
    const superres_image *images = job->renders->images;
    float x = 0, y = 0;
    if (!trace_back(job, column, row, &x, &y))
        return;
    tally *bin = &bins[slope_bin(&images[BENCH_MEAN], (int)x, (int)y)];
    const uint16_t *samples =
        job->frame->samples + ((size_t)row * info->width + column) * info->channels;
    for (int c = 0; c < info->channels; c++) {
        const float level = ((float)samples[c] - info->black) / (info->white - info->black);
        if (level > 0.98F)
            continue;
        bin->count++;
        for (int method = 0; method < BENCH_METHOD_COUNT; method++) {
            /* A picture may know of light beyond white; the frame could not have shown it. */
            const float expected = predict(&images[method], channel_of(info, column, row, c), x, y);
            const float miss =
                (fminf(expected * job->frame->exposure, 1) - level) / job->frame->exposure;
            bin->squared_error[method] += miss * miss;
        }
    }
}

static void predict_band(void *user, int band)
{
    const prediction *job = user;
    const superres_frame_info *info = job->frame->info;
    for (int row = band; row < info->height; row += BANDS)
        for (int column = 0; column < info->width; column++)
            predict_pixel(job, column, row, job->bands[band]);
}

static void add_tally(tally *sum, const tally *part)
{
    sum->count += part->count;
    for (int method = 0; method < BENCH_METHOD_COUNT; method++)
        sum->squared_error[method] += part->squared_error[method];
}

/* Takes bins, from `first` on in steps of `direction`, until they hold `wanted` samples. */
static void take_share(const tally bins[SLOPE_BINS], int first, int direction, double wanted,
                       double errors[BENCH_METHOD_COUNT])
{
    tally sum = {0};
    for (int i = first; i >= 0 && i < SLOPE_BINS && sum.count < wanted; i += direction)
        add_tally(&sum, &bins[i]);
    for (int method = 0; method < BENCH_METHOD_COUNT; method++)
        errors[method] = sum.count > 0 ? sqrt(sum.squared_error[method] / sum.count) : NAN;
}

superres_status bench_predict_frame(const bench_held_frame *frame, const bench_renders *renders,
                                    superres_rect region, bench_prediction_errors *errors,
                                    superres_error *error)
{
    prediction job = {frame, renders, region, calloc(BANDS, sizeof *job.bands)};
    if (!job.bands)
        return sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory for the left-out score");
    sr_parallel_for(BANDS, predict_band, &job);
    tally bins[SLOPE_BINS] = {{0}}, all = {0};
    for (int band = 0; band < BANDS; band++)
        for (int i = 0; i < SLOPE_BINS; i++) {
            add_tally(&bins[i], &job.bands[band][i]);
            add_tally(&all, &job.bands[band][i]);
        }
    free(job.bands);
    take_share(bins, SLOPE_BINS - 1, -1, all.count / 10, errors->edges);
    take_share(bins, 0, 1, all.count / 2, errors->flat);
    return SUPERRES_OK;
}
