#include "io/read/video/clip.h"

#include <stdlib.h>
#include <time.h>

#include "io/read/exif.h"
#include "io/read/sidecar.h"
#include "io/read/video/container.h"
#include "io/read/video/player.h"

/* No codec shows a frame further than this from its place in the file. */
enum { REORDERING = 32 };

static void read_timing(sr_clip *clip, const char *answer)
{
    static const double most_ticks = 1e18, longest = 1e8;
    clip->tick = sr_probe_number(answer, "time_base");
    clip->rate = sr_probe_number(answer, "avg_frame_rate");
    clip->start =
        (int64_t)fmax(fmin(sr_probe_number(answer, "start_pts"), most_ticks), -most_ticks);
    clip->seconds = sr_probe_number(answer, "stream.0.duration");
    if (clip->seconds <= 0)
        clip->seconds = sr_probe_number(answer, "format.duration");
    clip->seconds = fmax(fmin(clip->seconds, longest), 0);
    clip->stated_count = sr_clamped(clip->seconds * clip->rate + 0.5, 0, SR_MAX_CLIP_FRAMES);
    clip->is_reordered = sr_probe_number(answer, "has_b_frames") > 0;
    char order[16] = "";
    sr_probe_text(answer, "field_order", order, sizeof order);
    clip->is_interlaced = order[0] == 't' || order[0] == 'b';
}

/* Anamorphic frames are stretched as a player would, along the side that has too few pixels. */
static superres_status square_pixels(sr_clip *clip, const char *answer, superres_error *error)
{
    sr_planes *planes = &clip->planes;
    const double shape = sr_probe_number(answer, "sample_aspect_ratio");
    clip->is_stretched = shape > 0 && fabs(shape - 1) > 0.01;
    if (!clip->is_stretched)
        return SUPERRES_OK;
    const double width = round(planes->width * fmax(shape, 1)),
                 height = round(planes->height / fmin(shape, 1));
    SR_TRY(sr_check_size(width, height, error));
    planes->width = (int)width;
    planes->height = (int)height;
    return SUPERRES_OK;
}

static superres_status describe(sr_clip *clip, const char *answer, superres_error *error)
{
    sr_header *header = &clip->model.header;
    superres_frame_info *info = &header->frame.info;
    SR_TRY(sr_probe_planes(answer, false, &clip->planes, error));
    SR_TRY(square_pixels(clip, answer, error));
    read_timing(clip, answer);
    if (!(clip->tick >= 1e-10 && clip->tick <= 1e4))
        return sr_damaged(error, "it states no unit of time");
    info->width = clip->planes.width;
    info->height = clip->planes.height;
    info->channels = clip->planes.count;
    clip->color = sr_probe_color(answer);
    SR_TRY(sr_describe_developed(&clip->color, header, error));
    char codec[24] = "";
    sr_probe_text(answer, "codec_name", codec, sizeof codec);
    snprintf(info->encoding, sizeof info->encoding, "video, %s, %d bits%s", codec,
             clip->planes.bits, sr_curve_remark(&clip->color));
    sr_probe_text(answer, "tags.com_apple_quicktime_content_identifier", clip->live_name,
                  sizeof clip->live_name);
    sr_probe_capture(answer, &header->frame);
    sr_summarize_capture(&header->frame);
    sr_read_sidecars(clip->model.name, header);
    sr_header_repair(header, false);
    header->frame.is_video = true;
    header->decode = sr_decode_clip_frame;
    header->scratch_bytes = sr_planes_bytes(&clip->planes);
    return SUPERRES_OK;
}

static superres_status locate(sr_clip *clip, const char *path, uint64_t offset,
                              superres_error *error)
{
    sr_file file;
    SR_TRY(sr_file_open(path, &file, error));
    clip->model.identity = file.identity;
    const superres_status status = sr_check_container(&file, offset, &clip->input.demuxer, error);
    sr_file_close(&file);
    clip->model.name = strdup(path);
    clip->model.path = sr_path_resolve(path);
    clip->input.url = clip->url = clip->model.path ? sr_file_url(clip->model.path, offset) : NULL;
    return clip->model.name && clip->url ? status : sr_no_memory(error);
}

superres_status sr_clip_open(const char *path, uint64_t offset, const superres_listener *listener,
                             sr_clip **clip, superres_error *error)
{
    *clip = calloc(1, sizeof **clip);
    if (!*clip)
        return sr_no_memory(error);
    (*clip)->holders = 1;
    SR_TRY(locate(*clip, path, offset, error));
    sr_watch watch;
    sr_watch_start(&watch, listener, 1);
    watch.activity = "opening the clip";
    char *answer;
    superres_status status = sr_probe(&(*clip)->input, &watch, &answer, error);
    if (status == SUPERRES_OK)
        status = describe(*clip, answer, error);
    free(answer);
    return status;
}

void sr_clip_release(sr_clip *clip)
{
    if (!clip || --clip->holders > 0)
        return;
    sr_entry_free(&clip->model);
    free(clip->frames);
    free(clip->url);
    free(clip);
}

typedef struct {
    sr_clip *clip;
    sr_clip_frame *frames;
    int count, capacity;
    double until; /* a stamp */
    int more;     /* frames still wanted beyond it */
    bool is_untimed;
    int64_t first_key; /* frames that are shown before it cannot be decoded */
} listing;

/* A line is "pts,dts,flags", where K marks a key frame and D one that an edit hides. */
static superres_status take_packet(listing *list, const char *line, superres_error *error)
{
    const char *second = strchr(line, ','), *flags = second ? strchr(second + 1, ',') : NULL;
    if (!flags)
        return SUPERRES_OK;
    const bool has_stamp = line[0] != 'N';
    list->is_untimed |= !has_stamp && (list->clip->is_reordered || second[1] == 'N');
    const sr_clip_frame frame = {
        strtoll(has_stamp && !list->is_untimed ? line : second + 1, NULL, 10), flags[1] == 'K'};
    if (frame.is_key && list->first_key == INT64_MAX)
        list->first_key = frame.stamp;
    if ((flags[1] && flags[2] == 'D') || frame.stamp < list->first_key)
        return SUPERRES_OK;
    if (list->count == SR_MAX_CLIP_FRAMES)
        return sr_fail(error, SUPERRES_ERROR_INPUT, "it is past the limit of %d frames in a clip",
                       SR_MAX_CLIP_FRAMES);
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 256;
        sr_clip_frame *grown = reallocarray(list->frames, (size_t)list->capacity, sizeof *grown);
        if (!grown)
            return sr_no_memory(error);
        list->frames = grown;
    }
    list->frames[list->count++] = frame;
    list->more -= (double)frame.stamp > list->until;
    return SUPERRES_OK;
}

static superres_status read_packets(listing *list, sr_run *run, superres_error *error)
{
    char text[1024];
    for (size_t kept = 0, got; run->child && list->more > 0;) {
        SR_TRY(sr_run_read(run, text + kept, sizeof text - 1 - kept, &got, error));
        text[kept + got] = '\0';
        char *line = text;
        for (char *end; (end = strchr(line, '\n')); line = end + 1) {
            *end = '\0';
            SR_TRY(take_packet(list, line, error));
        }
        kept = line == text ? 0 : strlen(line);
        memmove(text, line, kept);
        atomic_store(&run->watch->done, sr_clamped(list->count, 0, run->watch->total));
    }
    return list->count > 0 ? SUPERRES_OK : sr_damaged(error, "it has no frame that can be decoded");
}

static int compare_frames(const void *first, const void *second)
{
    const sr_clip_frame *a = first, *b = second;
    return (a->stamp > b->stamp) - (a->stamp < b->stamp);
}

superres_status sr_clip_list_frames(sr_clip *clip, double seconds, int more,
                                    const superres_listener *listener, superres_error *error)
{
    listing list = {.clip = clip,
                    .until = (double)clip->start + seconds / clip->tick,
                    .more = more + REORDERING,
                    .first_key = INT64_MAX};
    if (clip->is_all_known ||
        (clip->count > more && (double)clip->frames[clip->count - 1 - more].stamp >= list.until))
        return SUPERRES_OK;
    sr_watch watch;
    sr_watch_start(&watch, listener,
                   sr_clamped(seconds * clip->rate + more, 1, clip->stated_count + 1));
    watch.activity = "counting frames";
    sr_run run;
    superres_status status = sr_run_start(
        &run, "ffprobe", SR_WORDS("-select_streams", "V:0"), &clip->input,
        SR_WORDS("-show_entries", "packet=pts,dts,flags", "-of", "csv=p=0"), &watch, error);
    if (status == SUPERRES_OK)
        status = read_packets(&list, &run, error);
    const bool is_all = !run.child;
    sr_run_stop(&run);
    const int sure = is_all ? list.count : list.count - REORDERING;
    if (status != SUPERRES_OK || sure < clip->count) {
        free(list.frames);
        return status;
    }
    qsort(list.frames, (size_t)list.count, sizeof *list.frames, compare_frames);
    free(clip->frames);
    clip->frames = list.frames;
    clip->count = sure;
    clip->is_all_known = is_all;
    clip->is_untimed = list.is_untimed;
    clip->start = list.frames[0].stamp;
    return SUPERRES_OK;
}

superres_status sr_clip_make_preview(sr_clip *clip, double seconds, superres_error *error)
{
    clip->frames = malloc(sizeof *clip->frames);
    if (!clip->frames)
        return sr_no_memory(error);
    const double interval = clip->rate > 0 ? 1 / clip->rate : 0;
    seconds = fmax(fmin(seconds, clip->seconds - 2 * interval) - interval / 2, 0);
    clip->frames[0] = (sr_clip_frame){clip->start + (int64_t)(seconds / clip->tick), true};
    clip->count = 1;
    clip->is_preview = true;
    return SUPERRES_OK;
}

double sr_clip_seconds(const sr_clip *clip, int index)
{
    return ((double)clip->frames[index].stamp - (double)clip->start) * clip->tick;
}

int sr_clip_key(const sr_clip *clip, int index)
{
    while (index > 0 && !clip->frames[index].is_key)
        index--;
    return index;
}

static void delay_capture(sr_frame *frame, double seconds)
{
    sr_capture_tags *capture = &frame->capture;
    const long long milliseconds = llround((frame->info.capture_time + seconds) * 1000);
    const time_t whole = (time_t)(milliseconds / 1000);
    struct tm parts;
    if (frame->info.capture_time <= 0 || !gmtime_r(&whole, &parts) ||
        !strftime(capture->date_time, sizeof capture->date_time, "%Y:%m:%d %H:%M:%S", &parts))
        return;
    snprintf(capture->subsecond, sizeof capture->subsecond, "%03d", (int)(milliseconds % 1000));
    frame->info.capture_time += seconds;
}

superres_status sr_clip_entry(sr_clip *clip, int index, sr_entry *entry, superres_error *error)
{
    *entry = clip->model;
    entry->header.clip = clip;
    clip->holders++;
    entry->header.frame_index = index;
    entry->header.frame_count = clip->count;
    delay_capture(&entry->header.frame, sr_clip_seconds(clip, index));
    entry->path = strdup(clip->model.path);
    if (clip->is_preview)
        entry->name = strdup(clip->model.name);
    else if (asprintf(&entry->name, "%s#%d", clip->model.name, index + 1) < 0)
        entry->name = NULL;
    return entry->name && entry->path ? SUPERRES_OK : sr_no_memory(error);
}
