#include "viewer/work/gallery.h"

#include <stdlib.h>
#include <string.h>

enum { OVERVIEW_PIXELS = 500000 };

bool sr_plate_create(sr_plate *plate, int width, int height)
{
    *plate = (sr_plate){width, height, .values = malloc(sizeof(float) * 3 * width * height)};
    return plate->values != NULL;
}

bool sr_plate_halve(sr_plate *half, const sr_plate *plate)
{
    if (!sr_plate_create(half, (plate->width + 1) / 2, (plate->height + 1) / 2))
        return false;
    float *out = half->values;
    for (int y = 0; y < plate->height; y += 2) {
        const float *upper = plate->values + 3 * y * plate->width;
        const float *lower = y + 1 < plate->height ? upper + 3 * plate->width : upper;
        for (int x = 0; x < plate->width; x += 2) {
            const int left = 3 * x, right = x + 1 < plate->width ? left + 3 : left;
            for (int c = 0; c < 3; c++)
                *out++ = (upper[left + c] + upper[right + c] + lower[left + c] + lower[right + c]) *
                         0.25F;
        }
    }
    return true;
}

void sr_plate_clear(sr_plate *plate)
{
    free(plate->values);
    free(plate->rgba);
    *plate = (sr_plate){0};
}

static size_t plate_bytes(const sr_plate *plate)
{
    return (3 * sizeof(float) + (plate->rgba ? 4 : 0)) * plate->width * plate->height;
}

int sr_tile_level(const sr_tile *tile, double density)
{
    return (int)sr_within(floor(log2(tile->scale / density) + 1e-6), 0, SR_TILE_LEVELS - 1);
}

int sr_tile_kept_level(const sr_tile *tile, double density)
{
    int level = sr_tile_level(tile, density);
    while (level < SR_TILE_LEVELS - 1 && !tile->levels[level].values)
        level++;
    return level;
}

int sr_tile_shown_level(const sr_tile *tile, double density)
{
    const int wanted = sr_tile_level(tile, density);
    int best = -1;
    for (int level = 0; level < SR_TILE_LEVELS; level++) {
        const sr_plate *plate = &tile->levels[level];
        if (plate->rgba &&
            (best < 0 || plate->look > tile->levels[best].look ||
             (plate->look == tile->levels[best].look && abs(level - wanted) < abs(best - wanted))))
            best = level;
    }
    return best;
}

void sr_tile_clear(sr_tile *tile)
{
    for (int level = 0; level < SR_TILE_LEVELS; level++)
        sr_plate_clear(&tile->levels[level]);
    tile->recipe = 0;
}

static size_t sheet_bytes(const sr_gallery *gallery, const sr_sheet *sheet)
{
    size_t bytes = sizeof(sr_tile) * gallery->columns * gallery->rows;
    for (int i = 0; i < gallery->columns * gallery->rows; i++)
        for (int level = 0; level < SR_TILE_LEVELS; level++)
            bytes += plate_bytes(&sheet->tiles[i].levels[level]);
    return bytes;
}

static void remove_sheet(const sr_gallery *gallery, sr_sheet **link)
{
    sr_sheet *sheet = *link;
    *link = sheet->next;
    for (int i = 0; i < gallery->columns * gallery->rows; i++)
        sr_tile_clear(&sheet->tiles[i]);
    free(sheet);
}

void sr_gallery_resize(sr_gallery *gallery, int width, int height)
{
    if (width == gallery->width && height == gallery->height)
        return;
    sr_lock(&gallery->lock);
    while (gallery->sheets)
        remove_sheet(gallery, &gallery->sheets);
    gallery->width = width;
    gallery->height = height;
    gallery->columns = (width + SR_TILE_SIDE - 1) / SR_TILE_SIDE;
    gallery->rows = (height + SR_TILE_SIDE - 1) / SR_TILE_SIDE;
    sr_unlock(&gallery->lock);
}

bool sr_gallery_reset(sr_gallery *gallery, int frame_count)
{
    sr_gallery_resize(gallery, 0, 0);
    sr_lock(&gallery->lock);
    for (int i = 0; i < gallery->frame_count; i++)
        sr_plate_clear(&gallery->thumbnails[i]);
    free(gallery->thumbnails);
    gallery->thumbnails = frame_count ? calloc((size_t)frame_count, sizeof(sr_plate)) : NULL;
    gallery->frame_count = gallery->thumbnails ? frame_count : 0;
    sr_unlock(&gallery->lock);
    return gallery->frame_count == frame_count;
}

void sr_gallery_drop_glimpses(sr_gallery *gallery)
{
    sr_lock(&gallery->lock);
    while (gallery->glimpse_count)
        sr_plate_clear(&gallery->glimpses[--gallery->glimpse_count]);
    sr_unlock(&gallery->lock);
}

sr_span sr_gallery_span(const sr_gallery *gallery, sr_box region)
{
    region = sr_box_overlap(region, (sr_box){0, 0, gallery->width, gallery->height});
    if (sr_box_is_empty(region))
        return (sr_span){0};
    return (sr_span){(int)(region.x / SR_TILE_SIDE), (int)(region.y / SR_TILE_SIDE),
                     (int)fmin(ceil(sr_box_right(region) / SR_TILE_SIDE), gallery->columns),
                     (int)fmin(ceil(sr_box_bottom(region) / SR_TILE_SIDE), gallery->rows)};
}

double sr_gallery_overview_density(const sr_gallery *gallery)
{
    return fmin(1, sqrt(OVERVIEW_PIXELS / ((double)gallery->width * gallery->height)));
}

static sr_sheet *find_sheet(const sr_gallery *gallery, sr_subject subject)
{
    sr_sheet *sheet = gallery->sheets;
    while (sheet && !sr_subject_equal(sheet->subject, subject))
        sheet = sheet->next;
    return sheet;
}

sr_tile *sr_gallery_tile(const sr_gallery *gallery, sr_subject subject, int column, int row)
{
    sr_sheet *sheet = find_sheet(gallery, subject);
    sr_tile *tile = sheet ? &sheet->tiles[row * gallery->columns + column] : NULL;
    return tile && tile->recipe ? tile : NULL;
}

sr_tile *sr_gallery_shown_tile(const sr_gallery *gallery, sr_subject subject, int column, int row)
{
    sr_tile *tile = sr_gallery_tile(gallery, subject, column, row);
    if (tile || sr_subject_is_layer(subject))
        return tile;
    return sr_gallery_tile(gallery, (sr_subject){SR_SUBJECT_REFERENCE, 0}, column, row);
}

bool sr_gallery_exchange(sr_gallery *gallery, sr_subject subject, sr_span span, sr_tile *tiles)
{
    sr_sheet *sheet = find_sheet(gallery, subject);
    const bool is_new = !sheet;
    if (is_new)
        sheet = calloc(1, sizeof *sheet + sizeof(sr_tile) * gallery->columns * gallery->rows);
    if (!sheet)
        return false;

    sr_lock(&gallery->lock);
    if (is_new) {
        sheet->subject = subject;
        sheet->next = gallery->sheets;
        gallery->sheets = sheet;
    }
    for (int row = span.top; row < span.bottom; row++)
        for (int column = span.left; column < span.right; column++) {
            sr_tile *place = &sheet->tiles[row * gallery->columns + column];
            const sr_tile old = *place;
            *place = *tiles;
            *tiles++ = old;
        }
    sr_unlock(&gallery->lock);
    return true;
}

static bool is_wanted(const sr_orders *orders, sr_subject subject)
{
    return (subject.kind >= SR_SUBJECT_MERGE && subject.kind <= SR_SUBJECT_REFERENCE) ||
           !sr_box_is_empty(sr_orders_region(orders, subject));
}

/* Gives up one level wherever neither the screen nor the overview needs it; returns the bytes. */
static size_t thin_sheet(const sr_gallery *gallery, sr_sheet *sheet, const sr_orders *orders,
                         int level, size_t excess)
{
    const sr_span seen = sr_gallery_span(gallery, orders->seen);
    const double overview = sr_gallery_overview_density(gallery);
    size_t freed = 0;
    for (int i = 0; i < gallery->columns * gallery->rows && freed < excess; i++) {
        const int column = i % gallery->columns, row = i / gallery->columns;
        const bool is_seen =
            column >= seen.left && column < seen.right && row >= seen.top && row < seen.bottom;
        sr_tile *tile = &sheet->tiles[i];
        if (tile->recipe &&
            level < sr_tile_level(tile, is_seen ? fmax(orders->density, overview) : overview)) {
            freed += plate_bytes(&tile->levels[level]);
            sr_plate_clear(&tile->levels[level]);
        }
    }
    return freed;
}

void sr_gallery_trim(sr_gallery *gallery, const sr_orders *orders, size_t budget)
{
    size_t bytes = 0;
    for (const sr_sheet *sheet = gallery->sheets; sheet; sheet = sheet->next)
        bytes += sheet_bytes(gallery, sheet);

    sr_lock(&gallery->lock);
    for (sr_sheet **link = &gallery->sheets; *link && bytes > budget;)
        if (is_wanted(orders, (*link)->subject)) {
            link = &(*link)->next;
        } else {
            bytes -= sheet_bytes(gallery, *link);
            remove_sheet(gallery, link);
        }
    /* The merge costs most to make again, so it goes last. */
    for (int of_merge = 0; of_merge <= 1; of_merge++)
        for (int level = 0; level < SR_TILE_LEVELS; level++)
            for (sr_sheet *sheet = gallery->sheets; sheet && bytes > budget; sheet = sheet->next)
                if ((sheet->subject.kind == SR_SUBJECT_MERGE) == of_merge)
                    bytes -= thin_sheet(gallery, sheet, orders, level, bytes - budget);
    sr_unlock(&gallery->lock);
}

bool sr_gallery_sample(const sr_gallery *gallery, sr_subject subject, sr_point at, double density,
                       sr_sample *sample)
{
    if (!sr_box_contains((sr_box){0, 0, gallery->width, gallery->height}, at))
        return false;
    const sr_tile *tile = sr_gallery_shown_tile(gallery, subject, (int)(at.x / SR_TILE_SIDE),
                                                (int)(at.y / SR_TILE_SIDE));
    if (!tile)
        return false;
    const int level = sr_tile_kept_level(tile, density);
    const sr_plate *plate = &tile->levels[level];
    const double x = ldexp(at.x * tile->scale - tile->pixels.x, -level);
    const double y = ldexp(at.y * tile->scale - tile->pixels.y, -level);
    const int index = (int)sr_within(y, 0, plate->height - 1) * plate->width +
                      (int)sr_within(x, 0, plate->width - 1);
    *sample = (sr_sample){0};
    memcpy(sample->values, plate->values + 3 * index, sizeof sample->values);
    if (plate->rgba)
        memcpy(sample->rgba, plate->rgba + 4 * index, sizeof sample->rgba);
    return true;
}
