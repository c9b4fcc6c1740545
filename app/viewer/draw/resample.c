/* sr_paint_plate: rows are blended first, then columns, in 8-bit weights. */
#include <string.h>

#include "viewer/draw/paint.h"

enum { TAPS = 3, UNIT = 256, CHUNK = 256 };

/* The pixels of a plate, along one axis, that make one pixel of the target. */
typedef struct {
    int index[TAPS];
    uint16_t weight[TAPS]; /* sum to UNIT */
} taps;

typedef struct {
    double start;     /* of the plate, in pixels of the target */
    double ratio;     /* pixels of the plate for each of the target */
    double footprint; /* pixels of the plate that are averaged */
    int length;
} axis;

static axis axis_of(double start, double extent, int length, double density, bool is_crisp)
{
    const double ratio = length / (extent * density);
    return (axis){start * density, ratio, sr_within(ratio, is_crisp ? 0 : 1, TAPS - 1), length};
}

static taps taps_at(const axis *along, int pixel)
{
    const double from = (pixel + 0.5 - along->start) * along->ratio - along->footprint / 2;
    const int first = (int)floor(from);
    taps result;
    int given = 0;
    for (int i = 0; i < TAPS; i++) {
        const int covered = (int)(UNIT * fmin((first + i + 1 - from) / along->footprint, 1) + 0.5);
        result.index[i] = (int)sr_within(first + i, 0, along->length - 1);
        result.weight[i] = (uint16_t)(covered - given);
        given = covered;
    }
    return result;
}

/* Into 16 bits a channel, which lets one 64-bit product weigh a whole pixel. */
static void blend_rows(const sr_plate *plate, taps rows, int first, int count,
                       uint16_t *restrict line)
{
    const uint8_t *a = plate->rgba + 4 * (rows.index[0] * plate->width + first);
    const uint8_t *b = plate->rgba + 4 * (rows.index[1] * plate->width + first);
    const uint8_t *c = plate->rgba + 4 * (rows.index[2] * plate->width + first);
    for (int i = 0; i < 4 * count; i++)
        line[i] = (uint16_t)(a[i] * rows.weight[0] + b[i] * rows.weight[1] + c[i] * rows.weight[2] +
                             UNIT / 2) /
                  UNIT;
}

static void blend_columns(const uint16_t *line, int first, const taps *columns, int count,
                          uint8_t *restrict out)
{
    uint16_t sums[4 * CHUNK] = {0};
    for (int x = 0; x < count; x++) {
        uint64_t sum = UINT64_C(0x0001000100010001) * (UNIT / 2);
        for (int i = 0; i < TAPS; i++) {
            uint64_t pixel;
            memcpy(&pixel, line + 4 * (columns[x].index[i] - first), sizeof pixel);
            sum += pixel * columns[x].weight[i];
        }
        memcpy(sums + 4 * x, &sum, sizeof sum);
    }
    for (int i = 0; i < 4 * count; i++)
        out[i] = sums[i] / UNIT;
}

static void lay_over(const uint8_t *over, int count, uint8_t *out)
{
    for (int i = 0; i < 4 * count; i += 4)
        for (int c = 0; c < 3; c++)
            out[i + c] = (uint8_t)(over[i + c] + out[i + c] * (255 - over[i + 3]) / 255);
}

void sr_paint_plate(const sr_painter *painter, const sr_plate *plate, sr_box box, unsigned manner)
{
    const bool is_crisp = manner & SR_PLATE_CRISP;
    const axis across = axis_of(box.x, box.width, plate->width, painter->density, is_crisp);
    const axis down = axis_of(box.y, box.height, plate->height, painter->density, is_crisp);
    const sr_area area = sr_paint_area(painter, box);

    taps columns[CHUNK] = {0};
    uint16_t line[4 * (2 * CHUNK + 2 * TAPS)];
    uint8_t over[4 * CHUNK] = {0};
    const int most = (int)sr_within(2 * CHUNK / across.ratio, 1, CHUNK);
    for (int left = area.left; left < area.right; left += most) {
        const int count = area.right - left < most ? area.right - left : most;
        for (int x = 0; x < count; x++)
            columns[x] = taps_at(&across, left + x);
        const int first = columns[0].index[0], last = columns[count - 1].index[TAPS - 1];
        for (int y = area.top; y < area.bottom; y++) {
            uint8_t *out = painter->rgba + y * painter->stride + 4 * left;
            blend_rows(plate, taps_at(&down, y), first, last - first + 1, line);
            blend_columns(line, first, columns, count, manner & SR_PLATE_OVERLAY ? over : out);
            if (manner & SR_PLATE_OVERLAY)
                lay_over(over, count, out);
        }
    }
}
