#include "viewer/draw/card.h"

#include <stdio.h>
#include <time.h>

#include "viewer/draw/badge.h"
#include "viewer/draw/cell.h"

static const struct {
    const char *name;
    sr_ink ink;
} fates[] = {[SR_FATE_WAITING] = {"Waiting", SR_INK_QUIET},
             [SR_FATE_MERGING] = {"Merging", SR_INK_FOCUS},
             [SR_FATE_MERGED] = {"Merged", SR_INK_GOOD},
             [SR_FATE_ADVISED] = {"Merged, with advice", SR_INK_MARK},
             [SR_FATE_SKIPPED] = {"Done before", SR_INK_GOOD},
             [SR_FATE_FAILED] = {"Failed", SR_INK_ALERT}};

/* On the camera's clock. Empty if the shot has no time. */
static void spell_time(const sr_shot *shot, bool with_date, char text[32])
{
    const time_t seconds = (time_t)sr_within(shot->info.capture_time, 0, 1e11);
    struct tm parts;
    text[0] = '\0';
    if (seconds && gmtime_r(&seconds, &parts))
        strftime(text, 32, with_date ? "%Y-%m-%d %H:%M:%S" : "%H:%M:%S", &parts);
}

static void draw_fate(const sr_painter *painter, sr_box room, const sr_shot_note *note)
{
    if (note->fate)
        sr_draw_tag(painter, room, fates[note->fate].name, fates[note->fate].ink);
    if (note->fate != SR_FATE_MERGING)
        return;
    sr_box bar = sr_cut_bottom(&room, 5);
    sr_paint_box(painter, bar, SR_INK_SHADE);
    bar.width *= note->fraction;
    sr_paint_box(painter, bar, SR_INK_FOCUS);
}

void sr_draw_group_cell(const sr_painter *painter, const sr_view *view, const sr_widget *widget)
{
    const sr_overview *overview = &view->state->overview;
    const sr_group *group = sr_overview_group(overview, widget->index);
    const sr_shot *first = group->shots[0];
    const bool is_chosen = overview->list.chosen[widget->index];
    sr_paint_rounded(painter, widget->box, SR_CORNER_RADIUS,
                     is_chosen ? SR_INK_CHOSEN : SR_INK_PANEL);
    if (is_chosen)
        sr_paint_outline(painter, widget->box, SR_CORNER_RADIUS, 2,
                         widget->index == overview->list.cursor ? SR_INK_FOCUS : SR_INK_ACCENT);

    const int frames = sr_group_frames(group);
    int off = 0;
    for (int i = 0; i < group->count; i++)
        off += sr_overview_note(overview, group->shots[i])->is_off && !group->shots[i]->problem;
    char time[32], count[48] = "Unreadable";
    spell_time(first, true, time);
    const int seconds = (int)sr_within(round(first->seconds), 1, 1e6);
    if (first->is_clip && frames)
        snprintf(count, sizeof count, "Clip %d:%02d", seconds / 60, seconds % 60);
    else if (off)
        snprintf(count, sizeof count, "%d of %d", frames - off, frames);
    else if (frames)
        snprintf(count, sizeof count, frames == 1 ? "%d frame" : "%d frames", frames);

    sr_box room = sr_box_inset(widget->box, SR_CELL_PADDING, SR_CELL_PADDING);
    sr_draw_figures(painter, sr_cut_bottom(&room, SR_CELL_LINE), time, count,
                    frames ? SR_INK_WHITE : SR_INK_ALERT);
    sr_paint_text(painter, sr_cut_bottom(&room, SR_CELL_LINE + 4),
                  (sr_style){SR_FONT_SMALL, SR_INK_TEXT, SR_LEFT}, first->name);
    sr_paint_box(painter, room, SR_INK_WELL);
    sr_draw_thumbnail(painter, sr_covers_find(view->covers, sr_cover_of(view->state, widget)), room,
                      true);
    draw_fate(painter, room, sr_overview_note(overview, first));
}

void sr_draw_shot_cell(const sr_painter *painter, const sr_view *view, const sr_widget *widget)
{
    const sr_overview *overview = &view->state->overview;
    const sr_shot *shot = sr_layout_shot_of(view->state, widget);
    const sr_shot_note *note = sr_overview_note(overview, shot);
    sr_paint_rounded(painter, widget->box, SR_CORNER_RADIUS, SR_INK_WELL);
    if (widget->index == overview->frame)
        sr_paint_outline(painter, widget->box, SR_CORNER_RADIUS, 2, SR_INK_FOCUS);

    char text[32];
    spell_time(shot, false, text);
    sr_box room = sr_box_inset(widget->box, SR_CELL_PADDING, SR_CELL_PADDING - 1);
    sr_draw_figures(painter, sr_cut_bottom(&room, SR_CELL_LINE), text,
                    shot->problem ? "Damaged" : "", SR_INK_ALERT);
    sr_paint_text(painter, sr_cut_bottom(&room, SR_CELL_LINE + 2),
                  (sr_style){SR_FONT_SMALL, SR_INK_TEXT, SR_LEFT}, shot->name);
    sr_draw_thumbnail(painter, sr_covers_find(view->covers, sr_cover_of(view->state, widget)), room,
                      !note->is_off);
    snprintf(text, sizeof text, note->is_reference ? "%d reference" : "%d", widget->index + 1);
    sr_draw_tag(painter, room, text, note->is_reference ? SR_INK_MARK : SR_INK_WHITE);
}

/* What came of merging it, else why it is a group, or cannot be read. */
static const char *describe_group(const sr_overview *overview, const sr_group *group)
{
    const sr_shot_note *note = sr_overview_note(overview, group->shots[0]);
    if (note->fate > SR_FATE_MERGING && note->message)
        return note->message;
    return group->shots[0]->problem ? group->shots[0]->problem : group->reason;
}

static void draw_remark(const sr_painter *painter, sr_box box, const char *text)
{
    const double height =
        fmin(sr_paragraph_height(painter, box.width, SR_FONT_SMALL, text), box.height);
    sr_paint_paragraph(painter, sr_box_around(sr_box_centre(box), box.width, height),
                       (sr_style){SR_FONT_SMALL, SR_INK_QUIET, SR_LEFT}, text);
}

static void draw_panel_subject(const sr_painter *painter, sr_box box, const sr_overview *overview)
{
    const sr_group *group = sr_overview_group(overview, sr_overview_subject(overview));
    const int chosen = sr_list_chosen_count(&overview->list);
    char text[300];
    if (!group)
        return;
    snprintf(text, sizeof text, "Settings of %.255s", group->shots[0]->name);
    sr_paint_text(painter, sr_cut_top(&box, 22), (sr_style){SR_FONT_BOLD, SR_INK_TEXT, SR_LEFT},
                  text);
    snprintf(text, sizeof text, "A change goes to all %d that are chosen", chosen);
    sr_paint_text(painter, sr_cut_top(&box, 18),
                  (sr_style){SR_FONT_BODY, chosen > 1 ? SR_INK_MARK : SR_INK_QUIET, SR_LEFT},
                  chosen > 1 ? text : "Ctrl+A chooses all, to change them together");
}

void sr_draw_card_text(const sr_painter *painter, const sr_view *view)
{
    const sr_overview *overview = &view->state->overview;
    const sr_layout *layout = view->layout;
    const sr_list *list = &overview->list;
    const sr_style heading = {SR_FONT_BOLD, SR_INK_TEXT, SR_LEFT};
    char text[64];
    draw_panel_subject(painter, layout->panel_subject, overview);
    snprintf(text, sizeof text, "Bursts: %d", list->second_part);
    sr_paint_text(painter, layout->bursts_heading, heading, text);
    snprintf(text, sizeof text, "Single shots: %d", list->count - list->second_part);
    if (sr_box_is_empty(layout->singles_heading) && list->count > list->second_part)
        sr_paint_text(painter, layout->bursts_heading,
                      (sr_style){SR_FONT_BODY, SR_INK_QUIET, SR_RIGHT},
                      "Single shots are at the end");
    sr_paint_text(painter, layout->singles_heading, heading, text);

    const sr_group *group = sr_overview_group(overview, list->cursor);
    if (group)
        draw_remark(painter, sr_box_inset(layout->strip_summary, 4, 1),
                    describe_group(overview, group));
    else if (!list->count && view->state->scan_progress.activity[0])
        sr_paint_text(painter, layout->canvas, (sr_style){SR_FONT_LARGE, SR_INK_QUIET, SR_CENTRE},
                      "Looking for bursts…");
}
