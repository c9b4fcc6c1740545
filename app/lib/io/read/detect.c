/* Knows a file by its content, and hands it to its reader. */
#include <stdlib.h>

#include "io/read/exif.h"
#include "io/read/formats.h"
#include "io/read/sidecar.h"
#include "io/read/tags.h"
#include "io/read/video/container.h"

typedef superres_status describer(const sr_file *file, sr_header *header, superres_error *error);

/* The frames in one of Canon's raw bursts are the samples of each track. */
static void check_roll(const uint8_t *start, size_t size, sr_header *header)
{
    const uint8_t *box = memmem(start, size, "stsz", 4);
    sr_cursor fields = {.at = box, .left = box ? size - (size_t)(box - start) : 0};
    sr_take(&fields, 12); /* its name, its version, and the size that all samples have */
    const uint32_t frames = sr_take_u32(&fields);
    if (frames > 1 && header->frame_count <= 1 && memcmp(start + 4, "ftypcrx ", 8) == 0)
        sr_add_caveat(header,
                      "only the first of its %u frames can be reached; build superres with LibRaw "
                      "0.21 or later, or extract them in the camera",
                      frames);
}

/* Canon's CR3 and Fujifilm's RAF hold TIFF structures near their start, with tags that LibRaw does
 * not pass on. Each structure follows a mark. */
static void read_embedded_exif(const sr_file *file, sr_header *header)
{
    enum { SEARCHED_BYTES = 64 << 10 };
    static const struct {
        const char *text;
        size_t length;
    } marks[] = {{"CMT1", 4}, {"CMT2", 4}, {"Exif\0", 6}};
    const size_t size = file->identity.size < SEARCHED_BYTES ? file->identity.size : SEARCHED_BYTES;
    uint8_t *start = malloc(size);
    const bool have_start = start && sr_file_read(file, 0, start, size, NULL) == SUPERRES_OK;
    for (size_t i = 0; have_start && i < sizeof marks / sizeof *marks; i++) {
        const uint8_t *mark = memmem(start, size, marks[i].text, marks[i].length);
        if (mark)
            sr_read_exif_bytes(mark + marks[i].length,
                               size - (size_t)(mark - start) - marks[i].length, header);
    }
    if (have_start)
        check_roll(start, size, header);
    free(start);
}

static superres_status describe_container(const sr_file *file, sr_header *header,
                                          superres_error *error)
{
    const superres_status status = sr_describe_vendor(file, header, error);
    read_embedded_exif(file, header);
    return status;
}

static bool has_more_pages(sr_tiff *tiff)
{
    const sr_directory *first = &tiff->directories[0];
    sr_tiff_read_images(tiff, NULL);
    for (int i = 1; i < tiff->directory_count; i++)
        if (sr_tag_int(&first[i], SR_TAG_WIDTH, 0) == sr_tag_int(first, SR_TAG_WIDTH, -1))
            return true;
    return false;
}

/* DNG, most vendor raws and plain pictures all begin as TIFF does. */
static superres_status describe_tiff_family(sr_tiff *tiff, sr_header *header, sr_picture_kind *kind,
                                            superres_error *error)
{
    enum { REDUCED_IMAGE = 1, GREY = 1 };
    const sr_directory *first = &tiff->directories[0];
    *kind = SR_RAW_PICTURE;
    if (sr_tag_count(first, SR_TAG_DNG_VERSION) > 0)
        return sr_describe_dng(tiff->file, header, error);

    const int photometric = sr_tag_int(first, SR_TAG_PHOTOMETRIC, SR_PHOTOMETRIC_CFA);
    const bool shows_picture = photometric < SR_PHOTOMETRIC_CFA &&
                               !(sr_tag_int(first, SR_TAG_SUBFILE_TYPE, 0) & REDUCED_IMAGE);
    /* LibRaw would take a grey picture for a mosaic. */
    const bool may_be_raw =
        !shows_picture || (photometric > GREY && sr_tag_count(first, SR_TAG_MAKE) > 0);
    superres_status status =
        may_be_raw ? sr_describe_vendor(tiff->file, header, error) : SUPERRES_ERROR_UNSUPPORTED;
    if (shows_picture && (status != SUPERRES_OK || header->frame.info.pattern_width == 0)) {
        *kind = SR_DEVELOPED_PICTURE;
        memset(header, 0, sizeof *header);
        status = sr_describe_tiff(tiff->file, header, error);
    }
    sr_read_exif(tiff, header);
    if (*kind == SR_DEVELOPED_PICTURE && has_more_pages(tiff))
        sr_add_caveat(header, "only its first page is read; tiffsplit makes a file of each");
    return status;
}

static superres_status describe_by_directory(const sr_file *file, sr_header *header,
                                             sr_picture_kind *kind, superres_error *error)
{
    sr_tiff tiff;
    superres_status status = sr_tiff_open(&tiff, file, 0, file->identity.size, error);
    if (status == SUPERRES_OK)
        status = describe_tiff_family(&tiff, header, kind, error);
    sr_tiff_close(&tiff);
    return status;
}

typedef struct {
    size_t offset, length;
    const char *bytes;
    sr_picture_kind kind;
    describer *describe;
    const char *refusal; /* if it is not read */
} signature;

#define VIDEO_REFUSAL "it is a video, and a still is needed here"
#define OTHER_REFUSAL(format, command) format " files cannot be read; convert each with: " command

/* A row with neither reader nor refusal is of the TIFF family. */
static const signature signatures[] = {
    {0, 4, "II*\0", SR_NO_PICTURE, NULL, NULL},
    {0, 4, "MM\0*", SR_NO_PICTURE, NULL, NULL},
    {0, 4, "II+\0", SR_NO_PICTURE, NULL, NULL},
    {0, 4, "MM\0+", SR_NO_PICTURE, NULL, NULL},
    {0, 3, "IIR", SR_RAW_PICTURE, NULL, NULL},   /* Olympus */
    {0, 4, "MMOR", SR_RAW_PICTURE, NULL, NULL},  /* Olympus */
    {0, 4, "IIU\0", SR_RAW_PICTURE, NULL, NULL}, /* Panasonic */
    {0, 8, "FUJIFILM", SR_RAW_PICTURE, describe_container, NULL},
    {4, 8, "ftypcrx ", SR_RAW_PICTURE, describe_container, NULL},
    {6, 8, "HEAPCCDR", SR_RAW_PICTURE, describe_container, NULL},
    {0, 4, "\0MRM", SR_RAW_PICTURE, describe_container, NULL},
    {0, 3, "\xff\xd8\xff", SR_DEVELOPED_PICTURE, sr_describe_jpeg, NULL},
    {0, 4, "\x89PNG", SR_DEVELOPED_PICTURE, sr_describe_png, NULL},
    {0, 4, "FOVb", SR_RAW_PICTURE, NULL,
     "Foveon X3F files cannot be read; convert them to 16-bit TIFF"},
    {4, 6, "ftyphe", SR_DEVELOPED_PICTURE, sr_describe_heif, NULL},
    {4, 7, "ftypmif", SR_DEVELOPED_PICTURE, sr_describe_heif, NULL},
    {4, 8, "ftypmsf1", SR_DEVELOPED_PICTURE, sr_describe_heif, NULL},
    {4, 7, "ftypavi", SR_DEVELOPED_PICTURE, sr_describe_heif, NULL},
    {0, 9, "SIMPLE  =", SR_DEVELOPED_PICTURE, NULL,
     "FITS files cannot be read; merge the camera's raw files, or convert each to 16-bit TIFF"},
    {8, 4, "WEBP", SR_DEVELOPED_PICTURE, NULL, OTHER_REFUSAL("WebP", "dwebp a.webp -o a.png")},
    {4, 4, "JXL ", SR_DEVELOPED_PICTURE, NULL, OTHER_REFUSAL("JPEG XL", "djxl a.jxl a.png")},
    {0, 2, "\xff\x0a", SR_DEVELOPED_PICTURE, NULL, OTHER_REFUSAL("JPEG XL", "djxl a.jxl a.png")},
    {4, 8, "ftypM4A ", SR_NO_PICTURE, NULL, "it holds only sound"},
    {4, 4, "ftyp", SR_VIDEO, NULL, VIDEO_REFUSAL}, /* MP4 and QuickTime */
    {4, 4, "moov", SR_VIDEO, NULL, VIDEO_REFUSAL},
    {4, 4, "mdat", SR_VIDEO, NULL, VIDEO_REFUSAL},
    {4, 4, "wide", SR_VIDEO, NULL, VIDEO_REFUSAL},
    {8, 4, "AVI ", SR_VIDEO, NULL, VIDEO_REFUSAL},
    {0, 4, SR_MATROSKA_SIGNATURE, SR_VIDEO, NULL, VIDEO_REFUSAL}, /* and WebM */
    {4, 2, "G@", SR_NO_PICTURE, NULL, OTHER_REFUSAL("AVCHD", "ffmpeg -i a.mts -c copy a.mkv")},
    {0, 2, "G@", SR_NO_PICTURE, NULL, OTHER_REFUSAL("MPEG-TS", "ffmpeg -i a.ts -c copy a.mkv")},
};

static superres_status describe(const sr_file *file, sr_header *header, sr_picture_kind *kind,
                                superres_error *error)
{
    char start[16] = "";
    const uint64_t size = file->identity.size;
    if (size == 0)
        return sr_fail(error, SUPERRES_ERROR_INPUT, "the file is empty");
    SR_TRY(sr_file_read(file, 0, start, size < sizeof start ? size : sizeof start, error));
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++) {
        const signature *known = &signatures[i];
        if (memcmp(start + known->offset, known->bytes, known->length) != 0)
            continue;
        *kind = known->kind;
        if (known->refusal)
            return sr_unsupported(error, "%s", known->refusal);
        return known->describe ? known->describe(file, header, error)
                               : describe_by_directory(file, header, kind, error);
    }
    /* LibRaw knows some old formats that have no signature. */
    if (sr_describe_vendor(file, header, NULL) != SUPERRES_OK)
        return sr_fail(error, SUPERRES_ERROR_INPUT,
                       "not a raw, DNG, JPEG, PNG or TIFF file, nor HEIF, AVIF or a video");
    return SUPERRES_OK;
}

superres_status sr_read_header(const sr_file *file, int frame_index, sr_header *header,
                               sr_picture_kind *kind, superres_error *error)
{
    memset(header, 0, sizeof *header);
    header->frame_index = frame_index;
    *kind = SR_NO_PICTURE;
    superres_status status = describe(file, header, kind, error);
    header->frame_count = header->frame_count > 1 ? header->frame_count : 1;
    if (status == SUPERRES_OK && frame_index >= header->frame_count)
        status = sr_fail(error, SUPERRES_ERROR_INPUT, "it has no frame %d, only %d",
                         frame_index + 1, header->frame_count);
    sr_summarize_capture(&header->frame);
    if (status != SUPERRES_OK) {
        sr_header_free(header);
        const char *camera = header->frame.info.camera;
        return status == SUPERRES_ERROR_UNSUPPORTED && camera[0] ? sr_blame(camera, status, error)
                                                                 : status;
    }
    sr_read_sidecars(file->path, header);
    sr_header_repair(header, true);
    return SUPERRES_OK;
}
