/* Pictures in memory, and the PNG files that hold truths and crops. */
#ifndef BENCH_PICTURE_H
#define BENCH_PICTURE_H

#include <limits.h>
#include <superres/save.h>

/* Zeroed, without padding. The caller frees `pixels`. Fails with MEMORY. */
superres_status bench_new_image(int width, int height, superres_format format,
                                superres_image *image, superres_error *error);

static inline void *bench_pixel(const superres_image *image, int x, int y)
{
    const size_t pixel_size = image->format == SUPERRES_RGB8 ? 3 : 3 * sizeof(float);
    return (char *)image->pixels + y * image->stride + x * pixel_size;
}

/* The folder without trailing slashes; by its real name if it ends in "." or "..". */
void bench_folder_name(const char *folder, char name[PATH_MAX]);

/* FOLDER-truth.png. Fails with ARGUMENT when that is too long. */
superres_status bench_truth_path(const char *folder, char path[PATH_MAX], superres_error *error);

/* Reads a PNG as RGB8, unless it is larger than the limits. The caller frees `pixels`, also after
 * a failure. Fails with INPUT or MEMORY. */
superres_status bench_read_png(const char *path, int max_width, int max_height,
                               superres_image *image, superres_error *error);

/* Writes RGB8 beside `path`, then renames, under the rules of superres_save_check. Fails with
 * OUTPUT. */
superres_status bench_write_png(const superres_image *image, const char *path, bool force,
                                superres_error *error);

#endif
