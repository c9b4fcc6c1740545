#include "io/read/video/player.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Allowed for the frames that are decoded before the first one comes. */
static const double SLOWEST_PIXELS_A_SECOND = 5e6;

/* Frames are picked by their own stamps, so it does not matter how early a seek lands. */
static void write_filter(const sr_clip *clip, int first, int last, char *filter, size_t size)
{
    const sr_planes *planes = &clip->planes;
    char then[96] = "";
    const int used =
        snprintf(then, sizeof then, "%s", clip->is_interlaced ? ",yadif=deint=interlaced" : "");
    if (clip->is_stretched)
        snprintf(then + used, sizeof then - (size_t)used, ",scale=%d:%d:flags=lanczos:out_range=%s",
                 planes->width, planes->height, planes->is_full_range ? "pc" : "tv");
    if (clip->is_untimed)
        snprintf(filter, size, "trim=start_frame=%d%s", first, then);
    else if (clip->is_preview || clip->frames[last].stamp == INT64_MAX)
        snprintf(filter, size, "trim=start_pts=%" PRId64 "%s", clip->frames[first].stamp, then);
    else
        snprintf(filter, size, "trim=start_pts=%" PRId64 ":end_pts=%" PRId64 "%s",
                 clip->frames[first].stamp, clip->frames[last].stamp + 1, then);
}

superres_status sr_player_start(sr_player *player, const sr_clip *clip, int first, int last,
                                sr_watch *watch, superres_error *error)
{
    const sr_planes *planes = &clip->planes;
    *player = (sr_player){.clip = clip, .next = first, .picture = malloc(sr_planes_bytes(planes))};
    if (!player->picture)
        return sr_no_memory(error);
    const int key = clip->is_untimed ? 0 : sr_clip_key(clip, first);
    char moment[48], filter[192], count[16], size[32];
    snprintf(moment, sizeof moment, "%.0fus",
             ceil((double)clip->frames[key].stamp * clip->tick * 1e6));
    write_filter(clip, first, last, filter, sizeof filter);
    snprintf(count, sizeof count, "%d", last - first + 1);
    snprintf(size, sizeof size, "%dx%d", planes->width, planes->height);
    const bool seeks = clip->frames[key].stamp > clip->start;
    SR_TRY(sr_run_start(&player->run, "ffmpeg",
                        SR_WORDS("-nostdin", "-copyts", "-noautorotate", seeks ? "-ss" : NULL,
                                 moment, "-seek_timestamp", "1", "-noaccurate_seek"),
                        &clip->input,
                        SR_WORDS("-map", "0:V:0", "-vf", filter, "-fps_mode", "passthrough",
                                 "-frames:v", count, "-s", size, "-pix_fmt", planes->format, "-f",
                                 "rawvideo", "pipe:1"),
                        watch, error));
    const int unseen = first - sr_clip_key(clip, key > 0 ? key - 1 : 0);
    player->run.patience_s +=
        floor((double)unseen * planes->width * planes->height / SLOWEST_PIXELS_A_SECOND);
    return SUPERRES_OK;
}

superres_status sr_player_reach(sr_player *player, int index, superres_error *error)
{
    const size_t bytes = sr_planes_bytes(&player->clip->planes);
    for (; player->next <= index; player->next++)
        SR_TRY(sr_run_read_picture(&player->run, player->picture, bytes, error));
    return SUPERRES_OK;
}

superres_status sr_player_read(sr_player *player, int index, uint16_t *samples,
                               superres_error *error)
{
    const sr_clip *clip = player->clip;
    const superres_frame_info *info = &clip->model.header.frame.info;
    if (!player->light)
        player->light = sr_light_create(&clip->color, info->channels);
    if (!player->light)
        return sr_no_memory(error);
    SR_TRY(sr_player_reach(player, index, error));
    SR_TRY(sr_planes_place(&clip->planes, player->picture, 0, 0, info, samples, error));
    return sr_light_apply(player->light, info, samples, player->run.watch, error);
}

void sr_player_stop(sr_player *player)
{
    sr_run_stop(&player->run);
    sr_light_free(player->light);
    free(player->picture);
    *player = (sr_player){0};
}

superres_status sr_decode_clip_frame(const sr_file *file, sr_header *header, uint16_t *samples,
                                     sr_watch *watch, superres_error *error)
{
    (void)file;
    const int index = header->frame_index;
    sr_player player;
    superres_status status = sr_player_start(&player, header->clip, index, index, watch, error);
    if (status == SUPERRES_OK)
        status = sr_player_read(&player, index, samples, error);
    sr_player_stop(&player);
    return status;
}
