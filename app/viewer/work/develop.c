#include "viewer/work/develop.h"

#include <stdlib.h>
#include <string.h>

#include "viewer/work/layer_colours.h"

/* Plates are small and a call has its price, so neighbours are laid together into one image. */
enum { BATCH_PIXELS = 1 << 20 };

enum { LAYER_LOOK = 1 }; /* a layer's colours never change */

typedef struct {
    const sr_piece *pieces;
    int count;
    superres_rect area; /* around them, in their own pixels */
} batch;

static unsigned look_of(const sr_studio *studio, sr_subject subject)
{
    return sr_subject_is_layer(subject) ? LAYER_LOOK : studio->look;
}

/* Tiles of one scale and level get one step, at which the widest of them just fills its place. */
sr_piece sr_piece_of(sr_tile *tile, int level, int column, int row)
{
    return (sr_piece){&tile->levels[level],
                      {column * SR_TILE_SIDE, row * SR_TILE_SIDE},
                      SR_TILE_SIDE / ceil(ldexp(SR_TILE_SIDE * tile->scale, -level))};
}

static superres_rect area_of(const sr_piece *piece)
{
    return (superres_rect){(int)lround(piece->corner.x / piece->step),
                           (int)lround(piece->corner.y / piece->step), piece->plate->width,
                           piece->plate->height};
}

/* As many of the first pieces as can lie in one image. */
static batch gather(const sr_piece *pieces, int count)
{
    batch result = {pieces, 1, area_of(pieces)};
    for (const sr_piece *next = pieces + 1; next < pieces + count; next++, result.count++) {
        const superres_rect a = result.area, b = area_of(next);
        const int left = (int)fmin(a.x, b.x);
        const superres_rect both = {left, a.y, (int)fmax(a.x + a.width, b.x + b.width) - left,
                                    (int)fmax(a.y + a.height, b.y + b.height) - a.y};
        const bool follows =
            next->corner.y > next[-1].corner.y || next->corner.x > next[-1].corner.x;
        if (!follows || next->step != pieces->step ||
            (double)both.width * both.height > BATCH_PIXELS)
            break;
        result.area = both;
    }
    return result;
}

/* Pixels from the batch's first to the first of a row of one of its pieces. */
static size_t offset_in(const batch *all, const sr_piece *piece, int row)
{
    const superres_rect area = area_of(piece);
    return (size_t)(area.y - all->area.y + row) * all->area.width + (area.x - all->area.x);
}

/* Gives each piece of the batch new colours in `rgba`. */
static superres_status develop_batch(sr_studio *studio, sr_subject subject, const batch *all,
                                     uint8_t **rgba)
{
    const superres_rect area = all->area;
    const size_t pixels = (size_t)area.width * area.height;
    SR_PASS_ON(sr_studio_reserve(studio, &studio->values,
                                 sizeof(float) * 3 * (size_t)fmax((double)pixels, BATCH_PIXELS)));
    SR_PASS_ON(sr_studio_reserve(studio, &studio->colours,
                                 4 * (size_t)fmax((double)pixels, BATCH_PIXELS)));
    float *values = memset(studio->values.memory, 0, sizeof(float) * 3 * pixels);
    uint8_t *colours = studio->colours.memory;
    for (const sr_piece *piece = all->pieces; piece < all->pieces + all->count; piece++)
        for (int y = 0; y < piece->plate->height; y++)
            memcpy(values + 3 * offset_in(all, piece, y),
                   piece->plate->values + 3 * y * piece->plate->width,
                   sizeof(float) * 3 * piece->plate->width);

    const double step = all->pieces->step;
    const superres_image camera = {values, sizeof(float) * 3 * area.width, area.width, area.height,
                                   SUPERRES_RGB_FLOAT};
    const superres_image screen = {colours, 4 * (size_t)area.width, area.width, area.height,
                                   SUPERRES_RGBA8};
    if (sr_subject_is_layer(subject))
        sr_colour_layer(studio, subject.kind, values, colours, pixels);
    else
        SR_PASS_ON(superres_burst_develop_region(studio->burst, &camera, area.x * step,
                                                 area.y * step, step, &screen, &studio->error));

    for (const sr_piece *piece = all->pieces; piece < all->pieces + all->count; piece++, rgba++) {
        const size_t row_bytes = 4 * (size_t)piece->plate->width;
        *rgba = malloc(row_bytes * piece->plate->height);
        if (!*rgba)
            return sr_studio_lacks_memory(studio);
        for (int y = 0; y < piece->plate->height; y++)
            memcpy(*rgba + y * row_bytes, colours + 4 * offset_in(all, piece, y), row_bytes);
    }
    return SUPERRES_OK;
}

superres_status sr_develop_pieces(sr_studio *studio, sr_subject subject, const sr_piece *pieces,
                                  int count)
{
    superres_settings settings = sr_studio_screen_settings(studio);
    settings.scale = 1;
    SR_PASS_ON(sr_studio_configure(studio, &settings));
    uint8_t **rgba = (uint8_t **)calloc((size_t)count, sizeof *rgba);
    if (!rgba)
        return sr_studio_lacks_memory(studio);

    superres_status status = SUPERRES_OK;
    for (int done = 0; done < count && status == SUPERRES_OK;) {
        const batch next = gather(pieces + done, count - done);
        status = develop_batch(studio, subject, &next, rgba + done);
        done += next.count;
    }
    sr_lock(&studio->gallery->lock);
    for (int i = 0; i < count; i++) {
        sr_plate *plate = pieces[i].plate;
        free(status == SUPERRES_OK ? plate->rgba : rgba[i]);
        if (status == SUPERRES_OK) {
            plate->rgba = rgba[i];
            plate->look = look_of(studio, subject);
        }
    }
    sr_unlock(&studio->gallery->lock);
    free((void *)rgba);
    return status;
}

typedef struct {
    sr_subject subject;
    sr_piece *pieces;
    int count;
} stale_list;

static superres_status start_list(sr_studio *studio, stale_list *list, sr_subject subject, int room)
{
    *list = (stale_list){subject, calloc((size_t)room + 1, sizeof(sr_piece)), 0};
    return list->pieces ? SUPERRES_OK : sr_studio_lacks_memory(studio);
}

static void add_if_stale(const sr_studio *studio, stale_list *list, sr_piece piece)
{
    const sr_plate *plate = piece.plate;
    if (plate->values && (!plate->rgba || plate->look != look_of(studio, list->subject)))
        list->pieces[list->count++] = piece;
}

static superres_status finish_list(sr_studio *studio, stale_list *list, bool *changed)
{
    superres_status status = SUPERRES_OK;
    if (list->count) {
        status = sr_develop_pieces(studio, list->subject, list->pieces, list->count);
        *changed = true;
    }
    free(list->pieces);
    return status;
}

superres_status sr_develop_wish(sr_studio *studio, sr_wish wish, double density, bool *changed)
{
    const sr_gallery *gallery = studio->gallery;
    const sr_span span = sr_gallery_span(gallery, wish.region);
    stale_list list;
    SR_PASS_ON(start_list(studio, &list, wish.subject, gallery->columns * gallery->rows));
    for (int row = span.top; row < span.bottom; row++)
        for (int column = span.left; column < span.right; column++) {
            sr_tile *tile = sr_gallery_shown_tile(gallery, wish.subject, column, row);
            if (tile)
                add_if_stale(studio, &list,
                             sr_piece_of(tile, sr_tile_kept_level(tile, density), column, row));
        }
    return finish_list(studio, &list, changed);
}

superres_status sr_develop_thumbnails(sr_studio *studio, bool *changed)
{
    sr_gallery *gallery = studio->gallery;
    const int count = gallery->frame_count + gallery->glimpse_count;
    stale_list list;
    SR_PASS_ON(start_list(studio, &list, (sr_subject){SR_SUBJECT_FRAME, 0}, count));
    for (int i = 0; i < count; i++) {
        sr_plate *plate = i < gallery->frame_count ? &gallery->thumbnails[i]
                                                   : &gallery->glimpses[i - gallery->frame_count];
        add_if_stale(studio, &list,
                     (sr_piece){plate, {0, 0}, fmax(gallery->width, 1) / fmax(plate->width, 1)});
    }
    return finish_list(studio, &list, changed);
}
