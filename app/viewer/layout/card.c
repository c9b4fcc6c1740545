#include "viewer/layout/card.h"

#include "viewer/layout/rows.h"

enum {
    CELL_WIDTH = 180,
    CELL_HEIGHT = 140,
    HEADING_HEIGHT = 30,
    MOST_COLUMNS = 16,
    MOST_ROWS = 12
};

void sr_layout_card_buttons(sr_layout *layout, sr_box row)
{
    sr_add_button_at_end(layout, &row, "Merge all…", SR_ACTION_ASK_MERGE_ALL);
    sr_add_button_at_end(layout, &row, "Merge chosen…", SR_ACTION_ASK_MERGE_CHOSEN);
    sr_cut_left(&row, SR_GAP);
    sr_add_button(layout, &row, "View burst", SR_ACTION_OPEN_BURST);
    sr_add_button(layout, &row, "Join", SR_ACTION_JOIN_GROUPS);
}

void sr_layout_card(sr_state *state, sr_layout *layout)
{
    sr_list *list = &state->overview.list;
    sr_box room = layout->canvas;
    const sr_box bar = sr_cut_right(&room, SR_SCROLL_BAR_WIDTH);
    sr_cut_left(&room, SR_MARGIN);
    const double height = room.height - 2 * HEADING_HEIGHT;
    sr_list_fit(list, (int)fmin(room.width / CELL_WIDTH, MOST_COLUMNS),
                (int)fmin(height / CELL_HEIGHT, MOST_ROWS));
    if (sr_state_list(state) == list)
        sr_add_scroll_bar(layout, list, bar);

    for (int row = list->first_row; row < list->first_row + list->rows; row++) {
        const int first = sr_list_item_at(list, 0, row);
        if (first < 0)
            break;
        if (row == list->first_row || first == list->second_part)
            *(first < list->second_part ? &layout->bursts_heading : &layout->singles_heading) =
                sr_cut_top(&room, HEADING_HEIGHT);
        sr_box line = sr_cut_top(&room, floor(height / list->rows));
        sr_cut_bottom(&line, SR_GAP);
        for (int column = 0; column < list->columns; column++) {
            sr_box cell = sr_cut_left(&line, floor(room.width / list->columns));
            sr_cut_right(&cell, SR_GAP);
            const int item = sr_list_item_at(list, column, row);
            if (item >= 0)
                sr_add_widget(layout,
                              (sr_widget){.kind = SR_WIDGET_GROUP, .box = cell, .index = item});
        }
    }
}
