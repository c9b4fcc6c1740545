#include "io/read/jpeg_stream.h"

#include <jerror.h>

/* A progressive file can repeat scans without end, each costing a pass over the picture. */
enum { MAX_SCANS = 256 };

typedef struct {
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    struct jpeg_decompress_struct jpeg;
    jmp_buf escape;
} session;

static void give_up(j_common_ptr jpeg)
{
    longjmp(((session *)jpeg->client_data)->escape, 1);
}

/* libjpeg only warns of lost data, and fills in grey. */
static void hear_message(j_common_ptr jpeg, int level)
{
    const int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        give_up(jpeg);
}

static void limit_scans(j_common_ptr jpeg)
{
    if (((session *)jpeg->client_data)->jpeg.input_scan_number > MAX_SCANS)
        ERREXIT(jpeg, JERR_BAD_SCAN_SCRIPT);
}

static superres_status explain(session *run, superres_error *error)
{
    char text[JMSG_LENGTH_MAX];
    run->errors.format_message((j_common_ptr)&run->jpeg, text);
    switch (run->errors.msg_code) {
    case JERR_OUT_OF_MEMORY:
        return sr_no_memory(error);
    case JERR_BAD_PRECISION:
    case JERR_SOF_UNSUPPORTED:
        return sr_unsupported(error, "this kind of JPEG cannot be read: %s", text);
    default:
        return sr_damaged(error, "%s", text);
    }
}

static superres_status attempt(session *run, const uint8_t *bytes, size_t size, sr_jpeg_user *use,
                               void *user, superres_error *error)
{
    if (setjmp(run->escape))
        return explain(run, error);
    jpeg_create_decompress(&run->jpeg);
    run->jpeg.progress = &run->progress;
    jpeg_mem_src(&run->jpeg, bytes, size);
    jpeg_save_markers(&run->jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_save_markers(&run->jpeg, JPEG_APP0 + 2, UINT16_MAX);
    jpeg_read_header(&run->jpeg, TRUE);
    return use(&run->jpeg, user, error);
}

superres_status sr_with_jpeg(const uint8_t *bytes, size_t size, sr_jpeg_user *use, void *user,
                             superres_error *error)
{
    session run = {.progress.progress_monitor = limit_scans};
    run.jpeg.err = jpeg_std_error(&run.errors);
    run.jpeg.client_data = &run;
    run.errors.error_exit = give_up;
    run.errors.emit_message = hear_message;
    const superres_status status = attempt(&run, bytes, size, use, user, error);
    jpeg_destroy_decompress(&run.jpeg);
    return status;
}

JSAMPARRAY sr_jpeg_start(struct jpeg_decompress_struct *jpeg)
{
    jpeg_start_decompress(jpeg);
    return jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE,
                                   jpeg->output_width * (JDIMENSION)jpeg->output_components, 1);
}
