/* The rows of the dialogs that choose files and presets, and the scroll bar of any list. */
#ifndef SR_VIEWER_DRAW_BROWSER_H
#define SR_VIEWER_DRAW_BROWSER_H

#include "viewer/draw/view.h"

void sr_draw_entry(const sr_painter *painter, const sr_view *view, const sr_widget *widget);
void sr_draw_place(const sr_painter *painter, const sr_view *view, const sr_widget *widget);
void sr_draw_preset(const sr_painter *painter, const sr_view *view, const sr_widget *widget);
void sr_draw_scroll_bar(const sr_painter *painter, const sr_list *list, sr_box box);

#endif
