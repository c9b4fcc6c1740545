/* TIFF pictures, through libtiff: the first image of the file. */
#include <stdio.h>
#include <stdlib.h>
#include <tiffio.h>

#include "io/read/developed.h"
#include "io/read/exif.h"
#include "io/read/formats.h"

typedef struct {
    TIFF *handle;
    const sr_file *file;
    uint64_t position;
    char complaint[256]; /* libtiff's first */
    uint32_t width, height, block_width, block_height;
    uint16_t bits, stored_channels, format, photometric;
    int channels; /* without alpha */
    bool tiled, planes_apart;
    uint16_t *palette[3];
    sr_color_claim claim;
} picture;

__attribute__((format(__printf__, 4, 0))) static int
keep_complaint(TIFF *handle, void *user, const char *module, const char *format, va_list args)
{
    (void)handle;
    (void)module;
    picture *tiff = user;
    if (tiff && !tiff->complaint[0])
        vsnprintf(tiff->complaint, sizeof tiff->complaint, format, args);
    return 1;
}

static superres_status read_sample_layout(picture *tiff, superres_error *error)
{
    uint16_t compression, planar;
    TIFFGetFieldDefaulted(tiff->handle, TIFFTAG_COMPRESSION, &compression);
    TIFFGetFieldDefaulted(tiff->handle, TIFFTAG_PLANARCONFIG, &planar);
    TIFFGetFieldDefaulted(tiff->handle, TIFFTAG_BITSPERSAMPLE, &tiff->bits);
    TIFFGetFieldDefaulted(tiff->handle, TIFFTAG_SAMPLESPERPIXEL, &tiff->stored_channels);
    TIFFGetFieldDefaulted(tiff->handle, TIFFTAG_SAMPLEFORMAT, &tiff->format);
    TIFFGetField(tiff->handle, TIFFTAG_PHOTOMETRIC, &tiff->photometric);
    tiff->planes_apart = planar == PLANARCONFIG_SEPARATE;
    if (!TIFFIsCODECConfigured(compression))
        return sr_unsupported(error, "TIFF compression %d cannot be read; save it uncompressed",
                              compression);
    if (tiff->photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG &&
        !tiff->planes_apart && TIFFSetField(tiff->handle, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        tiff->photometric = PHOTOMETRIC_RGB;
    const bool has_palette = tiff->photometric == PHOTOMETRIC_PALETTE && tiff->bits == 8 &&
                             TIFFGetField(tiff->handle, TIFFTAG_COLORMAP, &tiff->palette[0],
                                          &tiff->palette[1], &tiff->palette[2]);
    if (tiff->photometric > PHOTOMETRIC_RGB && !has_palette)
        return sr_unsupported(error, "a TIFF in CMYK, Lab or the like cannot be merged; convert it "
                                     "to RGB");
    tiff->channels = tiff->photometric >= PHOTOMETRIC_RGB ? 3 : 1;
    const bool is_float = tiff->format == SAMPLEFORMAT_IEEEFP;
    if ((tiff->bits != 16 && tiff->bits != 32 && (is_float || tiff->bits != 8)) ||
        (!is_float && tiff->format != SAMPLEFORMAT_UINT))
        return sr_unsupported(error,
                              "TIFF samples of %d bits in format %d cannot be read; save "
                              "it with 16 bits",
                              tiff->bits, tiff->format);
    if (tiff->stored_channels > 8 || (!has_palette && tiff->stored_channels < tiff->channels))
        return sr_damaged(error, "it has %d samples a pixel", tiff->stored_channels);
    return SUPERRES_OK;
}

/* Strips are read row by row, so a block is a tile or one row. */
static superres_status read_layout(picture *tiff, superres_error *error)
{
    TIFFGetField(tiff->handle, TIFFTAG_IMAGEWIDTH, &tiff->width);
    TIFFGetField(tiff->handle, TIFFTAG_IMAGELENGTH, &tiff->height);
    SR_TRY(sr_check_size(tiff->width, tiff->height, error));
    SR_TRY(read_sample_layout(tiff, error));
    tiff->tiled = TIFFIsTiled(tiff->handle);
    tiff->block_width = tiff->width;
    tiff->block_height = 1;
    if (tiff->tiled) {
        TIFFGetField(tiff->handle, TIFFTAG_TILEWIDTH, &tiff->block_width);
        TIFFGetField(tiff->handle, TIFFTAG_TILELENGTH, &tiff->block_height);
    }
    SR_TRY(sr_check_block_size(tiff->block_width, tiff->block_height, (int)tiff->width,
                               (int)tiff->height, error));
    uint32_t icc_size;
    void *icc;
    if (TIFFGetField(tiff->handle, TIFFTAG_ICCPROFILE, &icc_size, &icc))
        tiff->claim = (sr_color_claim){.icc = icc, .icc_size = icc_size};
    else if (tiff->format == SAMPLEFORMAT_IEEEFP)
        tiff->claim.gamma = 1;
    return SUPERRES_OK;
}

/* Whether libtiff takes a descriptor or a handle on Windows depends on how it was built. */
static tmsize_t read_bytes(thandle_t user, void *to, tmsize_t count)
{
    picture *tiff = user;
    const uint64_t size = tiff->file->identity.size;
    const uint64_t left = tiff->position < size ? size - tiff->position : 0;
    const size_t bytes = (uint64_t)count < left ? (size_t)count : left;
    if (sr_file_read(tiff->file, tiff->position, to, bytes, NULL) != SUPERRES_OK)
        return -1;
    tiff->position += bytes;
    return (tmsize_t)bytes;
}

static toff_t size_of(thandle_t user)
{
    return ((picture *)user)->file->identity.size;
}

static toff_t seek(thandle_t user, toff_t offset, int whence)
{
    picture *tiff = user;
    if (whence != SEEK_SET)
        offset += whence == SEEK_END ? size_of(user) : tiff->position;
    return tiff->position = offset;
}

static int leave_open(thandle_t user)
{
    (void)user;
    return 0;
}

/* Close the picture whatever the result. */
static superres_status open_picture(const sr_file *file, picture *tiff, superres_error *error)
{
    *tiff = (picture){.file = file};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return sr_no_memory(error);
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_complaint, tiff);
    TIFFOpenOptionsSetWarningHandlerExtR(options, keep_complaint, NULL);
    /* Not mapped, and the lists of strips loaded only as needed. */
    tiff->handle =
        TIFFClientOpenExt("TIFF", "rmO", tiff, read_bytes, read_bytes /* as it never writes */,
                          seek, leave_open, size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return tiff->handle ? read_layout(tiff, error) : sr_damaged(error, "%s", tiff->complaint);
}

static void close_picture(picture *tiff)
{
    if (tiff->handle)
        TIFFCleanup(tiff->handle);
}

static size_t block_bytes(const picture *tiff)
{
    return (size_t)tiff->block_width * tiff->block_height * tiff->stored_channels * tiff->bits / 8;
}

static uint16_t number_at(const picture *tiff, const void *block, size_t index)
{
    if (tiff->format == SAMPLEFORMAT_IEEEFP) {
        const float value = tiff->bits == 32 ? ((const float *)block)[index]
                                             : sr_small_float(((const uint16_t *)block)[index], 16);
        return (uint16_t)sr_clamped(value * UINT16_MAX + 0.5, 0, UINT16_MAX);
    }
    if (tiff->bits == 8)
        return (uint16_t)(((const uint8_t *)block)[index] * 257);
    return tiff->bits == 16 ? ((const uint16_t *)block)[index]
                            : (uint16_t)(((const uint32_t *)block)[index] >> 16);
}

static void place_block(const picture *tiff, const void *block, uint32_t left, uint32_t top,
                        int plane, uint16_t *samples)
{
    const size_t step = tiff->planes_apart ? 1 : tiff->stored_channels;
    const bool one_plane = tiff->planes_apart && !tiff->palette[0];
    const int first = one_plane ? plane : 0, end = one_plane ? plane + 1 : tiff->channels;
    const uint16_t flip = tiff->photometric == PHOTOMETRIC_MINISWHITE ? UINT16_MAX : 0;
    for (size_t y = 0; y < tiff->block_height && top + y < tiff->height; y++) {
        uint16_t *to = samples + ((top + y) * tiff->width + left) * (size_t)tiff->channels;
        for (size_t x = 0; x < tiff->block_width && left + x < tiff->width; x++) {
            const size_t from = (y * tiff->block_width + x) * step;
            for (int c = first; c < end; c++)
                to[x * tiff->channels + c] = tiff->palette[c]
                                                 ? tiff->palette[c][((const uint8_t *)block)[from]]
                                                 : number_at(tiff, block, from + c - first) ^ flip;
        }
    }
}

static superres_status read_blocks(picture *tiff, void *block, uint16_t *samples, sr_watch *watch,
                                   superres_error *error)
{
    const int planes = tiff->planes_apart && !tiff->palette[0] ? tiff->channels : 1;
    const tmsize_t size = tiff->tiled ? TIFFTileSize(tiff->handle) : TIFFScanlineSize(tiff->handle);
    if (size <= 0 || (size_t)size > block_bytes(tiff))
        return sr_damaged(error, "the size of its strips or tiles is invalid");
    for (int plane = 0; plane < planes; plane++) {
        for (uint32_t y = 0; y < tiff->height; y += tiff->block_height) {
            for (uint32_t x = 0; x < tiff->width; x += tiff->block_width) {
                if ((tiff->tiled ? TIFFReadTile(tiff->handle, block, x, y, 0, (uint16_t)plane)
                                 : TIFFReadScanline(tiff->handle, block, y, (uint16_t)plane)) < 0)
                    return sr_damaged(error, "%s", tiff->complaint);
                place_block(tiff, block, x, y, plane, samples);
                SR_TRY(sr_watch_poll(watch, error));
            }
        }
    }
    return SUPERRES_OK;
}

static superres_status read_pixels(picture *tiff, const superres_frame_info *info,
                                   uint16_t *samples, sr_watch *watch, superres_error *error)
{
    SR_TRY(sr_check_unchanged(info, tiff->width, tiff->height, tiff->channels, error));
    void *block = calloc(block_bytes(tiff), 1);
    const superres_status status =
        block ? read_blocks(tiff, block, samples, watch, error) : sr_no_memory(error);
    free(block);
    SR_TRY(status);
    return sr_make_linear(&tiff->claim, info, samples, watch, error);
}

static superres_status decode_tiff(const sr_file *file, sr_header *header, uint16_t *samples,
                                   sr_watch *watch, superres_error *error)
{
    picture tiff;
    superres_status status = open_picture(file, &tiff, error);
    if (status == SUPERRES_OK)
        status = read_pixels(&tiff, &header->frame.info, samples, watch, error);
    close_picture(&tiff);
    return status;
}

static superres_status describe(const picture *tiff, const sr_file *file, sr_header *header,
                                superres_error *error)
{
    superres_frame_info *info = &header->frame.info;
    info->width = (int)tiff->width;
    info->height = (int)tiff->height;
    info->channels = tiff->channels;
    snprintf(info->encoding, sizeof info->encoding, "TIFF, %d bits%s", tiff->bits,
             tiff->format == SAMPLEFORMAT_IEEEFP ? " float" : "");
    header->decode = decode_tiff;
    header->scratch_bytes = block_bytes(tiff) + file->identity.size;
    return sr_describe_developed(&tiff->claim, header, error);
}

superres_status sr_describe_tiff(const sr_file *file, sr_header *header, superres_error *error)
{
    picture tiff;
    superres_status status = open_picture(file, &tiff, error);
    if (status == SUPERRES_OK)
        status = describe(&tiff, file, header, error);
    close_picture(&tiff);
    return status;
}
