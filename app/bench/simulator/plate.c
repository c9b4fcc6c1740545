#include "bench/simulator/plate.h"

#include "os/parallel.h"

#include <math.h>
#include <stdlib.h>

enum {
    MARGIN_CELLS = SIM_FILTER_MAX_TAPS / 2 + 2,
    /* Larger plates are for timing, and take one sample a cell instead of four. */
    MAX_ANTIALIASED_CELLS = 12 << 20
};

typedef struct {
    const sim_plate *plate;
    int left, top, right; /* cells */
    int mover_count;      /* those to paint */
} patch;

static sim_color paint_mover(const sim_mover *mover, int time, float x, float y, sim_color behind)
{
    const float dx = x - mover->x - mover->speed_x * (float)time;
    const float dy = y - mover->y - mover->speed_y * (float)time;
    if (dx * dx + dy * dy > mover->radius * mover->radius)
        return behind;
    sim_color color = mover->color;
    if (mover->stripes > 0) {
        const float turn = atan2f(dy, dx) - mover->speed_x * (float)time / mover->radius;
        if (sinf((float)mover->stripes * turn) > 0)
            color = sim_grey(0.7F);
        color = sim_shade(color, 0.75F - 0.2F * (dx + dy) / mover->radius);
    }
    return sim_blend(behind, color, mover->opacity);
}

static int mirrored(int index, int size)
{
    const int place = (index % (2 * size) + 2 * size) % (2 * size);
    return place < size ? place : 2 * size - 1 - place;
}

static sim_color paint_photograph(const sim_photograph *photograph, float x, float y)
{
    const int column = mirrored((int)floorf(x * photograph->density), photograph->width);
    const int row = mirrored((int)floorf(y * photograph->density), photograph->height);
    return photograph->pixels[(size_t)row * photograph->width + column];
}

static bool paint_point(const patch *area, float x, float y, sim_color *color)
{
    const sim_plate *plate = area->plate;
    const sim_scene *scene = plate->scene;
    if (plate->layer)
        return plate->layer->paint(x, y, color);
    *color =
        scene->photograph.pixels ? paint_photograph(&scene->photograph, x, y) : scene->paint(x, y);
    for (int m = 0; m < area->mover_count; m++)
        *color = paint_mover(&scene->movers[m], plate->time, x, y, *color);
    return true;
}

static int planes_of(const sim_plate *plate)
{
    return plate->layer ? SIM_COVER + 1 : 3;
}

static void paint_cell(const patch *area, int column, int row)
{
    static const float rotated_grid[4][2] = {
        {0.375F, 0.125F}, {0.875F, 0.375F}, {0.625F, 0.875F}, {0.125F, 0.625F}};
    const sim_plate *plate = area->plate;
    const size_t plane = (size_t)plate->width * plate->height;
    const int samples = plane > MAX_ANTIALIASED_CELLS ? 1 : 4;
    const float cell = 1 / (float)plate->density;
    float sums[SIM_COVER + 1] = {0};
    for (int i = 0; i < samples; i++) {
        const float x = plate->left + ((float)column + rotated_grid[i][0]) * cell;
        const float y = plate->top + ((float)row + rotated_grid[i][1]) * cell;
        sim_color color;
        if (!paint_point(area, x, y, &color))
            continue;
        sums[0] += color.red;
        sums[1] += color.green;
        sums[2] += color.blue;
        sums[SIM_COVER]++;
    }
    for (int c = 0; c < planes_of(plate); c++)
        plate->cells[c * plane + (size_t)row * plate->width + column] = sums[c] / (float)samples;
}

static void paint_row(void *user, int index)
{
    const patch *area = user;
    for (int column = area->left; column < area->right; column++)
        paint_cell(area, column, area->top + index);
}

static int cell_at(const sim_plate *plate, float offset, int limit)
{
    return (int)fminf(fmaxf(offset * (float)plate->density, 0), (float)limit);
}

/* Paints afresh the places that the movers cover in frame `time`. */
static void repaint_movers(const sim_plate *plate, int time)
{
    for (int m = 0; m < plate->scene->mover_count; m++) {
        const sim_mover *mover = &plate->scene->movers[m];
        const float x = mover->x + mover->speed_x * (float)time - plate->left;
        const float y = mover->y + mover->speed_y * (float)time - plate->top;
        const float reach = mover->radius + 1;
        patch area = {plate, cell_at(plate, x - reach, plate->width),
                      cell_at(plate, y - reach, plate->height),
                      cell_at(plate, x + reach, plate->width), plate->scene->mover_count};
        sr_parallel_for(cell_at(plate, y + reach, plate->height) - area.top, paint_row, &area);
    }
}

bool sim_plate_init(sim_plate *plate, const sim_scene *scene, const sim_layer *layer, sim_box seen,
                    int density)
{
    const float margin = ceilf((float)MARGIN_CELLS / (float)density);
    *plate = (sim_plate){.scene = scene,
                         .layer = layer,
                         .left = floorf(seen.left) - margin,
                         .top = floorf(seen.top) - margin,
                         .density = density};
    plate->width = density * (int)ceilf(seen.right + margin - plate->left);
    plate->height = density * (int)ceilf(seen.bottom + margin - plate->top);
    plate->cells = malloc((size_t)plate->width * plate->height * planes_of(plate) * sizeof(float));
    if (!plate->cells)
        return false;
    patch whole = {.plate = plate, .right = plate->width};
    sr_parallel_for(plate->height, paint_row, &whole);
    if (!layer)
        repaint_movers(plate, 0);
    return true;
}

void sim_plate_release(sim_plate *plate)
{
    free(plate->cells);
    plate->cells = NULL;
}

void sim_plate_set_time(sim_plate *plate, int time)
{
    const int before = plate->time;
    if (time == before)
        return;
    plate->time = time;
    repaint_movers(plate, before);
    repaint_movers(plate, time);
}

void sim_filter_init(sim_filter *filter, const sim_plate *plate, float blur, float aperture)
{
    const double sigma = fmax(blur * (float)plate->density, 0.5);
    const double half_width = aperture * (float)plate->density / 2;
    const int reach =
        (int)fmin(2 * ceil((half_width + 3.2 * sigma) / 2), SIM_FILTER_MAX_TAPS / 2.0);
    filter->taps = 2 * reach;
    for (int phase = 0; phase < SIM_FILTER_PHASES; phase++) {
        float *weights = filter->weights[phase], total = 0;
        for (int tap = 0; tap < filter->taps; tap++) {
            const double distance = tap + 1 - reach - (double)phase / SIM_FILTER_PHASES;
            weights[tap] = (float)(erf((distance + half_width) / (sigma * M_SQRT2)) -
                                   erf((distance - half_width) / (sigma * M_SQRT2)));
            total += weights[tap];
        }
        for (int tap = 0; tap < filter->taps; tap++)
            weights[tap] /= total;
    }
}

/* The weights for a position `offset` pixels into the plate, and the cell of the first one. */
static const float *locate(const sim_filter *filter, double offset, int density, size_t *first)
{
    const size_t steps = (size_t)(long)((offset * density - 0.5) * SIM_FILTER_PHASES + 0.5);
    *first = steps / SIM_FILTER_PHASES + 1 - filter->taps / 2;
    return filter->weights[steps % SIM_FILTER_PHASES];
}

float sim_plate_read(const sim_plate *plate, int channel, const sim_filter *across,
                     const sim_filter *down, double x, double y)
{
    size_t column = 0, row = 0;
    const float *weight_x = locate(across, x - plate->left, plate->density, &column);
    const float *weight_y = locate(down, y - plate->top, plate->density, &row);
    const float *corner =
        plate->cells + ((size_t)channel * plate->height + row) * plate->width + column;
    float sum = 0;
    for (int i = 0; i < across->taps; i += 4) {
        float lanes[4] = {0};
        const float *cells = corner + i;
        for (int j = 0; j < down->taps; j++, cells += plate->width)
            for (int lane = 0; lane < 4; lane++)
                lanes[lane] += weight_y[j] * cells[lane];
        for (int lane = 0; lane < 4; lane++)
            sum += weight_x[i + lane] * lanes[lane];
    }
    return sum;
}
