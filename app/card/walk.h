/* The folders of a card. */
#ifndef SR_CARD_WALK_H
#define SR_CARD_WALK_H

#include <stdbool.h>

/* Calls `visit` with `root` and each folder below it, until that gives false. Passes over hidden
 * folders, those that systems keep for themselves, and `left_out`, which may be NULL.
 * Follows links, but meets each folder once, and by its own name if it can. False when memory runs
 * out. */
bool sr_walk_folders(const char *root, const char *left_out,
                     bool (*visit)(void *user, const char *folder), void *user);

#endif
