/* Gain maps and vignettes. Multiplying samples by them would make noise and the clipping level
 * vary across the frame, so they are gathered into a grid that is applied after the merge. */
#include <math.h>
#include <stdlib.h>

#include "base/warp.h"
#include "io/read/opcodes.h"

enum { LEAST_INTERVALS = 48, MOST_INTERVALS = 128, MOST_DEFERRED = 16 };

/* Cells of one colour whose gains differ by less than this share are taken to be equal. */
static const float NEGLIGIBLE = 0.001F;
static const float LEAST_GAIN = 1.0F / 256, MOST_GAIN = 256;

typedef struct {
    int before, after;
    float share; /* of `after` */
} between;

static between locate(double position, int nodes)
{
    position = position > 0 ? fmin(position, nodes - 1) : 0;
    const int before = (int)position;
    return (between){before, before + 1 < nodes ? before + 1 : before, (float)(position - before)};
}

static float mix(float from, float to, float share)
{
    return from + (to - from) * share;
}

/* Bilinear, in a grid with `depth` values at each node. */
static float grid_value(const float *grid, int columns, int depth, between x, between y)
{
    const float *upper = grid + y.before * columns * depth;
    const float *lower = grid + y.after * columns * depth;
    return mix(mix(upper[x.before * depth], upper[x.after * depth], x.share),
               mix(lower[x.before * depth], lower[x.after * depth], x.share), y.share);
}

static float vignette_gain(const sr_opcode *opcode, double u, double v)
{
    const double width = opcode->bounds.width, height = opcode->bounds.height;
    const double x = (u - opcode->center_x) * width, y = (v - opcode->center_y) * height;
    const double far_x = fmax(opcode->center_x, 1 - opcode->center_x) * width;
    const double far_y = fmax(opcode->center_y, 1 - opcode->center_y) * height;
    const double radius_squared = (x * x + y * y) / (far_x * far_x + far_y * far_y);
    double sum = 0;
    for (int i = opcode->count - 1; i >= 0; i--)
        sum = (sum + opcode->values[i]) * radius_squared;
    return (float)(1 + sum);
}

float sr_opcode_gain(const sr_opcode *opcode, double x, double y, int plane)
{
    const double u = (x + 0.5 - opcode->bounds.x) / opcode->bounds.width;
    const double v = (y + 0.5 - opcode->bounds.y) / opcode->bounds.height;
    if (opcode->id == SR_FIX_VIGNETTE)
        return vignette_gain(opcode, u, v);
    const int columns = opcode->map.columns, planes = opcode->map.planes;
    return grid_value(opcode->values + (plane < planes ? plane : planes - 1), columns, planes,
                      locate((u - opcode->map.origin_x) / opcode->map.spacing_x, columns),
                      locate((v - opcode->map.origin_y) / opcode->map.spacing_y, opcode->map.rows));
}

/* A cell is a place in the mosaic's pattern or, without one, a plane. */
typedef struct {
    int x, y, plane;
} cell;

static int cell_count(const superres_frame_info *info)
{
    return info->pattern_width ? info->pattern_width * info->pattern_height : info->channels;
}

static cell cell_at(const superres_frame_info *info, int index)
{
    if (info->pattern_width == 0)
        return (cell){0, 0, index};
    return (cell){index % info->pattern_width, index / info->pattern_width, 0};
}

/* Whether the opcode treats all samples of a cell alike, from edge to edge. */
static bool spans_frame(const sr_opcode *opcode, const superres_frame_info *info)
{
    const int across = opcode->column_pitch, down = opcode->row_pitch;
    const bool by_cell = opcode->list == 2 && info->pattern_width > 0;
    return (by_cell ? info->pattern_width : 1) % across == 0 &&
           (by_cell ? info->pattern_height : 1) % down == 0 && opcode->area.left < across &&
           opcode->area.top < down && opcode->area.right >= info->width - across &&
           opcode->area.bottom >= info->height - down;
}

/* A gain cannot wait if a curve or an offset follows it. */
static bool mark_deferred(sr_opcodes *opcodes)
{
    int deferred = 0;
    for (int i = opcodes->count - 1; i >= 0 && deferred < MOST_DEFERRED; i--) {
        sr_opcode *opcode = &opcodes->items[i];
        const sr_opcode_id id = opcode->id;
        if (opcode->list == 1 || id == SR_MAP_TABLE || id == SR_MAP_POLYNOMIAL ||
            id == SR_DELTA_PER_ROW || id == SR_DELTA_PER_COLUMN)
            break;
        opcode->deferred =
            (id == SR_GAIN_MAP || id == SR_FIX_VIGNETTE) && spans_frame(opcode, opcodes->info);
        deferred += opcode->deferred;
    }
    return deferred > 0;
}

/* Enough for any smooth gain, and placed so that the finest map's own nodes are among them. */
static int nodes_for(int map_nodes)
{
    const int intervals = map_nodes > 1 ? map_nodes - 1 : 1;
    const int refined = intervals * ((LEAST_INTERVALS + intervals - 1) / intervals);
    return (refined < MOST_INTERVALS ? refined : MOST_INTERVALS) + 1;
}

static sr_shading blank_grid(const sr_opcodes *opcodes)
{
    int columns = 0, rows = 0;
    for (int i = 0; i < opcodes->count; i++) {
        const sr_opcode *opcode = &opcodes->items[i];
        if (opcode->deferred) {
            columns = opcode->map.columns > columns ? opcode->map.columns : columns;
            rows = opcode->map.rows > rows ? opcode->map.rows : rows;
        }
    }
    return (sr_shading){nodes_for(columns), nodes_for(rows), NULL};
}

/* With a `warp`, (x, y) lies in the warped picture, and gains that precede it lie over the sensor.
 */
static float cell_gain(const sr_opcodes *opcodes, const sr_lens_warp *warp, cell at, float x,
                       float y)
{
    float gain = 1;
    for (int i = opcodes->count - 1; i >= 0; i--) {
        const sr_opcode *opcode = &opcodes->items[i];
        if (opcode->id == SR_WARP_RECTILINEAR && warp) {
            sr_through_lens(warp, sr_color_at(opcodes->info, at.x, at.y, at.plane), &x, &y);
            warp = NULL;
        }
        const int plane = sr_opcode_plane(opcode, opcodes->info, at.x, at.y, at.plane);
        if (opcode->deferred && sr_opcode_has_plane(opcode, plane) &&
            (at.x - opcode->area.left) % opcode->column_pitch == 0 &&
            (at.y - opcode->area.top) % opcode->row_pitch == 0)
            gain *= sr_opcode_gain(opcode, x, y, plane);
    }
    return fminf(fmaxf(gain, LEAST_GAIN), MOST_GAIN);
}

/* Splits the gains at one node into a mean for each colour and the rest for each cell. Returns
 * whether that rest matters. */
static bool fill_node(const sr_opcodes *opcodes, const sr_lens_warp *warp, float x, float y,
                      float means[3], float *rests)
{
    const superres_frame_info *info = opcodes->info;
    float sums[3] = {0}, counts[3] = {0};
    int colors[SUPERRES_MAX_PATTERN * SUPERRES_MAX_PATTERN];
    const int cells = cell_count(info);
    for (int i = 0; i < cells; i++) {
        const cell at = cell_at(info, i);
        colors[i] = sr_color_at(info, at.x, at.y, at.plane);
        rests[i] = cell_gain(opcodes, warp, at, x, y);
        sums[colors[i]] += rests[i];
        counts[colors[i]]++;
    }
    for (int c = 0; c < 3; c++)
        means[c] = counts[c] > 0 ? sums[c] / counts[c] : sums[0];
    bool matters = false;
    for (int i = 0; i < cells; i++) {
        rests[i] /= means[colors[i]];
        matters |= fabsf(rests[i] - 1) > NEGLIGIBLE;
    }
    return matters;
}

superres_status sr_opcodes_defer_gains(sr_opcodes *opcodes, sr_frame *frame, superres_error *error)
{
    if (!mark_deferred(opcodes))
        return SUPERRES_OK;
    const superres_frame_info *info = opcodes->info;
    const sr_lens_warp warp = sr_warp_of(frame);
    sr_shading *shading = &frame->shading, *residue = &opcodes->residue;
    *shading = *residue = blank_grid(opcodes);
    const int nodes = shading->columns * shading->rows, cells = cell_count(info);
    shading->gains = calloc((size_t)nodes, 3 * sizeof(float));
    residue->gains = calloc((size_t)nodes, (size_t)cells * sizeof(float));
    if (!shading->gains || !residue->gains)
        return sr_no_memory(error);
    bool residue_matters = false;
    for (int node = 0; node < nodes; node++) {
        const int column = node % shading->columns, row = node / shading->columns;
        const float x = (float)(column * (info->width - 1.0) / (shading->columns - 1));
        const float y = (float)(row * (info->height - 1.0) / (shading->rows - 1));
        float *means = shading->gains + 3 * node,
              unused[SUPERRES_MAX_PATTERN * SUPERRES_MAX_PATTERN];
        residue_matters |= fill_node(opcodes, NULL, x, y, means, residue->gains + cells * node);
        if (warp.radius > 0)
            fill_node(opcodes, &warp, x, y, means, unused);
    }
    if (!residue_matters) {
        free(residue->gains);
        residue->gains = NULL;
    }
    return SUPERRES_OK;
}

void sr_apply_residue(const sr_opcodes *opcodes, sr_span *span)
{
    const superres_frame_info *info = opcodes->info;
    const sr_shading *grid = &opcodes->residue;
    const int period = info->pattern_width, cells = cell_count(info), columns = grid->columns;
    const between y = locate(span->y * (grid->rows - 1) / fmax(info->height - 1, 1), grid->rows);
    const double pixels_per_node = fmax(info->width - 1, 1) / (columns - 1);
    for (int phase = 0; phase < period; phase++) {
        const float *gains =
            grid->gains + span->y % info->pattern_height * period + (span->x + phase) % period;
        /* From one node to the next, the gain is a straight line. */
        for (int i = phase; i < span->count;) {
            const between x = locate((span->x + i) / pixels_per_node, columns);
            const float first = grid_value(gains, columns, cells, x, y);
            const float last = grid_value(gains, columns, cells, (between){x.after, x.after, 0}, y);
            const double length = (1 - x.share) * pixels_per_node;
            const float slope = length >= 1 ? (last - first) / (float)length : 0;
            const int start = i, end = sr_clamped(i + length + 1, i + 1, span->count);
            for (; i < end; i += period)
                span->values[i] *= first + slope * (float)(i - start);
        }
    }
}
