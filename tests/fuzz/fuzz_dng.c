/* A whole DNG: directories, EXIF, levels, strips and tiles. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "io/read/exif.h"
#include "io/read/formats.h"
#include "io/read/xmp.h"

/* Larger frames would only slow the search. */
enum { MOST_BYTES = 1 << 18 };

static void read_samples(const sr_file *file, sr_header *header)
{
    const superres_frame_info *info = &header->frame.info;
    const superres_rect crop = header->frame.crop;
    const size_t row_bytes = sr_row_samples(info) * sizeof(uint16_t);
    const uint64_t plain_bytes = header->plain.stride * (uint64_t)(info->height - 1) + row_bytes;
    if (!(info->black >= 0 && info->black < info->white && info->white <= UINT16_MAX) ||
        crop.x < 0 || crop.y < 0 || crop.x + crop.width > info->width ||
        crop.y + crop.height > info->height ||
        (header->plain.stride && !sr_file_holds(file, header->plain.offset, plain_bytes)))
        abort();
    /* libjxl is not ours, and its older releases abort on some damage. */
    if (sr_frame_bytes(info) > MOST_BYTES || strstr(info->encoding, "JPEG XL"))
        return;
    uint16_t *samples = malloc(sr_frame_bytes(info));
    sr_watch watch;
    sr_watch_start(&watch, NULL, 1);
    superres_error error;
    header->decode(file, header, samples, &watch, &error);
    free(samples);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sr_file file = {.descriptor = memfd_create("fuzz", 0), .path = "fuzz", .identity.size = size};
    if (write(file.descriptor, data, size) != (ssize_t)size)
        abort();
    sr_header header = {0};
    superres_error error;
    if (sr_describe_dng(&file, &header, &error) == SUPERRES_OK) {
        sr_summarize_capture(&header.frame);
        sr_header_repair(&header, true);
        read_samples(&file, &header);
    }
    sr_read_exif_bytes(data, size, &header);
    sr_read_xmp((const char *)data, size, &header.frame.capture.notes);
    sr_header_free(&header);
    sr_file_close(&file);
    return 0;
}
