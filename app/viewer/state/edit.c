#include "viewer/state/edit.h"

#include <string.h>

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

bool sr_edit_same_strengths(const sr_edit *a, const sr_edit *b)
{
    return a->settings.denoise == b->settings.denoise &&
           sr_edit_sharpening(a) == sr_edit_sharpening(b);
}

sr_change sr_edit_change(const sr_edit *a, const sr_edit *b)
{
    const superres_settings *s = &a->settings, *t = &b->settings;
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
        s->saturation != t->saturation || !same_balance(s, t) || !same_tone(s, t))
        return SR_CHANGE_LOOK;
    if (s->scale != t->scale || memcmp(&s->crop, &t->crop, sizeof s->crop) != 0)
        return SR_CHANGE_FRAMING;
    return SR_CHANGE_NONE;
}

void sr_edit_forget_frames(sr_edit *edit)
{
    memset(edit->switched_off, 0, sizeof edit->switched_off);
    edit->settings.reference = SUPERRES_AUTO;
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

void sr_history_start(sr_history *history, const sr_edit *edit)
{
    history->steps[0] = *edit;
    history->count = 1;
    history->current = 0;
}

void sr_history_record(sr_history *history, const sr_edit *edit)
{
    if (sr_edit_change(&history->steps[history->current], edit) == SR_CHANGE_NONE)
        return;
    if (history->current == SR_HISTORY_STEPS - 1)
        memmove(history->steps, history->steps + 1, (SR_HISTORY_STEPS - 1) * sizeof *edit);
    else
        history->current++;
    history->steps[history->current] = *edit;
    history->count = history->current + 1;
}

bool sr_history_can_move(const sr_history *history, int direction)
{
    return history->current + direction >= 0 && history->current + direction < history->count;
}

void sr_history_move(sr_history *history, int direction, sr_edit *edit)
{
    if (sr_history_can_move(history, direction))
        history->current += direction;
    *edit = history->steps[history->current];
}
