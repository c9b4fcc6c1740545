/* A list of blocks of memory, in which any address finds its own. */
#ifndef SR_BACKEND_BLOCKS_H
#define SR_BACKEND_BLOCKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sr_listed_block {
    uintptr_t start;
    size_t bytes;
    void *handle; /* the driver's, if it has one */
    struct sr_listed_block *next;
} sr_listed_block;

/* False when memory runs out. */
bool sr_list_block(sr_listed_block **list, uintptr_t start, size_t bytes, void *handle);

/* NULL if no block holds the address. */
const sr_listed_block *sr_find_block(const sr_listed_block *list, uintptr_t address);

/* `block` is one of the list's. */
void sr_forget_block(sr_listed_block **list, const sr_listed_block *block);

#endif
