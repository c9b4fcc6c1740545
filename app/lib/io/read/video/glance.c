#include "io/read/video/glance.h"

#include <stdlib.h>

#include "io/read/cursor.h"
#include "io/read/video/player.h"

enum {
    BLOCK = 16, /* pixels a side of the places whose change is compared */
    NEAR = 5,   /* frames on either side that tell how much change is usual */
    FLASH = 8   /* a view that is back within this many frames was not cut away from */
};

/* A repeat that was compressed anew differs a little, but far less than its neighbours do. */
static const float REPEAT_SHARE = 0.3F, REPEAT_LOCAL_SHARE = 0.7F, REPEAT_LEVELS = 8;
/* A cut is this unlike, and this many times as unlike as the steps around it. */
static const float CUT_UNLIKENESS = 0.15F, CUT_FACTOR = 5;
static const float BLANK_VARIANCE = 16; /* levels squared, below which a view shows little */

/* Sums for each column, over the rows since they were last gathered. */
typedef struct {
    float *row, *above, *level, *change, *gradient;
    uint8_t *before; /* the last frame's luma */
} columns;

static void add_row(const columns *sums, int width, uint8_t *restrict before)
{
    float *restrict row = sums->row, *restrict above = sums->above;
    row[width] = row[width - 1];
    for (int x = 0; x < width; x++) {
        const float across = row[x + 1] - row[x], down = row[x] - above[x];
        sums->gradient[x] += across * across + down * down;
        sums->level[x] += row[x];
    }
    for (int x = 0; x < width; x++) {
        const int level = (int)(row[x] + 0.5F);
        sums->change[x] += (float)abs(level - before[x]);
        before[x] = (uint8_t)level;
    }
    memcpy(above, row, (size_t)width * sizeof *row);
}

/* Clears what it adds up. */
static float gather(float *sums, int begin, int end)
{
    float sum = 0;
    for (int x = begin; x < end; x++) {
        sum += sums[x];
        sums[x] = 0;
    }
    return sum;
}

static void measure(const sr_planes *planes, const uint8_t *picture, const columns *sums,
                    sr_glance *glance)
{
    const int width = planes->width, height = planes->height;
    const float pixels = (float)width * (float)height;
    sr_planes_luma(planes, picture, 0, sums->above);
    for (int y = 0, top = 0; y < height; y++) {
        sr_planes_luma(planes, picture, y, sums->row);
        add_row(sums, width, sums->before + (size_t)y * (size_t)width);
        for (int x = 0; ((y + 1) % BLOCK == 0 || y + 1 == height) && x < width; x += BLOCK) {
            const float change = gather(sums->change, x, x + BLOCK < width ? x + BLOCK : width);
            glance->change += change / pixels;
            glance->local_change = fmaxf(glance->local_change, change / (BLOCK * BLOCK));
        }
        const int row = y * SR_GLANCE_SIDE / height;
        if ((y + 1) * SR_GLANCE_SIDE / height == row)
            continue;
        for (int i = 0; i < SR_GLANCE_SIDE; i++) {
            const int begin = i * width / SR_GLANCE_SIDE, end = (i + 1) * width / SR_GLANCE_SIDE;
            const float mean =
                gather(sums->level, begin, end) / fmaxf((end - begin) * (y + 1 - top), 1);
            glance->cells[row * SR_GLANCE_SIDE + i] =
                (uint8_t)sr_clamped(mean + 0.5F, 0, UINT8_MAX);
        }
        top = y + 1;
    }
    glance->sharpness = logf(gather(sums->gradient, 0, width) / pixels + 0.01F);
}

float sr_unlikeness(const sr_glance *a, const sr_glance *b)
{
    int sum_a = 0, sum_b = 0, squares = 0, products = 0;
    for (int i = 0; i < SR_GLANCE_CELLS; i++) {
        sum_a += a->cells[i];
        sum_b += b->cells[i];
        squares += a->cells[i] * a->cells[i] + b->cells[i] * b->cells[i];
        products += a->cells[i] * b->cells[i];
    }
    const double n = SR_GLANCE_CELLS, mean_a = sum_a / n, mean_b = sum_b / n;
    const double variances = squares / n - mean_a * mean_a - mean_b * mean_b;
    const double covariance = products / n - mean_a * mean_b;
    return (float)((variances - 2 * covariance) / (variances + BLANK_VARIANCE));
}

/* It must be dwarfed on both sides, so that one cut or flash does not make repeats of the rest.
 * The first frame's change is unknown. */
static bool is_repeat(const sr_glance *glances, int count, int at)
{
    const sr_glance *own = &glances[at];
    int dwarfed = 0, open = 0; /* sides */
    for (int step = -1; step <= 1; step += 2) {
        bool is_dwarfed = false;
        int i = at + step;
        for (; abs(i - at) <= NEAR && i > 0 && i < count; i += step)
            is_dwarfed |= own->change < REPEAT_SHARE * glances[i].change &&
                          own->local_change < REPEAT_LOCAL_SHARE * glances[i].local_change;
        dwarfed += is_dwarfed;
        open += !is_dwarfed && abs(i - at) <= NEAR / 2 + 1;
    }
    return own->change == 0 ||
           (own->local_change < REPEAT_LEVELS && dwarfed > 0 && dwarfed + open == 2);
}

static bool follows_cut(const sr_glance *glances, int count, int at)
{
    const float step = sr_unlikeness(&glances[at - 1], &glances[at]);
    if (step < CUT_UNLIKENESS)
        return false;
    int vote = 0;
    for (int i = at - NEAR < 1 ? 1 : at - NEAR; i <= at + NEAR && i < count; i++)
        if (i != at)
            vote += step > CUT_FACTOR * sr_unlikeness(&glances[i - 1], &glances[i]) ? 1 : -1;
    for (int before = at - FLASH < 0 ? 0 : at - FLASH; before < at; before++)
        for (int after = at; after <= before + FLASH && after < count; after++)
            if (CUT_FACTOR * sr_unlikeness(&glances[before], &glances[after]) < step)
                return false;
    return vote >= 0;
}

static int drop_repeats_and_mark_cuts(sr_glance *glances, int count)
{
    for (int i = 1; i < count; i++)
        glances[i].is_repeat = is_repeat(glances, count, i);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (!glances[i].is_repeat)
            glances[kept++] = glances[i];
    for (int i = 1; i < kept; i++)
        glances[i].follows_cut = follows_cut(glances, kept, i);
    return kept;
}

superres_status sr_glance_at(const sr_clip *clip, int first, int last, sr_watch *watch,
                             sr_glance *glances, int *count, superres_error *error)
{
    const size_t width = (size_t)clip->planes.width + 1;
    float *rows = calloc(5 * width, sizeof *rows);
    uint8_t *before = calloc(width, (size_t)clip->planes.height);
    sr_player player = {0};
    superres_status status = rows && before
                                 ? sr_player_start(&player, clip, first, last, watch, error)
                                 : sr_no_memory(error);
    for (int i = first; i <= last && status == SUPERRES_OK; i++) {
        const columns sums = {
            rows, rows + width, rows + 2 * width, rows + 3 * width, rows + 4 * width, before};
        glances[i - first] = (sr_glance){.index = i};
        status = sr_player_reach(&player, i, error);
        if (status == SUPERRES_OK)
            measure(&clip->planes, player.picture, &sums, &glances[i - first]);
        atomic_fetch_add(&watch->done, 1);
    }
    sr_player_stop(&player);
    free(before);
    free(rows);
    *count = status == SUPERRES_OK ? drop_repeats_and_mark_cuts(glances, last - first + 1) : 0;
    return status;
}
