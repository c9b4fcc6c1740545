/* Fills the working folder for metadata.sh. */
#include <stdio.h>

#include "support.h"

int main(void)
{
    static const struct {
        const char *path;
        superres_save_options options;
    } files[] = {
        {"full.tif", {0}},
        {"full-8.tif", {.depth = 8}},
        {"full-float.tif", {.depth = 32}},
        {"full-deflate.tif", {.compress = true}},
        {"full.png", {0}},
        {"full-8.png", {.depth = 8}},
        {"full.jpg", {0}},
        {"full.dng", {0}},
        {"full-tiles.dng", {.compress = true}},
        {"stripped.tif", {.strip = true}},
        {"stripped.png", {.strip = true}},
        {"stripped.jpg", {.strip = true}},
        {"stripped.dng", {.strip = true}},
    };
    superres_error error;
    superres_status status = save_mosaic("frame.dng", &error);
    for (size_t i = 0; i < sizeof files / sizeof *files && status == SUPERRES_OK; i++)
        status = save_picture(files[i].path, (test_picture){.options = files[i].options}, &error);
    if (status != SUPERRES_OK)
        fprintf(stderr, "%s\n", error.message);
    return status != SUPERRES_OK;
}
