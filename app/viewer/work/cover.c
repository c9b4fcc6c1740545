#include "viewer/work/cover.h"

#include <stdlib.h>
#include <string.h>

#include "viewer/state/crop.h"
#include "viewer/work/thumbnail.h"

enum { LONGEST_SIDE = 256 };

static float light_of(const sr_shot *shot)
{
    return shot->info.exposure_time * fmaxf(shot->info.iso, 1);
}

/* A bracket's result is like none of its frames, so its two ends are toned together. Frames that
 * state no exposure may be one too. */
sr_cover sr_cover_of(const sr_state *state, const sr_widget *cell)
{
    const sr_shot *darkest = sr_layout_shot_of(state, cell), *brightest = darkest;
    const sr_shot_note *note = sr_overview_note(&state->overview, darkest);
    const sr_group *group =
        cell->kind == SR_WIDGET_GROUP ? sr_overview_group(&state->overview, cell->index) : NULL;
    for (int i = 1; group && i < group->count; i++) {
        const sr_shot *shot = group->shots[i];
        if (!shot->problem && light_of(shot) < light_of(darkest))
            darkest = shot;
        else if (!shot->problem && light_of(shot) >= light_of(brightest))
            brightest = shot;
    }
    const bool is_bracket = brightest != darkest && light_of(brightest) >= 2 * light_of(darkest);
    return (sr_cover){darkest,
                      is_bracket ? brightest : NULL,
                      note->settings,
                      note->clip.use_moment ? note->clip.moment : darkest->seconds / 2,
                      {0}};
}

/* Of the darkest frame, which has all the highlights, at the exposure of the result. */
static bool bin_burst(superres_burst *burst, const superres_frames *frames, sr_cover *cover)
{
    superres_frame_report report = {.size = sizeof report, .exposure = 1}, other = report;
    if (cover->brightest && (superres_burst_frame_report(burst, 0, &report, NULL) != SUPERRES_OK ||
                             superres_burst_frame_report(burst, 1, &other, NULL) != SUPERRES_OK))
        return false;
    sr_plate *plate = &cover->plate;
    if (sr_bin_frame(frames, other.exposure < report.exposure, LONGEST_SIDE, plate,
                     &(superres_error){0}) != SUPERRES_OK)
        return false;
    for (int i = 0; i < 3 * plate->width * plate->height; i++)
        plate->values[i] /= fmaxf(fminf(report.exposure, other.exposure), 1e-6F);
    return true;
}

/* Leaves the part of the binned frame that the crop keeps, and gives its corner. */
static sr_point crop_plate(sr_plate *plate, superres_rect crop, double step)
{
    const sr_box kept =
        sr_crop_box(crop, (sr_box){0, 0, plate->width * step, plate->height * step});
    const int left = (int)fmin(kept.x / step, plate->width - 1);
    const int top = (int)fmin(kept.y / step, plate->height - 1);
    const int width = (int)sr_within(round(kept.width / step), 1, plate->width - left);
    const int height = (int)sr_within(round(kept.height / step), 1, plate->height - top);
    for (int y = 0; y < height; y++)
        memmove(plate->values + 3 * y * width,
                plate->values + 3 * ((top + y) * plate->width + left), sizeof(float) * 3 * width);
    plate->width = width;
    plate->height = height;
    return (sr_point){left * step, top * step};
}

static bool develop(superres_burst *burst, sr_cover *cover)
{
    sr_plate *plate = &cover->plate;
    int32_t width = 0, height = 0;
    superres_burst_size(burst, &width, &height);
    const double step = (double)width / plate->width;
    const sr_point corner = crop_plate(plate, cover->settings.crop, step);
    plate->rgba = malloc(4 * (size_t)plate->width * plate->height);
    const superres_image camera = {plate->values, sizeof(float) * 3 * plate->width, plate->width,
                                   plate->height, SUPERRES_RGB_FLOAT};
    const superres_image screen = {plate->rgba, 4 * (size_t)plate->width, plate->width,
                                   plate->height, SUPERRES_RGBA8};
    return plate->rgba && superres_burst_develop_region(burst, &camera, corner.x, corner.y, step,
                                                        &screen, NULL) == SUPERRES_OK;
}

static bool add_shot(superres_frames *frames, const sr_shot *shot, double moment)
{
    if (shot->is_clip)
        return superres_frames_add_preview(frames, shot->path, moment, NULL) == SUPERRES_OK;
    char path[SR_PATH_BYTES];
    snprintf(path, sizeof path, shot->frame_count > 1 ? "%s#1" : "%s", shot->path);
    return superres_frames_add_path(frames, path, false, NULL) == SUPERRES_OK;
}

/* The files themselves are the burst that develops it, since their tags have a say in the colours.
 */
void sr_cover_make(superres_context *context, sr_cover *cover)
{
    superres_settings settings = sr_screen_settings(cover->settings);
    settings.scale = 1;
    settings.reference = cover->brightest ? SUPERRES_AUTO : 0;
    settings.quality = SUPERRES_QUALITY_FAST;
    superres_frames *frames = NULL;
    superres_burst *burst = NULL;
    if (!context || superres_frames_create(NULL, &frames, NULL) != SUPERRES_OK ||
        !add_shot(frames, cover->shot, cover->moment) ||
        (cover->brightest && !add_shot(frames, cover->brightest, 0)) ||
        superres_burst_create(context, frames, &settings, NULL, &burst, NULL) != SUPERRES_OK ||
        !bin_burst(burst, frames, cover) || !develop(burst, cover))
        sr_plate_clear(&cover->plate);
    superres_burst_destroy(burst);
    superres_frames_destroy(frames);
    free(cover->plate.values);
    cover->plate.values = NULL;
}
