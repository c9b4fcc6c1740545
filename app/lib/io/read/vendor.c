/* The raw formats of camera makers, through LibRaw, which only identifies and unpacks them. */
#include <math.h>
#include <stdio.h>

#include "io/read/cursor.h"
#include "io/read/formats.h"
#include "io/read/levels.h"
#include "io/read/raw_library.h"
#include "io/read/vendor_tags.h"
#include "kernels/math.h"

enum { XTRANS_FILTERS = 9, XTRANS_PERIOD = 6, LEAST_BAYER_FILTERS = 1000 };

/* LibRaw opens some files that it cannot unpack, such as Nikon's of high efficiency. */
#if LIBRAW_COMPILE_CHECK_VERSION_NOTLESS(0, 21)
enum { NO_DECODER = LIBRAW_DECODER_NOTSET | LIBRAW_DECODER_UNSUPPORTED_FORMAT };
#else
enum { NO_DECODER = LIBRAW_DECODER_NOTSET };
#endif

typedef struct {
    libraw_data_t *raw;
    bool damaged;
    sr_watch *watch;
} vendor_file;

#if LIBRAW_COMPILE_CHECK_VERSION_NOTLESS(0, 22)
typedef INT64 file_position;
#else
typedef int file_position;
#endif

static void note_damage(void *user, const char *path, const file_position offset)
{
    (void)path;
    (void)offset;
    ((vendor_file *)user)->damaged = true;
}

static superres_status explain(int code, superres_error *error)
{
    if (code == LIBRAW_UNSUFFICIENT_MEMORY)
        return sr_no_memory(error);
    if (code == LIBRAW_IO_ERROR)
        return sr_damaged(error, "its data ends early; copy it again");
    if (code != LIBRAW_FILE_UNSUPPORTED && code != LIBRAW_NOT_IMPLEMENTED)
        return sr_damaged(error, "LibRaw reports: %s", libraw_strerror(code));
    return sr_unsupported(
        error, "LibRaw %s does not know this camera or its compression; " SR_LIBRAW_REMEDY,
        libraw_version());
}

/* Close `vendor->raw` whatever the result. */
static superres_status open_vendor(const sr_file *file, int frame, vendor_file *vendor,
                                   superres_error *error)
{
    libraw_data_t *raw = vendor->raw = libraw_init(0);
    if (!raw)
        return sr_no_memory(error);
    libraw_set_dataerror_handler(raw, note_damage, vendor);
#if LIBRAW_COMPILE_CHECK_VERSION_NOTLESS(0, 21)
    raw->rawparams.shot_select = (unsigned)frame;
#else
    raw->params.shot_select = (unsigned)frame;
    libraw_set_memerror_handler(raw, NULL, NULL); /* the default one prints */
#endif
    const int code = sr_libraw_open(raw, file);
    return code == LIBRAW_SUCCESS ? SUPERRES_OK : explain(code, error);
}

static int color_at(libraw_data_t *raw, int x, int y)
{
    if (raw->idata.filters == XTRANS_FILTERS)
        return raw->idata.xtrans[y % XTRANS_PERIOD][x % XTRANS_PERIOD];
    return libraw_COLOR(raw, y, x); /* 3 is the second green */
}

/* What the camera calls its picture, within LibRaw's visible area. That may hold black padding, as
 * in Sony's lossless files. Before 0.21 this could also be a choice of aspect, which is not taken.
 */
static superres_rect picture_area(const libraw_data_t *raw)
{
    const libraw_image_sizes_t *sizes = &raw->sizes;
#if LIBRAW_COMPILE_CHECK_VERSION_NOTLESS(0, 21)
    const libraw_raw_inset_crop_t inset = sizes->raw_inset_crops[0];
    const double least_share = 0.75;
#else
    const libraw_raw_inset_crop_t inset = sizes->raw_inset_crop;
    const double least_share = 0.9;
#endif
    const int left = inset.cleft - sizes->left_margin, top = inset.ctop - sizes->top_margin;
    superres_rect area = {sr_imax(left, 0), sr_imax(top, 0), 0, 0};
    area.width = sr_imin(left + inset.cwidth, sizes->width) - area.x;
    area.height = sr_imin(top + inset.cheight, sizes->height) - area.y;
    const bool is_stated =
        area.width >= least_share * sizes->width && area.height >= least_share * sizes->height;
    return is_stated ? area : (superres_rect){0, 0, sizes->width, sizes->height};
}

static superres_status read_shape(libraw_data_t *raw, superres_frame_info *info,
                                  superres_error *error)
{
    const unsigned filters = raw->idata.filters;
    if (raw->idata.is_foveon)
        return sr_unsupported(error, "Foveon raw files cannot be merged; develop them to 16-bit "
                                     "TIFF and merge those");
    if (raw->idata.colors != 1 &&
        (raw->idata.colors != 3 || strncmp(raw->idata.cdesc, "RGB", 3) != 0))
        return sr_unsupported(error, "a four-colour mosaic (%.4s) cannot be merged",
                              raw->idata.cdesc);
    if (raw->rawdata.ioparams.fuji_width)
        return sr_unsupported(error, "a staggered mosaic, such as Super CCD, cannot be merged");
    if (filters != 0 && filters != XTRANS_FILTERS && filters < LEAST_BAYER_FILTERS)
        return sr_unsupported(error, "a mosaic of 16 x 16 is past the limit of %d a side",
                              SUPERRES_MAX_PATTERN);
    SR_TRY(sr_check_size(raw->sizes.width, raw->sizes.height, error));
    const superres_rect picture = picture_area(raw); /* padding follows it, and is left out */
    info->width = picture.x + picture.width;
    info->height = picture.y + picture.height;
    info->channels = filters ? 1 : raw->idata.colors;
    if (filters == 0 || raw->idata.colors == 1)
        return SUPERRES_OK;
    /* `filters` holds eight rows of two, a byte for each pair of rows. */
    const int bayer_rows = filters == (filters & 0xff) * 0x01010101U ? 2 : 8;
    info->pattern_width = filters == XTRANS_FILTERS ? XTRANS_PERIOD : 2;
    info->pattern_height = filters == XTRANS_FILTERS ? XTRANS_PERIOD : bayer_rows;
    for (int i = 0; i < info->pattern_width * info->pattern_height; i++) {
        const int color = color_at(raw, i % info->pattern_width, i / info->pattern_width);
        info->pattern[i] = (uint8_t)(color == 3 ? SUPERRES_GREEN : color);
    }
    return sr_check_pattern(info, error);
}

/* LibRaw's maximum is often just the largest code, which the sensor never reaches. */
static float white_level(const libraw_colordata_t *color)
{
    const float stated = (float)color->linear_max[0], largest = (float)color->maximum;
    return stated > largest / 2 && stated < largest ? stated : largest;
}

static int common_period(int a, int b)
{
    int period = a;
    while (period % b != 0)
        period += a;
    return period;
}

/* LibRaw's black is the sum of one level, one for each colour, and a pattern. */
static superres_status plan_levels(libraw_data_t *raw, superres_frame_info *info, sr_levels *levels,
                                   superres_error *error)
{
    const unsigned *blacks = raw->color.cblack;
    const bool patterned = blacks[4] > 0 && blacks[5] > 0;
    const int rows = patterned ? sr_clamped(blacks[4], 1, 64) : 1;
    const int columns = patterned ? sr_clamped(blacks[5], 1, 64) : 1;
    const bool mosaic = info->pattern_width > 0;
    *levels = (sr_levels){.width = info->width,
                          .height = info->height,
                          .planes = info->channels,
                          .black_width = common_period(mosaic ? info->pattern_width : 1, columns),
                          .black_height = common_period(mosaic ? info->pattern_height : 1, rows)};
    if (levels->black_width > SUPERRES_MAX_PATTERN || levels->black_height > SUPERRES_MAX_PATTERN)
        return sr_unsupported(error, "its pattern of black levels is past the limit of %d a side",
                              SUPERRES_MAX_PATTERN);
    float *black = levels->black;
    for (int y = 0; y < levels->black_height; y++)
        for (int x = 0; x < levels->black_width; x++)
            for (int plane = 0; plane < levels->planes; plane++)
                *black++ = (float)(raw->color.black + blacks[mosaic ? color_at(raw, x, y) : plane] +
                                   (patterned ? blacks[6 + y % rows * columns + x % columns] : 0));
    /* One range for all planes, since the white balance counts on that. */
    for (int plane = 0; plane < levels->planes; plane++)
        levels->white[plane] = white_level(&raw->color) + levels->black[plane] - levels->black[0];
    SR_TRY(sr_levels_plan(levels, error));
    info->black = levels->new_black;
    info->white = levels->new_white;
    return SUPERRES_OK;
}

static superres_status copy_samples(const libraw_data_t *raw, const superres_frame_info *info,
                                    uint16_t *samples, superres_error *error)
{
    const libraw_rawdata_t *data = &raw->rawdata;
    const libraw_image_sizes_t *sizes = &raw->sizes;
    const size_t step = data->raw_image ? 1 : data->color3_image ? 3 : 4;
    const uint16_t *first = step == 1   ? data->raw_image
                            : step == 3 ? (const uint16_t *)data->color3_image
                                        : (const uint16_t *)data->color4_image;
    if (!first || (step == 1 ? info->channels != 1 : info->pattern_width > 0))
        return sr_unsupported(error, "this kind of raw data cannot be merged; " SR_LIBRAW_REMEDY);
    if (sizes->top_margin + info->height > sizes->raw_height ||
        (sizes->left_margin + info->width) * step * sizeof *first > sizes->raw_pitch)
        return sr_damaged(error, "its active area does not lie in the image");
    for (size_t y = 0; y < (size_t)info->height; y++) {
        const uint16_t *from = first +
                               (y + sizes->top_margin) * (sizes->raw_pitch / sizeof *first) +
                               sizes->left_margin * step;
        uint16_t *to = samples + y * sr_row_samples(info);
        if (step == (size_t)info->channels)
            memcpy(to, from, sr_row_samples(info) * sizeof *to);
        else
            for (size_t x = 0; x < (size_t)info->width; x++)
                memcpy(to + x * info->channels, from + x * step, info->channels * sizeof *to);
    }
    return SUPERRES_OK;
}

static bool is_phase_one(libraw_data_t *raw)
{
    libraw_decoder_info_t decoder;
    return libraw_get_decoder_info(raw, &decoder) == LIBRAW_SUCCESS &&
           strncmp(decoder.decoder_name, "phase_one", strlen("phase_one")) == 0;
}

/* Phase One's blacks, by row and column, and its flat field are applied only on the way to LibRaw's
 * image, in which a pixel has a place for each colour. */
static superres_status copy_corrected(libraw_data_t *raw, const superres_frame_info *info,
                                      uint16_t *samples, superres_error *error)
{
    const int code = libraw_raw2image(raw);
    if (code != LIBRAW_SUCCESS)
        return explain(code, error);
    for (int y = 0; y < info->height; y++) {
        for (int x = 0; x < info->width; x++) {
            const uint16_t *pixel = raw->image[(size_t)y * raw->sizes.iwidth + x];
            *samples++ = pixel[0] | pixel[1] | pixel[2] | pixel[3];
        }
    }
    return SUPERRES_OK;
}

/* A heap of equal samples at the top, somewhat under the stated white, is where this sensor really
 * clips. Raising them to white keeps highlights from turning pink, and leaves the scale alone. */
static void raise_clipped(const superres_frame_info *info, float white, uint16_t *samples)
{
    enum { LEAST_HEAP = 64 };
    const size_t count = sr_frame_bytes(info) / sizeof *samples;
    uint16_t top = 0;
    for (size_t i = 0; i < count; i++)
        top = samples[i] > top ? samples[i] : top;
    if (top >= white || top < 0.75F * white)
        return;
    size_t heap = 0;
    for (size_t i = 0; i < count; i++)
        heap += samples[i] == top;
    const uint16_t clipped = (uint16_t)sr_clamped(ceilf(white), 0, UINT16_MAX);
    for (size_t i = 0; heap >= LEAST_HEAP && i < count; i++)
        samples[i] = samples[i] == top ? clipped : samples[i];
}

static superres_status unpack(vendor_file *vendor, sr_header *header, uint16_t *samples,
                              superres_error *error)
{
    libraw_data_t *raw = vendor->raw;
    superres_frame_info *info = &header->frame.info;
    const int code = libraw_unpack(raw);
    if (code != LIBRAW_SUCCESS)
        return explain(code, error);
    if (vendor->damaged)
        return sr_damaged(error,
                          "its pixels are corrupt or cut short, or else LibRaw %s does not "
                          "know their compression; if so, " SR_LIBRAW_REMEDY,
                          libraw_version());
    /* Unpacking may measure the black level, and settles the pattern of a few cameras. */
    superres_frame_info found = *info;
    SR_TRY(read_shape(raw, &found, error));
    SR_TRY(sr_check_unchanged(info, found.width, found.height, found.channels, error));
    sr_levels levels;
    SR_TRY(plan_levels(raw, &found, &levels, error));
    SR_TRY(is_phase_one(raw) && found.channels == 1 ? copy_corrected(raw, &found, samples, error)
                                                    : copy_samples(raw, &found, samples, error));
    raise_clipped(&found, levels.white[0], samples);
    *info = found;
    return sr_restate_frame(&levels, samples, vendor->watch, error);
}

static superres_status decode_vendor(const sr_file *file, sr_header *header, uint16_t *samples,
                                     sr_watch *watch, superres_error *error)
{
    vendor_file vendor = {.watch = watch};
    superres_status status = open_vendor(file, header->frame_index, &vendor, error);
    if (status == SUPERRES_OK)
        status = unpack(&vendor, header, samples, error);
    libraw_close(vendor.raw);
    return status;
}

/* A pair is no burst: the second image of Canon's is half of each dual pixel, and of Fujifilm's
 * another set of photosites. Sinar's first image already combines the others. */
static int count_frames(const libraw_data_t *raw, const char *decoder, sr_header *header)
{
    const unsigned count = raw->idata.raw_count, maker = raw->idata.maker_index;
    if (count == 2 && maker == LIBRAW_CAMERAMAKER_Fujifilm)
        sr_add_caveat(header, "its second image is of other photosites, and is not used");
    if ((count == 2 &&
         (maker == LIBRAW_CAMERAMAKER_Canon || maker == LIBRAW_CAMERAMAKER_Fujifilm)) ||
        strncmp(decoder, "sinar", strlen("sinar")) == 0)
        return 1;
    return sr_clamped(count, 1, SR_MAX_FRAMES);
}

static superres_status describe(libraw_data_t *raw, const sr_file *file, sr_header *header,
                                superres_error *error)
{
    superres_frame_info *info = &header->frame.info;
    libraw_decoder_info_t decoder;
    if (libraw_get_decoder_info(raw, &decoder) != LIBRAW_SUCCESS ||
        decoder.decoder_flags & NO_DECODER)
        return explain(LIBRAW_FILE_UNSUPPORTED, error);
    SR_TRY(read_shape(raw, info, error));
    sr_levels levels;
    SR_TRY(plan_levels(raw, info, &levels, error));
    sr_read_vendor_tags(raw, header);
    header->frame.crop = picture_area(raw);
    header->frame_count = count_frames(raw, decoder.decoder_name, header);
    if (fabs(raw->sizes.pixel_aspect - 1) > 0.01)
        sr_add_caveat(header, SR_CAVEAT_NOT_SQUARE);
    snprintf(info->encoding, sizeof info->encoding, "camera raw, read by LibRaw %s",
             libraw_version());
    header->decode = decode_vendor;
    header->scratch_bytes =
        (is_phase_one(raw) ? 7 : 2) * sr_frame_bytes(info) + file->identity.size;
    return SUPERRES_OK;
}

superres_status sr_describe_vendor(const sr_file *file, sr_header *header, superres_error *error)
{
    vendor_file vendor = {0};
    superres_status status = open_vendor(file, header->frame_index, &vendor, error);
    if (status == SUPERRES_OK)
        status = describe(vendor.raw, file, header, error);
    libraw_close(vendor.raw);
    return status;
}
