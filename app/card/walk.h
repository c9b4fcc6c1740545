/* The folders of a card. */
#ifndef SR_CARD_WALK_H
#define SR_CARD_WALK_H

#include <stdbool.h>
#include <stddef.h>

/* Calls `visit` with `root` and each folder below it, until that gives false. Passes over hidden
 * folders, those that systems keep for themselves, and `left_out`, of which any may be NULL.
 * Follows links, but meets each folder once, and by its own name if it can. False when memory runs
 * out. */
bool sr_walk_folders(const char *root, const char *const *left_out, size_t left_out_count,
                     bool (*visit)(void *user, const char *folder), void *user);

#endif
