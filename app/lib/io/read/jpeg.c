/* JPEG files. */
#include <stdlib.h>
#include <string.h>

#include "io/read/developed.h"
#include "io/read/exif.h"
#include "io/read/formats.h"
#include "io/read/jpeg_stream.h"
#include "io/read/xmp.h"

/* Headers nearly always end within this many bytes. */
enum { USUAL_HEADER_BYTES = 256 << 10, MAX_FILE_BYTES = 1 << 30 };

typedef struct {
    sr_header *header;
    uint16_t *samples; /* NULL to read the header alone */
    sr_watch *watch;
    uint8_t *icc; /* ours to free */
} reading;

static sr_color_claim read_markers(struct jpeg_decompress_struct *jpeg, reading *job,
                                   sr_header *header)
{
    static const sr_color_claim adobe_rgb = {
        .gamma = 563.0 / 256,
        .chromaticities = {0.3127, 0.329, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06}};
    static const char exif[] = "Exif\0", xmp[] = SR_JPEG_XMP_SIGNATURE;
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        const size_t length = marker->data_length;
        if (length > sizeof exif && memcmp(marker->data, exif, sizeof exif) == 0)
            sr_read_exif_bytes(marker->data + sizeof exif, length - sizeof exif, header);
        if (length > sizeof xmp && memcmp(marker->data, xmp, sizeof xmp) == 0)
            sr_read_xmp((const char *)marker->data + sizeof xmp, length - sizeof xmp,
                        &header->frame.capture.notes);
    }
    unsigned size;
    if (jpeg_read_icc_profile(jpeg, &job->icc, &size))
        return (sr_color_claim){.icc = job->icc, .icc_size = size};
    return header->is_adobe_rgb ? adobe_rgb : (sr_color_claim){0};
}

/* Zeros, as an interrupted copy leaves, decode without complaint. Flat pictures can have them too,
 * but then the scan ends where the picture does. */
static bool has_lost_data(struct jpeg_decompress_struct *jpeg, const uint8_t *scan)
{
    enum { UNREAD_BYTES = 8 };
    static const uint8_t zeros[64];
    const struct jpeg_source_mgr *source = jpeg->src;
    bool ends_here = jpeg->unread_marker || jpeg_has_multiple_scans(jpeg);
    for (size_t i = 0; i < UNREAD_BYTES && i + 1 < source->bytes_in_buffer; i++)
        ends_here |=
            source->next_input_byte[i] == 0xff && source->next_input_byte[i + 1] == JPEG_EOI;
    return !ends_here &&
           memmem(scan, (size_t)(source->next_input_byte - scan), zeros, sizeof zeros);
}

static superres_status read_pixels(struct jpeg_decompress_struct *jpeg, void *user,
                                   superres_error *error)
{
    reading *job = user;
    const superres_frame_info *info = &job->header->frame.info;
    SR_TRY(sr_check_unchanged(info, jpeg->image_width, jpeg->image_height, jpeg->num_components,
                              error));
    sr_header again = {0};
    const sr_color_claim claim = read_markers(jpeg, job, &again);
    const uint8_t *scan = jpeg->src->next_input_byte;
    JSAMPARRAY row = sr_jpeg_start(jpeg);
    const size_t count = sr_row_samples(info);
    for (int y = 0; y < info->height; y++) {
        jpeg_read_scanlines(jpeg, row, 1);
        for (size_t i = 0; i < count; i++)
            job->samples[y * count + i] = (uint16_t)(row[0][i] * 257);
        SR_TRY(sr_watch_poll(job->watch, error));
    }
    if (has_lost_data(jpeg, scan))
        return sr_damaged(error,
                          "part of its data is zeros, as after an interrupted copy; copy it again");
    return sr_make_linear(&claim, info, job->samples, job->watch, error);
}

static superres_status read_header(struct jpeg_decompress_struct *jpeg, void *user,
                                   superres_error *error)
{
    reading *job = user;
    superres_frame_info *info = &job->header->frame.info;
    SR_TRY(sr_check_size(jpeg->image_width, jpeg->image_height, error));
    if (jpeg->out_color_space != JCS_RGB && jpeg->out_color_space != JCS_GRAYSCALE)
        return sr_unsupported(error, "a CMYK picture cannot be merged; convert it to RGB");
    info->width = (int)jpeg->image_width;
    info->height = (int)jpeg->image_height;
    info->channels = jpeg->num_components;
    snprintf(info->encoding, sizeof info->encoding, "JPEG, 8 bits");
    if (jpeg_has_multiple_scans(jpeg))
        job->header->scratch_bytes = sr_frame_bytes(info);
    const sr_color_claim claim = read_markers(jpeg, job, job->header);
    return sr_describe_developed(&claim, job->header, error);
}

static superres_status read_start(const sr_file *file, uint64_t size, sr_jpeg_user *use,
                                  reading job, superres_error *error)
{
    size = size < file->identity.size ? size : file->identity.size;
    uint8_t *bytes = malloc(size);
    superres_status status =
        bytes ? sr_file_read(file, 0, bytes, size, error) : sr_no_memory(error);
    if (status == SUPERRES_OK)
        status = sr_with_jpeg(bytes, size, use, &job, error);
    free(job.icc);
    free(bytes);
    return status;
}

static superres_status decode_jpeg(const sr_file *file, sr_header *header, uint16_t *samples,
                                   sr_watch *watch, superres_error *error)
{
    return read_start(file, MAX_FILE_BYTES, read_pixels, (reading){header, samples, watch, NULL},
                      error);
}

superres_status sr_describe_jpeg(const sr_file *file, sr_header *header, superres_error *error)
{
    const reading job = {.header = header};
    if (read_start(file, USUAL_HEADER_BYTES, read_header, job, NULL) != SUPERRES_OK)
        SR_TRY(read_start(file, SR_MAX_TAG_BYTES, read_header, job, error));
    /* Huffman codes spend at least a bit on each block of 8 x 8. */
    if (file->identity.size * 8 * 64 <
        (uint64_t)header->frame.info.width * header->frame.info.height)
        return sr_damaged(error, "it is too short for %d x %d pixels", header->frame.info.width,
                          header->frame.info.height);
    header->decode = decode_jpeg;
    header->may_have_film = true;
    header->scratch_bytes += file->identity.size;
    return SUPERRES_OK;
}
