#include "io/write/origin.h"

#include <math.h>

#include "io/frames.h"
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

static bool has_position_of(const sr_capture_tags *frame, const sr_capture_tags *result)
{
    const double degrees = 1e-6, metres = 0.01; /* more than writing them rounds away */
    return frame->has_position && fabs(frame->latitude - result->latitude) < degrees &&
           fabs(frame->longitude - result->longitude) < degrees &&
           (!result->has_altitude ||
            (frame->has_altitude && fabs(frame->altitude - result->altitude) < metres));
}

static bool has_foreign_position(const sr_file *file, const superres_frames *frames)
{
    sr_header header;
    sr_picture_kind kind;
    if (sr_read_header(file, 0, &header, &kind, NULL) != SUPERRES_OK)
        return false;
    const sr_source source = sr_frames_source(frames);
    bool is_foreign = header.frame.capture.has_position;
    for (int i = 0; i < source.count && is_foreign; i++)
        is_foreign =
            !has_position_of(&source.get(source.owner, i).frame->capture, &header.frame.capture);
    sr_header_free(&header);
    return is_foreign;
}

bool sr_may_be_geotagged(const char *path, const superres_frames *frames)
{
    sr_file file;
    if (sr_file_open(path, &file, NULL) != SUPERRES_OK)
        return false;
    const bool may_be = (sr_is_png(&file) || sr_is_jpeg(&file)) &&
                        has_foreign_position(&file, frames) &&
                        sr_check_seal(&file) == SR_SEAL_ABSENT;
    sr_file_close(&file);
    return may_be;
}
