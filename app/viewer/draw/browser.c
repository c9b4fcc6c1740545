#include "viewer/draw/browser.h"

#include <string.h>

static void draw_row(const sr_painter *painter, sr_box row, const char *name, bool is_folder,
                     bool is_chosen)
{
    if (is_chosen)
        sr_paint_rounded(painter, row, SR_CORNER_RADIUS, SR_INK_ACCENT);
    const sr_point icon = sr_box_centre(sr_cut_left(&row, 32));
    if (is_folder) {
        sr_paint_rounded(painter, (sr_box){icon.x - 8, icon.y - 7, 8, 6}, 2, SR_INK_FOCUS);
        sr_paint_rounded(painter, (sr_box){icon.x - 8, icon.y - 4, 16, 11}, 2, SR_INK_FOCUS);
    } else {
        sr_paint_outline(painter, sr_box_around(icon, 11, 14), 2, 1, SR_INK_QUIET);
    }
    sr_paint_text(painter, row,
                  (sr_style){SR_FONT_BODY, is_chosen ? SR_INK_WHITE : SR_INK_TEXT, SR_LEFT}, name);
}

void sr_draw_entry(const sr_painter *painter, const sr_view *view, const sr_widget *widget)
{
    const sr_browser *browser = &view->state->browser;
    const int i = widget->index;
    draw_row(painter, widget->box, sr_path_name(browser->entries.paths[i]),
             i < browser->folder_count, browser->list.chosen[i]);
}

void sr_draw_place(const sr_painter *painter, const sr_view *view, const sr_widget *widget)
{
    const sr_browser *browser = &view->state->browser;
    const char *path = browser->places.paths[widget->index], *name = sr_path_name(path);
    draw_row(painter, widget->box, *name ? name : path, true, strcmp(path, browser->folder) == 0);
}

void sr_draw_preset(const sr_painter *painter, const sr_view *view, const sr_widget *widget)
{
    const sr_presets *presets = &view->state->presets;
    draw_row(painter, widget->box, presets->names.paths[widget->index], false,
             presets->list.chosen[widget->index]);
}

void sr_draw_scroll_bar(const sr_painter *painter, const sr_list *list, sr_box box)
{
    const sr_box track = sr_box_inset(box, 6, 4);
    const int rows = sr_list_row_count(list);
    sr_box thumb = track;
    thumb.height = fmax(track.height * list->rows / rows, 24);
    thumb.y += (track.height - thumb.height) * list->first_row / (rows - list->rows);
    sr_paint_rounded(painter, track, 4, SR_INK_GRID);
    sr_paint_rounded(painter, thumb, 4, SR_INK_DISABLED);
}
