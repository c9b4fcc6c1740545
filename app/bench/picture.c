#include "bench/picture.h"

#include "common/console.h"
#include "io/write/origin.h"
#include "io/write/seal.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

superres_status bench_new_image(int width, int height, superres_format format,
                                superres_image *image, superres_error *error)
{
    const size_t stride = width * superres_pixel_size(format);
    *image = (superres_image){calloc(height, stride), stride, width, height, format};
    if (!image->pixels)
        return sr_refuse(error, SUPERRES_ERROR_MEMORY,
                         "out of memory for a picture of %d x %d (%zu MB)", width, height,
                         stride * height >> 20);
    return SUPERRES_OK;
}

void bench_folder_name(const char *folder, char name[PATH_MAX])
{
    snprintf(name, PATH_MAX, "%s", folder);
    for (size_t length = strlen(name); length > 1 && sr_is_separator(name[length - 1]); length--)
        name[length - 1] = '\0';
    const char *last = sr_path_name(name);
    char *resolved =
        strcmp(last, ".") == 0 || strcmp(last, "..") == 0 ? sr_path_resolve(folder) : NULL;
    if (resolved)
        snprintf(name, PATH_MAX, "%s", resolved);
    free(resolved);
}

superres_status bench_truth_path(const char *folder, char path[PATH_MAX], superres_error *error)
{
    char name[PATH_MAX];
    bench_folder_name(folder, name);
    if (snprintf(path, PATH_MAX, "%s-truth.png", name) >= PATH_MAX)
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT, "this name is too long: %s", folder);
    return SUPERRES_OK;
}

static superres_status decode_png(FILE *stream, const char *path, int max_width, int max_height,
                                  superres_image *image, superres_error *error)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_stdio(&png, stream))
        return sr_refuse(error, SUPERRES_ERROR_INPUT, "cannot read %s: %s", path, png.message);
    png.format = PNG_FORMAT_RGB;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    superres_status status =
        png.width > (png_uint_32)max_width || png.height > (png_uint_32)max_height
            ? sr_refuse(error, SUPERRES_ERROR_INPUT, "%s is %u x %u, and may be at most %d x %d",
                        path, png.width, png.height, max_width, max_height)
            : bench_new_image((int)png.width, (int)png.height, SUPERRES_RGB8, image, error);
    if (status == SUPERRES_OK && !png_image_finish_read(&png, NULL, image->pixels, 0, NULL))
        status = sr_refuse(error, SUPERRES_ERROR_INPUT, "cannot read %s: %s", path, png.message);
    png_image_free(&png);
    return status;
}

superres_status bench_read_png(const char *path, int max_width, int max_height,
                               superres_image *image, superres_error *error)
{
    FILE *stream = sr_stream_open(path);
    if (!stream)
        return sr_refuse(error, SUPERRES_ERROR_INPUT, "cannot read %s: %s", path,
                         sr_error_text(errno));
    const superres_status status = decode_png(stream, path, max_width, max_height, image, error);
    fclose(stream);
    return status;
}

/* libpng's own handler would print. */
static void abandon_png(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static bool encode_png(png_structp png, png_infop info, const superres_image *image)
{
    char key[] = "Software", software[64];
    snprintf(software, sizeof software, SR_SOFTWARE_OF("%s"), superres_version());
    const png_text tag = {.compression = PNG_TEXT_COMPRESSION_NONE, .key = key, .text = software};
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, image->width, image->height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_text(png, info, &tag, 1);
    png_set_compression_level(png, 2);
    png_write_info(png, info);
    for (int y = 0; y < image->height; y++)
        png_write_row(png, bench_pixel(image, 0, y));
    png_write_end(png, NULL);
    return true;
}

/* The file remembers a failure. */
static void append(png_structp png, png_bytep bytes, size_t count)
{
    sr_output_append(png_get_io_ptr(png), bytes, count);
}

static bool write_file(sr_output *file, const superres_image *image)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, abandon_png, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, file, append, NULL);
    const bool encoded = info && encode_png(png, info, image);
    png_destroy_write_struct(&png, &info);
    return encoded;
}

superres_status bench_write_png(const superres_image *image, const char *path, bool force,
                                superres_error *error)
{
    const sr_permit permit = {.examine = sr_examine_for_merge, .force = force};
    sr_output *file = NULL;
    uint64_t digest;
    superres_status status = sr_output_open(path, &file, error);
    if (status == SUPERRES_OK)
        status = write_file(file, image) ? sr_seal(file, &digest, error)
                                         : sr_refuse(error, SUPERRES_ERROR_MEMORY,
                                                     "out of memory for writing %s", path);
    if (status == SUPERRES_OK)
        status = sr_output_publish(file, &permit, error);
    sr_output_close(file);
    return status;
}
