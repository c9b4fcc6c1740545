#include "bench/crops.h"

#include "bench/picture.h"
#include "bench/scenes/brushes.h"

#include <string.h>

enum { ROWS = 3, CROP = 160, ZOOM = 2, GAP = 6, HEADING = 30, LETTER_HEIGHT = 12 };

typedef struct {
    superres_rect area;
    double difference;
} place;

static double difference_in(const bench_renders *renders, superres_rect area)
{
    double sum = 0;
    for (int y = area.y; y < area.y + area.height; y++) {
        const float *merged = bench_pixel(&renders->images[BENCH_MERGED], area.x, y);
        const float *single = bench_pixel(&renders->images[BENCH_ONE_FRAME], area.x, y);
        for (int i = 0; i < 3 * area.width; i++)
            sum += fabsf(merged[i] - single[i]);
    }
    return sum;
}

/* Keeps the best places of a centred grid, best first, and gives their number. */
static int choose_places(const bench_renders *renders, int side, place best[ROWS])
{
    const superres_image *image = &renders->images[BENCH_MERGED];
    int count = 0;
    for (int y = image->height % side / 2; y + side <= image->height; y += side)
        for (int x = image->width % side / 2; x + side <= image->width; x += side) {
            place candidate = {.area = {x, y, side, side}};
            candidate.difference = difference_in(renders, candidate.area);
            for (int rank = 0; rank < count; rank++)
                if (candidate.difference > best[rank].difference) {
                    const place displaced = best[rank];
                    best[rank] = candidate;
                    candidate = displaced;
                }
            if (count < ROWS)
                best[count++] = candidate;
        }
    return count;
}

static void draw_crop(const superres_image *image, superres_rect area, const superres_image *sheet,
                      int left, int top)
{
    for (int y = 0; y < area.height * ZOOM; y++)
        for (int x = 0; x < area.width * ZOOM; x++) {
            const void *from = bench_pixel(image, area.x + x / ZOOM, area.y + y / ZOOM);
            uint8_t *to = bench_pixel(sheet, left + x, top + y);
            for (int c = 0; c < 3; c++)
                to[c] = image->format == SUPERRES_RGB8
                            ? ((const uint8_t *)from)[c]
                            : (uint8_t)lrintf(255 * ((const float *)from)[c]);
        }
}

static void draw_heading(const char *text, const superres_image *sheet, int left, int width)
{
    enum { SAMPLES = 4 }; /* each way in a pixel, for smooth letters */
    for (int y = 0; y < HEADING; y++)
        for (int x = 0; x < width; x++) {
            int covered = 0;
            for (int j = 0; j < SAMPLES; j++)
                for (int i = 0; i < SAMPLES; i++)
                    covered +=
                        brush_text(text, (float)x + (float)i / SAMPLES - (float)width / 2,
                                   (float)y + (float)j / SAMPLES - HEADING / 2.0F, LETTER_HEIGHT);
            memset(bench_pixel(sheet, left + x, y), 240 * covered / (SAMPLES * SAMPLES), 3);
        }
}

superres_status bench_draw_crops(const bench_renders *renders, const superres_image *truth,
                                 superres_image *sheet, superres_error *error)
{
    static const char *const headings[] = {"ONE FRAME", "PLAIN MEAN", "MERGED", "TRUTH"};
    const superres_image *merged = &renders->images[BENCH_MERGED];
    const superres_image *columns[] = {&renders->images[BENCH_ONE_FRAME],
                                       &renders->images[BENCH_MEAN], merged, truth};
    const int side = (int)fmin(CROP, fmin(merged->width, merged->height)),
              pitch = side * ZOOM + GAP;
    place places[ROWS];
    const int row_count = choose_places(renders, side, places),
              column_count = truth->pixels ? 4 : 3;
    const superres_status status = bench_new_image(
        GAP + column_count * pitch, HEADING + row_count * pitch, SUPERRES_RGB8, sheet, error);
    for (int column = 0; column < column_count && status == SUPERRES_OK; column++) {
        const int left = GAP + column * pitch;
        draw_heading(headings[column], sheet, left, side * ZOOM);
        for (int row = 0; row < row_count; row++)
            draw_crop(columns[column], places[row].area, sheet, left, HEADING + row * pitch);
    }
    return status;
}
