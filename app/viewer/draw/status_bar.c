#include "viewer/draw/status_bar.h"

#include <stdio.h>

#include "viewer/state/controls.h"

enum { SUMMARY_WIDTH = 160, BAR_WIDTH = 90, TEXT_BYTES = 512 };

static void describe_layer(const sr_state *state, sr_subject_kind layer, const float *v, char *text,
                           size_t size)
{
    const sr_point flow =
        sr_upright_direction((sr_point){v[0], v[1]}, state->roll.shape.orientation);
    if (layer == SR_SUBJECT_FLOW)
        snprintf(text, size, "flow %+.2f, %+.2f px", flow.x, flow.y);
    else if (layer == SR_SUBJECT_MASK)
        snprintf(text, size, "weight of frame %d: %.0f%%", state->frame + 1, 100 * v[0]);
    else if (layer == SR_SUBJECT_SAMPLES)
        snprintf(text, size, "samples %.1f  %.1f  %.1f", v[0], v[1], v[2]);
    else if (layer == SR_SUBJECT_STEERING)
        snprintf(text, size, "xx %.3g  xy %.3g  yy %.3g", v[0], v[1], v[2]);
    else if (v[0] + v[1] + v[2] > 0)
        snprintf(text, size, "clipped:%s%s%s", v[0] > 0 ? " red" : "", v[1] > 0 ? " green" : "",
                 v[2] > 0 ? " blue" : "");
    else
        snprintf(text, size, "not clipped");
}

/* The position is in pixels of the result as it would be saved. */
static bool describe_pixel(const sr_view *view, char *text)
{
    const sr_state *state = view->state;
    const sr_pane *pane = sr_layout_pane_at(view->layout, state->pointer);
    if (!pane)
        return false;
    const sr_point at = sr_viewport_to_picture(&pane->viewport, state->pointer);
    const sr_box bounds = pane->viewport.bounds;
    const double density = sr_view_density(view), scale = pane->viewport.scale;
    sr_sample pixel, layer;
    if (!sr_box_contains(bounds, at) ||
        !sr_gallery_sample(view->gallery, pane->subject, at, density, &pixel))
        return false;

    char more[96];
    if (sr_gallery_sample(view->gallery, pane->layer, at, density, &layer))
        describe_layer(state, pane->layer.kind, layer.values, more, sizeof more);
    else
        snprintf(more, sizeof more, "camera %.4f  %.4f  %.4f", pixel.values[0], pixel.values[1],
                 pixel.values[2]);
    snprintf(text, TEXT_BYTES, "x %d  y %d      R %d  G %d  B %d      %s",
             (int)((at.x - bounds.x) * scale), (int)((at.y - bounds.y) * scale), pixel.rgba[0],
             pixel.rgba[1], pixel.rgba[2], more);
    return true;
}

static void describe_frame(const sr_state *state, int index, char *text)
{
    const sr_roll_frame *frame = &state->roll.frames[index];
    char iso[32] = "", motion[96] = "";
    if (frame->iso > 0)
        snprintf(iso, sizeof iso, "      ISO %.0f", frame->iso);
    const sr_point shift =
        sr_upright_direction((sr_point){frame->found.report.shift_x, frame->found.report.shift_y},
                             state->roll.shape.orientation);
    if (frame->found.report.size)
        snprintf(motion, sizeof motion, "      shift %+.2f, %+.2f px      roll %+.2f°", shift.x,
                 shift.y, frame->found.report.roll);
    snprintf(text, TEXT_BYTES, "%s%s%s", sr_path_name(state->roll.files.paths[index]), iso, motion);
}

/* NULL if there is nothing to say. */
static const char *describe_pointed(const sr_view *view, char *buffer)
{
    const sr_widget *widget = sr_layout_widget_at(view->layout, view->state->pointer);
    if (!widget)
        return describe_pixel(view, buffer) ? buffer : NULL;
    if (widget->kind == SR_WIDGET_FRAME_SWITCH || widget->kind == SR_WIDGET_SHOT_SWITCH)
        return "Leave this frame out, or take it back";
    const sr_shot *shot = sr_layout_shot_of(view->state, widget);
    if (shot)
        return shot->problem ? shot->problem : shot->relative;
    if (widget->kind == SR_WIDGET_FRAME) {
        describe_frame(view->state, widget->index, buffer);
        return buffer;
    }
    if (widget->action >= SR_ACTION_DARK && widget->action <= SR_ACTION_BIAS &&
        sr_action_is_on(view->state, widget->action)) {
        const sr_listing *files =
            &view->state->edit.calibration[widget->action - SR_ACTION_DARK]->files;
        snprintf(buffer, TEXT_BYTES, "Stop using %s%s", files->paths[0],
                 files->count > 1 ? " and the others" : "");
        return buffer;
    }
    return widget->control ? sr_control_spec_of(widget->control)->hint
                           : sr_action_hint(widget->action);
}

static void draw_progress(const sr_painter *painter, const sr_state *state, sr_box box)
{
    const sr_style style = {SR_FONT_BODY, SR_INK_QUIET, SR_RIGHT};
    const sr_activity progress = sr_state_activity(state);
    if (!progress.activity[0]) {
        sr_paint_text(painter, box, style, state->paused ? "Stopped" : "");
        return;
    }
    sr_box bar = sr_box_around(sr_box_centre(sr_cut_right(&box, BAR_WIDTH)), BAR_WIDTH, 6);
    sr_paint_rounded(painter, bar, 3, SR_INK_TRACK);
    bar.width = fmax(bar.height, bar.width * sr_within(progress.fraction, 0, 1));
    sr_paint_rounded(painter, bar, 3, SR_INK_FOCUS);
    sr_cut_right(&box, 8);
    sr_paint_text(painter, box, style, progress.activity);
}

void sr_draw_status_bar(const sr_painter *painter, const sr_view *view)
{
    const sr_state *state = view->state;
    sr_box row = view->layout->status_text;
    char text[TEXT_BYTES];
    if (sr_state_frame_count(state)) {
        const sr_box crop = sr_state_crop(state);
        const double scale = state->edit.settings.scale;
        snprintf(text, sizeof text, "%.0f%%    %.0f × %.0f",
                 100 * sr_viewport_zoom(&state->viewport), round(crop.width * scale),
                 round(crop.height * scale));
        sr_paint_text(painter, sr_cut_left(&row, SUMMARY_WIDTH),
                      (sr_style){SR_FONT_BODY, SR_INK_TEXT, SR_LEFT}, text);
    }
    const char *pointed = describe_pointed(view, text);
    if (pointed) {
        sr_paint_text(painter, row, (sr_style){SR_FONT_BODY, SR_INK_QUIET, SR_LEFT}, pointed);
        sr_cut_left(&row, sr_text_width(painter, SR_FONT_BODY, pointed) + 24);
    }
    /* A note takes the place that progress leaves. */
    const sr_box progress = view->layout->progress;
    if (state->note[0] && !sr_state_activity(state).activity[0])
        row.width = sr_box_right(progress) - row.x;
    else
        draw_progress(painter, state, progress);
    sr_paint_text(painter, row, (sr_style){SR_FONT_BODY, SR_INK_TEXT, SR_RIGHT}, state->note);
}
