#include "viewer/state/list.h"

#include <stdlib.h>
#include <string.h>

#include "viewer/state/geometry.h"

bool sr_list_start(sr_list *list, int capacity)
{
    *list = (sr_list){.chosen = calloc((size_t)capacity + 1, sizeof(bool)),
                      .cursor = -1,
                      .anchor = -1,
                      .columns = 1,
                      .rows = 1};
    return list->chosen != NULL;
}

void sr_list_clear(sr_list *list)
{
    free(list->chosen);
    *list = (sr_list){.cursor = -1, .anchor = -1, .columns = 1, .rows = 1};
}

void sr_list_insert(sr_list *list, int index)
{
    memmove(list->chosen + index + 1, list->chosen + index, (size_t)(list->count++ - index));
    list->chosen[index] = false;
    list->cursor += list->cursor >= index;
    list->anchor += list->anchor >= index;
}

/* Places count along the rows, the empty ones before the second part too. */
static int empty_places(const sr_list *list)
{
    return (list->columns - list->second_part % list->columns) % list->columns;
}

static int place_of(const sr_list *list, int index)
{
    return index < list->second_part ? index : index + empty_places(list);
}

static int item_up_to(const sr_list *list, int place)
{
    if (place >= list->second_part)
        place = (int)fmax(place - empty_places(list), list->second_part - 1);
    return (int)sr_within(place, 0, list->count - 1);
}

void sr_list_pick(sr_list *list, int index, sr_pick how)
{
    if (index < 0 || index >= list->count)
        return;
    if (how != SR_PICK_RANGE || list->anchor < 0)
        list->anchor = index;
    if (how == SR_PICK_TOGGLE)
        list->chosen[index] = !list->chosen[index];
    else
        for (int i = 0; i < list->count; i++)
            list->chosen[i] = i >= fmin(index, list->anchor) && i <= fmax(index, list->anchor);
    list->cursor = index;
    const int row = place_of(list, index) / list->columns;
    list->first_row = (int)sr_within(list->first_row, row - list->rows + 1, row);
}

void sr_list_step(sr_list *list, int across, int down, sr_pick how)
{
    const int place = place_of(list, list->cursor) + down * list->columns;
    const int index = list->cursor < 0 ? 0 : item_up_to(list, place) + across;
    sr_list_pick(list, (int)sr_within(index, 0, list->count - 1), how);
}

void sr_list_pick_all(sr_list *list)
{
    for (int i = 0; i < list->count; i++)
        list->chosen[i] = true;
}

int sr_list_chosen_count(const sr_list *list)
{
    int count = 0;
    for (int i = 0; i < list->count; i++)
        count += list->chosen[i];
    return count;
}

void sr_list_fit(sr_list *list, int columns, int rows)
{
    list->columns = columns;
    list->rows = rows;
    list->first_row = (int)fmax(fmin(list->first_row, sr_list_row_count(list) - rows), 0);
}

int sr_list_row_count(const sr_list *list)
{
    return list->count ? place_of(list, list->count - 1) / list->columns + 1 : 0;
}

int sr_list_item_at(const sr_list *list, int column, int row)
{
    const int place = row * list->columns + column, index = item_up_to(list, place);
    return list->count && place_of(list, index) == place ? index : -1;
}
