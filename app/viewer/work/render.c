#include "viewer/work/render.h"

#include <stdlib.h>
#include <string.h>

#include "viewer/work/develop.h"

/* Every block pays for a margin and for a call, so blocks are large; but the picture should be seen
 * to arrive. An enlarged view is one block where it can be: the burst then keeps it solved. */
enum { QUIET_TILES = 24, CPU_TILES = 64, MOST_TILES = 256, MOST_PIXELS = 6 << 20 };

enum { GALLERY_BYTES = 192 << 20 };

static const superres_layer layers[] = {[SR_SUBJECT_FLOW] = SUPERRES_LAYER_FLOW,
                                        [SR_SUBJECT_MASK] = SUPERRES_LAYER_MASK,
                                        [SR_SUBJECT_SAMPLES] = SUPERRES_LAYER_SAMPLES,
                                        [SR_SUBJECT_STEERING] = SUPERRES_LAYER_STEERING,
                                        [SR_SUBJECT_CLIPPING] = SUPERRES_LAYER_CLIPPING};

static unsigned recipe_of(const sr_studio *studio, sr_subject subject)
{
    if (subject.kind == SR_SUBJECT_BEFORE)
        return studio->before_recipe;
    const bool is_solved = subject.kind >= SR_SUBJECT_SAMPLES && subject.kind <= SR_SUBJECT_MERGE;
    return is_solved ? studio->merge_recipe : studio->frame_recipe;
}

/* A reduced view cannot show more than scale 1 holds. */
static double scale_for(const sr_studio *studio, double density)
{
    return density > 1 + 1e-6 ? studio->orders.edit.settings.scale : 1;
}

static bool lacks(const sr_studio *studio, const sr_block *block, int column, int row)
{
    const sr_tile *tile = sr_gallery_tile(studio->gallery, block->subject, column, row);
    if (!tile || tile->recipe != recipe_of(studio, block->subject))
        return true;
    if (block->density > 1 + 1e-6 && tile->scale != scale_for(studio, block->density))
        return true;
    return !tile->levels[sr_tile_level(tile, block->density)].values;
}

static int count_lacking(const sr_studio *studio, const sr_block *block, sr_span span)
{
    int count = 0;
    for (int row = span.top; row < span.bottom; row++)
        for (int column = span.left; column < span.right; column++)
            count += lacks(studio, block, column, row);
    return count;
}

static int tiles_in(sr_span span)
{
    return (span.right - span.left) * (span.bottom - span.top);
}

static int block_limit(const sr_studio *studio, double density, bool urgent)
{
    const double side = SR_TILE_SIDE * scale_for(studio, density);
    const bool is_quick = studio->device.backend != SUPERRES_BACKEND_CPU || density > 1;
    const int tiles = !urgent ? QUIET_TILES : is_quick ? MOST_TILES : CPU_TILES;
    return (int)fmin(tiles, MOST_PIXELS / (side * side));
}

bool sr_render_plan(const sr_studio *studio, sr_wish wish, double density, bool urgent,
                    sr_block *block)
{
    const sr_span all = sr_gallery_span(studio->gallery, wish.region);
    *block = (sr_block){.subject = wish.subject, .density = density};
    const int lacking = count_lacking(studio, block, all);
    if (!lacking)
        return false;
    block->done = 1 - (double)lacking / tiles_in(all);

    int column = all.left, row = all.top;
    while (!lacks(studio, block, column, row))
        if (++column == all.right) {
            column = all.left;
            row++;
        }
    /* From the first tile that is lacking, grow right and then down over others that are. */
    const int limit = block_limit(studio, density, urgent);
    const int widest = lacking <= limit ? limit : (int)sqrt(2.0 * limit);
    sr_span span = {column, row, column + 1, row + 1};
    while (span.right < all.right && span.right - column < widest &&
           lacks(studio, block, span.right, row))
        span.right++;
    const int width = span.right - column;
    while (span.bottom < all.bottom && tiles_in(span) + width <= limit &&
           count_lacking(studio, block,
                         (sr_span){column, span.bottom, span.right, span.bottom + 1}) == width)
        span.bottom++;
    block->span = span;
    return true;
}

/* Where a span lies in the result as the burst is now configured. */
static superres_rect pixels_of(const sr_studio *studio, sr_span span, double scale)
{
    int32_t width = 0, height = 0;
    superres_burst_size(studio->burst, &width, &height);
    const double side = SR_TILE_SIDE * scale;
    const int x = (int)lround(span.left * side), y = (int)lround(span.top * side);
    const int right =
        span.right < studio->gallery->columns ? (int)lround(span.right * side) : width;
    const int bottom =
        span.bottom < studio->gallery->rows ? (int)lround(span.bottom * side) : height;
    return (superres_rect){x, y, right - x, bottom - y};
}

static superres_status fetch(sr_studio *studio, sr_subject subject, superres_rect region,
                             const superres_image *image)
{
    superres_burst *burst = studio->burst;
    superres_error *error = &studio->error;
    if (sr_subject_is_layer(subject))
        return superres_burst_inspect(burst, layers[subject.kind], subject.frame, region.x,
                                      region.y, image, error);
    if (subject.kind == SR_SUBJECT_MERGE)
        return superres_burst_render(burst, region.x, region.y, image, error);
    if (subject.kind == SR_SUBJECT_BEFORE)
        return sr_studio_render_before(studio, region, image);
    const int frame = subject.kind == SR_SUBJECT_REFERENCE ? studio->reference : subject.frame;
    return superres_burst_render_frame(burst, frame, subject.kind == SR_SUBJECT_ALIGNED_FRAME,
                                       region.x, region.y, image, error);
}

/* Copies the tile's pixels out of an image of `region`, and reduces them level by level. */
static bool fill_tile(sr_tile *tile, const superres_image *image, superres_rect region)
{
    const superres_rect pixels = tile->pixels;
    if (!sr_plate_create(&tile->levels[0], pixels.width, pixels.height))
        return false;
    const float *corner = (const float *)image->pixels +
                          3 * ((pixels.y - region.y) * image->width + pixels.x - region.x);
    for (int y = 0; y < pixels.height; y++)
        memcpy(tile->levels[0].values + 3 * y * pixels.width, corner + 3 * y * image->width,
               sizeof(float) * 3 * pixels.width);
    for (int level = 1; level < SR_TILE_LEVELS; level++)
        if (!sr_plate_halve(&tile->levels[level], &tile->levels[level - 1]))
            return false;
    return true;
}

static superres_status make_tiles(sr_studio *studio, const sr_block *block, sr_tile *tiles)
{
    superres_settings settings = sr_studio_camera_settings(studio);
    settings.scale = scale_for(studio, block->density);
    SR_PASS_ON(sr_studio_configure(studio, &settings));

    const sr_span span = block->span;
    const superres_rect region = pixels_of(studio, span, settings.scale);
    const size_t stride = sizeof(float) * 3 * region.width;
    SR_PASS_ON(sr_studio_reserve(studio, &studio->values, stride * region.height));
    const superres_image image = {studio->values.memory, stride, region.width, region.height,
                                  SUPERRES_RGB_FLOAT};
    SR_PASS_ON(fetch(studio, block->subject, region, &image));

    sr_piece shown[MOST_TILES];
    int count = 0;
    for (int row = span.top; row < span.bottom; row++)
        for (int column = span.left; column < span.right; column++) {
            sr_tile *tile = &tiles[count];
            tile->recipe = recipe_of(studio, block->subject);
            tile->scale = settings.scale;
            tile->pixels =
                pixels_of(studio, (sr_span){column, row, column + 1, row + 1}, tile->scale);
            if (!fill_tile(tile, &image, region))
                return sr_studio_lacks_memory(studio);
            shown[count++] = sr_piece_of(tile, sr_tile_level(tile, block->density), column, row);
        }
    return sr_develop_pieces(studio, block->subject, shown, count);
}

superres_status sr_render_block(sr_studio *studio, const sr_block *block)
{
    sr_tile tiles[MOST_TILES] = {0};
    superres_status status = make_tiles(studio, block, tiles);
    if (status == SUPERRES_OK &&
        !sr_gallery_exchange(studio->gallery, block->subject, block->span, tiles))
        status = sr_studio_lacks_memory(studio);
    for (int i = 0; i < tiles_in(block->span); i++)
        sr_tile_clear(&tiles[i]);
    sr_gallery_trim(studio->gallery, &studio->orders,
                    (size_t)fmin(GALLERY_BYTES, (double)studio->device.host_budget / 4));
    return status;
}
