#include "viewer/work/studio.h"

#include <stdlib.h>
#include <string.h>

#include "common/console.h"
#include "common/open.h"
#include "viewer/work/thumbnail.h"

static void drop_burst(sr_studio *studio)
{
    if (studio->burst != studio->lone.burst)
        superres_burst_destroy(studio->burst);
    sr_lone_close(&studio->lone);
    studio->burst = NULL;
    studio->lone_is_unfit =
        studio->options.context.memory_limit != 0; /* the burst may take it all */
}

static void free_scratch(sr_studio *studio, sr_scratch *scratch)
{
    if (scratch->memory)
        superres_pinned_free(studio->context, scratch->memory);
    *scratch = (sr_scratch){0};
}

void sr_studio_release_device(sr_studio *studio)
{
    drop_burst(studio);
    free_scratch(studio, &studio->values);
    free_scratch(studio, &studio->colours);
    superres_context_destroy(studio->context);
    studio->context = NULL;
    if (studio->stage > SR_STUDIO_OPENED)
        studio->stage = SR_STUDIO_OPENED;
}

void sr_studio_close(sr_studio *studio)
{
    sr_studio_release_device(studio);
    superres_frames_destroy(studio->frames);
    sr_listing_free(&studio->sources);
    sr_gallery_reset(studio->gallery, 0);
    sr_gallery_drop_glimpses(studio->gallery);
    studio->frames = NULL;
    studio->stage = SR_STUDIO_EMPTY;
}

void sr_studio_follow(sr_studio *studio, const sr_orders *orders)
{
    const sr_change change = sr_edit_change(&studio->orders.edit, &orders->edit);
    studio->before_recipe += !sr_edit_same_strengths(&studio->orders.edit, &orders->edit);
    studio->frame_recipe += !sr_edit_same_geometry(&studio->orders.edit, &orders->edit);
    studio->orders = *orders;
    studio->look += change == SR_CHANGE_LOOK || change == SR_CHANGE_MERGE;
    studio->merge_recipe += change == SR_CHANGE_MERGE;
    if (change >= SR_CHANGE_ALIGNMENT && studio->stage >= SR_STUDIO_ALIGNED)
        studio->stage = SR_STUDIO_UNALIGNED;
}

static void renew_everything(sr_studio *studio)
{
    studio->frame_recipe++;
    studio->merge_recipe++;
    studio->look++;
}

/* `first` is that of a clip which has no stretch yet; else NULL. */
static superres_status begin_roll(sr_studio *studio, const superres_frame_info *first,
                                  sr_roll *roll)
{
    drop_burst(studio);
    renew_everything(studio);
    studio->stage = SR_STUDIO_EMPTY;
    if (!(first ? sr_roll_describe_clip(roll, studio->sources.paths[0], first)
                : sr_roll_describe(roll, studio->frames, &studio->sources)) ||
        !sr_gallery_reset(studio->gallery, roll->files.count)) {
        sr_roll_clear(roll);
        return sr_studio_lacks_memory(studio);
    }
    const char *reference = first ? NULL : studio->options.reference;
    roll->named_reference =
        reference ? superres_frames_find(studio->frames, reference) : SUPERRES_AUTO;
    roll->number = ++studio->roll;
    roll->clip = studio->clip;
    studio->moment_frame = first ? -1 : superres_frames_find_moment(studio->frames);
    studio->stage = SR_STUDIO_OPENED;
    return SUPERRES_OK;
}

static superres_status open_frames(sr_studio *studio, const sr_options *options,
                                   superres_frames **frames)
{
    superres_status status = sr_open_frames(options, &studio->listener, frames, &studio->error);
    if (status == SUPERRES_OK && superres_frames_count(*frames) > SR_EDIT_MAX_FRAMES)
        status = sr_refuse(&studio->error, SUPERRES_ERROR_INPUT,
                           "the viewer takes at most %d frames", SR_EDIT_MAX_FRAMES);
    if (status != SUPERRES_OK)
        superres_frames_destroy(*frames);
    return status;
}

static void replace_frames(sr_studio *studio, superres_frames *frames)
{
    drop_burst(studio);
    superres_frames_destroy(studio->frames);
    studio->frames = frames;
    memset((void *)studio->calibration, 0, sizeof studio->calibration);
}

/* Seconds; 0 unless the paths are one clip that says how long it is. */
static double length_of_clip(const sr_options *options, superres_frame_info *first)
{
    superres_clip_info clip = {.size = sizeof clip};
    const bool is_clip =
        options->path_count == 1 &&
        (options->clip.films || sr_is_named_as_video(options->paths[0])) &&
        superres_clip_describe(options->paths[0], &clip, first, NULL) == SUPERRES_OK;
    return is_clip ? clip.seconds : 0;
}

/* Whether these are the paths of the command line, and not a burst of its card. */
static bool is_launched(const sr_options *options, const sr_listing *paths)
{
    return options->path_count && strcmp(options->paths[0], paths->paths[0]) == 0;
}

superres_status sr_studio_open(sr_studio *studio, sr_listing *paths, sr_roll *roll)
{
    sr_options options = studio->options;
    options.paths = (const char *const *)paths->paths;
    options.path_count = paths->count;
    superres_frame_info first = {.size = sizeof first};
    const sr_roll_clip clip = {length_of_clip(&options, &first), false, options.clip};
    if (studio->has_opened ||
        !is_launched(&studio->options, paths)) { /* they are for those files */
        options.reference = NULL;
        options.clip = (superres_clip_options){0};
    }
    studio->has_opened = true;
    memset(options.calibration, 0, sizeof options.calibration); /* the orders bring those */

    superres_frames *frames = NULL;
    const superres_status status =
        clip.seconds > 0 ? SUPERRES_OK : open_frames(studio, &options, &frames);
    if (status != SUPERRES_OK) {
        sr_listing_free(paths);
        return status;
    }
    replace_frames(studio, frames);
    sr_listing_free(&studio->sources);
    sr_gallery_drop_glimpses(studio->gallery);
    studio->sources = *paths;
    studio->clip = clip;
    studio->options.reference = options.reference;
    return begin_roll(studio, frames ? NULL : &first, roll);
}

bool sr_studio_needs_stretch(const sr_studio *studio)
{
    return studio->clip.seconds > 0 &&
           !(studio->frames && sr_edit_has_stretch(&studio->orders.edit, studio->clip.stretch));
}

superres_status sr_studio_take_stretch(sr_studio *studio, sr_roll *roll)
{
    if (studio->frames)
        studio->options.reference = NULL;
    sr_options options = {.paths = (const char *const *)studio->sources.paths,
                          .path_count = 1,
                          .reference = studio->options.reference,
                          .settings = studio->orders.edit.settings,
                          .clip = sr_edit_stretch(&studio->orders.edit)};
    options.clip.films = studio->clip.stretch.films;
    superres_frames *frames = NULL;
    SR_PASS_ON(open_frames(studio, &options, &frames));
    replace_frames(studio, frames);
    studio->clip.stretch = options.clip;
    studio->clip.has_stretch = true;
    SR_PASS_ON(begin_roll(studio, NULL, roll));
    roll->is_revised = true;
    return SUPERRES_OK;
}

void sr_studio_make_glimpse(sr_studio *studio)
{
    enum { LONGEST_SIDE = 160 };
    sr_gallery *gallery = studio->gallery;
    const double moment = studio->clip.seconds * (gallery->glimpse_count + 0.5) / SR_GLIMPSES;
    superres_frames *frames = NULL;
    sr_plate plate = {0};
    if (superres_frames_create(NULL, &frames, NULL) == SUPERRES_OK &&
        superres_frames_add_preview(frames, studio->sources.paths[0], moment, NULL) ==
            SUPERRES_OK &&
        superres_frames_decode(frames, 0, false, NULL) == SUPERRES_OK)
        sr_bin_frame(frames, 0, LONGEST_SIDE, &plate, &(superres_error){0});
    superres_frames_destroy(frames);
    sr_lock(&gallery->lock);
    gallery->glimpses[gallery->glimpse_count++] = plate;
    sr_unlock(&gallery->lock);
}

bool sr_studio_is_calibrated(const sr_studio *studio)
{
    return memcmp((const void *)studio->calibration, (const void *)studio->orders.edit.calibration,
                  sizeof studio->calibration) == 0;
}

superres_status sr_studio_calibrate(sr_studio *studio)
{
    const int count = superres_frames_count(studio->frames);
    const char **paths = (const char **)calloc((size_t)count, sizeof *paths);
    if (!paths)
        return sr_studio_lacks_memory(studio);
    for (int i = 0; i < count; i++)
        paths[i] = superres_frames_name(studio->frames, i);
    sr_options options = {.paths = paths, .path_count = count};
    sr_edit_into_options(&studio->orders.edit, &options);
    superres_frames *frames = NULL;
    superres_status status = sr_open_frames(&options, &studio->listener, &frames, &studio->error);
    free((void *)paths);
    if (status == SUPERRES_OK && superres_frames_count(frames) != count)
        status = sr_refuse(&studio->error, SUPERRES_ERROR_INPUT,
                           "the frames have changed since they were opened; open them again");
    if (status != SUPERRES_OK) {
        superres_frames_destroy(frames);
        return status;
    }
    replace_frames(studio, frames);
    memcpy((void *)studio->calibration, (const void *)studio->orders.edit.calibration,
           sizeof studio->calibration);
    if (studio->stage > SR_STUDIO_PREVIEWING)
        studio->stage = SR_STUDIO_PREVIEWING;
    return SUPERRES_OK;
}

superres_status sr_studio_start_device(sr_studio *studio)
{
    superres_context_options options = studio->options.context;
    options.listener = studio->listener;
    SR_PASS_ON(superres_context_create(&options, &studio->context, &studio->error));
    studio->device.size = sizeof studio->device;
    superres_context_describe(studio->context, &studio->device);
    return SUPERRES_OK;
}

static int leading_frame(const sr_studio *studio)
{
    const int named = sr_studio_settings(studio).reference;
    return named == SUPERRES_AUTO ? 0 : named;
}

void sr_studio_preview(sr_studio *studio)
{
    studio->stage = SR_STUDIO_PREVIEWING;
    studio->reference = 0;
    if (studio->clip.seconds > 0) /* its frames are decoded, and seeking one again is slow */
        return;
    sr_lone_open(&studio->lone, studio->context,
                 superres_frames_name(studio->frames, leading_frame(studio)), &(sr_edit){0}, NULL,
                 NULL);
    studio->burst = studio->lone.burst;
}

superres_status sr_studio_decode(sr_studio *studio, sr_roll *roll)
{
    const int count = superres_frames_count(studio->frames);
    SR_PASS_ON(superres_frames_decode(studio->frames, studio->options.context.memory_limit,
                                      studio->options.skip_bad, &studio->error));
    studio->stage = SR_STUDIO_DECODED;
    if (superres_frames_count(studio->frames) == count)
        return SUPERRES_OK;
    SR_PASS_ON(begin_roll(studio, NULL, roll));
    roll->is_revised = true;
    return SUPERRES_OK;
}

superres_status sr_studio_make_thumbnail(sr_studio *studio, int frame)
{
    enum { LONGEST_SIDE = 200 };
    sr_plate plate;
    SR_PASS_ON(sr_bin_frame(studio->frames, frame, LONGEST_SIDE, &plate, &studio->error));
    sr_lock(&studio->gallery->lock);
    studio->gallery->thumbnails[frame] = plate;
    sr_unlock(&studio->gallery->lock);
    return SUPERRES_OK;
}

superres_status sr_studio_load(sr_studio *studio)
{
    drop_burst(studio);
    SR_PASS_ON(superres_burst_create(studio->context, studio->frames, NULL, &studio->listener,
                                     &studio->burst, &studio->error));
    studio->applied = (sr_edit){0};
    studio->before_recipe++;
    studio->stage = SR_STUDIO_UNALIGNED;
    return SUPERRES_OK;
}

static superres_status switch_frames(sr_studio *studio, bool on)
{
    for (int i = 0; i < superres_frames_count(studio->frames); i++)
        if (sr_edit_frame_is_on(&studio->orders.edit, i) == on &&
            sr_edit_frame_is_on(&studio->applied, i) != on) {
            SR_PASS_ON(superres_burst_enable_frame(studio->burst, i, on, &studio->error));
            sr_edit_switch_frame(&studio->applied, i, on);
        }
    return SUPERRES_OK;
}

superres_status sr_studio_align(sr_studio *studio, sr_alignment *alignment)
{
    /* In this order the reference is never switched off, not even for a moment. */
    const superres_settings settings = sr_studio_camera_settings(studio);
    SR_PASS_ON(switch_frames(studio, true));
    SR_PASS_ON(sr_studio_configure(studio, &settings));
    SR_PASS_ON(switch_frames(studio, false));

    superres_report report = {.size = sizeof report};
    SR_PASS_ON(superres_burst_report(studio->burst, &report, &studio->error));
    *alignment = (sr_alignment){.edit = studio->orders.edit, .reference = report.reference};
    memcpy(alignment->advice, report.advice, sizeof alignment->advice);
    SR_PASS_ON(superres_burst_balance_of(studio->burst, NULL, &alignment->shot.kelvin,
                                         &alignment->shot.tint, &studio->error));
    if (studio->reference != report.reference) {
        sr_lone_close(&studio->lone);
        studio->before_recipe++;
    }
    studio->reference = report.reference;
    studio->stage = SR_STUDIO_ALIGNED;
    renew_everything(studio);
    return SUPERRES_OK;
}

superres_status sr_studio_render_before(sr_studio *studio, superres_rect region,
                                        const superres_image *image)
{
    sr_lone *lone = &studio->lone;
    superres_error *error = &studio->error;
    if (!lone->burst && !studio->lone_is_unfit) {
        const superres_status status = sr_lone_open(
            lone, studio->context, superres_frames_name(studio->frames, studio->reference),
            &studio->orders.edit, &studio->listener, error);
        studio->lone_is_unfit = status == SUPERRES_ERROR_MEMORY;
        if (status != SUPERRES_OK && !studio->lone_is_unfit)
            return status;
    }
    if (!lone->burst) {
        studio->listener.message(studio->listener.user, SUPERRES_NOTE,
                                 "For want of memory, \"before\" is only demosaiced");
        return superres_burst_render_frame(studio->burst, studio->reference, false, region.x,
                                           region.y, image, error);
    }
    superres_settings settings = {.size = sizeof settings};
    superres_burst_settings(studio->burst, &settings);
    settings.reference = 0;
    settings.quality = SUPERRES_QUALITY_BEST;
    settings.mode = SUPERRES_MODE_MERGE;
    SR_PASS_ON(superres_burst_configure(lone->burst, &settings, error));
    return superres_burst_render(lone->burst, region.x, region.y, image, error);
}

superres_status sr_studio_measure(sr_studio *studio, sr_shape *shape)
{
    superres_settings settings = sr_studio_camera_settings(studio);
    settings.scale = 1;
    SR_PASS_ON(sr_studio_configure(studio, &settings));
    superres_frame_info info = {.size = sizeof info};
    SR_PASS_ON(
        superres_frames_describe(studio->frames, leading_frame(studio), &info, &studio->error));
    shape->orientation = info.orientation;
    superres_burst_size(studio->burst, &shape->width, &shape->height);
    sr_gallery_resize(studio->gallery, shape->width, shape->height);
    return SUPERRES_OK;
}

superres_settings sr_studio_settings(const sr_studio *studio)
{
    superres_settings settings = studio->orders.edit.settings;
    if (settings.reference == SUPERRES_AUTO && studio->moment_frame >= 0 &&
        sr_edit_frame_is_on(&studio->orders.edit, studio->moment_frame))
        settings.reference = studio->moment_frame;
    return settings;
}

superres_settings sr_studio_screen_settings(const sr_studio *studio)
{
    superres_settings settings = sr_screen_settings(sr_studio_settings(studio));
    if (studio->stage < SR_STUDIO_UNALIGNED)
        settings.reference = 0;
    return settings;
}

superres_settings sr_studio_camera_settings(const sr_studio *studio)
{
    superres_settings settings = sr_studio_screen_settings(studio);
    settings.color = SUPERRES_COLOR_CAMERA;
    settings.balance = SUPERRES_BALANCE_SHOT;
    settings.auto_exposure = false;
    settings.exposure = settings.highlights = settings.shadows = 0;
    settings.saturation = 1;
    settings.tone = SUPERRES_TONE_NONE;
    return settings;
}

superres_status sr_studio_configure(sr_studio *studio, const superres_settings *settings)
{
    return superres_burst_configure(studio->burst, settings, &studio->error);
}

superres_status sr_studio_reserve(sr_studio *studio, sr_scratch *scratch, size_t bytes)
{
    if (bytes <= scratch->bytes)
        return SUPERRES_OK;
    free_scratch(studio, scratch);
    scratch->memory = superres_pinned_alloc(studio->context, bytes);
    if (!scratch->memory)
        return sr_studio_lacks_memory(studio);
    scratch->bytes = bytes;
    return SUPERRES_OK;
}
