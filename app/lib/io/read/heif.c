/* HEIF and AVIF stills. Their boxes are read here, and their tiles go to FFmpeg as one stream. */
#include <stdlib.h>

#include "io/read/exif.h"
#include "io/read/formats.h"
#include "io/read/heif_picture.h"
#include "io/read/video/ffmpeg.h"
#include "io/read/video/probe.h"
#include "io/read/xmp.h"

typedef struct {
    sr_heif heif;
    sr_heif_picture picture;
    sr_bytes stream;
    char *answer;
    sr_run run;
    uint8_t *tile;
} decoding;

static sr_input input_of(const decoding *job)
{
    return (sr_input){job->picture.is_av1 ? "obu" : "hevc", NULL, job->stream.bytes,
                      job->stream.size};
}

static superres_status find_planes(decoding *job, const char *camera, sr_planes *planes,
                                   sr_watch *watch, superres_error *error)
{
    const sr_heif_picture *picture = &job->picture;
    const sr_input first_tile = input_of(job);
    SR_TRY(sr_probe(&first_tile, watch, &job->answer, error));
    SR_TRY(sr_probe_planes(job->answer, true, planes, error));
    /* Some encoders round a tile's size up, without saying so. */
    if (planes->width < picture->tile_width || planes->height < picture->tile_height)
        return sr_damaged(error, "its pixels are not of the size that its header gave");
    /* The box overrules the stream, but some Sonys state the limited range there by mistake. */
    if (picture->matrix >= 0)
        planes->is_full_range =
            picture->is_full_range || (planes->is_full_range && strncmp(camera, "SONY", 4) == 0);
    if (picture->matrix >= 0 && picture->matrix != SR_CICP_UNSPECIFIED)
        planes->matrix = picture->matrix;
    return SUPERRES_OK;
}

/* Tiles are placed row by row, so that each covers what the earlier ones have too much. */
static superres_status decode_tiles(decoding *job, const superres_frame_info *info,
                                    uint16_t *samples, sr_watch *watch, superres_error *error)
{
    const sr_heif_picture *picture = &job->picture;
    const int count = picture->columns * picture->rows;
    sr_planes planes;
    SR_TRY(sr_heif_append_tile(&job->heif, picture, 0, &job->stream, error));
    SR_TRY(find_planes(job, info->camera, &planes, watch, error));
    for (int i = 1; i < count; i++)
        SR_TRY(sr_heif_append_tile(&job->heif, picture, i, &job->stream, error));
    job->tile = malloc(sr_planes_bytes(&planes));
    if (!job->tile)
        return sr_no_memory(error);
    const sr_input tiles = input_of(job);
    SR_TRY(sr_run_start(
        &job->run, "ffmpeg", SR_WORDS("-nostdin", "-noautorotate", "-err_detect", "explode"),
        &tiles,
        SR_WORDS("-fps_mode", "passthrough", "-pix_fmt", planes.format, "-f", "rawvideo", "pipe:1"),
        watch, error));
    for (int i = 0; i < count; i++) {
        const int left = i % picture->columns * picture->tile_width - picture->shown.x;
        const int top = i / picture->columns * picture->tile_height - picture->shown.y;
        SR_TRY(sr_run_read_picture(&job->run, job->tile, sr_planes_bytes(&planes), error));
        SR_TRY(sr_planes_place(&planes, job->tile, left, top, info, samples, error));
    }
    return sr_make_linear(&picture->color, info, samples, watch, error);
}

static superres_status decode_heif(const sr_file *file, sr_header *header, uint16_t *samples,
                                   sr_watch *watch, superres_error *error)
{
    const superres_frame_info *info = &header->frame.info;
    decoding job = {0};
    superres_status status = sr_heif_open(&job.heif, file, error);
    if (status == SUPERRES_OK)
        status = sr_heif_find_picture(&job.heif, &job.picture, error);
    if (status == SUPERRES_OK)
        status = sr_check_unchanged(info, job.picture.shown.width, job.picture.shown.height,
                                    job.picture.channels, error);
    if (status == SUPERRES_OK)
        status = decode_tiles(&job, info, samples, watch, error);
    sr_run_stop(&job.run);
    free(job.tile);
    free(job.answer);
    free(job.stream.bytes);
    sr_heif_close(&job.heif);
    return status;
}

static void read_tags(const sr_heif *heif, sr_header *header)
{
    enum { MOST_ITEMS = 8 };
    uint32_t items[MOST_ITEMS];
    const int count = sr_heif_links(heif, "cdsc", heif->primary, true, items, MOST_ITEMS);
    for (int i = 0; i < count && i < MOST_ITEMS; i++) {
        char type[5];
        sr_heif_type(heif, items[i], type);
        sr_bytes data = {0};
        const bool is_read = sr_heif_read(heif, items[i], &data, NULL) == SUPERRES_OK;
        sr_cursor content = {.at = data.bytes, .left = is_read ? data.size : 0};
        if (strcmp(type, "Exif") == 0) {
            sr_take(&content, sr_take_u32(&content));
            sr_read_exif_bytes(content.at, content.left, header);
        } else if (strcmp(type, "mime") == 0) {
            sr_read_xmp((const char *)content.at, content.left, &header->frame.capture.notes);
        }
        free(data.bytes);
    }
}

static superres_status describe(const sr_heif *heif, sr_header *header, superres_error *error)
{
    enum { FFMPEG_BYTES = 100 << 20 };
    sr_heif_picture picture;
    SR_TRY(sr_heif_find_picture(heif, &picture, error));
    read_tags(heif, header);
    superres_frame_info *info = &header->frame.info;
    info->orientation = picture.orientation; /* which EXIF only repeats */
    info->width = picture.shown.width;
    info->height = picture.shown.height;
    info->channels = picture.channels;
    snprintf(info->encoding, sizeof info->encoding, "%s, %d bits%s",
             picture.is_av1 ? "AVIF" : "HEIF", picture.bits, sr_curve_remark(&picture.color));
    header->decode = decode_heif;
    header->scratch_bytes =
        FFMPEG_BYTES + 2 * heif->file->identity.size +
        UINT64_C(12) * (uint64_t)picture.tile_width * (uint64_t)picture.tile_height;
    header->may_have_film = true;
    return sr_describe_developed(&picture.color, header, error);
}

superres_status sr_describe_heif(const sr_file *file, sr_header *header, superres_error *error)
{
    sr_heif heif;
    superres_status status = sr_heif_open(&heif, file, error);
    if (status == SUPERRES_OK)
        status = describe(&heif, header, error);
    sr_heif_close(&heif);
    return status;
}
