/* Shared libraries that are loaded at run time. */
#ifndef SR_OS_LIBRARY_H
#define SR_OS_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>

/* `name` is a path, or a name to find on the loader's path. The library stays for the rest of the
 * process, since drivers keep threads of their own. On failure gives NULL, and `reason` is the
 * loader's message until this thread's next call. */
void *sr_library_open(const char *name, const char **reason);

/* Sets the function pointer at `function`; to NULL, and gives false, when there is no such name. */
bool sr_library_bind(void *library, const char *name, void *function);

/* The library's file, with links resolved; empty if that cannot be told. */
void sr_library_path(void *library, char *path, size_t size);

#endif
