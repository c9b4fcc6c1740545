#include "io/write/tiles.h"

#include <stdlib.h>
#include <string.h>

#include "base/status.h"
#include "io/write/lossless_jpeg.h"
#include "kernels/math.h"
#include "os/parallel.h"

enum { WIDEST = 256, TALLEST = 128, UNIT = 16, CHANNELS = 3 };

static int parts(int total, int each)
{
    return (total + each - 1) / each;
}

/* TIFF wants multiples of 16. There are at least two, since LibRaw misreads a lone tile that is
 * wider than the picture. */
static int tile_side(int side, int longest)
{
    return parts(parts(side, sr_imax(parts(side, longest), 2)), UNIT) * UNIT;
}

static size_t row_samples(const sr_tiler *tiler)
{
    return (size_t)tiler->across * (size_t)tiler->tile_width * CHANNELS;
}

static superres_status no_memory(superres_error *error)
{
    return sr_fail(error, SUPERRES_ERROR_MEMORY, "out of memory to compress the picture");
}

superres_status sr_tiler_create(sr_tiler *tiler, sr_tiff_writer *file, int width, int height,
                                superres_error *error)
{
    *tiler = (sr_tiler){.file = file,
                        .width = width,
                        .height = height,
                        .tile_width = tile_side(width, WIDEST),
                        .tile_height = tile_side(height, TALLEST)};
    tiler->across = parts(width, tiler->tile_width);
    tiler->rows = calloc(row_samples(tiler) * (size_t)tiler->tile_height, sizeof *tiler->rows);
    tiler->packed = calloc((size_t)tiler->across, sizeof *tiler->packed);
    return tiler->rows && tiler->packed ? SUPERRES_OK : no_memory(error);
}

static void pack_tile(void *user, int index)
{
    const sr_tiler *tiler = user;
    sr_packed_tile *tile = &tiler->packed[index];
    tile->bytes = sr_encode_lossless_jpeg(
        tiler->rows + (size_t)index * tiler->tile_width * CHANNELS, row_samples(tiler),
        tiler->tile_width, tiler->tile_height, &tile->size);
}

/* Writes the row of tiles whose last row of the picture is `y`. */
static superres_status flush(sr_tiler *tiler, int y, superres_error *error)
{
    const size_t filled = (size_t)(y % tiler->tile_height) + 1;
    memset(tiler->rows + filled * row_samples(tiler), 0,
           ((size_t)tiler->tile_height - filled) * row_samples(tiler) * sizeof *tiler->rows);
    sr_parallel_for(tiler->across, pack_tile, tiler);
    bool has_all = true;
    for (int i = 0; i < tiler->across; i++) {
        const sr_packed_tile *tile = &tiler->packed[i];
        const uint32_t number = (uint32_t)(y / tiler->tile_height * tiler->across + i);
        has_all &= tile->bytes != NULL;
        if (has_all)
            sr_tiff_require(tiler->file, TIFFWriteRawTile(tiler->file->handle, number, tile->bytes,
                                                          (tmsize_t)tile->size) >= 0);
        free(tile->bytes);
    }
    return has_all ? sr_tiff_status(tiler->file, error) : no_memory(error);
}

superres_status sr_tiler_add(sr_tiler *tiler, int y, const superres_image *band,
                             superres_error *error)
{
    for (int done = 0; done < band->height;) {
        const int row = (y + done) % tiler->tile_height;
        const int count = sr_imin(band->height - done, tiler->tile_height - row);
        sr_parallel_copy(tiler->rows + (size_t)row * row_samples(tiler),
                         row_samples(tiler) * sizeof *tiler->rows,
                         (const char *)band->pixels + (size_t)done * band->stride, band->stride,
                         (size_t)tiler->width * CHANNELS * sizeof *tiler->rows, count);
        done += count;
        if (row + count == tiler->tile_height || y + done == tiler->height)
            SR_TRY(flush(tiler, y + done - 1, error));
    }
    return SUPERRES_OK;
}

void sr_tiler_destroy(sr_tiler *tiler)
{
    free(tiler->rows);
    free(tiler->packed);
}
