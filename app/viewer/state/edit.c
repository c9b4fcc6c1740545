#include "viewer/state/edit.h"

#include <stdlib.h>
#include <string.h>

static bool same_files(const sr_listing *a, const sr_listing *b)
{
    for (int i = 0; i < a->count && a->count == b->count; i++)
        if (strcmp(a->paths[i], b->paths[i]) != 0)
            return false;
    return a->count == b->count;
}

const sr_file_set *sr_file_set_of(sr_file_set **sets, sr_listing *files)
{
    sr_file_set *set = *sets;
    while (set && !same_files(&set->files, files))
        set = set->older;
    if (!set && files->count <= SR_MOST_LISTED_PATHS && (set = malloc(sizeof *set))) {
        *set = (sr_file_set){*files, *sets};
        *sets = set;
        *files = (sr_listing){0};
    }
    sr_listing_free(files);
    return set;
}

void sr_file_sets_free(sr_file_set *sets)
{
    for (sr_file_set *set; (set = sets); free(set)) {
        sets = set->older;
        sr_listing_free(&set->files);
    }
}

sr_edit sr_edit_default(superres_color color)
{
    sr_edit edit = {0};
    superres_settings_init(&edit.settings, sizeof edit.settings);
    edit.settings.color = color;
    return edit;
}

static bool same_tone(const superres_settings *a, const superres_settings *b)
{
    if (a->tone != b->tone)
        return false;
    if (a->tone != SUPERRES_TONE_CURVE)
        return true;
    for (int i = 0; i < a->curve_points; i++)
        if (a->curve[i].input != b->curve[i].input || a->curve[i].output != b->curve[i].output)
            return false;
    return a->curve_points == b->curve_points;
}

static bool same_balance(const superres_settings *a, const superres_settings *b)
{
    return a->balance == b->balance && (a->balance != SUPERRES_BALANCE_KELVIN ||
                                        (a->kelvin == b->kelvin && a->tint == b->tint));
}

bool sr_edit_same_geometry(const sr_edit *a, const sr_edit *b)
{
    return a->settings.rotate == b->settings.rotate && a->settings.lens == b->settings.lens &&
           a->settings.look == b->settings.look;
}

bool sr_edit_same_strengths(const sr_edit *a, const sr_edit *b)
{
    return sr_edit_same_geometry(a, b) && a->settings.denoise == b->settings.denoise &&
           sr_edit_sharpening(a) == sr_edit_sharpening(b);
}

static bool same_clip(superres_clip_options a, superres_clip_options b)
{
    return a.frames == b.frames && a.whole == b.whole && a.use_moment == b.use_moment &&
           (!a.use_moment || a.moment == b.moment);
}

superres_clip_options sr_edit_stretch(const sr_edit *edit)
{
    superres_clip_options stretch = edit->clip;
    stretch.whole = edit->settings.mode != SUPERRES_MODE_MERGE;
    return stretch;
}

bool sr_edit_has_stretch(const sr_edit *edit, superres_clip_options stretch)
{
    return same_clip(sr_edit_stretch(edit), stretch);
}

sr_change sr_edit_change(const sr_edit *a, const sr_edit *b)
{
    const superres_settings *s = &a->settings, *t = &b->settings;
    if (!same_clip(a->clip, b->clip))
        return SR_CHANGE_CLIP;
    for (int kind = 0; kind < SR_CALIBRATIONS; kind++)
        if (a->calibration[kind] != b->calibration[kind])
            return SR_CHANGE_CALIBRATION;
    if (s->reference != t->reference || s->quality != t->quality || s->mode != t->mode ||
        memcmp(a->switched_off, b->switched_off, sizeof a->switched_off) != 0)
        return SR_CHANGE_ALIGNMENT;
    if (!sr_edit_same_strengths(a, b))
        return SR_CHANGE_MERGE;
    if (s->color != t->color || s->auto_exposure != t->auto_exposure ||
        s->exposure != t->exposure || s->highlights != t->highlights || s->shadows != t->shadows ||
        s->contrast != t->contrast || s->blacks != t->blacks || s->saturation != t->saturation ||
        !same_balance(s, t) || !same_tone(s, t))
        return SR_CHANGE_LOOK;
    if (s->scale != t->scale || memcmp(&s->crop, &t->crop, sizeof s->crop) != 0)
        return SR_CHANGE_FRAMING;
    return SR_CHANGE_NONE;
}

void sr_edit_into_options(const sr_edit *edit, sr_options *options)
{
    options->settings = edit->settings;
    for (int kind = 0; kind < SR_CALIBRATIONS; kind++) {
        const sr_file_set *set = edit->calibration[kind];
        sr_path_list *list = &options->calibration[kind];
        for (list->count = 0; set && list->count < set->files.count; list->count++)
            list->paths[list->count] = set->files.paths[list->count];
    }
}

bool sr_edit_frame_is_on(const sr_edit *edit, int frame)
{
    return !(edit->switched_off[frame / 8] & 1U << frame % 8);
}

void sr_edit_switch_frame(sr_edit *edit, int frame, bool on)
{
    if (sr_edit_frame_is_on(edit, frame) != on)
        edit->switched_off[frame / 8] ^= 1U << frame % 8;
}

float sr_edit_sharpening(const sr_edit *edit)
{
    if (edit->settings.sharpen >= 0)
        return edit->settings.sharpen;
    return edit->settings.color == SUPERRES_COLOR_CAMERA ? 0 : 1;
}

superres_settings sr_screen_settings(superres_settings settings)
{
    if (settings.tone == SUPERRES_TONE_DEFAULT && settings.color >= SUPERRES_COLOR_LINEAR)
        settings.tone = SUPERRES_TONE_NONE;
    if (settings.color == SUPERRES_COLOR_CAMERA) {
        settings.highlights = settings.shadows = settings.contrast = settings.blacks = 0;
        settings.saturation = 1;
    }
    settings.sharpen = sr_edit_sharpening(&(sr_edit){.settings = settings});
    settings.crop = (superres_rect){0};
    settings.color = SUPERRES_COLOR_SRGB;
    return settings;
}
