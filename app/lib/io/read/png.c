/* PNG files. */
#include <math.h>
#include <png.h>
#include <stdio.h>

#include "io/read/developed.h"
#include "io/read/exif.h"
#include "io/read/formats.h"
#include "io/read/xmp.h"

typedef struct {
    const sr_file *file;
    uint64_t position;
    png_structp png;
    png_infop tags;
    sr_header *header;
    uint16_t *samples; /* NULL to read the header alone */
    sr_watch *watch;
    superres_error *error;
} reading;

static void give_up(png_structp png, png_const_charp cause)
{
    sr_describe_failure(png_get_error_ptr(png), SUPERRES_ERROR_INPUT, "damaged: %s", cause);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp text)
{
    (void)png;
    (void)text;
}

static void fetch(png_structp png, png_bytep to, size_t size)
{
    reading *job = png_get_io_ptr(png);
    if (sr_file_read(job->file, job->position, to, size, job->error) != SUPERRES_OK)
        png_longjmp(png, 1);
    job->position += size;
}

static sr_color_claim color_claim(const reading *job)
{
    sr_color_claim claim = {0};
    png_charp name;
    png_bytep icc;
    png_uint_32 size;
    int compression;
    png_unknown_chunkp chunks;
    for (int i = png_get_unknown_chunks(job->png, job->tags, &chunks) - 1; i >= 0; i--)
        if (chunks[i].size == 4) /* only cICP is kept */
            return sr_cicp_claim(chunks[i].data[0], chunks[i].data[1]);
    if (png_get_iCCP(job->png, job->tags, &name, &compression, &icc, &size))
        return (sr_color_claim){.icc = icc, .icc_size = size};
    if (png_get_valid(job->png, job->tags, PNG_INFO_sRGB))
        return claim;
    /* Programs write a gamma of 1 / 2.2 when they mean sRGB. */
    double encoding, *xy = claim.chromaticities;
    if (png_get_gAMA(job->png, job->tags, &encoding) && fabs(encoding * 2.2 - 1) > 0.02)
        claim.gamma = 1 / encoding;
    png_get_cHRM(job->png, job->tags, xy, xy + 1, xy + 2, xy + 3, xy + 4, xy + 5, xy + 6, xy + 7);
    return claim;
}

static void read_metadata(const reading *job)
{
    png_bytep exif;
    png_uint_32 size;
    if (png_get_eXIf_1(job->png, job->tags, &size, &exif))
        sr_read_exif_bytes(exif, size, job->header);
    png_textp texts;
    const int count = png_get_text(job->png, job->tags, &texts, NULL);
    for (int i = 0; i < count; i++)
        if (strcmp(texts[i].key, "Software") == 0)
            job->header->is_result |= sr_names_superres(texts[i].text);
        else if (strcmp(texts[i].key, SR_PNG_XMP_KEY) == 0)
            sr_read_xmp(texts[i].text, strlen(texts[i].text), &job->header->frame.capture.notes);
}

static int channels_of(const reading *job)
{
    return png_get_color_type(job->png, job->tags) & PNG_COLOR_MASK_COLOR ? 3 : 1;
}

static superres_status read_header(reading *job)
{
    superres_frame_info *info = &job->header->frame.info;
    const double width = png_get_image_width(job->png, job->tags);
    const double height = png_get_image_height(job->png, job->tags);
    const int bits = png_get_bit_depth(job->png, job->tags);
    SR_TRY(sr_check_size(width, height, job->error));
    if (width * height * bits > 8.0 * SR_BEST_DEFLATE_RATIO * (double)job->file->identity.size)
        return sr_damaged(job->error, "it is too short for %.0f x %.0f pixels", width, height);
    info->width = (int)width;
    info->height = (int)height;
    info->channels = channels_of(job);
    snprintf(info->encoding, sizeof info->encoding, "PNG, %d bits", bits);
    read_metadata(job);
    const sr_color_claim claim = color_claim(job);
    return sr_describe_developed(&claim, job->header, job->error);
}

static superres_status read_pixels(reading *job)
{
    const superres_frame_info *info = &job->header->frame.info;
    SR_TRY(sr_check_unchanged(info, png_get_image_width(job->png, job->tags),
                              png_get_image_height(job->png, job->tags), channels_of(job),
                              job->error));
    const sr_color_claim claim = color_claim(job);
    png_set_expand_16(job->png);
    png_set_strip_alpha(job->png);
    if (SR_HOST_IS_LITTLE_ENDIAN && png_get_bit_depth(job->png, job->tags) == 16)
        png_set_swap(job->png);
    const int passes = png_set_interlace_handling(job->png);
    png_read_update_info(job->png, job->tags);
    for (int pass = 0; pass < passes; pass++) {
        for (int y = 0; y < info->height; y++) {
            png_read_row(job->png, (png_bytep)(job->samples + y * sr_row_samples(info)), NULL);
            SR_TRY(sr_watch_poll(job->watch, job->error));
        }
    }
    return sr_make_linear(&claim, info, job->samples, job->watch, job->error);
}

static superres_status attempt(reading *job, superres_status (*use)(reading *job))
{
    enum { MAX_KEPT_CHUNKS = 64, MAX_CHUNK_BYTES = 1 << 20 };
    if (setjmp(png_jmpbuf(job->png)))
        return SUPERRES_ERROR_INPUT;
    png_set_read_fn(job->png, job, fetch);
    png_set_user_limits(job->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_cache_max(job->png, MAX_KEPT_CHUNKS);
    png_set_chunk_malloc_max(job->png, MAX_CHUNK_BYTES);
    png_set_keep_unknown_chunks(job->png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "cICP", 1);
    png_read_info(job->png, job->tags);
    return use(job);
}

static superres_status with_png(reading job, superres_status (*use)(reading *job))
{
    job.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, job.error, give_up, ignore_warning);
    job.tags = png_create_info_struct(job.png);
    const superres_status status = job.tags ? attempt(&job, use) : sr_no_memory(job.error);
    png_destroy_read_struct(&job.png, &job.tags, NULL);
    return status;
}

static superres_status decode_png(const sr_file *file, sr_header *header, uint16_t *samples,
                                  sr_watch *watch, superres_error *error)
{
    const reading job = {
        .file = file, .header = header, .samples = samples, .watch = watch, .error = error};
    return with_png(job, read_pixels);
}

superres_status sr_describe_png(const sr_file *file, sr_header *header, superres_error *error)
{
    header->decode = decode_png;
    return with_png((reading){.file = file, .header = header, .error = error}, read_header);
}
