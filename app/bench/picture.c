#include "bench/picture.h"

#include "common/console.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
    for (size_t length = strlen(name); length > 1 && name[length - 1] == '/'; length--)
        name[length - 1] = '\0';
    const char *last = basename(name);
    if ((strcmp(last, ".") == 0 || strcmp(last, "..") == 0) && !realpath(folder, name))
        snprintf(name, PATH_MAX, "%s", folder);
}

superres_status bench_truth_path(const char *folder, char path[PATH_MAX], superres_error *error)
{
    char name[PATH_MAX];
    bench_folder_name(folder, name);
    if (snprintf(path, PATH_MAX, "%s-truth.png", name) >= PATH_MAX)
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT, "this name is too long: %s", folder);
    return SUPERRES_OK;
}

superres_status bench_make_folder(const char *folder, superres_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", folder);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777); /* a parent that cannot be made shows below */
        *slash = '/';
    }
    struct stat existing;
    if (mkdir(folder, 0777) == 0)
        return SUPERRES_OK;
    if (errno != EEXIST)
        return sr_refuse(error, SUPERRES_ERROR_OUTPUT, "cannot make the folder %s: %s", folder,
                         strerror(errno));
    if (stat(folder, &existing) != 0 || !S_ISDIR(existing.st_mode))
        return sr_refuse(error, SUPERRES_ERROR_OUTPUT,
                         "%s exists and is not a folder; choose another name", folder);
    return SUPERRES_OK;
}

superres_status bench_read_png(const char *path, int max_width, int max_height,
                               superres_image *image, superres_error *error)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&png, path))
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

/* libpng's own handler would print; errno has the cause. */
static void abandon_png(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static bool encode_png(png_structp png, png_infop info, const superres_image *image)
{
    char key[] = "Software", software[64];
    snprintf(software, sizeof software, "superres %s", superres_version());
    const png_text tag = {.compression = PNG_TEXT_COMPRESSION_NONE, .key = key, .text = software};
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, image->width, image->height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* No colour chunk: untagged means sRGB, and the check takes other chunks for an editor's. */
    png_set_text(png, info, &tag, 1);
    png_set_compression_level(png, 2);
    png_write_info(png, info);
    for (int y = 0; y < image->height; y++)
        png_write_row(png, bench_pixel(image, 0, y));
    png_write_end(png, NULL);
    return true;
}

static bool write_stream(FILE *stream, const superres_image *image)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, abandon_png, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    const bool encoded = info && encode_png(png, info, image);
    png_destroy_write_struct(&png, &info);
    return encoded && fflush(stream) == 0 && fsync(fileno(stream)) == 0;
}

superres_status bench_write_png(const superres_image *image, const char *path, bool force,
                                superres_error *error)
{
    const superres_save_options options = {.size = sizeof options, .force = force};
    const superres_status status = superres_save_check(NULL, path, &options, error);
    if (status != SUPERRES_OK)
        return status;
    char temporary[PATH_MAX + 32];
    snprintf(temporary, sizeof temporary, "%s.%ld.tmp", path, (long)getpid());
    FILE *stream = fopen(temporary, "wxe");
    const bool opened = stream, written = opened && write_stream(stream, image);
    if (opened && fclose(stream) == 0 && written && rename(temporary, path) == 0)
        return SUPERRES_OK;
    const int cause = errno;
    if (opened)
        unlink(temporary);
    return sr_refuse(error, SUPERRES_ERROR_OUTPUT, "cannot write %s: %s", path, strerror(cause));
}
