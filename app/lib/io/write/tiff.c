#include <string.h>

#include "base/status.h"
#include "color/profile.h"
#include "io/write/deflate.h"
#include "io/write/tiff_file.h"

static void predict_bytes(const uint8_t *restrict row, size_t count, uint8_t *restrict out)
{
    memcpy(out, row, 3);
    for (size_t i = 3; i < count; i++)
        out[i] = (uint8_t)(row[i] - row[i - 3]);
}

static void predict_words(const uint16_t *restrict row, size_t count, uint16_t *restrict out)
{
    memcpy(out, row, 3 * sizeof *row);
    for (size_t i = 3; i < count; i++)
        out[i] = (uint16_t)(row[i] - row[i - 3]);
}

/* Planes of bytes, the most significant first, then differences along them all. */
static void predict_floats(const uint32_t *restrict row, size_t count, uint8_t *restrict out)
{
    for (size_t plane = 0; plane < 4; plane++) {
        const size_t shift = 24 - 8 * plane;
        for (size_t i = 0; i < 3; i++) {
            const uint32_t before = plane ? row[count - 3 + i] >> (shift + 8) : 0;
            out[plane * count + i] = (uint8_t)((row[i] >> shift) - before);
        }
        for (size_t i = 3; i < count; i++)
            out[plane * count + i] = (uint8_t)((row[i] >> shift) - (row[i - 3] >> shift));
    }
}

static void predict(const sr_picture *picture, const uint8_t *row, const uint8_t *above,
                    uint8_t *out)
{
    (void)above;
    const size_t samples = 3 * (size_t)picture->width;
    if (picture->format == SUPERRES_RGB8)
        predict_bytes(row, samples, out);
    else if (picture->format == SUPERRES_RGB16)
        predict_words((const void *)row, samples, (void *)out);
    else
        predict_floats((const void *)row, samples, out);
}

static superres_status write_strip(void *user, int strip, uint8_t *bytes, size_t count,
                                   superres_error *error)
{
    sr_tiff_writer *file = user;
    sr_tiff_require(file,
                    TIFFWriteRawStrip(file->handle, (uint32_t)strip, bytes, (tmsize_t)count) >= 0);
    return sr_tiff_status(file, error);
}

static superres_status write_deflated(const sr_picture *picture, sr_tiff_writer *file,
                                      superres_error *error)
{
    const int predictor =
        picture->format == SUPERRES_RGB_FLOAT ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL;
    sr_tiff_require(file, TIFFSetField(file->handle, TIFFTAG_PREDICTOR, predictor));
    const sr_deflate_format strips = {.predict = predict, .emit = write_strip, .user = file};
    return sr_deflate_picture(picture, &strips, error);
}

static superres_status write_band(void *user, int32_t y, const superres_image *band,
                                  superres_error *error)
{
    sr_tiff_write_rows(user, y, band->height, band->pixels, band->stride);
    return sr_tiff_status(user, error);
}

superres_status sr_write_tiff(const sr_picture *picture, sr_output *output, superres_error *error)
{
    const superres_color color = picture->settings->color;
    const bool compress = picture->options.compress;
    sr_profile profile;
    SR_TRY(sr_make_profile(color, picture->reference, &profile, error));
    sr_metadata metadata;
    sr_describe_capture(picture->reference, picture->options.strip, color == SUPERRES_COLOR_SRGB,
                        &metadata);
    sr_lend_text(&metadata.main, TIFFTAG_XMLPACKET, TIFF_BYTE, picture->xmp);
    sr_describe_resolution(&metadata.main);
    sr_put_number(&metadata.main, TIFFTAG_ORIENTATION, TIFF_SHORT, ORIENTATION_TOPLEFT);
    if (metadata.gps.count > 0) /* ExifTool holds a TIFF's position invalid without a method */
        sr_put_bytes(&metadata.gps, GPSTAG_PROCESSINGMETHOD, TIFF_UNDEFINED, "ASCII\0\0\0GPS", 11);

    sr_tiff_writer file;
    SR_TRY(sr_tiff_begin(&file, output, sr_tiff_needs_big(sr_picture_bytes(picture)), &metadata,
                         error));
    const sr_tiff_layout layout = {
        .width = picture->width,
        .height = picture->height,
        .samples = 3,
        .bits = picture->options.depth,
        .photometric = PHOTOMETRIC_RGB,
        .compression = compress ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE,
        .rows_per_strip = compress ? sr_deflate_rows_per_piece(picture) : 0,
    };
    sr_tiff_set_layout(&file, layout);
    sr_tiff_require(&file,
                    TIFFSetField(file.handle, TIFFTAG_ICCPROFILE, profile.size, profile.bytes));
    const superres_status status = compress ? write_deflated(picture, &file, error)
                                            : picture->stream(picture, write_band, &file, error);
    sr_tiff_end_image(&file);
    return sr_tiff_finish(&file, status, error);
}
