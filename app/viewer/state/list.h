/* Items in rows that scroll, and which of them are chosen: of a folder, or of a card. */
#ifndef SR_VIEWER_STATE_LIST_H
#define SR_VIEWER_STATE_LIST_H

#include <stdbool.h>

typedef enum { SR_PICK_ONE, SR_PICK_TOGGLE, SR_PICK_RANGE } sr_pick;

typedef struct {
    int count;
    bool *chosen;       /* owned */
    int cursor, anchor; /* picked last, and where a range begins; -1 before the first pick */
    int second_part;    /* the item that begins a row of its own; 0 for none */
    int columns, rows;  /* that there is room for */
    int first_row;
} sr_list;

/* An empty list that can grow to `capacity` items. False when memory runs out. */
bool sr_list_start(sr_list *list, int capacity);
void sr_list_clear(sr_list *list);

void sr_list_insert(sr_list *list, int index);

/* Both scroll to the item picked. */
void sr_list_pick(sr_list *list, int index, sr_pick how);
void sr_list_step(sr_list *list, int across, int down, sr_pick how);

void sr_list_pick_all(sr_list *list);
int sr_list_chosen_count(const sr_list *list);

/* Takes the room that it gets, and keeps `first_row` within the rows. */
void sr_list_fit(sr_list *list, int columns, int rows);
int sr_list_row_count(const sr_list *list);

/* -1 where there is none. */
int sr_list_item_at(const sr_list *list, int column, int row);

#endif
