#include "viewer/draw/canvas.h"

#include <stdio.h>

#include "viewer/draw/badge.h"
#include "viewer/draw/layer_shapes.h"
#include "viewer/draw/streak.h"

static const char *const legends[] = {
    [SR_SUBJECT_FLOW] = "Arrows: where each place lies in the selected frame",
    [SR_SUBJECT_MASK] = "Red: where the selected frame was rejected",
    [SR_SUBJECT_SAMPLES] = "Samples gathered in red, green and blue; light grey is all frames",
    [SR_SUBJECT_STEERING] = "Ellipses at the pointer: the direction and strength of smoothing",
    [SR_SUBJECT_CLIPPING] = "Red: all colours are clipped. Yellow: some are"};

static void draw_tile(const sr_painter *painter, const sr_viewport *viewport, const sr_tile *tile,
                      unsigned manner)
{
    const int level = sr_tile_shown_level(tile, viewport->magnification * viewport->density);
    if (level < 0)
        return;
    const superres_rect pixels = tile->pixels;
    const sr_box place = {pixels.x / tile->scale, pixels.y / tile->scale,
                          pixels.width / tile->scale, pixels.height / tile->scale};
    if (level == 0 && tile->scale == viewport->scale)
        manner |= SR_PLATE_CRISP;
    sr_paint_plate(painter, &tile->levels[level], sr_viewport_box_to_screen(viewport, place),
                   manner);
}

static void draw_sheet(const sr_painter *painter, const sr_view *view, const sr_pane *pane,
                       sr_subject subject)
{
    const sr_span span =
        sr_gallery_span(view->gallery, sr_viewport_seen_in(&pane->viewport, pane->box));
    for (int row = span.top; row < span.bottom; row++)
        for (int column = span.left; column < span.right; column++) {
            const sr_tile *tile = sr_gallery_shown_tile(view->gallery, subject, column, row);
            if (tile)
                draw_tile(painter, &pane->viewport, tile,
                          sr_subject_is_layer(subject) ? SR_PLATE_OVERLAY : 0);
        }
}

static void draw_crop(const sr_painter *painter, const sr_view *view, const sr_pane *pane)
{
    const sr_box crop = sr_viewport_box_to_screen(&pane->viewport, sr_state_crop(view->state));
    const sr_box whole = sr_viewport_box_to_screen(&pane->viewport, pane->viewport.bounds);
    sr_paint_surround(painter, whole, crop, SR_INK_SHADE);
    for (int third = 1; third <= 2; third++) {
        const sr_point at = sr_box_at(crop, third / 3.0, third / 3.0);
        sr_paint_box(painter, (sr_box){at.x, crop.y, 1, crop.height}, 0xFFFFFF50U);
        sr_paint_box(painter, (sr_box){crop.x, at.y, crop.width, 1}, 0xFFFFFF50U);
    }
    sr_paint_outline(painter, crop, 0, 1, SR_INK_WHITE);
    for (int down = 0; down <= 2; down++)
        for (int across = 0; across <= 2; across += down == 1 ? 2 : 1)
            sr_paint_rounded(painter,
                             sr_box_around(sr_box_at(crop, across / 2.0, down / 2.0), 8, 8), 2,
                             SR_INK_WHITE);
}

/* Whatever is not the merge, and not plainly its opponent in a comparison, is framed in colour. */
static void label_pane(const sr_painter *painter, const sr_state *state, const sr_pane *pane,
                       sr_align align)
{
    const sr_subject subject = pane->subject;
    const int reference = sr_state_reference(state);
    bool is_marked = subject.kind != SR_SUBJECT_MERGE && !state->compare;
    char name[96];
    if (subject.kind >= SR_SUBJECT_FRAME) {
        snprintf(name, sizeof name, "Frame %d alone, %s%s", subject.frame + 1,
                 subject.kind == SR_SUBJECT_FRAME ? "as shot" : "aligned",
                 state->compare ? "" : ". M goes back to the result");
        is_marked = true;
    } else if (!state->has_alignment) {
        snprintf(name, sizeof name, "One frame, not yet merged");
        is_marked = true;
    } else if (subject.kind == SR_SUBJECT_MERGE) {
        snprintf(name, sizeof name, "%s", state->compare ? "After" : "Result");
    } else if (reference == SUPERRES_AUTO) {
        snprintf(name, sizeof name, "Before: the reference alone");
    } else {
        snprintf(name, sizeof name, "Before: frame %d alone", reference + 1);
    }

    const sr_box room = sr_box_inset(pane->box, SR_BADGE_MARGIN, SR_BADGE_MARGIN);
    if (subject.kind >= SR_SUBJECT_FRAME)
        sr_draw_frame_streak(painter, state, subject.frame, room, 140);
    if (is_marked) {
        sr_paint_outline(painter, pane->box, 0, 4, SR_INK_MARK);
        sr_draw_alert_badge(painter, room, align, name);
    } else {
        sr_draw_badge(painter, room, align, name);
    }
}

static const char *instruction_for(const sr_state *state, const sr_pane *pane)
{
    if (state->tool == SR_TOOL_CROP)
        return "Drag to crop; Enter when done";
    if (state->tool == SR_TOOL_GREY)
        return "Click on something grey";
    return legends[pane->layer.kind];
}

static void draw_pane(const sr_painter *painter, const sr_view *view, const sr_pane *pane)
{
    const sr_painter in_pane = sr_paint_within(painter, pane->box);
    const sr_painter in_picture = sr_paint_within(
        &in_pane, sr_viewport_box_to_screen(&pane->viewport, pane->viewport.bounds));
    draw_sheet(&in_picture, view, pane, pane->subject);
    if (pane->layer.kind != SR_SUBJECT_NONE) {
        draw_sheet(&in_picture, view, pane, pane->layer);
        sr_draw_layer_shapes(&in_picture, view, pane);
    }
    if (view->state->tool == SR_TOOL_CROP)
        draw_crop(&in_pane, view, pane);
}

static void draw_divider(const sr_painter *painter, sr_box divider)
{
    const sr_point centre = sr_box_centre(divider);
    sr_paint_box(painter, sr_box_around(centre, 4, divider.height), 0x00000050U);
    sr_paint_box(painter, sr_box_around(centre, 2, divider.height), SR_INK_WHITE);
    sr_paint_disc(painter, centre, 13, 0x00000050U);
    sr_paint_disc(painter, centre, 12, SR_INK_WHITE);
    for (int side = -1; side <= 1; side += 2)
        for (int end = -1; end <= 1; end += 2)
            sr_paint_line(painter, (sr_point){centre.x + 7 * side, centre.y},
                          (sr_point){centre.x + 3 * side, centre.y + 4 * end}, 1.5, SR_INK_PANEL);
}

void sr_draw_canvas(const sr_painter *painter, const sr_view *view)
{
    const sr_state *state = view->state;
    const sr_layout *layout = view->layout;
    sr_paint_box(painter, state->shows_card ? state->window : layout->canvas, SR_INK_BACKDROP);
    for (int i = 0; i < layout->pane_count; i++) {
        draw_pane(painter, view, &layout->panes[i]);
        label_pane(painter, state, &layout->panes[i], i == 0 ? SR_LEFT : SR_RIGHT);
    }
    if (!layout->pane_count)
        return;

    const sr_pane *after = &layout->panes[layout->pane_count - 1];
    if (state->compare == SR_COMPARE_SPLIT)
        draw_divider(painter, layout->divider);
    else if (state->compare == SR_COMPARE_SIDE_BY_SIDE)
        sr_paint_box(painter, sr_box_around(sr_box_at(after->box, 0, 0.5), 4, after->box.height),
                     SR_INK_RULE);
    const char *instruction = instruction_for(state, after);
    sr_box room = layout->canvas;
    if (instruction)
        sr_draw_badge(painter, sr_cut_bottom(&room, SR_BADGE_HEIGHT + SR_BADGE_MARGIN), SR_CENTRE,
                      instruction);
}
