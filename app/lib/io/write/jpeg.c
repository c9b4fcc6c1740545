#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include "base/status.h"
#include "color/profile.h"
#include "io/read/xmp.h"
#include "io/write/exif.h"
#include "io/write/picture.h"

enum { BUFFER_BYTES = 64 << 10, FULL_CHROMA_QUALITY = 90 };

typedef struct {
    struct jpeg_compress_struct codec;
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr destination;
    jmp_buf failed;
    sr_output *output;
    JOCTET buffer[BUFFER_BYTES];
} jpeg_file;

static void on_error(j_common_ptr codec)
{
    longjmp(((jpeg_file *)codec->client_data)->failed, 1);
}

static void on_message(j_common_ptr codec)
{
    (void)codec;
}

static superres_status describe_failure(jpeg_file *file, superres_error *error)
{
    char text[JMSG_LENGTH_MAX];
    file->errors.format_message((j_common_ptr)&file->codec, text);
    return sr_fail(error, SUPERRES_ERROR_OUTPUT, "cannot write %s: %s",
                   sr_output_path(file->output), text);
}

static void reset_buffer(j_compress_ptr codec)
{
    codec->dest->next_output_byte = ((jpeg_file *)codec->client_data)->buffer;
    codec->dest->free_in_buffer = BUFFER_BYTES;
}

static boolean write_full_buffer(j_compress_ptr codec)
{
    jpeg_file *file = codec->client_data;
    sr_output_append(file->output, file->buffer, BUFFER_BYTES);
    reset_buffer(codec);
    return TRUE;
}

static void write_last_buffer(j_compress_ptr codec)
{
    jpeg_file *file = codec->client_data;
    sr_output_append(file->output, file->buffer, BUFFER_BYTES - codec->dest->free_in_buffer);
}

static void encode_metadata(const sr_picture *picture, sr_exif_block *exif)
{
    sr_metadata metadata;
    sr_describe_capture(picture->reference, picture->options.strip,
                        picture->settings->color == SUPERRES_COLOR_SRGB, &metadata);
    sr_describe_resolution(&metadata.main);
    sr_put_number(&metadata.main, TIFFTAG_YCBCRPOSITIONING, TIFF_SHORT, YCBCRPOSITION_CENTERED);
    if (!picture->options.strip) {
        const uint8_t y_cb_cr[] = {1, 2, 3, 0};
        sr_put_number(&metadata.main, TIFFTAG_ORIENTATION, TIFF_SHORT, ORIENTATION_TOPLEFT);
        sr_put_bytes(&metadata.exif, EXIFTAG_COMPONENTSCONFIGURATION, TIFF_UNDEFINED, y_cb_cr, 4);
        sr_put_number(&metadata.exif, EXIFTAG_PIXELXDIMENSION, TIFF_LONG, picture->width);
        sr_put_number(&metadata.exif, EXIFTAG_PIXELYDIMENSION, TIFF_LONG, picture->height);
    }
    sr_encode_exif(&metadata, exif);
}

static void write_segment(j_compress_ptr codec, const char *signature, size_t signature_size,
                          const uint8_t *bytes, size_t size)
{
    jpeg_write_m_header(codec, JPEG_APP0 + 1, (unsigned)(signature_size + size));
    for (size_t i = 0; i < signature_size; i++)
        jpeg_write_m_byte(codec, signature[i]);
    for (size_t i = 0; i < size; i++)
        jpeg_write_m_byte(codec, bytes[i]);
}

static void write_metadata(j_compress_ptr codec, const sr_picture *picture)
{
    sr_exif_block exif;
    encode_metadata(picture, &exif);
    write_segment(codec, "Exif\0", sizeof "Exif\0", exif.bytes, exif.size);
    if (picture->xmp)
        write_segment(codec, SR_JPEG_XMP_SIGNATURE, sizeof SR_JPEG_XMP_SIGNATURE,
                      (const uint8_t *)picture->xmp, strlen(picture->xmp));
}

static superres_status write_header(jpeg_file *file, const sr_picture *picture,
                                    const sr_profile *profile, superres_error *error)
{
    if (setjmp(file->failed))
        return describe_failure(file, error);
    j_compress_ptr codec = &file->codec;
    jpeg_create_compress(codec);
    codec->dest = &file->destination;
    codec->image_width = (JDIMENSION)picture->width;
    codec->image_height = (JDIMENSION)picture->height;
    codec->input_components = 3;
    codec->in_color_space = JCS_RGB;
    jpeg_set_defaults(codec);
    jpeg_set_quality(codec, picture->options.jpeg_quality, TRUE);
    if (picture->options.jpeg_quality >= FULL_CHROMA_QUALITY)
        codec->comp_info[0].h_samp_factor = codec->comp_info[0].v_samp_factor = 1;
    codec->write_JFIF_header = FALSE; /* EXIF's segment must be the first */
    jpeg_start_compress(codec, TRUE);
    write_metadata(codec, picture);
    jpeg_write_icc_profile(codec, profile->bytes, profile->size);
    return SUPERRES_OK;
}

static superres_status write_band(void *user, int32_t y, const superres_image *band,
                                  superres_error *error)
{
    jpeg_file *file = user;
    if (setjmp(file->failed))
        return describe_failure(file, error);
    for (int i = 0; i < band->height; i++) {
        JSAMPROW row = (JSAMPLE *)band->pixels + (size_t)i * band->stride;
        jpeg_write_scanlines(&file->codec, &row, 1);
    }
    if ((JDIMENSION)(y + band->height) == file->codec.image_height)
        jpeg_finish_compress(&file->codec);
    return sr_output_status(file->output, error);
}

superres_status sr_write_jpeg(const sr_picture *picture, sr_output *output, superres_error *error)
{
    sr_profile profile;
    SR_TRY(sr_make_profile(picture->settings->color, picture->reference, &profile, error));
    jpeg_file file = {.output = output,
                      .destination = {.init_destination = reset_buffer,
                                      .empty_output_buffer = write_full_buffer,
                                      .term_destination = write_last_buffer}};
    file.codec.client_data = &file;
    file.codec.err = jpeg_std_error(&file.errors);
    file.errors.error_exit = on_error;
    file.errors.output_message = on_message;
    superres_status status = write_header(&file, picture, &profile, error);
    if (status == SUPERRES_OK)
        status = picture->stream(picture, write_band, &file, error);
    jpeg_destroy_compress(&file.codec);
    return status;
}
