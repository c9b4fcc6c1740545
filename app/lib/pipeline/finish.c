#include "pipeline/finish.h"

#include <math.h>

#include "color/look.h"

const sr_lens *sr_merge_lens(sr_merge *merge, int frame)
{
    const superres_settings *settings = &merge->settings;
    const bool insists = settings->lens == SUPERRES_LENS_AUTO;
    if (!insists && (settings->lens == SUPERRES_LENS_OFF || settings->look != SUPERRES_LOOK_AUTO))
        return NULL;
    sr_kept_lens *kept = &merge->lens;
    const sr_frame *of = sr_frame_of(&merge->engine, frame);
    sr_lens *lens = &kept->lens;
    if (kept->frame != of || kept->insisted != insists) {
        char told[sizeof lens->remark];
        memcpy(told, lens->remark, sizeof told);
        sr_correct_lens(of, insists, lens);
        kept->frame = of;
        kept->insisted = insists;
        const bool in_vain = insists && !lens->adds_warp && !lens->adds_shading;
        if (lens->remark[0] && strcmp(told, lens->remark) != 0)
            sr_tell(&merge->engine.listener, in_vain ? SUPERRES_WARNING : SUPERRES_NOTE, "%s",
                    lens->remark);
    }
    return lens->adds_warp || lens->adds_shading ? lens : NULL;
}

/* Pass 1 knows only the file's own shading. */
static void undo_vignetting(const sr_lens *lens, sr_scene *scene, sr_rgb *room)
{
    const float across = (SR_LENS_NODES - 1) / (float)scene->columns,
                down = (SR_LENS_NODES - 1) / (float)scene->rows;
    const sr_placement grid = {
        SR_LENS_NODES, SR_LENS_NODES, {across / 2, across, 0}, {down / 2, 0, down}};
    for (int n = 0; n < scene->columns * scene->rows; n++) {
        const sr_among among = sr_place_pixel(&grid, n % scene->columns, n / scene->columns);
        const float gain = sr_blend_nodes(lens->gains, 3, SUPERRES_GREEN, &among);
        const sr_rgb c = scene->pixels[n];
        room[n] = (sr_rgb){gain * c.r, gain * c.g, gain * c.b};
    }
    scene->pixels = room;
}

static superres_status outline_scene(sr_merge *merge, sr_scene *scene, superres_error *error)
{
    const sr_analysis *analysis = &merge->analysis;
    SR_TRY(sr_merge_analyze(merge, SR_FIND_OUTLINE, error));
    scene->pixels = analysis->outline.pixels;
    scene->columns = analysis->outline.columns;
    scene->rows = analysis->outline.rows;
    const sr_lens *lens = sr_merge_lens(merge, analysis->reference);
    if (lens && lens->adds_shading)
        undo_vignetting(lens, scene, merge->lens.outline);
    return SUPERRES_OK;
}

superres_status sr_merge_scene(sr_merge *merge, sr_topic topic, sr_scene *scene,
                               superres_error *error)
{
    const sr_analysis *analysis = &merge->analysis;
    SR_TRY(sr_merge_analyze(merge, topic, error));
    const sr_frame *reference = sr_frame_of(&merge->engine, analysis->reference);
    *scene = (sr_scene){.headroom = analysis->headroom,
                        .range = analysis->range,
                        .is_developed = reference->color.already_toned};
    if (sr_color_needs_scene(&merge->settings, scene->range))
        SR_TRY(outline_scene(merge, scene, error));
    scene->look = sr_judge_look(reference, &merge->settings, scene);
    return SUPERRES_OK;
}

static void set_color(sr_merge *merge, const sr_scene *scene, bool placed, sr_painting *painting)
{
    painting->color = sr_color_transform_for(sr_frame_of(&merge->engine, merge->analysis.reference),
                                             &merge->settings, scene);
    sr_scene toned = *scene;
    if (!placed)
        toned.columns = toned.rows = 0;
    sr_tone_curves curves;
    painting->tone = sr_make_local_tone(&painting->color, &merge->settings, &toned, &curves);
    if (painting->tone.stops) {
        sr_write_out(&merge->engine.device, merge->tone, &curves, sizeof curves);
        painting->tone.stops = merge->tone;
    }
}

superres_status sr_merge_color(sr_merge *merge, sr_topic topic, bool placed, sr_painting *painting,
                               superres_error *error)
{
    sr_scene scene;
    SR_TRY(sr_merge_scene(merge, topic, &scene, error));
    set_color(merge, &scene, placed, painting);
    return SUPERRES_OK;
}

/* Parts that moved have the noise of one frame, so the estimate lies between that and the mean's.
 */
static void set_color_noise(const sr_merge *merge, const sr_scene *scene, sr_painting *painting)
{
    const float visible = 0.02f, deviations = 6;
    const sr_analysis *analysis = &merge->analysis;
    const sr_noise one = analysis->frames[analysis->reference].noise;
    const float share = 1 / sqrtf((float)sr_frames_used(analysis));
    const float dark = sr_scene_level(scene, 0.2f);
    if (share * sr_variance(one, dark) <= sr_square(visible * dark))
        return;
    const float times = share * sr_square(deviations) * sr_min(merge->settings.denoise, 4);
    painting->color_noise = (sr_noise){times * one.scale, times * one.offset};
    painting->geometry.rim = (int)ceil(SR_COLOR_NOISE_REACH * painting->geometry.scale);
}

static void set_shading(sr_merge *merge, sr_painting *painting)
{
    const sr_shading *own = &sr_frame_of(&merge->engine, merge->analysis.reference)->shading;
    const sr_lens *lens = sr_merge_lens(merge, merge->analysis.reference);
    const bool from_lens = lens && (lens->adds_shading || own->gains);
    const sr_placement grid = {.columns = from_lens ? SR_LENS_NODES : own->columns,
                               .rows = from_lens ? SR_LENS_NODES : own->rows};
    if (!from_lens && !own->gains)
        return;
    sr_write_out(&merge->engine.device, merge->shading, from_lens ? lens->gains : own->gains,
                 sizeof(float) * 3 * grid.columns * grid.rows);
    painting->shading = (sr_shading_map){merge->shading, grid};
}

superres_status sr_merge_finish(sr_merge *merge, sr_topic topic, sr_painting *painting,
                                superres_error *error)
{
    if (painting->color.is_camera) {
        SR_TRY(sr_merge_analyze(merge, topic, error));
    } else {
        sr_scene scene;
        SR_TRY(sr_merge_scene(merge, topic, &scene, error));
        set_color(merge, &scene, true, painting);
        if (painting->subject == SR_PAINT_MERGE && merge->settings.look == SUPERRES_LOOK_AUTO &&
            merge->settings.denoise > 0)
            set_color_noise(merge, &scene, painting);
    }
    if (painting->subject != SR_PAINT_LAYER)
        set_shading(merge, painting);
    return SUPERRES_OK;
}

superres_status sr_tell_darkness(sr_merge *merge, superres_error *error)
{
    const float nearly_black = 0.012f; /* of white; the default tone shows it as 32 of 255 */
    const superres_settings *settings = &merge->settings;
    if (settings->look != SUPERRES_LOOK_SHOT || settings->auto_exposure ||
        settings->exposure != 0 || !sr_is_toned(settings))
        return SUPERRES_OK;
    sr_scene scene;
    SR_TRY(sr_merge_scene(merge, SR_FIND_BURST, &scene, error));
    const sr_analysis *analysis = &merge->analysis;
    const float gain =
        sr_plain_gain(sr_frame_of(&merge->engine, analysis->reference), settings, &scene);
    if (scene.range > 0 || gain * analysis->frames[analysis->reference].level > 2 * nearly_black)
        return SUPERRES_OK;
    SR_TRY(outline_scene(merge, &scene, error));
    if (gain * sr_scene_level(&scene, 0.9f) < nearly_black &&
        gain * sr_scene_level(&scene, 0.997f) < 10 * nearly_black)
        sr_tell(&merge->engine.listener, SUPERRES_NOTE,
                "the picture is nearly black, as it was shot; try --look auto, or --exposure 3");
    return SUPERRES_OK;
}
