#include "io/write/tiff_file.h"

#include <math.h>
#include <stdio.h>

#include "base/status.h"
#include "io/read/directory.h"

enum { STRIP_BYTES = 1 << 20 };

static tmsize_t read_bytes(thandle_t user, void *bytes, tmsize_t count)
{
    sr_tiff_writer *file = user;
    if (!sr_output_read_at(file->output, file->position, bytes, (size_t)count))
        return -1;
    file->position += (uint64_t)count;
    return count;
}

static tmsize_t write_bytes(thandle_t user, void *bytes, tmsize_t count)
{
    sr_tiff_writer *file = user;
    if (!sr_output_write_at(file->output, file->position, bytes, (size_t)count))
        return -1;
    file->position += (uint64_t)count;
    return count;
}

static toff_t size_of(thandle_t user)
{
    return sr_output_size(((sr_tiff_writer *)user)->output);
}

static toff_t seek(thandle_t user, toff_t offset, int whence)
{
    sr_tiff_writer *file = user;
    const toff_t origin = whence == SEEK_END ? size_of(user) : file->position;
    file->position = whence == SEEK_SET ? offset : origin + offset;
    return file->position;
}

static int leave_open(thandle_t user)
{
    (void)user;
    return 0;
}

__attribute__((format(__printf__, 4, 0))) static int
note_failure(TIFF *handle, void *user, const char *module, const char *format, va_list args)
{
    (void)handle, (void)module;
    sr_tiff_writer *file = user;
    if (file && !file->failure[0])
        vsnprintf(file->failure, sizeof file->failure, format, args);
    return 1;
}

void sr_tiff_require(sr_tiff_writer *file, bool succeeded)
{
    if (!succeeded && !file->failure[0])
        snprintf(file->failure, sizeof file->failure, "libtiff failed");
}

superres_status sr_tiff_status(const sr_tiff_writer *file, superres_error *error)
{
    SR_TRY(sr_output_status(file->output, error));
    if (file->failure[0])
        return sr_fail(error, SUPERRES_ERROR_OUTPUT, "cannot write %s: %s",
                       sr_output_path(file->output), file->failure);
    return SUPERRES_OK;
}

bool sr_tiff_needs_big(uint64_t pixel_bytes)
{
    /* Deflate can lengthen noise a little. */
    return pixel_bytes + pixel_bytes / 512 + (8 << 20) > UINT32_MAX;
}

/* Which DNG tags libtiff knows depends on its version. */
static const TIFFField *field_for(TIFF *handle, const sr_tag *tag)
{
    static char name[] = "DNG tag";
    const TIFFFieldInfo info = {tag->id,      TIFF_VARIABLE, TIFF_VARIABLE,           tag->type,
                                FIELD_CUSTOM, true,          tag->type != TIFF_ASCII, name};
    if (!TIFFFindField(handle, tag->id, TIFF_ANY))
        TIFFMergeFieldInfo(handle, &info, 1);
    return TIFFFindField(handle, tag->id, TIFF_ANY);
}

/* TIFFSetField checks no argument, so each is passed in the form that the field says it takes. */
static bool set_tag(TIFF *handle, const sr_tag *tag)
{
    const TIFFField *field = field_for(handle, tag);
    if (!field)
        return false;
    const bool is_bytes = TIFFDataWidth(tag->type) == 1, is_real = TIFFDataWidth(tag->type) == 8;
    if (tag->count == 1 && !TIFFFieldPassCount(field))
        return is_real ? TIFFSetField(handle, tag->id, tag->numbers[0])
                       : TIFFSetField(handle, tag->id,
                                      is_bytes ? tag->bytes[0] : (uint32_t)tag->numbers[0]);
    union {
        uint16_t shorts[SR_MAX_TAG_NUMBERS];
        uint32_t longs[SR_MAX_TAG_NUMBERS];
        float floats[SR_MAX_TAG_NUMBERS];
    } narrow;
    const int width = TIFFFieldSetGetSize(field);
    const bool is_narrowed = !is_bytes && width != sizeof(double);
    for (uint32_t i = 0; is_narrowed && i < tag->count; i++)
        if (is_real)
            narrow.floats[i] = (float)tag->numbers[i];
        else if (width == sizeof(uint16_t))
            narrow.shorts[i] = (uint16_t)tag->numbers[i];
        else
            narrow.longs[i] = (uint32_t)tag->numbers[i];
    const void *values = is_narrowed ? (const void *)&narrow : sr_bytes_of_tag(tag);
    return TIFFFieldPassCount(field) ? TIFFSetField(handle, tag->id, tag->count, values)
                                     : TIFFSetField(handle, tag->id, values);
}

static void set_tags(sr_tiff_writer *file, const sr_tags *list)
{
    for (int i = 0; i < list->count; i++)
        sr_tiff_require(file, set_tag(file->handle, &list->tags[i]));
}

/* Returns its offset, or 0 for an empty list. */
static uint64_t write_side_directory(sr_tiff_writer *file, int (*create)(TIFF *),
                                     const sr_tags *list)
{
    uint64_t offset = 0;
    if (list->count == 0)
        return 0;
    TIFFFreeDirectory(file->handle);
    create(file->handle);
    set_tags(file, list);
    sr_tiff_require(file, TIFFWriteCustomDirectory(file->handle, &offset));
    TIFFFreeDirectory(file->handle);
    TIFFCreateDirectory(file->handle);
    return offset;
}

superres_status sr_tiff_begin(sr_tiff_writer *file, sr_output *output, bool is_big,
                              const sr_metadata *metadata, superres_error *error)
{
    *file = (sr_tiff_writer){.output = output};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (options) {
        TIFFOpenOptionsSetErrorHandlerExtR(options, note_failure, file);
        TIFFOpenOptionsSetWarningHandlerExtR(options, note_failure, NULL);
        file->handle =
            TIFFClientOpenExt(sr_output_path(output), is_big ? "w8" : "w", file, read_bytes,
                              write_bytes, seek, leave_open, size_of, NULL, NULL, options);
        TIFFOpenOptionsFree(options);
    }
    if (!file->handle) {
        SR_TRY(sr_output_status(output, error));
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "out of memory to write %s",
                       sr_output_path(output));
    }
    const uint64_t exif = write_side_directory(file, TIFFCreateEXIFDirectory, &metadata->exif);
    const uint64_t gps = write_side_directory(file, TIFFCreateGPSDirectory, &metadata->gps);
    if (exif)
        sr_tiff_require(file, TIFFSetField(file->handle, TIFFTAG_EXIFIFD, exif));
    if (gps)
        sr_tiff_require(file, TIFFSetField(file->handle, TIFFTAG_GPSIFD, gps));
    set_tags(file, &metadata->main);
    return SUPERRES_OK;
}

void sr_tiff_set_layout(sr_tiff_writer *file, sr_tiff_layout layout)
{
    file->row_bytes = (size_t)layout.width * (size_t)(layout.samples * layout.bits / 8);
    const int rows =
        layout.rows_per_strip ? layout.rows_per_strip : (int)(STRIP_BYTES / file->row_bytes) + 1;
    file->rows_per_strip = rows < layout.height ? rows : layout.height;
    const int fields[][2] = {
        {TIFFTAG_IMAGEWIDTH, layout.width},          {TIFFTAG_IMAGELENGTH, layout.height},
        {TIFFTAG_SAMPLESPERPIXEL, layout.samples},   {TIFFTAG_BITSPERSAMPLE, layout.bits},
        {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG}, {TIFFTAG_COMPRESSION, layout.compression},
        {TIFFTAG_PHOTOMETRIC, layout.photometric},
    };
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        sr_tiff_require(file, TIFFSetField(file->handle, (uint32_t)fields[i][0], fields[i][1]));
    if (layout.tile_width)
        sr_tiff_require(file,
                        TIFFSetField(file->handle, TIFFTAG_TILEWIDTH, layout.tile_width) &&
                            TIFFSetField(file->handle, TIFFTAG_TILELENGTH, layout.tile_height));
    else
        sr_tiff_require(file,
                        TIFFSetField(file->handle, TIFFTAG_ROWSPERSTRIP, file->rows_per_strip));
    if (layout.bits == 32)
        sr_tiff_require(file,
                        TIFFSetField(file->handle, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP));
}

/* libtiff appends to the strip that it wrote last, so bands need not end where strips do. */
void sr_tiff_write_rows(sr_tiff_writer *file, int y, int count, const void *rows, size_t stride)
{
    for (int done = 0; done < count && !file->failure[0];) {
        const int left_in_strip = file->rows_per_strip - (y + done) % file->rows_per_strip;
        const int adjoining = stride == file->row_bytes ? count - done : 1;
        const int run = adjoining < left_in_strip ? adjoining : left_in_strip;
        const tmsize_t bytes = (tmsize_t)((size_t)run * file->row_bytes);
        const uint32_t strip = (uint32_t)((y + done) / file->rows_per_strip);
        void *first = (char *)rows + (size_t)done * stride;
        sr_tiff_require(file, TIFFWriteRawStrip(file->handle, strip, first, bytes) == bytes);
        done += run;
    }
}

void sr_tiff_end_image(sr_tiff_writer *file)
{
    if (!file->failure[0])
        sr_tiff_require(file, TIFFWriteDirectory(file->handle));
}

/* libtiff holds these as floats and writes their exact fractions, which show as f/1.399999976. */
static void round_lens_range(sr_output *output)
{
    const sr_file written = sr_output_view(output);
    sr_tiff tiff;
    if (sr_tiff_open(&tiff, &written, 0, written.identity.size, NULL) == SUPERRES_OK) {
        const sr_directory *exif = sr_tag_directory(tiff.directories, TIFFTAG_EXIFIFD);
        double range[4];
        const int count = sr_tag_numbers(exif, EXIFTAG_LENSSPECIFICATION, range, 4) ? 4 : 0;
        for (int i = 0; i < count; i++) {
            const uint32_t fraction[] = {(uint32_t)lround(1000 * range[i]), 1000};
            sr_output_write_at(output,
                               sr_tag_offset(exif, EXIFTAG_LENSSPECIFICATION) +
                                   (size_t)i * sizeof fraction,
                               fraction, sizeof fraction);
        }
    }
    sr_tiff_close(&tiff);
}

superres_status sr_tiff_finish(sr_tiff_writer *file, superres_status status, superres_error *error)
{
    if (status == SUPERRES_OK)
        status = sr_tiff_status(file, error);
    TIFFClose(file->handle);
    if (status == SUPERRES_OK)
        round_lens_range(file->output);
    return status;
}
