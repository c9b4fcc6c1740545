#include "io/read/video/planes.h"

#include <stdlib.h>

#include "color/matrix.h"
#include "io/read/cursor.h"
#include "io/read/developed.h"
#include "os/parallel.h"

enum { TAPS = 4, MARGIN = 2, ROWS_PER_TASK = 32 };

static int chroma_side(int side, int shift)
{
    return (side + shift) >> shift;
}

static size_t sample_bytes(const sr_planes *planes)
{
    return planes->bits > 8 ? 2 : 1;
}

/* Bytes before plane `index`. */
static size_t plane_offset(const sr_planes *planes, int index)
{
    const size_t chroma = (size_t)chroma_side(planes->width, planes->shift_x) *
                          (size_t)chroma_side(planes->height, planes->shift_y);
    const size_t luma = (size_t)planes->width * (size_t)planes->height;
    return index == 0 ? 0 : (luma + (size_t)(index - 1) * chroma) * sample_bytes(planes);
}

size_t sr_planes_bytes(const sr_planes *planes)
{
    return plane_offset(planes, planes->count);
}

static void add_row(const sr_planes *planes, const uint8_t *restrict plane, int width, int y,
                    float weight, float *restrict row)
{
    const uint8_t *from = plane + (size_t)y * (size_t)width * sample_bytes(planes);
    if (planes->bits > 8)
        for (ptrdiff_t x = 0; x < width; x++)
            row[x] += weight * (float)(from[2 * x] | from[2 * x + 1] << 8);
    else
        for (ptrdiff_t x = 0; x < width; x++)
            row[x] += weight * (float)from[x];
}

void sr_planes_luma(const sr_planes *planes, const uint8_t *picture, int y, float *row)
{
    memset(row, 0, (size_t)planes->width * sizeof *row);
    add_row(planes, picture, planes->width, y, 255.0F / (float)((1 << planes->bits) - 1), row);
}

/* Catmull and Rom's weights for pixel `at`, of the colour samples from the result on. */
static int taps_at(int at, int shift, float siting, float weights[TAPS])
{
    const float position = shift ? ((float)at - siting) / 2 : (float)at;
    const float t = position - floorf(position), u = 1 - t;
    weights[0] = -t * u * u / 2;
    weights[1] = 1 + t * t * (1.5F * t - 2.5F);
    weights[2] = 1 + u * u * (1.5F * u - 2.5F);
    weights[3] = -u * t * t / 2;
    return (int)floorf(position) - 1;
}

/* Row `y` of a plane of colour, at the size of luma. `scratch` has a margin on either side. */
static void enlarge_row(const sr_planes *planes, const uint8_t *plane, int y, float *scratch,
                        float *row)
{
    const int width = chroma_side(planes->width, planes->shift_x);
    const int last_row = chroma_side(planes->height, planes->shift_y) - 1;
    float weights[TAPS], *narrow = planes->shift_x ? scratch : row;
    const int top = taps_at(y, planes->shift_y, planes->chroma_y, weights);
    memset(narrow, 0, (size_t)width * sizeof *narrow);
    for (int i = 0; i < TAPS; i++)
        if (weights[i] != 0)
            add_row(planes, plane, width, sr_clamped(top + i, 0, last_row), weights[i], narrow);
    if (!planes->shift_x)
        return;
    for (int i = 1; i <= MARGIN; i++) {
        narrow[-i] = narrow[0];
        narrow[width - 1 + i] = narrow[width - 1];
    }
    for (int phase = 0; phase < 2; phase++) {
        const float *from = narrow + taps_at(phase, 1, planes->chroma_x, weights);
        for (int x = phase; x < planes->width; x += 2, from++)
            row[x] = weights[0] * from[0] + weights[1] * from[1] + weights[2] * from[2] +
                     weights[3] * from[3];
    }
}

/* From luma of 0 to 1 and colour of -0.5 to 0.5. */
static sr_mat3 to_rgb(int matrix)
{
    enum { YCGCO = 8, LAST = 10 };
    static const double red_and_blue[LAST + 1][2] = {[1] = {0.2126, 0.0722},
                                                     [4] = {0.30, 0.11},
                                                     [7] = {0.212, 0.087},
                                                     [9] = {0.2627, 0.0593},
                                                     [10] = {0.2627, 0.0593}};
    if (matrix == SR_CICP_RGB)
        return (sr_mat3){{0, 0, 1, 1, 0, 0, 0, 1, 0}};
    if (matrix == YCGCO)
        return (sr_mat3){{1, -1, 1, 1, 1, 0, 1, -1, -1}};
    const bool is_bt601 = matrix > LAST || red_and_blue[matrix][0] == 0;
    const double r = is_bt601 ? 0.299 : red_and_blue[matrix][0];
    const double b = is_bt601 ? 0.114 : red_and_blue[matrix][1], g = 1 - r - b;
    return (sr_mat3){
        {1, 0, 2 - 2 * r, 1, -2 * b * (1 - b) / g, -2 * r * (1 - r) / g, 1, 2 - 2 * b, 0}};
}

typedef struct {
    const sr_planes *planes;
    const uint8_t *picture;
    superres_rect part; /* of the picture, that lies in the frame */
    uint16_t *corner;   /* where that goes */
    const superres_frame_info *info;
    float gains[3][3], offsets[3]; /* from the planes' values to each channel */
} placing;

static void find_gains(placing *job)
{
    const sr_planes *planes = job->planes;
    const double step = 1 << (planes->bits - 8), largest = (1 << planes->bits) - 1;
    const sr_mat3 matrix = to_rgb(planes->matrix);
    for (int c = 0; c < 3; c++) {
        job->offsets[c] = 0.5F;
        for (int p = 0; p < planes->count; p++) {
            const bool is_luma = p == 0 || planes->matrix == SR_CICP_RGB;
            const double zero = !is_luma ? 128 * step : planes->is_full_range ? 0 : 16 * step;
            const double range = planes->is_full_range ? largest : (is_luma ? 219 : 224) * step;
            const double gain = UINT16_MAX * (planes->count == 1 ? 1 : matrix.m[3 * c + p]) / range;
            job->gains[c][p] = (float)gain;
            job->offsets[c] -= (float)(gain * zero);
        }
    }
}

static superres_status place_rows(void *user, int index, superres_error *error)
{
    const placing *job = user;
    const sr_planes *planes = job->planes;
    const size_t width = (size_t)planes->width, channels = (size_t)job->info->channels;
    float *rows = calloc(4 * width + 2 * MARGIN, sizeof *rows);
    if (!rows)
        return sr_no_memory(error);
    const float *luma = rows + job->part.x, *first = luma + width, *second = first + width;
    for (int y = index * ROWS_PER_TASK; y < (index + 1) * ROWS_PER_TASK && y < job->part.height;
         y++) {
        memset(rows, 0, width * sizeof *rows);
        add_row(planes, job->picture, planes->width, job->part.y + y, 1, rows);
        for (int p = 1; p < planes->count; p++)
            enlarge_row(planes, job->picture + plane_offset(planes, p), job->part.y + y,
                        rows + 3 * width + MARGIN, rows + p * width);
        uint16_t *to = job->corner + y * sr_row_samples(job->info);
        for (size_t c = 0; c < channels; c++) {
            const float *gains = job->gains[c];
            for (int x = 0; x < job->part.width; x++) {
                const int value = (int)(gains[0] * luma[x] + gains[1] * first[x] +
                                        gains[2] * second[x] + job->offsets[c]);
                to[x * channels + c] = value < 0 ? 0 : value > UINT16_MAX ? UINT16_MAX : value;
            }
        }
    }
    free(rows);
    return SUPERRES_OK;
}

superres_status sr_planes_place(const sr_planes *planes, const uint8_t *picture, int left, int top,
                                const superres_frame_info *info, uint16_t *samples,
                                superres_error *error)
{
    const int x = sr_clamped(-left, 0, planes->width), y = sr_clamped(-top, 0, planes->height);
    const int width = sr_clamped(info->width - left, 0, planes->width) - x;
    const int height = sr_clamped(info->height - top, 0, planes->height) - y;
    if (width < 1 || height < 1)
        return SUPERRES_OK;
    placing job = {.planes = planes,
                   .picture = picture,
                   .part = {x, y, width, height},
                   .corner = samples + (top + y) * sr_row_samples(info) +
                             (size_t)(left + x) * (size_t)info->channels,
                   .info = info};
    find_gains(&job);
    return sr_parallel_try((height + ROWS_PER_TASK - 1) / ROWS_PER_TASK, sr_thread_count(),
                           place_rows, &job, error);
}
