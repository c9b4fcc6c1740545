#include "backend/blocks.h"

#include <stdlib.h>

bool sr_list_block(sr_listed_block **list, uintptr_t start, size_t bytes, void *handle)
{
    sr_listed_block *block = malloc(sizeof *block);
    if (!block)
        return false;
    *block = (sr_listed_block){start, bytes, handle, *list};
    *list = block;
    return true;
}

const sr_listed_block *sr_find_block(const sr_listed_block *list, uintptr_t address)
{
    while (list && address - list->start >= list->bytes)
        list = list->next;
    return list;
}

void sr_forget_block(sr_listed_block **list, const sr_listed_block *block)
{
    while (*list != block)
        list = &(*list)->next;
    sr_listed_block *found = *list;
    *list = found->next;
    free(found);
}
