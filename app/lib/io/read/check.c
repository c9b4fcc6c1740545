/* Whether frames form a burst, and if not, which one is odd. */
#include <stdio.h>
#include <string.h>

#include "io/read/list.h"

enum { TEXT_SIZE = 160 };

typedef struct {
    const char *name;
    void (*describe)(const sr_header *header, char text[TEXT_SIZE]);
} property;

static void describe_size(const sr_header *header, char text[TEXT_SIZE])
{
    snprintf(text, TEXT_SIZE, "%d x %d", header->frame.info.width, header->frame.info.height);
}

static void describe_mosaic(const sr_header *header, char text[TEXT_SIZE])
{
    const superres_frame_info *info = &header->frame.info;
    snprintf(text, TEXT_SIZE, "%s", info->channels == 3 ? "none (full colour)" : "none (grey)");
    for (int y = 0; y < info->pattern_height; y++) {
        for (int x = 0; x < info->pattern_width; x++)
            *text++ = "RGB"[info->pattern[y * info->pattern_width + x]];
        *text++ = y + 1 < info->pattern_height ? '/' : '\0';
    }
}

static void describe_kind(const sr_header *header, char text[TEXT_SIZE])
{
    snprintf(text, TEXT_SIZE, "%s", header->frame.color.already_toned ? "developed" : "raw");
}

static void describe_camera(const sr_header *header, char text[TEXT_SIZE])
{
    const char *camera = header->frame.info.camera;
    snprintf(text, TEXT_SIZE, "%s", camera[0] ? camera : "not stated");
}

static const property properties[] = {{"size", describe_size},
                                      {"mosaic", describe_mosaic},
                                      {"kind", describe_kind},
                                      {"camera", describe_camera}};

superres_status sr_check_alike(const sr_entry *entry, const char *role, const sr_entry *model,
                               superres_error *error)
{
    for (size_t i = 0; i < sizeof properties / sizeof *properties; i++) {
        char usual[TEXT_SIZE], text[TEXT_SIZE];
        properties[i].describe(&model->header, usual);
        properties[i].describe(&entry->header, text);
        if (strcmp(text, usual) != 0)
            return sr_fail(error, SUPERRES_ERROR_INPUT,
                           "the %s %s does not fit the burst: its %s is %s, where that of %s is %s",
                           role, entry->name, properties[i].name, text, model->name, usual);
    }
    return SUPERRES_OK;
}

/* Holds each frame against the value that most of them have (Boyer and Moore's vote), or failing
 * a majority against the first frame's. */
static superres_status check_property(const superres_frames *frames, const property *subject,
                                      superres_error *error)
{
    char usual[TEXT_SIZE] = "", text[TEXT_SIZE];
    int model = 0, lead = 0, agreeing = 0;
    for (int i = 0; i < frames->count; i++) {
        subject->describe(&frames->entries[i].header, text);
        if (lead == 0) {
            model = i;
            memcpy(usual, text, sizeof usual);
        }
        lead += strcmp(text, usual) == 0 ? 1 : -1;
    }
    for (int i = 0; i < frames->count; i++) {
        subject->describe(&frames->entries[i].header, text);
        agreeing += strcmp(text, usual) == 0;
    }
    if (2 * agreeing <= frames->count)
        model = 0;
    subject->describe(&frames->entries[model].header, usual);
    for (int i = 0; i < frames->count; i++) {
        subject->describe(&frames->entries[i].header, text);
        if (strcmp(text, usual) != 0)
            return sr_fail(error, SUPERRES_ERROR_INPUT,
                           "%s does not fit the burst: its %s is %s, where that of %s is %s; leave "
                           "it out",
                           frames->entries[i].name, subject->name, text,
                           frames->entries[model].name, usual);
    }
    return SUPERRES_OK;
}

static superres_status check_no_result_among_shots(const superres_frames *frames,
                                                   superres_error *error)
{
    const sr_entry *result = NULL;
    bool has_shot = false;
    for (int i = frames->count - 1; i >= 0; i--) {
        if (frames->entries[i].header.is_result)
            result = &frames->entries[i];
        else
            has_shot = true;
    }
    if (result && has_shot)
        return sr_fail(error, SUPERRES_ERROR_INPUT,
                       "%s does not fit the burst: it is an earlier result of superres, of size "
                       "%d x %d; leave it out",
                       result->name, result->header.frame.info.width,
                       result->header.frame.info.height);
    return SUPERRES_OK;
}

superres_status sr_check_burst(const superres_frames *frames, superres_error *error)
{
    if (!frames || frames->count == 0)
        return sr_fail(error, SUPERRES_ERROR_INPUT, "there are no frames to merge");
    SR_TRY(check_no_result_among_shots(frames, error));
    for (size_t i = 0; i < sizeof properties / sizeof *properties; i++)
        SR_TRY(check_property(frames, &properties[i], error));
    const superres_frame_info *info = &frames->entries[0].header.frame.info;
    if (info->width < SR_MIN_SIDE || info->height < SR_MIN_SIDE)
        return sr_fail(error, SUPERRES_ERROR_INPUT,
                       "%s: %d x %d pixels is too small to align; the minimum is %d x %d",
                       frames->entries[0].name, info->width, info->height, SR_MIN_SIDE,
                       SR_MIN_SIDE);
    return SUPERRES_OK;
}
