/* superres info: what is in each file, and whether together they form a burst. */
#include <math.h>
#include <time.h>

#include "cli/commands.h"
#include "common/console.h"
#include "common/json.h"

enum { INFO_VERSION = 1, MOSAIC_TEXT_SIZE = SUPERRES_MAX_PATTERN * (SUPERRES_MAX_PATTERN + 1) };

typedef struct {
    superres_frames *frames;
    const superres_clip_options *clip;
    json_t *unreadable; /* the message of each file that could not be read */
    bool is_burst;
    superres_error misfit;
} survey;

/* Rows of letters, such as "RG/GB"; NULL without a mosaic. */
static const char *mosaic_text(const superres_frame_info *info, char text[MOSAIC_TEXT_SIZE])
{
    char *at = text;
    for (int y = 0; y < info->pattern_height; y++) {
        for (int x = 0; x < info->pattern_width; x++)
            *at++ = "RGB"[info->pattern[y * info->pattern_width + x]];
        *at++ = y + 1 < info->pattern_height ? '/' : '\0';
    }
    return at == text ? NULL : text;
}

static const char *mosaic_name(const superres_frame_info *info)
{
    if (info->pattern_width == 0)
        return info->channels == 3 ? "none (full colour)" : "none (monochrome)";
    if (info->pattern_width == 2 && info->pattern_height == 2)
        return "Bayer";
    return info->pattern_width == 6 && info->pattern_height == 6 ? "X-Trans" : "other";
}

/* ISO 8601 on the camera's clock; NULL if unknown. */
static const char *time_text(const superres_frame_info *info, char text[64])
{
    const long long milliseconds = llround(info->capture_time * 1000);
    const time_t seconds = (time_t)(milliseconds / 1000);
    struct tm parts;
    if (milliseconds <= 0 || !gmtime_r(&seconds, &parts))
        return NULL;
    const size_t used = strftime(text, 64, "%Y-%m-%dT%H:%M:%S", &parts);
    if (milliseconds % 1000)
        snprintf(text + used, 64 - used, ".%03lld", milliseconds % 1000);
    return text;
}

static bool states_noise(const superres_frame_info *info)
{
    return info->noise_scale[1] > 0 || info->noise_offset[1] > 0;
}

static void print_exposure(const superres_frame_info *info)
{
    printf("  exposure     ");
    if (info->exposure_time <= 0)
        printf("time not stated");
    else if (info->exposure_time < 0.3F)
        printf("1/%.5g s", roundf(10 / info->exposure_time) / 10);
    else
        printf("%.4g s", info->exposure_time);
    if (info->f_number > 0)
        printf(", f/%.3g", info->f_number);
    if (info->iso > 0)
        printf(", ISO %.0f", info->iso);
    putchar('\n');
}

static void print_frame(const char *name, double moment, const superres_frame_info *info)
{
    char mosaic[MOSAIC_TEXT_SIZE], time[64];
    sr_write_text(stdout, name);
    printf("\n  camera       ");
    sr_write_text(stdout, info->camera[0] ? info->camera : "not stated");
    printf("\n  format       %s\n", info->encoding);
    printf("  size         %d x %d, orientation %d\n", info->width, info->height,
           info->orientation);
    printf("  mosaic       %s", mosaic_name(info));
    if (mosaic_text(info, mosaic))
        printf(", %s", mosaic);
    printf("\n  levels       black %g, white %g\n", info->black, info->white);
    print_exposure(info);
    if (time_text(info, time))
        printf("  taken        %s\n", time);
    if (moment >= 0)
        printf("  moment       %.3f s into the clip\n", moment);
    if (info->neutral[1] > 0)
        printf("  neutral      %.4f %.4f %.4f\n", info->neutral[0], info->neutral[1],
               info->neutral[2]);
    if (states_noise(info))
        printf("  noise        scale %.3g %.3g %.3g, offset %.3g %.3g %.3g\n\n",
               info->noise_scale[0], info->noise_scale[1], info->noise_scale[2],
               info->noise_offset[0], info->noise_offset[1], info->noise_offset[2]);
    else
        printf("  noise        no profile; it is measured when merging\n\n");
}

static superres_frame_info describe(const superres_frames *frames, int32_t index)
{
    superres_frame_info info = {.size = sizeof info};
    superres_frames_describe(frames, index, &info, NULL);
    return info;
}

static void print_survey(const survey *found)
{
    const int32_t count = superres_frames_count(found->frames);
    for (int32_t i = 0; i < count; i++) {
        const superres_frame_info info = describe(found->frames, i);
        print_frame(superres_frames_name(found->frames, i),
                    superres_frames_moment(found->frames, i), &info);
    }
    if (found->is_burst && count == 1) {
        printf("One frame, which can be developed alone.\n");
    } else if (found->is_burst) {
        printf("These %d frames form a burst.\n", count);
    } else if (count > 0) {
        printf("Not a burst: ");
        sr_write_text(stdout, found->misfit.message);
        putchar('\n');
    }
}

static json_t *if_stated(float value)
{
    return value > 0 ? sr_json_number(value) : json_null();
}

static json_t *triple(const float values[3], bool stated)
{
    return stated ? json_pack("[ooo]", sr_json_number(values[0]), sr_json_number(values[1]),
                              sr_json_number(values[2]))
                  : json_null();
}

static json_t *frame_json(const char *name, double moment, const superres_frame_info *info)
{
    char mosaic[MOSAIC_TEXT_SIZE], time[64];
    json_t *frame = json_object();
    json_object_set_new(frame, "file", sr_json_text(name));
    json_object_set_new(frame, "camera", sr_json_text(info->camera[0] ? info->camera : NULL));
    json_object_set_new(frame, "format", sr_json_text(info->encoding));
    json_object_set_new(frame, "width", json_integer(info->width));
    json_object_set_new(frame, "height", json_integer(info->height));
    json_object_set_new(frame, "orientation", json_integer(info->orientation));
    json_object_set_new(frame, "channels", json_integer(info->channels));
    json_object_set_new(frame, "mosaic", sr_json_text(mosaic_text(info, mosaic)));
    json_object_set_new(frame, "black", sr_json_number(info->black));
    json_object_set_new(frame, "white", sr_json_number(info->white));
    json_object_set_new(frame, "exposure_seconds", if_stated(info->exposure_time));
    json_object_set_new(frame, "f_number", if_stated(info->f_number));
    json_object_set_new(frame, "iso", if_stated(info->iso));
    json_object_set_new(frame, "capture_time", sr_json_text(time_text(info, time)));
    json_object_set_new(frame, "clip_seconds", moment < 0 ? json_null() : sr_json_number(moment));
    json_object_set_new(frame, "neutral", triple(info->neutral, info->neutral[1] > 0));
    json_object_set_new(frame, "noise_scale", triple(info->noise_scale, states_noise(info)));
    json_object_set_new(frame, "noise_offset", triple(info->noise_offset, states_noise(info)));
    return frame;
}

static json_t *survey_json(const survey *found)
{
    json_t *document = sr_json_document(INFO_VERSION), *list = json_array();
    for (int32_t i = 0; i < superres_frames_count(found->frames); i++) {
        const superres_frame_info info = describe(found->frames, i);
        json_array_append_new(list, frame_json(superres_frames_name(found->frames, i),
                                               superres_frames_moment(found->frames, i), &info));
    }
    json_object_set_new(document, "frames", list);
    json_object_set(document, "unreadable", found->unreadable);
    json_object_set_new(document, "burst", json_boolean(found->is_burst));
    json_object_set_new(document, "problem",
                        sr_json_text(found->is_burst ? NULL : found->misfit.message));
    return document;
}

static void note_unreadable(survey *found, const char *path, const superres_error *error)
{
    sr_report_failure(error);
    if (json_array_size(found->unreadable) == 0)
        found->misfit = *error;
    json_array_append_new(found->unreadable, json_pack("{soso}", "file", sr_json_text(path),
                                                       "message", sr_json_text(error->message)));
}

static void add_file(void *user, const char *path)
{
    survey *found = user;
    superres_error error;
    if (superres_frames_add_path(found->frames, path, false, &error) != SUPERRES_OK)
        note_unreadable(found, path, &error);
}

/* A folder is refused whole for one bad file, so then its pictures are tried one by one. */
static void add_path(survey *found, const char *path)
{
    superres_error error;
    if (superres_frames_add_stretch(found->frames, path, found->clip, false, &error) == SUPERRES_OK)
        return;
    const size_t known = json_array_size(found->unreadable);
    superres_list_pictures(path, NULL, add_file, found, NULL);
    if (json_array_size(found->unreadable) == known)
        note_unreadable(found, path, &error);
}

int sr_info_command(const sr_options *options)
{
    survey found = {.clip = &options->clip};
    superres_error error;
    if (superres_frames_create(&sr_console_listener, &found.frames, &error) != SUPERRES_OK)
        return sr_report_failure(&error);
    superres_frames_skip_repeats(found.frames);
    found.unreadable = json_array();
    for (int32_t i = 0; i < options->path_count; i++)
        add_path(&found, options->paths[i]);
    const bool all_read = json_array_size(found.unreadable) == 0;
    found.is_burst = all_read && superres_frames_check(found.frames, &found.misfit) == SUPERRES_OK;

    int exit_status = SR_EXIT_DONE;
    if (options->json)
        exit_status = sr_json_print(survey_json(&found));
    else
        print_survey(&found);
    json_decref(found.unreadable);
    superres_frames_destroy(found.frames);
    return all_read ? exit_status : SR_EXIT_FAILED;
}
