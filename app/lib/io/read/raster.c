#include "io/read/raster.h"

#include <limits.h>
#include <stdlib.h>

#include "io/read/codecs.h"
#include "io/read/lossless_jpeg.h"
#include "io/read/tags.h"
#include "kernels/math.h"
#include "os/parallel.h"

enum {
    UNCOMPRESSED = 1,
    VC5 = 9,
    FORMAT_UNSIGNED = 1,
    FORMAT_FLOAT = 3,
    SEPARATE_PLANES = 2,
    ROWS_PER_SLICE = 64, /* uncompressed blocks are read in slices */
    MAX_LANES = 32
};

static int parts(int total, int each)
{
    return (total + each - 1) / each;
}

static bool is_uncompressed(const sr_raster *raster)
{
    return raster->codec->compression == UNCOMPRESSED;
}

static size_t row_samples(const sr_raster *raster)
{
    return (size_t)raster->block_width * (size_t)raster->block_planes;
}

static int block_top(const sr_raster *raster, int block)
{
    return block / raster->blocks_across % raster->blocks_down * raster->block_height;
}

static int block_rows(const sr_raster *raster, int block)
{
    return sr_imin(raster->block_height, raster->height - block_top(raster, block));
}

static superres_status parse_samples(const sr_directory *directory, sr_raster *raster,
                                     superres_error *error)
{
    const int compression = sr_tag_int(directory, SR_TAG_COMPRESSION, UNCOMPRESSED);
    raster->codec = sr_find_codec(compression);
    if (compression == VC5)
        return sr_unsupported(error, "GoPro's VC-5 compression cannot be read; convert the file "
                                     "with Adobe DNG Converter or GoPro's gpr_tools");
    if (!raster->codec)
        return sr_unsupported(error,
                              "compression %d cannot be read; convert the file to an ordinary DNG",
                              compression);
    raster->planes = sr_tag_int(directory, SR_TAG_SAMPLES_PER_PIXEL, 1);
    if (raster->planes != 1 && raster->planes != SR_MAX_PLANES)
        return sr_unsupported(error, "%d colours a pixel cannot be merged, only one or three",
                              raster->planes);
    const int format = sr_tag_int(directory, SR_TAG_SAMPLE_FORMAT, FORMAT_UNSIGNED);
    const int bits = raster->bits = sr_tag_int(directory, SR_TAG_BITS_PER_SAMPLE, 1);
    raster->is_float = format == FORMAT_FLOAT;
    if (raster->is_float ? bits != 16 && bits != 24 && bits != 32
                         : format != FORMAT_UNSIGNED || bits < 8 || bits > 32)
        return sr_unsupported(error, "samples of %d bits in format %d cannot be read", bits,
                              format);
    raster->predictor = sr_tag_int(directory, SR_TAG_PREDICTOR, 1);
    raster->little_endian = directory->tiff->little_endian;
    return SUPERRES_OK;
}

static superres_status parse_grid(const sr_directory *directory, sr_raster *raster,
                                  superres_error *error)
{
    raster->tiled = sr_tag_count(directory, SR_TAG_TILE_OFFSETS) > 0;
    raster->block_width = raster->width;
    raster->block_height =
        sr_imin(sr_tag_int(directory, SR_TAG_ROWS_PER_STRIP, INT_MAX), raster->height);
    if (raster->tiled) {
        raster->block_width = sr_tag_int(directory, SR_TAG_TILE_WIDTH, 0);
        raster->block_height = sr_tag_int(directory, SR_TAG_TILE_HEIGHT, 0);
    }
    SR_TRY(sr_check_block_size(raster->block_width, raster->block_height, raster->width,
                               raster->height, error));
    const bool apart = sr_tag_int(directory, SR_TAG_PLANAR_CONFIGURATION, 1) == SEPARATE_PLANES;
    raster->block_planes = apart ? 1 : raster->planes;
    raster->blocks_across = parts(raster->width, raster->block_width);
    raster->blocks_down = parts(raster->height, raster->block_height);
    const int64_t count =
        (int64_t)raster->blocks_across * raster->blocks_down * (apart ? raster->planes : 1);
    if (count > SR_MAX_BLOCKS)
        return sr_damaged(error, "it is past the limit of %d strips or tiles", SR_MAX_BLOCKS);
    raster->block_count = (int)count;

    raster->row_fields = sr_tag_int(directory, SR_TAG_ROW_INTERLEAVE, 1);
    raster->column_fields = sr_tag_int(directory, SR_TAG_COLUMN_INTERLEAVE, 1);
    if (raster->row_fields < 1 || raster->row_fields > raster->height ||
        raster->column_fields < 1 || raster->column_fields > raster->width)
        return sr_damaged(error, "its interleave factors are invalid");
    double sub_tile[2] = {1, 1};
    sr_tag_numbers(directory, SR_TAG_SUB_TILE_BLOCK_SIZE, sub_tile, 2);
    if (sub_tile[0] != 1 || sub_tile[1] != 1)
        return sr_unsupported(error, "samples in sub-tile blocks cannot be read; convert the file "
                                     "with Adobe DNG Converter");
    return SUPERRES_OK;
}

/* Makes sure that the file can hold what it claims, before any memory is spent on that. */
static superres_status check_blocks(sr_raster *raster, const sr_file *file, superres_error *error)
{
    const double file_size = (double)file->identity.size;
    double total = 0;
    for (int i = 0; i < raster->block_count; i++) {
        const double rows = block_rows(raster, i);
        double needed = rows * sr_imin(raster->block_width, raster->width) *
                        raster->codec->least_bits_per_sample / 8;
        if (is_uncompressed(raster))
            needed = rows * (double)sr_block_row_bytes(raster);
        if (!(raster->offsets[i] >= 0 && raster->sizes[i] >= needed && raster->sizes[i] >= 1))
            return sr_damaged(error, "a strip or tile is too short for %d x %d pixels",
                              raster->width, raster->height);
        if (is_uncompressed(raster))
            raster->sizes[i] = needed;
        total += needed;
        if (raster->offsets[i] + raster->sizes[i] > file_size || total > file_size)
            return sr_fail(error, SUPERRES_ERROR_INPUT,
                           "the file is cut short: its pixels lie past its %.0f bytes; copy it "
                           "again",
                           file_size);
    }
    return SUPERRES_OK;
}

static superres_status parse_active_area(const sr_directory *directory, sr_raster *raster,
                                         superres_error *error)
{
    double area[4] = {0, 0, raster->height, raster->width}; /* top, left, bottom, right */
    sr_tag_numbers(directory, SR_TAG_ACTIVE_AREA, area, 4);
    if (!(area[0] >= 0 && area[1] >= 0 && area[2] >= area[0] + 1 && area[3] >= area[1] + 1 &&
          area[2] <= raster->height && area[3] <= raster->width))
        return sr_damaged(error, "its active area does not lie in the image");
    const int top = (int)area[0], left = (int)area[1];
    raster->active = (superres_rect){left, top, (int)area[3] - left, (int)area[2] - top};
    return SUPERRES_OK;
}

superres_status sr_raster_parse(const sr_directory *directory, sr_raster *raster,
                                superres_error *error)
{
    *raster = (sr_raster){0};
    const double width = sr_tag_number(directory, SR_TAG_WIDTH, 0);
    const double height = sr_tag_number(directory, SR_TAG_HEIGHT, 0);
    SR_TRY(sr_check_size(width, height, error));
    raster->width = (int)width;
    raster->height = (int)height;
    SR_TRY(parse_samples(directory, raster, error));
    SR_TRY(parse_grid(directory, raster, error));
    SR_TRY(parse_active_area(directory, raster, error));

    const size_t count = (size_t)raster->block_count;
    raster->offsets = calloc(2 * count, sizeof(double));
    if (!raster->offsets)
        return sr_no_memory(error);
    raster->sizes = raster->offsets + count;
    if (!sr_tag_numbers(directory, raster->tiled ? SR_TAG_TILE_OFFSETS : SR_TAG_STRIP_OFFSETS,
                        raster->offsets, count) ||
        !sr_tag_numbers(directory,
                        raster->tiled ? SR_TAG_TILE_BYTE_COUNTS : SR_TAG_STRIP_BYTE_COUNTS,
                        raster->sizes, count))
        return sr_damaged(error, "it does not list the %zu strips or tiles of %d x %d pixels",
                          count, raster->width, raster->height);
    return check_blocks(raster, directory->tiff->file, error);
}

void sr_raster_free(sr_raster *raster)
{
    free(raster->offsets);
}

sr_stored_rows sr_raster_plain_rows(const sr_raster *raster)
{
    const sr_stored_rows none = {0};
    if (!is_uncompressed(raster) || raster->bits != 16 || raster->is_float ||
        raster->block_count != raster->blocks_down || raster->row_fields > 1 ||
        raster->column_fields > 1)
        return none;
    const uint64_t first = (uint64_t)raster->offsets[0], stride = sr_block_row_bytes(raster);
    for (int i = 1; i < raster->block_count; i++)
        if ((uint64_t)raster->offsets[i] != first + (uint64_t)block_top(raster, i) * stride)
            return none;
    const uint64_t margin = (uint64_t)raster->active.y * stride +
                            (uint64_t)raster->active.x * raster->planes * sizeof(uint16_t);
    return (sr_stored_rows){first + margin, stride,
                            raster->little_endian != SR_HOST_IS_LITTLE_ENDIAN};
}

static int lanes_for(const sr_raster *raster)
{
    const int lanes = sr_imin(sr_thread_count(), MAX_LANES);
    return is_uncompressed(raster) ? lanes : sr_imin(lanes, raster->block_count);
}

uint64_t sr_raster_scratch_bytes(const sr_raster *raster)
{
    uint64_t largest = 0;
    for (int i = 0; i < raster->block_count; i++)
        largest = (uint64_t)raster->sizes[i] > largest ? (uint64_t)raster->sizes[i] : largest;
    if (is_uncompressed(raster))
        largest = ROWS_PER_SLICE * sr_block_row_bytes(raster);
    const uint64_t samples = row_samples(raster) * (uint64_t)raster->block_height;
    return (largest + samples * (uint64_t)raster->codec->scratch_per_sample) * lanes_for(raster);
}

typedef struct {
    const sr_file *file;
    sr_raster_block blank;
    int slices; /* of each block */
} decode_job;

static superres_status decode_slice(void *user, int index, superres_error *error)
{
    const decode_job *job = user;
    sr_raster_block block = job->blank;
    const sr_raster *raster = block.raster;
    const int number = index / job->slices, skipped = index % job->slices * ROWS_PER_SLICE;
    block.x = number % raster->blocks_across * raster->block_width;
    block.y = block_top(raster, number) + skipped;
    block.first_plane = number / (raster->blocks_across * raster->blocks_down);
    block.rows = block_rows(raster, number) - skipped;
    block.size = (size_t)raster->sizes[number];
    if (block.rows <= 0)
        return SUPERRES_OK;
    if (is_uncompressed(raster)) {
        block.rows = sr_imin(block.rows, ROWS_PER_SLICE);
        block.size = (size_t)block.rows * sr_block_row_bytes(raster);
    }
    const uint64_t offset =
        (uint64_t)raster->offsets[number] + skipped * sr_block_row_bytes(raster);

    void *row = calloc(block.row_samples, sizeof(float));
    block.narrow_row = row;
    block.wide_row = row;
    block.bytes = malloc(block.size + SR_LOSSLESS_JPEG_PADDING);
    superres_status status = row && block.bytes
                                 ? sr_file_read(job->file, offset, block.bytes, block.size, error)
                                 : sr_no_memory(error);
    if (status == SUPERRES_OK)
        status = raster->codec->decode(&block, error);
    free(block.bytes);
    free(row);
    return status;
}

superres_status sr_raster_decode(const sr_raster *raster, const sr_file *file,
                                 const sr_levels *levels, uint16_t *samples, sr_watch *watch,
                                 superres_error *error)
{
    const int tallest = sr_imin(raster->block_height, raster->height);
    decode_job job = {.file = file,
                      .blank = {.raster = raster,
                                .row_samples = row_samples(raster),
                                .levels = levels,
                                .samples = samples,
                                .watch = watch},
                      .slices = is_uncompressed(raster) ? parts(tallest, ROWS_PER_SLICE) : 1};
    return sr_parallel_try(raster->block_count * job.slices, lanes_for(raster), decode_slice, &job,
                           error);
}
