/* Another program, run without a shell, whose output is read. Neither it nor anything that it
 * starts outlives this process. */
#ifndef SR_OS_CHILD_H
#define SR_OS_CHILD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sr_child sr_child;

/* `words` end with NULL; the first is sought on the PATH, and never in the working folder unless
 * that says so. `input` is all that the child can read. NULL on failure, with errno set. */
sr_child *sr_child_start(const char *const *words, const void *input, size_t input_size);

/* Gives the bytes read, 0 once the child has ended, or -1 if neither came within `wait_ms`. */
int64_t sr_child_read(sr_child *child, void *to, size_t bytes, int wait_ms);

/* Kills the child if it still runs, and frees it. Gives whether it had ended with status 0, and in
 * `complaint` the start of its standard error. */
bool sr_child_end(sr_child *child, char *complaint, size_t size);

#endif
