/* DNG: finds the raw image, and reads what its numbers mean. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/read/dng_color.h"
#include "io/read/exif.h"
#include "io/read/formats.h"
#include "io/read/opcodes.h"
#include "io/read/raster.h"
#include "io/read/tags.h"

typedef struct {
    sr_tiff tiff;
    const sr_directory *first, *raw;
    sr_raster raster;
    sr_levels levels;
    sr_opcodes opcodes;
} dng_file;

static superres_status find_raw_image(dng_file *dng, sr_header *header, superres_error *error)
{
    enum { ONE_OF_SEVERAL_PAGES = 2 };
    double version[2] = {1, 0};
    dng->first = &dng->tiff.directories[0];
    sr_tag_numbers(dng->first, SR_TAG_DNG_BACKWARD_VERSION, version, 2);
    if (version[0] > 1 || version[1] > 7)
        return sr_unsupported(error,
                              "it needs a reader of DNG %.0f.%.0f; save it as 1.7 or earlier",
                              version[0], version[1]);
    SR_TRY(sr_tiff_read_images(&dng->tiff, error));
    header->frame_count = 0;
    for (int i = 0; i < dng->tiff.directory_count; i++) {
        const sr_directory *image = &dng->tiff.directories[i];
        const int photometric = sr_tag_int(image, SR_TAG_PHOTOMETRIC, 0);
        if ((sr_tag_int(image, SR_TAG_SUBFILE_TYPE, 0) & ~ONE_OF_SEVERAL_PAGES) == 0 &&
            (photometric == SR_PHOTOMETRIC_CFA || photometric == SR_PHOTOMETRIC_LINEAR_RAW) &&
            header->frame_count++ <= header->frame_index)
            dng->raw = image;
    }
    dng->tiff.unreadable_tag = 0; /* of what may be no directory at all */
    if (!dng->raw)
        return dng->tiff.has_stray_link
                   ? sr_fail(error, SUPERRES_ERROR_INPUT,
                             "the file is cut short: a directory lies past its end; copy it again")
                   : sr_damaged(error, "this DNG holds no raw image");
    if (dng->tiff.has_stray_link)
        sr_add_caveat(header,
                      "it links to a directory that is not there, so any further frames are lost");
    if (sr_tag_count(dng->raw, SR_TAG_COLOR_MATRIX_1))
        dng->first = dng->raw;
    return SUPERRES_OK;
}

static superres_status parse_mosaic(const dng_file *dng, superres_frame_info *info,
                                    superres_error *error)
{
    enum { RECTANGULAR = 1, NO_COLOR = 255 };
    if (sr_tag_int(dng->raw, SR_TAG_PHOTOMETRIC, 0) != SR_PHOTOMETRIC_CFA)
        return SUPERRES_OK;
    if (sr_tag_int(dng->raw, SR_TAG_CFA_LAYOUT, RECTANGULAR) != RECTANGULAR)
        return sr_unsupported(error, "a staggered mosaic, such as Super CCD, cannot be merged");
    double size[2] = {2, 2}, cells[SUPERRES_MAX_PATTERN * SUPERRES_MAX_PATTERN];
    sr_tag_numbers(dng->raw, SR_TAG_CFA_SIZE, size, 2);
    if (size[0] > SUPERRES_MAX_PATTERN || size[1] > SUPERRES_MAX_PATTERN)
        return sr_unsupported(error, "a mosaic of %.0f x %.0f is past the limit of %d a side",
                              size[1], size[0], SUPERRES_MAX_PATTERN);
    info->pattern_height = sr_clamped(size[0], 0, SUPERRES_MAX_PATTERN);
    info->pattern_width = sr_clamped(size[1], 0, SUPERRES_MAX_PATTERN);
    const size_t count = (size_t)info->pattern_width * (size_t)info->pattern_height;
    if (info->channels != 1 || !sr_tag_numbers(dng->raw, SR_TAG_CFA_PATTERN, cells, count))
        return sr_damaged(error, "its mosaic pattern is missing or invalid");
    for (size_t i = 0; i < count; i++)
        info->pattern[i] = (uint8_t)sr_clamped(cells[i], 0, NO_COLOR);
    SR_TRY(sr_check_pattern(info, error));

    /* The colour tags count planes, so these must be in the usual order. */
    double colors[3] = {SUPERRES_RED, SUPERRES_GREEN, SUPERRES_BLUE};
    sr_tag_numbers(dng->raw, SR_TAG_CFA_PLANE_COLOR, colors, 3);
    if (colors[0] != SUPERRES_RED || colors[1] != SUPERRES_GREEN || colors[2] != SUPERRES_BLUE)
        return sr_unsupported(error, "colour planes other than red, green and blue, in that "
                                     "order, cannot be merged");
    return SUPERRES_OK;
}

/* Leaves `values` NULL if the tag is absent. */
static superres_status load_floats(const sr_directory *raw, int tag, int count, float **values,
                                   superres_error *error)
{
    if (sr_tag_count(raw, tag) == 0)
        return SUPERRES_OK;
    *values = malloc((size_t)count * sizeof **values);
    if (!*values)
        return sr_no_memory(error);
    if (!sr_tag_floats(raw, tag, *values, (size_t)count))
        return sr_damaged(error, "tag %d has fewer than %d values", tag, count);
    return SUPERRES_OK;
}

/* Writers often state one value for all. */
static bool read_or_repeat(const sr_directory *raw, int tag, float *values, int count)
{
    if (sr_tag_floats(raw, tag, values, (size_t)count))
        return true;
    sr_tag_floats(raw, tag, values, 1);
    for (int i = 1; i < count; i++)
        values[i] = values[0];
    return sr_tag_count(raw, tag) <= 1;
}

static superres_status parse_levels(dng_file *dng, superres_error *error)
{
    const sr_raster *raster = &dng->raster;
    sr_levels *levels = &dng->levels;
    levels->width = raster->active.width;
    levels->height = raster->active.height;
    levels->planes = raster->planes;
    levels->is_float = raster->is_float;
    levels->table_size =
        sr_clamped((double)sr_tag_count(dng->raw, SR_TAG_LINEARIZATION_TABLE), 1, 1 << 16);
    SR_TRY(load_floats(dng->raw, SR_TAG_LINEARIZATION_TABLE, levels->table_size, &levels->table,
                       error));
    SR_TRY(load_floats(dng->raw, SR_TAG_BLACK_LEVEL_DELTA_H, levels->width,
                       &levels->black_by_column, error));
    SR_TRY(load_floats(dng->raw, SR_TAG_BLACK_LEVEL_DELTA_V, levels->height, &levels->black_by_row,
                       error));

    double size[2] = {1, 1};
    sr_tag_numbers(dng->raw, SR_TAG_BLACK_LEVEL_SIZE, size, 2);
    levels->black_height = sr_clamped(size[0], 1, SUPERRES_MAX_PATTERN);
    levels->black_width = sr_clamped(size[1], 1, SUPERRES_MAX_PATTERN);
    const int cells = levels->black_width * levels->black_height * levels->planes;
    levels->white[0] = raster->is_float ? 1 : ldexpf(1, raster->bits) - 1;
    if (levels->black_height != size[0] || levels->black_width != size[1] ||
        !read_or_repeat(dng->raw, SR_TAG_BLACK_LEVEL, levels->black, cells) ||
        !read_or_repeat(dng->raw, SR_TAG_WHITE_LEVEL, levels->white, levels->planes))
        return sr_damaged(error, "its black or white levels are incomplete");
    return SUPERRES_OK;
}

/* DefaultCrop counts from the corner of what TrimBounds has left. */
static void read_crop(const dng_file *dng, sr_header *header)
{
    const superres_rect image = dng->opcodes.trimmed;
    double origin[2] = {0, 0}, size[2] = {image.width, image.height}, scale[2] = {1, 1};
    sr_tag_numbers(dng->raw, SR_TAG_DEFAULT_CROP_ORIGIN, origin, 2);
    sr_tag_numbers(dng->raw, SR_TAG_DEFAULT_CROP_SIZE, size, 2);
    const int x = sr_clamped(round(origin[0]), 0, image.width);
    const int y = sr_clamped(round(origin[1]), 0, image.height);
    const superres_rect crop = {image.x + x, image.y + y,
                                sr_clamped(round(size[0]), 0, image.width - x),
                                sr_clamped(round(size[1]), 0, image.height - y)};
    header->frame.crop = crop.width > 0 && crop.height > 0 ? crop : image;
    sr_tag_numbers(dng->raw, SR_TAG_DEFAULT_SCALE, scale, 2);
    if (fabs(scale[0] - scale[1]) > 0.01 * scale[0])
        sr_add_caveat(header, SR_CAVEAT_NOT_SQUARE);
}

static superres_status parse_opcodes(dng_file *dng, sr_header *header, superres_error *error)
{
    static const int tags[] = {SR_TAG_OPCODE_LIST_1, SR_TAG_OPCODE_LIST_2, SR_TAG_OPCODE_LIST_3};
    const sr_raster *raster = &dng->raster;
    sr_opcodes *opcodes = &dng->opcodes;
    opcodes->info = &header->frame.info;
    opcodes->stored =
        (superres_rect){-raster->active.x, -raster->active.y, raster->width, raster->height};
    opcodes->trimmed = (superres_rect){0, 0, raster->active.width, raster->active.height};
    for (int list = 1; list <= 3; list++) {
        size_t size;
        uint8_t *bytes = sr_tag_bytes(dng->raw, tags[list - 1], &size);
        const superres_status status =
            sr_opcodes_parse(opcodes, list, (sr_cursor){.at = bytes, .left = size}, header, error);
        free(bytes);
        SR_TRY(status);
    }
    SR_TRY(sr_opcodes_defer_gains(opcodes, &header->frame, error));
    sr_opcodes_attach(opcodes, &dng->levels);
    return SUPERRES_OK;
}

/* Reads all that the samples depend on. Close `dng` whatever the result. */
static superres_status open_dng(const sr_file *file, dng_file *dng, sr_header *header,
                                superres_error *error)
{
    memset(dng, 0, sizeof *dng);
    SR_TRY(sr_tiff_open(&dng->tiff, file, 0, file->identity.size, error));
    SR_TRY(find_raw_image(dng, header, error));
    SR_TRY(sr_raster_parse(dng->raw, &dng->raster, error));
    superres_frame_info *info = &header->frame.info;
    info->width = dng->raster.active.width;
    info->height = dng->raster.active.height;
    info->channels = dng->raster.planes;
    SR_TRY(parse_mosaic(dng, info, error));
    SR_TRY(parse_levels(dng, error));
    SR_TRY(parse_opcodes(dng, header, error));
    read_crop(dng, header);
    SR_TRY(sr_levels_plan(&dng->levels, error));
    info->black = dng->levels.new_black;
    info->white = dng->levels.new_white;
    return SUPERRES_OK;
}

static void close_dng(dng_file *dng)
{
    sr_opcodes_free(&dng->opcodes);
    sr_levels_free(&dng->levels);
    sr_raster_free(&dng->raster);
    sr_tiff_close(&dng->tiff);
}

static void read_noise(const dng_file *dng, sr_header *header)
{
    const sr_directory *from = sr_tag_count(dng->raw, SR_TAG_NOISE_PROFILE) ? dng->raw : dng->first;
    const size_t pairs = sr_tag_count(from, SR_TAG_NOISE_PROFILE) >= 6 ? 3 : 1;
    float values[6];
    if (!sr_tag_floats(from, SR_TAG_NOISE_PROFILE, values, 2 * pairs))
        return;
    for (size_t c = 0; c < 3; c++) {
        const float *pair = values + c % pairs * 2;
        /* A profile of zeros claims a sensor without noise. */
        header->frame.info.noise_scale[c] = pair[0] == 0 && pair[1] == 0 ? NAN : pair[0];
        header->frame.info.noise_offset[c] = pair[1];
    }
}

static superres_status read_samples(const dng_file *dng, uint16_t *samples, sr_watch *watch,
                                    superres_error *error)
{
    const superres_frame_info *info = dng->opcodes.info;
    SR_TRY(sr_raster_decode(&dng->raster, dng->tiff.file, &dng->levels, samples, watch, error));
    const bool as_stored = !sr_raster_is_wide(&dng->raster);
    uint8_t *bad = NULL;
    if (sr_has_bad_pixels(&dng->opcodes)) {
        bad = calloc((size_t)info->width, (size_t)info->height);
        if (!bad)
            return sr_no_memory(error);
        sr_mark_bad_pixels(&dng->opcodes, as_stored ? samples : NULL, bad);
    }
    superres_status status =
        as_stored ? sr_restate_frame(&dng->levels, samples, watch, error) : SUPERRES_OK;
    if (status == SUPERRES_OK && bad)
        status = sr_mend_bad_pixels(info, bad, samples, watch, error);
    free(bad);
    return status;
}

static superres_status decode_dng(const sr_file *file, sr_header *header, uint16_t *samples,
                                  sr_watch *watch, superres_error *error)
{
    dng_file dng;
    sr_header again = {.frame_index = header->frame_index};
    superres_status status = open_dng(file, &dng, &again, error);
    if (status == SUPERRES_OK)
        status = sr_check_unchanged(&header->frame.info, again.frame.info.width,
                                    again.frame.info.height, again.frame.info.channels, error);
    if (status == SUPERRES_OK)
        status = read_samples(&dng, samples, watch, error);
    sr_header_free(&again);
    close_dng(&dng);
    return status;
}

/* Where black lies above zero, no sensor gives a row of zeros. */
static bool ends_blank(const sr_file *file, const sr_header *header)
{
    const superres_frame_info *info = &header->frame.info;
    static const uint16_t zeros[256];
    uint16_t found[256];
    const size_t row = sr_row_samples(info) * sizeof *found,
                 bytes = row < sizeof found ? row : sizeof found;
    const uint64_t offset =
        header->plain.offset +
        (uint64_t)(header->frame.crop.y + header->frame.crop.height - 1) * header->plain.stride +
        (row - bytes) / 2;
    return header->plain.stride && info->black >= 16 &&
           sr_file_read(file, offset, found, bytes, NULL) == SUPERRES_OK &&
           memcmp(found, zeros, bytes) == 0;
}

static superres_status describe(dng_file *dng, sr_header *header, superres_error *error)
{
    const sr_raster *raster = &dng->raster;
    superres_frame_info *info = &header->frame.info;
    read_noise(dng, header);
    sr_read_dng_color(dng->first, &header->frame);
    if (dng->tiff.unreadable_tag)
        return sr_damaged(error, "tag %d lies past the end of the file, or is invalid or too long",
                          dng->tiff.unreadable_tag);
    sr_read_exif(&dng->tiff, header);
    if (header->frame_index > 0)
        sr_read_own_exposure(dng->raw, &header->frame);
    header->is_result &= info->pattern_width == 0; /* not a frame of a sample burst */
    snprintf(info->encoding, sizeof info->encoding, "DNG, %d bits%s, %s %s", raster->bits,
             raster->is_float ? " float" : "", raster->codec->name,
             raster->tiled ? "tiles" : "strips");
    header->decode = decode_dng;
    header->scratch_bytes = sr_raster_scratch_bytes(raster);
    if (sr_has_bad_pixels(&dng->opcodes))
        header->scratch_bytes += (uint64_t)info->width * (uint64_t)info->height;
    else if (dng->levels.unchanged)
        header->plain = sr_raster_plain_rows(raster);
    if (ends_blank(dng->tiff.file, header))
        sr_add_caveat(header,
                      "its last rows are zeros, as after an interrupted copy; copy it again");
    return SUPERRES_OK;
}

superres_status sr_describe_dng(const sr_file *file, sr_header *header, superres_error *error)
{
    dng_file dng;
    superres_status status = open_dng(file, &dng, header, error);
    if (status == SUPERRES_OK)
        status = describe(&dng, header, error);
    close_dng(&dng);
    return status;
}
