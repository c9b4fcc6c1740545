#include "io/write/dng.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/status.h"
#include "color/camera.h"
#include "io/write/preview.h"
#include "io/write/tiff_file.h"
#include "io/write/tiles.h"

enum { PREVIEW_QUALITY = 90 };

typedef struct {
    sr_tiff_writer file;
    sr_preview preview;
    sr_tiler tiler; /* all zero without compression */
} dng_file;

void sr_add_dng_identity(const sr_frame *frame, bool strip, sr_tags *main)
{
    const sr_capture_tags *capture = &frame->capture;
    const char *camera = capture->unique_model[0] ? capture->unique_model : frame->info.camera;
    const int orientation = frame->info.orientation;
    sr_put_number(main, TIFFTAG_SUBFILETYPE, TIFF_LONG, 0);
    sr_put_bytes(main, TIFFTAG_DNGVERSION, TIFF_BYTE, (uint8_t[]){1, 4, 0, 0}, 4);
    sr_put_bytes(main, TIFFTAG_DNGBACKWARDVERSION, TIFF_BYTE, (uint8_t[]){1, 1, 0, 0}, 4);
    sr_put_text(main, TIFFTAG_UNIQUECAMERAMODEL, strip || !camera[0] ? "Unknown camera" : camera);
    sr_put_number(main, TIFFTAG_ORIENTATION, TIFF_SHORT,
                  orientation >= 1 && orientation <= 8 ? orientation : ORIENTATION_TOPLEFT);
}

static bool is_identity(const float matrix[9])
{
    for (int i = 0; i < 9; i++)
        if (matrix[i] != (i % 4 == 0 ? 1.0f : 0.0f))
            return false;
    return true;
}

/* IlluminantData, which came with DNG 1.6, in the form of a chromaticity. */
static void add_light(const float xy[2], int index, sr_tags *main)
{
    enum { DENOMINATOR = 1000000 };
    const uint32_t fractions[] = {(uint32_t)lroundf(xy[0] * DENOMINATOR), DENOMINATOR,
                                  (uint32_t)lroundf(xy[1] * DENOMINATOR), DENOMINATOR};
    uint8_t data[2 + sizeof fractions] = {0};
    memcpy(data + 2, fractions, sizeof fractions); /* the file has this machine's byte order */
    sr_put_bytes(main, SR_TAG_ILLUMINANT_DATA_1 + index, TIFF_UNDEFINED, data, sizeof data);
    sr_put_bytes(main, TIFFTAG_DNGVERSION, TIFF_BYTE, (uint8_t[]){1, 6, 0, 0}, 4);
    sr_put_bytes(main, TIFFTAG_DNGBACKWARDVERSION, TIFF_BYTE, (uint8_t[]){1, 6, 0, 0}, 4);
}

void sr_add_dng_color(const sr_color_tags *color, const float neutral[3], sr_tags *main)
{
    const sr_color_tags usable = sr_usable_color_tags(color);
    for (int i = 0; i < usable.illuminant_count; i++) {
        const sr_illuminant_tags *light = &usable.illuminants[i];
        sr_put_number(main, TIFFTAG_CALIBRATIONILLUMINANT1 + i, TIFF_SHORT, light->illuminant);
        sr_put_floats(main, TIFFTAG_COLORMATRIX1 + i, TIFF_SRATIONAL, light->xyz_to_camera, 9);
        if (light->light_xy[0] > 0)
            add_light(light->light_xy, i, main);
        if (!is_identity(light->calibration))
            sr_put_floats(main, TIFFTAG_CAMERACALIBRATION1 + i, TIFF_SRATIONAL, light->calibration,
                          9);
        if (sr_mat3_is_invertible(sr_mat3_from_floats(light->forward)))
            sr_put_floats(main, SR_TAG_FORWARD_MATRIX_1 + i, TIFF_SRATIONAL, light->forward, 9);
    }
    sr_put_text(main, SR_TAG_CAMERA_CALIBRATION_SIGNATURE, color->camera_signature);
    sr_put_text(main, SR_TAG_PROFILE_CALIBRATION_SIGNATURE, color->profile_signature);
    sr_put_floats(main, TIFFTAG_ANALOGBALANCE, TIFF_RATIONAL, usable.analog_balance, 3);
    sr_put_floats(main, TIFFTAG_ASSHOTNEUTRAL, TIFF_RATIONAL, neutral, 3);
}

/* A developed picture is output-referred, so that editors add no tone curve. The white of such a
 * file must be D50, so the matrix takes up the white balance. LibRaw and darktable misread a
 * white that is given as xy alone, so the neutral says it again. */
static void add_developed_color(const sr_color_tags *color, const float neutral[3], sr_tags *main)
{
    const sr_vec3 white = sr_vec3_from_floats(neutral);
    const sr_mat3 from_xyz =
        sr_mat3_product(sr_mat3_diagonal(white), sr_mat3_inverse(sr_balanced_to_d50(color, white)));
    sr_put_bytes(main, TIFFTAG_DNGBACKWARDVERSION, TIFF_BYTE, (uint8_t[]){1, 2, 0, 0}, 4);
    sr_put_number(main, SR_TAG_COLORIMETRIC_REFERENCE, TIFF_SHORT, 1);
    sr_put_number(main, TIFFTAG_CALIBRATIONILLUMINANT1, TIFF_SHORT, SR_LIGHT_D50);
    sr_put_numbers(main, TIFFTAG_COLORMATRIX1, TIFF_SRATIONAL, from_xyz.m, 9);
    sr_put_numbers(main, TIFFTAG_ASSHOTWHITEXY, TIFF_RATIONAL, (double[]){sr_d50().x, sr_d50().y},
                   2);
    sr_put_floats(main, TIFFTAG_ASSHOTNEUTRAL, TIFF_RATIONAL, neutral, 3);
}

/* White balance and exposure become where an editor starts; the pixels have neither. */
static void describe_rendering(const sr_picture *picture, sr_tags *main)
{
    const sr_frame *frame = picture->reference;
    superres_settings settings = *picture->settings;
    settings.color = SUPERRES_COLOR_SRGB;
    const sr_color_choice choice = sr_choose_color(frame, &settings, &picture->scene);
    const double baseline = sr_usable_color_tags(&frame->color).baseline_exposure;
    if (frame->color.already_toned)
        add_developed_color(&frame->color, choice.neutral, main);
    else
        sr_add_dng_color(&frame->color, choice.neutral, main);
    sr_put_number(main, TIFFTAG_BASELINEEXPOSURE, TIFF_SRATIONAL,
                  baseline + log2f(picture->scene.headroom) + choice.exposure);
}

/* A whole JPEG in one strip, with its own tables, which is how programs expect a preview. */
static superres_status write_preview(dng_file *dng, superres_error *error)
{
    sr_tiff_writer *file = &dng->file;
    const sr_preview *preview = &dng->preview;
    SR_TRY(sr_tiff_status(file, error));
    uint8_t *pixels = sr_preview_develop(preview);
    if (!pixels)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "out of memory for the DNG's preview");
    sr_tiff_set_layout(file, (sr_tiff_layout){.width = preview->width,
                                              .height = preview->height,
                                              .samples = 3,
                                              .bits = 8,
                                              .photometric = PHOTOMETRIC_YCBCR,
                                              .compression = COMPRESSION_JPEG,
                                              .rows_per_strip = preview->height});
    sr_tiff_require(file, TIFFSetField(file->handle, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE));
    const tmsize_t bytes = (tmsize_t)file->row_bytes * preview->height;
    sr_tiff_require(file,
                    TIFFSetField(file->handle, TIFFTAG_YCBCRSUBSAMPLING, 2, 2) &&
                        TIFFSetField(file->handle, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) &&
                        TIFFSetField(file->handle, TIFFTAG_JPEGTABLESMODE, 0) &&
                        TIFFSetField(file->handle, TIFFTAG_JPEGQUALITY, PREVIEW_QUALITY) &&
                        TIFFWriteEncodedStrip(file->handle, 0, pixels, bytes) == bytes);
    sr_tiff_end_image(file);
    free(pixels);
    return SUPERRES_OK;
}

static superres_status write_band(void *user, int32_t y, const superres_image *band,
                                  superres_error *error)
{
    dng_file *dng = user;
    sr_preview_add(&dng->preview, y, band);
    if (dng->tiler.rows)
        return sr_tiler_add(&dng->tiler, y, band, error);
    sr_tiff_write_rows(&dng->file, y, band->height, band->pixels, band->stride);
    return sr_tiff_status(&dng->file, error);
}

/* libtiff gives the link to the preview the type IFD, where TIFF/EP, and so DNG, has LONG. */
static void retype_preview_link(sr_output *output)
{
    struct {
        uint16_t id, type;
        uint32_t count, value;
    } entry;
    uint32_t directory = 0;
    uint16_t count = 0;
    sr_output_read_at(output, offsetof(TIFFHeaderClassic, tiff_diroff), &directory,
                      sizeof directory);
    sr_output_read_at(output, directory, &count, sizeof count);
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t offset = directory + sizeof count + i * sizeof entry;
        if (sr_output_read_at(output, offset, &entry, sizeof entry) && entry.id == TIFFTAG_SUBIFD) {
            entry.type = TIFF_LONG;
            sr_output_write_at(output, offset, &entry, sizeof entry);
        }
    }
}

/* The raw image is the first directory and the preview its child, the order in which they are
 * known. */
static superres_status write_images(dng_file *dng, const sr_picture *picture, superres_error *error)
{
    sr_tiff_writer *file = &dng->file;
    const bool compress = picture->options.compress;
    if (compress)
        SR_TRY(sr_tiler_create(&dng->tiler, file, picture->width, picture->height, error));
    sr_tiff_set_layout(
        file, (sr_tiff_layout){.width = picture->width,
                               .height = picture->height,
                               .samples = 3,
                               .bits = 16,
                               .photometric = SR_PHOTOMETRIC_LINEAR_RAW,
                               .compression = compress ? COMPRESSION_JPEG : COMPRESSION_NONE,
                               .tile_width = dng->tiler.tile_width,
                               .tile_height = dng->tiler.tile_height});
    const uint64_t preview_offset = 0; /* libtiff fills it in */
    sr_tiff_require(file, TIFFSetField(file->handle, TIFFTAG_SUBIFD, 1, &preview_offset));
    SR_TRY(picture->stream(picture, write_band, dng, error));
    sr_tiff_end_image(file);
    SR_TRY(write_preview(dng, error));
    retype_preview_link(file->output);
    return SUPERRES_OK;
}

superres_status sr_write_dng(const sr_picture *picture, sr_output *output, superres_error *error)
{
    const double white[] = {UINT16_MAX, UINT16_MAX, UINT16_MAX};
    sr_metadata metadata;
    sr_describe_capture(picture->reference, picture->options.strip, false, &metadata);
    sr_lend_text(&metadata.main, TIFFTAG_XMLPACKET, TIFF_BYTE, picture->xmp);
    sr_add_dng_identity(picture->reference, picture->options.strip, &metadata.main);
    describe_rendering(picture, &metadata.main);
    sr_put_numbers(&metadata.main, TIFFTAG_WHITELEVEL, TIFF_LONG, white, 3);
    sr_put_bytes(&metadata.main, TIFFTAG_DNGPRIVATEDATA, TIFF_BYTE, SR_MERGE_MARK,
                 sizeof SR_MERGE_MARK);

    dng_file dng = {0};
    SR_TRY(sr_preview_create(picture, &dng.preview, error));
    superres_status status = sr_tiff_begin(&dng.file, output, false, &metadata, error);
    if (status == SUPERRES_OK)
        status = sr_tiff_finish(&dng.file, write_images(&dng, picture, error), error);
    sr_tiler_destroy(&dng.tiler);
    sr_preview_destroy(&dng.preview);
    return status;
}
