#include "viewer/draw/draw.h"

#include <stdio.h>

#include "viewer/draw/canvas.h"
#include "viewer/draw/card.h"
#include "viewer/draw/dialogs.h"
#include "viewer/draw/status_bar.h"
#include "viewer/draw/widgets.h"

static void draw_bar(const sr_painter *painter, sr_box box)
{
    sr_paint_box(painter, box, SR_INK_PANEL);
    sr_paint_outline(painter, sr_box_inset(box, -0.5, -0.5), 0, 1, SR_INK_RULE);
}

static void draw_strip_summary(const sr_painter *painter, const sr_view *view)
{
    const sr_state *state = view->state;
    const int count = sr_state_frame_count(state);
    double worth = 0;
    for (int i = 0; i < count; i++)
        worth += sr_edit_frame_is_on(&state->edit, i) ? state->roll.frames[i].found.worth.worth : 0;
    char text[64];
    if (worth > 0)
        snprintf(text, sizeof text, "%.1f frames' worth of %d", worth, count);
    else
        snprintf(text, sizeof text, "%d of %d frames", sr_state_frames_on(state), count);
    sr_paint_text(painter, view->layout->strip_summary,
                  (sr_style){SR_FONT_BODY, SR_INK_QUIET, SR_RIGHT}, text);
}

static void draw_invitation(const sr_painter *painter, sr_box box)
{
    sr_paint_outline(painter, box, 14, 1.5, SR_INK_TRACK);
    sr_cut_top(&box, 40);
    sr_paint_text(painter, sr_cut_top(&box, 48), (sr_style){SR_FONT_LARGE, SR_INK_TEXT, SR_CENTRE},
                  "Drop a burst or a card here");
    sr_paint_text(painter, sr_cut_top(&box, 32), (sr_style){SR_FONT_BODY, SR_INK_QUIET, SR_CENTRE},
                  "A folder, several photos of one scene, or a video clip");
}

static void draw_banner(const sr_painter *painter, const sr_banner *banner, sr_box room)
{
    enum { PADDING = 12, HINT_HEIGHT = 20, FRAME_HEIGHT = HINT_HEIGHT + 2 * PADDING };
    const double text_height =
        fmin(sr_paragraph_height(painter, room.width - 2 * PADDING, SR_FONT_BODY, banner->text),
             room.height - FRAME_HEIGHT);
    const sr_box box = sr_cut_top(&room, text_height + FRAME_HEIGHT);
    sr_paint_rounded(painter, box, 6, banner->is_error ? SR_INK_ERROR : SR_INK_WARNING);
    sr_box inner = sr_box_inset(box, PADDING, PADDING);
    sr_paint_paragraph(painter, sr_cut_top(&inner, text_height),
                       (sr_style){SR_FONT_BODY, SR_INK_WHITE, SR_LEFT}, banner->text);
    sr_paint_text(painter, inner, (sr_style){SR_FONT_SMALL, SR_INK_TEXT, SR_RIGHT},
                  "Esc or a click dismisses this");
}

static void draw_parts(const sr_painter *painter, const sr_view *view)
{
    const sr_state *state = view->state;
    const sr_layout *layout = view->layout;
    sr_draw_canvas(painter, view);
    if (!sr_box_is_empty(layout->invitation))
        draw_invitation(painter, layout->invitation);

    const sr_box bars[] = {layout->clip_bar, layout->filmstrip, layout->panel, layout->toolbar,
                           layout->status_bar};
    for (int i = 0; i < SR_COUNT(bars); i++)
        if (!sr_box_is_empty(bars[i]))
            draw_bar(painter, bars[i]);
    if (state->shows_card)
        sr_draw_card_text(painter, view);
    else
        draw_strip_summary(painter, view);
    sr_draw_status_bar(painter, view);

    for (int i = 0; i < layout->first_of_dialog; i++)
        sr_draw_widget(painter, view, &layout->widgets[i]);
    if (state->banner.text[0])
        draw_banner(painter, &state->banner, layout->banner);
    if (state->dialog)
        sr_draw_dialog(painter, view);
    for (int i = layout->first_of_dialog; i < layout->widget_count; i++)
        sr_draw_widget(painter, view, &layout->widgets[i]);
}

void sr_draw_window(const sr_painter *painter, const sr_view *view)
{
    sr_lock(&view->gallery->lock);
    if (view->covers)
        sr_lock(&view->covers->servant.lock);
    draw_parts(painter, view);
    if (view->covers)
        sr_unlock(&view->covers->servant.lock);
    sr_unlock(&view->gallery->lock);
}
