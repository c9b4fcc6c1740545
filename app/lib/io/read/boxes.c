#include "io/read/boxes.h"

enum { SHORT_HEAD = 8, LONG_HEAD = 16, MOST_BOXES = 1 << 16 };

/* Gives the size of the content; `room` is all that there is from the box's start on. */
static uint64_t take_head(sr_cursor *from, uint64_t room, char type[5])
{
    uint64_t size = sr_take_u32(from), head = SHORT_HEAD;
    for (int i = 0; i < 4; i++)
        type[i] = (char)sr_take_u8(from);
    type[4] = '\0';
    if (size == 1) {
        size = sr_take_unsigned(from, 8);
        head = LONG_HEAD;
    }
    size = size ? size : room;
    from->overrun |= size < head;
    return size - head;
}

bool sr_next_box(sr_cursor *from, sr_box *box)
{
    const uint64_t size = take_head(from, from->left, box->type);
    box->content = sr_take(from, size);
    return !from->overrun;
}

sr_cursor sr_find_box(sr_cursor among, const char *type)
{
    for (sr_box box; sr_next_box(&among, &box);)
        if (strcmp(box.type, type) == 0)
            return box.content;
    return (sr_cursor){.overrun = true};
}

bool sr_next_box_in_file(const sr_file *file, sr_box_place *box)
{
    uint8_t bytes[LONG_HEAD];
    const uint64_t room = file->identity.size - box->end;
    sr_cursor head = {.at = bytes, .left = room < LONG_HEAD ? (size_t)room : LONG_HEAD};
    if (box->count++ == MOST_BOXES ||
        sr_file_read(file, box->end, bytes, head.left, NULL) != SUPERRES_OK)
        return false;
    const uint64_t size = take_head(&head, room, box->type);
    box->content = box->end + (uint64_t)(head.at - bytes);
    box->is_cut = !sr_file_holds(file, box->content, size);
    box->end = box->is_cut ? file->identity.size : box->content + size;
    return !head.overrun;
}
