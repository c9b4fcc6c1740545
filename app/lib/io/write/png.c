/* libpng writes the chunks; it compresses on one core only, so the pixels come to it deflated. */
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/status.h"
#include "color/profile.h"
#include "io/read/xmp.h"
#include "io/write/deflate.h"
#include "io/write/exif.h"
#include "io/write/seal.h"

typedef struct {
    png_structp png;
    png_infop info;
    sr_output *output;
    char failure[128];
} png_file;

static void on_error(png_structp png, png_const_charp message)
{
    png_file *file = png_get_error_ptr(png);
    snprintf(file->failure, sizeof file->failure, "%s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

static void write_bytes(png_structp png, png_bytep bytes, size_t count)
{
    sr_output_append(png_get_io_ptr(png), bytes, count);
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static superres_status describe_failure(const png_file *file, superres_error *error)
{
    return sr_fail(error, SUPERRES_ERROR_OUTPUT, "cannot write %s: %s",
                   sr_output_path(file->output), file->failure);
}

static inline uint8_t paeth(int16_t left, int16_t up, int16_t corner)
{
    const int16_t from_left = (int16_t)abs(up - corner), from_up = (int16_t)abs(left - corner);
    const int16_t from_corner = (int16_t)abs(left + up - 2 * corner);
    const int16_t other = from_up <= from_corner ? up : corner;
    return (uint8_t)(from_left <= from_up && from_left <= from_corner ? left : other);
}

/* Paeth's filter throughout: on photographs, choosing one for each row gains next to nothing. */
static void predict(const sr_picture *picture, const uint8_t *restrict row,
                    const uint8_t *restrict above, uint8_t *restrict out)
{
    const size_t pixel = superres_pixel_size(picture->format),
                 bytes = sr_picture_row_bytes(picture);
    *out++ = PNG_FILTER_VALUE_PAETH;
    for (size_t i = 0; i < pixel; i++)
        out[i] = (uint8_t)(row[i] - above[i]);
    for (size_t i = pixel; i < bytes; i++)
        out[i] = (uint8_t)(row[i] - paeth(row[i - pixel], above[i], above[i - pixel]));
    if (picture->format != SUPERRES_RGB16 || __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
        return;
    for (size_t i = 0; i < bytes; i += 2) {
        const uint8_t low = out[i];
        out[i] = out[i + 1];
        out[i + 1] = low;
    }
}

static superres_status write_chunk(png_file *file, const char *name, const uint8_t *bytes,
                                   size_t count, superres_error *error)
{
    if (setjmp(png_jmpbuf(file->png)))
        return describe_failure(file, error);
    png_write_chunk(file->png, (png_const_bytep)name, bytes, count);
    return sr_output_status(file->output, error);
}

static superres_status write_pixels(void *user, int piece, uint8_t *bytes, size_t count,
                                    superres_error *error)
{
    (void)piece;
    return write_chunk(user, "IDAT", bytes, count, error);
}

static superres_status write_header(png_file *file, const sr_picture *picture,
                                    const sr_profile *profile, superres_error *error)
{
    static char key[] = "Software", software[] = SR_SOFTWARE, xmp_key[] = SR_PNG_XMP_KEY;
    const png_text texts[] = {
        {.compression = PNG_TEXT_COMPRESSION_NONE, .key = key, .text = software},
        {.compression = PNG_ITXT_COMPRESSION_NONE, .key = xmp_key, .text = (char *)picture->xmp}};
    if (setjmp(png_jmpbuf(file->png)))
        return describe_failure(file, error);
    png_set_write_fn(file->png, file->output, write_bytes, flush_nothing);
    png_set_user_limits(file->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(file->png, file->info, (png_uint_32)picture->width, (png_uint_32)picture->height,
                 picture->options.depth, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_iCCP(file->png, file->info, profile->name, PNG_COMPRESSION_TYPE_BASE, profile->bytes,
                 profile->size);
    png_set_text(file->png, file->info, texts, picture->xmp ? 2 : 1);
    png_write_info(file->png, file->info);
    return sr_output_status(file->output, error);
}

static superres_status write_exif(png_file *file, const sr_picture *picture, superres_error *error)
{
    sr_metadata metadata;
    sr_describe_capture(picture->reference, false, picture->settings->color == SUPERRES_COLOR_SRGB,
                        &metadata);
    sr_exif_block exif;
    sr_encode_exif(&metadata, &exif);
    return write_chunk(file, "eXIf", exif.bytes, exif.size, error);
}

static superres_status write_chunks(png_file *file, const sr_picture *picture,
                                    superres_error *error)
{
    if (!file->info)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "out of memory to write %s",
                       sr_output_path(file->output));
    sr_profile profile;
    SR_TRY(sr_make_profile(picture->settings->color, picture->reference, &profile, error));
    SR_TRY(write_header(file, picture, &profile, error));
    if (!picture->options.strip)
        SR_TRY(write_exif(file, picture, error));
    const sr_deflate_format pixels = {.predict = predict,
                                      .extra_row_bytes = 1,
                                      .is_one_stream = true,
                                      .emit = write_pixels,
                                      .user = file};
    SR_TRY(sr_deflate_picture(picture, &pixels, error));
    return write_chunk(file, "IEND", NULL, 0, error);
}

superres_status sr_write_png(const sr_picture *picture, sr_output *output, superres_error *error)
{
    png_file file = {.output = output};
    file.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &file, on_error, on_warning);
    file.info = png_create_info_struct(file.png);
    const superres_status status = write_chunks(&file, picture, error);
    png_destroy_write_struct(&file.png, &file.info);
    return status;
}
