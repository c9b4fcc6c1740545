#include "bench/metrics.h"

#include "bench/picture.h"
#include "bench/scenes/scenes.h"
#include "bench/simulator/simulator.h"
#include "os/parallel.h"

#include <math.h>
#include <stdlib.h>

enum { CURVE_STEPS = 8192 };

typedef struct {
    const superres_image *image;
    const float *gains;
    float curve[CURVE_STEPS + 2];
} display_job;

static void display_row(void *user, int y)
{
    const display_job *job = user;
    float *value = bench_pixel(job->image, 0, y);
    for (int x = 0; x < job->image->width; x++)
        for (int c = 0; c < 3; c++, value++) {
            const float balanced = *value * job->gains[c];
            const float at = CURVE_STEPS * (balanced > 1 ? 1 : balanced > 0 ? balanced : 0);
            const float *step = &job->curve[(int)at];
            *value = step[0] + (at - (float)(int)at) * (step[1] - step[0]);
        }
}

void bench_to_display(const superres_image *image, const float gains[3], bool srgb)
{
    display_job job = {.image = image, .gains = gains};
    for (int i = 0; i < CURVE_STEPS + 2; i++) {
        const float linear = (float)i / CURVE_STEPS;
        job.curve[i] = srgb ? sim_encode_srgb(linear) : linear;
    }
    sr_parallel_for(image->height, display_row, &job);
}

/* Value number `index` of row `y`. */
static inline float value_at(const superres_image *image, int index, int y)
{
    const void *row = bench_pixel(image, 0, y);
    return image->format == SUPERRES_RGB8 ? (float)((const uint8_t *)row)[index] * (1.0F / 255)
                                          : ((const float *)row)[index];
}

double bench_mean_green(const superres_image *image)
{
    double sum = 0;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            sum += value_at(image, 3 * x + 1, y);
    return sum / ((double)image->width * image->height);
}

enum { TILE = 64, REACH = 5, WINDOW = 2 * REACH + 1, PADDED = TILE + 2 * REACH };

typedef struct {
    double squared_error, ssim;
} tile_sums;

typedef struct {
    const superres_image *image, *truth;
    superres_rect scored;
    int columns;
    float window[WINDOW];
    tile_sums *sums;
} comparison;

typedef float padded_tile[PADDED][PADDED];

static int clamp(int value, int limit)
{
    return value < 0 ? 0 : value < limit ? value : limit - 1;
}

/* Luma about mid-grey, which keeps the variances below exact in floats. */
static void load_luma(const superres_image *image, superres_rect tile, padded_tile luma)
{
    for (int j = 0; j < PADDED; j++)
        for (int i = 0; i < PADDED; i++) {
            const int at = 3 * clamp(tile.x + i - REACH, image->width);
            const int y = clamp(tile.y + j - REACH, image->height);
            luma[j][i] = 0.299F * value_at(image, at, y) + 0.587F * value_at(image, at + 1, y) +
                         0.114F * value_at(image, at + 2, y) - 0.5F;
        }
}

static double ssim_of_row(const float window[WINDOW], padded_tile a, padded_tile b, int y,
                          int width)
{
    enum { A, B, SQUARES, PRODUCT, MOMENTS };
    float columns[MOMENTS][PADDED] = {{0}}, local[MOMENTS][TILE] = {{0}};
    for (int j = 0; j < WINDOW; j++)
        for (int i = 0; i < PADDED; i++) {
            const float u = a[y + j][i], v = b[y + j][i];
            columns[A][i] += window[j] * u;
            columns[B][i] += window[j] * v;
            columns[SQUARES][i] += window[j] * (u * u + v * v);
            columns[PRODUCT][i] += window[j] * u * v;
        }
    for (int m = 0; m < MOMENTS; m++)
        for (int k = 0; k < WINDOW; k++)
            for (int i = 0; i < TILE; i++)
                local[m][i] += window[k] * columns[m][i + k];
    const float c1 = 0.01F * 0.01F, c2 = 0.03F * 0.03F;
    double sum = 0;
    for (int i = 0; i < width; i++) {
        const float u = local[A][i], v = local[B][i], mean_u = u + 0.5F, mean_v = v + 0.5F;
        sum +=
            (2 * mean_u * mean_v + c1) * (2 * (local[PRODUCT][i] - u * v) + c2) /
            ((mean_u * mean_u + mean_v * mean_v + c1) * (local[SQUARES][i] - u * u - v * v + c2));
    }
    return sum;
}

static void compare_tile(void *user, int index)
{
    const comparison *job = user;
    const int left = index % job->columns * TILE, top = index / job->columns * TILE;
    const superres_rect tile = {job->scored.x + left, job->scored.y + top,
                                clamp(job->scored.width - left, TILE + 1),
                                clamp(job->scored.height - top, TILE + 1)};
    padded_tile a, b;
    load_luma(job->image, tile, a);
    load_luma(job->truth, tile, b);
    tile_sums sums = {0};
    for (int j = 0; j < tile.height; j++) {
        sums.ssim += ssim_of_row(job->window, a, b, j, tile.width);
        for (int i = 3 * tile.x; i < 3 * (tile.x + tile.width); i++) {
            const float error =
                value_at(job->image, i, tile.y + j) - value_at(job->truth, i, tile.y + j);
            sums.squared_error += error * error;
        }
    }
    job->sums[index] = sums;
}

bench_likeness bench_compare(const superres_image *image, const superres_image *truth, int border)
{
    const superres_rect scored = {border, border, image->width - 2 * border,
                                  image->height - 2 * border};
    comparison job = {image, truth, scored, .columns = (scored.width + TILE - 1) / TILE};
    const int tiles = job.columns * ((scored.height + TILE - 1) / TILE);
    if (scored.width > 0 && scored.height > 0)
        job.sums = calloc(tiles, sizeof *job.sums);
    if (!job.sums)
        return (bench_likeness){NAN, NAN};
    float total = 0;
    for (int i = 0; i < WINDOW; i++)
        total += job.window[i] = expf((float)((i - REACH) * (i - REACH)) / (-2 * 1.5F * 1.5F));
    for (int i = 0; i < WINDOW; i++)
        job.window[i] /= total;
    sr_parallel_for(tiles, compare_tile, &job);
    tile_sums sums = {0};
    for (int i = 0; i < tiles; i++) {
        sums.squared_error += job.sums[i].squared_error;
        sums.ssim += job.sums[i].ssim;
    }
    free(job.sums);
    const double pixels = (double)scored.width * scored.height;
    return (bench_likeness){-10 * log10(sums.squared_error / (3 * pixels) + 1e-10),
                            sums.ssim / pixels};
}

/* Sums for fitting values to the star's cosine, over a ring one sensor pixel wide. */
typedef struct {
    double count, value, value_squared, wave, wave_squared, product;
} ring;

static bool is_resolved(const ring *sums)
{
    const double value = sums->value / sums->count, wave = sums->wave / sums->count;
    const double covariance = sums->product / sums->count - value * wave;
    const double amplitude = covariance / (sums->wave_squared / sums->count - wave * wave);
    const double explained = amplitude * covariance;
    const double rest = sums->value_squared / sums->count - value * value - explained;
    return amplitude >= 0.1 * STAR_AMPLITUDE && explained > rest;
}

double bench_star_resolution(const superres_image *image, const float gains[3], double scale,
                             double centre_x, double centre_y)
{
    const double room = fmin(fmin(centre_x, image->width / scale - centre_x),
                             fmin(centre_y, image->height / scale - centre_y));
    const int outermost = (int)fmin(room, STAR_RADIUS) - 4;
    ring rings[STAR_RADIUS] = {{0}};
    for (int y = (int)((centre_y - outermost) * scale); y < (centre_y + outermost) * scale; y++)
        for (int x = (int)((centre_x - outermost) * scale); x < (centre_x + outermost) * scale;
             x++) {
            const double dx = (x + 0.5) / scale - centre_x, dy = (y + 0.5) / scale - centre_y;
            const int radius = (int)hypot(dx, dy);
            const double wave = cos(STAR_CYCLES * atan2(dy, dx));
            for (int c = 0; c < 3 && radius < outermost; c++) {
                const double value = value_at(image, 3 * x + c, y) * gains[c];
                ring *sums = &rings[radius];
                *sums = (ring){sums->count + 1,
                               sums->value + value,
                               sums->value_squared + value * value,
                               sums->wave + wave,
                               sums->wave_squared + wave * wave,
                               sums->product + value * wave};
            }
        }
    double finest = NAN;
    for (int radius = outermost - 1; radius > 0 && is_resolved(&rings[radius]); radius--)
        finest = fmin(STAR_CYCLES / (2 * M_PI * (radius + 0.5)), scale / 2);
    return finest;
}
