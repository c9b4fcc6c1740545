/* The boxes of HEIF, the containers of video, and what ffprobe says. No child is started. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "io/read/formats.h"
#include "io/read/heif_picture.h"
#include "io/read/video/container.h"
#include "io/read/video/probe.h"

static void read_heif(const sr_file *file)
{
    sr_header header = {0};
    if (sr_describe_heif(file, &header, NULL) != SUPERRES_OK)
        return;
    sr_heif heif;
    sr_heif_picture picture;
    if (sr_heif_open(&heif, file, NULL) != SUPERRES_OK ||
        sr_heif_find_picture(&heif, &picture, NULL) != SUPERRES_OK ||
        picture.shown.x + picture.shown.width > picture.columns * picture.tile_width ||
        picture.shown.y + picture.shown.height > picture.rows * picture.tile_height)
        abort();
    sr_bytes stream = {0};
    for (int i = 0; i < picture.columns * picture.rows; i++)
        sr_heif_append_tile(&heif, &picture, i, &stream, NULL);
    free(stream.bytes);
    sr_heif_close(&heif);
}

static void read_answer(const char *answer)
{
    sr_planes planes;
    sr_frame frame = {0};
    if (sr_probe_planes(answer, false, &planes, NULL) == SUPERRES_OK && !sr_planes_bytes(&planes))
        abort();
    sr_probe_color(answer);
    sr_probe_capture(answer, &frame);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sr_file file = {.descriptor = memfd_create("fuzz", 0), .path = "fuzz", .identity.size = size};
    if (write(file.descriptor, data, size) != (ssize_t)size)
        abort();
    read_heif(&file);
    const char *demuxer;
    sr_check_container(&file, sr_find_film(data, size), &demuxer, NULL);
    sr_file_close(&file);
    char *answer = strndup((const char *)data, size);
    if (answer)
        read_answer(answer);
    free(answer);
    return 0;
}
