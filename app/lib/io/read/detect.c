/* Knows a file by its content, and hands it to its reader. */
#include "io/read/exif.h"
#include "io/read/formats.h"

static superres_status describe(const sr_file *file, sr_header *header, sr_picture_kind *kind,
                                superres_error *error)
{
    char start[4] = "";
    if (file->identity.size == 0)
        return sr_fail(error, SUPERRES_ERROR_INPUT, "the file is empty");
    sr_file_read(file, 0, start, sizeof start, NULL);
    if (memcmp(start, "II", 2) != 0 && memcmp(start, "MM", 2) != 0)
        return sr_fail(error, SUPERRES_ERROR_INPUT, "not a DNG file");
    *kind = SR_RAW_PICTURE;
    return sr_describe_dng(file, header, error);
}

superres_status sr_read_header(const sr_file *file, sr_header *header, sr_picture_kind *kind,
                               superres_error *error)
{
    memset(header, 0, sizeof *header);
    *kind = SR_NO_PICTURE;
    const superres_status status = describe(file, header, kind, error);
    if (status != SUPERRES_OK) {
        sr_header_free(header);
        return status;
    }
    sr_summarize_capture(&header->frame);
    sr_header_repair(header, true);
    return SUPERRES_OK;
}
