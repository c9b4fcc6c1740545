#include "io/write/origin.h"

#include "io/read/directory.h"
#include "io/read/raw_library.h"
#include "io/write/dng.h"
#include "io/write/parts.h"
#include "io/write/seal.h"
#include "io/write/unsealed.h"

/* True too if LibRaw cannot be asked, so that the file is kept. */
static bool is_vendor_raw(const sr_file *file)
{
    libraw_data_t *raw = libraw_init(0);
    const bool is_raw = !raw || sr_libraw_open(raw, file) == LIBRAW_SUCCESS;
    libraw_close(raw);
    return is_raw;
}

/* For TIFF, DNG, the vendors' raw formats, and whatever is no picture at all. */
static sr_origin container_origin(const sr_file *file, bool is_untouched)
{
    char mark[sizeof SR_MERGE_MARK] = "";
    bool is_raw = false;
    sr_tiff tiff;
    if (sr_tiff_open(&tiff, file, 0, file->identity.size, NULL) == SUPERRES_OK) {
        const sr_directory *first = &tiff.directories[0];
        sr_tag_text(first, TIFFTAG_DNGPRIVATEDATA, mark, sizeof mark);
        is_raw = sr_tag_count(first, TIFFTAG_DNGVERSION) > 0 ||
                 sr_tag_int(first, TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_CFA;
    }
    sr_tiff_close(&tiff);
    const bool has_merge_mark = strcmp(mark, SR_MERGE_MARK) == 0;
    if (is_raw && !has_merge_mark)
        return is_untouched ? SR_ORIGIN_FRAME : SR_ORIGIN_CAMERA_RAW;
    if (is_untouched)
        return SR_ORIGIN_MERGE;
    return !has_merge_mark && is_vendor_raw(file) ? SR_ORIGIN_CAMERA_RAW : SR_ORIGIN_OTHER;
}

sr_origin sr_origin_of(const char *path)
{
    sr_file file;
    if (sr_file_open(path, &file, NULL) != SUPERRES_OK)
        return SR_ORIGIN_UNREADABLE;
    const sr_seal_state seal = sr_check_seal(&file);
    const bool is_untouched =
        seal == SR_SEAL_INTACT || (seal == SR_SEAL_ABSENT && sr_looks_untouched(&file));
    sr_origin origin = is_untouched ? SR_ORIGIN_MERGE : SR_ORIGIN_OTHER;
    if (!sr_is_png(&file) && !sr_is_jpeg(&file))
        origin = container_origin(&file, is_untouched);
    sr_file_close(&file);
    return origin;
}
