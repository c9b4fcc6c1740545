#include "io/write/origin.h"

#include "io/read/directory.h"
#include "io/read/raw_library.h"
#include "io/write/dng.h"
#include "io/write/parts.h"
#include "io/write/seal.h"

/* True too if LibRaw cannot be asked, so that the file is kept. */
static bool is_vendor_raw(const sr_file *file)
{
    libraw_data_t *raw = libraw_init(0);
    const bool is_raw = !raw || sr_libraw_open(raw, file) == LIBRAW_SUCCESS;
    libraw_close(raw);
    return is_raw;
}

typedef enum { ANY_FILE, MERGED_DNG, RAW_TIFF } file_kind;

static file_kind kind_of(const sr_file *file)
{
    file_kind kind = ANY_FILE;
    sr_tiff tiff;
    if (sr_tiff_open(&tiff, file, 0, file->identity.size, NULL) == SUPERRES_OK) {
        const sr_directory *first = &tiff.directories[0];
        char mark[sizeof SR_MERGE_MARK] = "";
        sr_tag_text(first, TIFFTAG_DNGPRIVATEDATA, mark, sizeof mark);
        if (strcmp(mark, SR_MERGE_MARK) == 0)
            kind = MERGED_DNG;
        else if (sr_tag_count(first, TIFFTAG_DNGVERSION) > 0 ||
                 sr_tag_int(first, TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_CFA)
            kind = RAW_TIFF;
    }
    sr_tiff_close(&tiff);
    return kind;
}

sr_origin sr_examine_for_merge(const sr_file *file, uint64_t *digest)
{
    const file_kind kind = kind_of(file);
    if (kind == RAW_TIFF)
        return SR_ORIGIN_CAMERA_RAW;
    if (sr_is_seal_intact(file, digest))
        return SR_ORIGIN_OURS;
    const bool may_be_raw = kind == ANY_FILE && !sr_is_png(file) && !sr_is_jpeg(file);
    return may_be_raw && is_vendor_raw(file) ? SR_ORIGIN_CAMERA_RAW : SR_ORIGIN_OTHER;
}

sr_origin sr_examine_for_frame(const sr_file *file, uint64_t *digest)
{
    return kind_of(file) == RAW_TIFF && sr_is_seal_intact(file, digest) ? SR_ORIGIN_OURS
                                                                        : SR_ORIGIN_OTHER;
}
