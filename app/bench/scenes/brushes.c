#include "bench/scenes/brushes.h"

#include <string.h>

float brush_noise(uint64_t key, float x, float y)
{
    const float left = (float)brush_floor(x), top = (float)brush_floor(y);
    const float u = (x - left) * (x - left) * (3 - 2 * (x - left));
    const float v = (y - top) * (y - top) * (3 - 2 * (y - top));
    const float upper = (1 - u) * brush_tiles(key, left, top) + u * brush_tiles(key, left + 1, top);
    const float lower =
        (1 - u) * brush_tiles(key, left, top + 1) + u * brush_tiles(key, left + 1, top + 1);
    return upper + v * (lower - upper);
}

float brush_fractal(uint64_t key, float x, float y, int octaves)
{
    float sum = 0, total = 0, weight = 1;
    for (int octave = 0; octave < octaves; octave++) {
        sum += weight * brush_noise(key + octave, x, y);
        total += weight;
        weight *= 0.55F;
        /* Turning each octave hides the grid of the one before. */
        const float turned = 1.7F * x + 1.2F * y;
        y = 1.7F * y - 1.2F * x;
        x = turned;
    }
    return sum / total;
}

bool brush_line(float x, float y, float x0, float y0, float x1, float y1, float width)
{
    const float run = x1 - x0, rise = y1 - y0;
    const float along = ((x - x0) * run + (y - y0) * rise) / (run * run + rise * rise);
    const float t = along < 0 ? 0 : along > 1 ? 1 : along;
    const float dx = x - x0 - t * run, dy = y - y0 - t * rise;
    return 4 * (dx * dx + dy * dy) < width * width;
}

/* A to Z as strokes through points "xy" of a grid 4 wide and 6 tall; a space lifts the pen. */
static const char *const letters[26] = {
    "062046 1434",
    "06003041423303 3344453606",
    "4130100105163645",
    "00304145360600",
    "40000646 0333",
    "400006 0333",
    "41301001051636454323",
    "0006 4046 0343",
    "2026 1030 1636",
    "4045361605",
    "0006 4004 1346",
    "000646",
    "0600244046",
    "06004640",
    "103041453616050110",
    "06003041423303",
    "103041453616050110 2446",
    "06003041423303 2346",
    "413010010213334445361605",
    "0040 2026",
    "000516364540",
    "002640",
    "0016223640",
    "0046 4006",
    "002340 2326",
    "00400646",
};

static float grid(char digit)
{
    return (float)(digit - '0');
}

bool brush_text(const char *text, float x, float y, float height)
{
    const float advance = 6, pen = 1, unit = height / 6;
    const float v = y / unit + 3;
    if (!brush_between(v, -1, 7))
        return false;
    const int length = (int)strlen(text);
    const float along = x / unit + advance * (float)length / 2;
    const int index = brush_floor(along / advance);
    if (index < 0 || index >= length || text[index] < 'A' || text[index] > 'Z')
        return false;
    const float u = along - advance * (float)index - 1;
    for (const char *at = letters[text[index] - 'A']; at[2]; at += at[2] == ' ' ? 3 : 2)
        if (at[2] != ' ' &&
            brush_line(u, v, grid(at[0]), grid(at[1]), grid(at[2]), grid(at[3]), pen))
            return true;
    return false;
}
