#include "render/render.h"

#include <math.h>

#include "os/parallel.h"

/* While a GPU paints one tile, the one before is on its way to the host. */
enum { IN_FLIGHT = 2 };

typedef struct {
    sr_pass pass;
    const sr_painting *painting;
    superres_rect all;
    size_t pixel_bytes;
    int tile_width, tile_height;

    const superres_image *image; /* if the device can write to it; else bands go to the sink */
    superres_band_sink sink;
    void *user;

    int tiles_done;
    sr_mark tile_sent[IN_FLIGHT];
} job;

/* A GPU wants few, large launches, but enough bands to overlap them with downloads. A few cores
 * lose more to a small region's margin than they gain from the cache; many wait for memory. */
sr_region_size sr_preferred_region(bool on_host)
{
    if (!on_host)
        return (sr_region_size){4096, 512};
    return (sr_region_size){1344, sr_thread_count() > 4 ? 512 : 1008};
}

/* A GPU paints into buffers at the end of the scratch memory. */
static size_t outbox_bytes(const job *j)
{
    const size_t bytes = j->pixel_bytes * j->tile_width * j->tile_height;
    return j->pass.engine->device.backend->is_host ? 0 : (bytes + 255) / 256 * 256;
}

static size_t band_bytes(const job *j)
{
    return j->pixel_bytes * j->all.width * j->tile_height;
}

static int band_count(const job *j)
{
    return j->pass.engine->device.backend->is_host ? 1 : IN_FLIGHT;
}

static superres_rect tile_at(const job *j, int x, int y)
{
    return (superres_rect){j->all.x + x, j->all.y + y, sr_imin(j->tile_width, j->all.width - x),
                           sr_imin(j->tile_height, j->all.height - y)};
}

static bool tiles_fit(const job *j)
{
    for (int y = 0; y < j->all.height; y += j->tile_height)
        for (int x = 0; x < j->all.width; x += j->tile_width)
            if (!sr_tile_fits(&j->pass, j->painting, tile_at(j, x, y), IN_FLIGHT * outbox_bytes(j)))
                return false;
    return true;
}

/* Equal parts of about `wanted`, in whole steps of the flow's grid. */
static int even_part(int total, double wanted, double scale)
{
    const int parts = (int)fmax(round(total / wanted), 1);
    const int step = (int)lround(SR_NODE_STEP * scale);
    return sr_imin(sr_ceil_div(sr_ceil_div(total, parts), step) * step, total);
}

static superres_status choose_tiles(job *j, superres_error *error)
{
    const double scale = j->painting->geometry.scale;
    const sr_region_size best = sr_preferred_region(j->pass.engine->device.backend->is_host);
    /* A screenful is done in one piece, which can then be developed again without a solve. */
    const bool whole = (double)j->all.width * j->all.height / (scale * scale) <= SR_SCREENFUL;
    j->tile_width = whole ? j->all.width : even_part(j->all.width, best.width * scale, scale);
    j->tile_height = whole ? j->all.height : even_part(j->all.height, best.height * scale, scale);
    /* Fewer bands have fewer margins, but the last one's way to the host is hidden behind nothing.
     * So that one is a third as high. */
    if (j->image && !j->pass.engine->device.backend->is_host &&
        j->all.height > 3 * j->tile_height) {
        const double bands = ceil(j->all.height / (SR_TALLEST_REGION * scale) - 1.0 / 3);
        j->tile_height =
            (int)(ceil(j->all.height / (bands + 1.0 / 3) / scale / SR_PATCH) * SR_PATCH * scale);
    }
    while (!j->image && j->tile_height > 1 &&
           band_count(j) * band_bytes(j) > j->pass.engine->band_limit)
        j->tile_height = (j->tile_height + 1) / 2;
    while (!tiles_fit(j)) {
        int *longer = j->tile_width > j->tile_height ? &j->tile_width : &j->tile_height;
        if (*longer <= 16)
            return sr_fail(
                error, SUPERRES_ERROR_MEMORY,
                "not even a tile of 16 x 16 pixels fits in the %zu MB of working memory; "
                "allow more with --memory",
                j->pass.engine->scratch_bytes >> 20);
        const int total = longer == &j->tile_width ? j->all.width : j->all.height;
        *longer = sr_imin(even_part(total, *longer * 0.75, scale), *longer * 7 / 8);
    }
    return SUPERRES_OK;
}

/* Paints a tile into host memory that the device can write to, and sets `*sent` to when it is
 * there.
 */
static superres_status deliver_tile(job *j, superres_rect tile, char *pixels, size_t stride,
                                    sr_mark *sent, superres_error *error)
{
    sr_engine *engine = j->pass.engine;
    sr_backend *backend = engine->device.backend;
    if (backend->is_host)
        return sr_paint_tile(&j->pass, j->painting, (sr_canvas){tile, pixels, stride}, error);

    const int slot = j->tiles_done++ % IN_FLIGHT;
    char *outbox = engine->scratch + engine->scratch_bytes - (slot + 1) * outbox_bytes(j);
    const size_t row_bytes = j->pixel_bytes * tile.width;
    SR_TRY(sr_wait(&engine->device, j->tile_sent[slot], error));
    SR_TRY(sr_paint_tile(&j->pass, j->painting, (sr_canvas){tile, outbox, row_bytes}, error));
    sr_enter_stage(&engine->device, SR_STAGE_NONE);
    backend->ops->await(backend, SR_QUEUE_DOWNLOAD,
                        sr_mark_queue(&engine->device, SR_QUEUE_COMPUTE));
    const sr_transfer rows = {pixels, outbox, stride, row_bytes, row_bytes, tile.height};
    *sent = j->tile_sent[slot] = sr_download(&engine->device, SR_QUEUE_DOWNLOAD, &rows);
    return SUPERRES_OK;
}

static superres_image band_at(const job *j, int y)
{
    superres_image band = {NULL, j->pixel_bytes * j->all.width, j->all.width,
                           sr_imin(j->tile_height, j->all.height - y), j->painting->format};
    if (j->image) {
        band.stride = j->image->stride;
        band.pixels = (char *)j->image->pixels + y * band.stride;
    } else {
        band.pixels =
            j->pass.engine->outgoing.memory + y / j->tile_height % band_count(j) * band_bytes(j);
    }
    return band;
}

static superres_status hand_over(const job *j, int y, sr_mark sent, superres_error *error)
{
    if (j->image || y < 0)
        return SUPERRES_OK;
    const superres_image band = band_at(j, y);
    sr_enter_stage(&j->pass.engine->device, SR_STAGE_NONE);
    SR_TRY(sr_wait(&j->pass.engine->device, sent, error));
    return j->sink(j->user, y, &band, error);
}

/* A GPU's band is handed over only once the next is queued, so that the sink works meanwhile. */
static superres_status render(job *j, superres_error *error)
{
    j->pixel_bytes = superres_pixel_size(j->painting->format);
    SR_TRY(choose_tiles(j, error));
    SR_TRY(sr_borrow_outgoing(j->pass.engine, j->image ? 0 : band_count(j) * band_bytes(j), error));
    const int lag = (band_count(j) - 1) * j->tile_height;
    sr_mark sent = 0;
    int y = 0;
    for (; y < j->all.height; y += j->tile_height) {
        const superres_image band = band_at(j, y);
        const sr_mark sent_before = sent;
        for (int x = 0; x < j->all.width; x += j->tile_width) {
            j->pass.done = (y + (double)band.height * x / j->all.width) / j->all.height;
            SR_TRY(sr_poll(&j->pass, error));
            SR_TRY(deliver_tile(j, tile_at(j, x, y), (char *)band.pixels + x * j->pixel_bytes,
                                band.stride, &sent, error));
        }
        SR_TRY(hand_over(j, y - lag, sent_before, error));
    }
    return lag ? hand_over(j, y - lag, sent, error) : SUPERRES_OK;
}

static superres_status copy_band(void *user, int32_t y, const superres_image *band,
                                 superres_error *error)
{
    const superres_image *image = user;
    sr_parallel_copy((char *)image->pixels + y * image->stride, image->stride, band->pixels,
                     band->stride, band->width * superres_pixel_size(band->format), band->height);
    return SUPERRES_OK;
}

superres_status sr_render_image(const sr_pass *pass, const sr_painting *painting, int x, int y,
                                const superres_image *image, superres_error *error)
{
    sr_backend *backend = pass->engine->device.backend;
    superres_image target = *image;
    job j = {.pass = *pass,
             .painting = painting,
             .all = {x, y, image->width, image->height},
             .image = backend->ops->is_pinned(backend, image->pixels) ? image : NULL,
             .sink = copy_band,
             .user = &target};
    return render(&j, error);
}

superres_status sr_render_bands(const sr_pass *pass, const sr_painting *painting,
                                superres_band_sink sink, void *user, superres_error *error)
{
    job j = {.pass = *pass,
             .painting = painting,
             .all = {0, 0, painting->geometry.width, painting->geometry.height},
             .sink = sink,
             .user = user};
    return render(&j, error);
}
