/* Lists of paths, and paths as a user types them. */
#ifndef SR_VIEWER_STATE_PATHS_H
#define SR_VIEWER_STATE_PATHS_H

#include <stdbool.h>

enum { SR_PATH_BYTES = 4096 };

typedef struct {
    char **items;
    int count;
} sr_path_list;

/* Appends a copy; false when memory runs out. */
bool sr_path_list_add(sr_path_list *list, const char *path);
void sr_path_list_clear(sr_path_list *list);

/* The last part of a path that does not end in a slash. */
const char *sr_file_name(const char *path);

/* These three give an empty path for one that is too long. */
void sr_join_path(const char *folder, const char *name, char path[SR_PATH_BYTES]);

/* Where `typed` leads from `folder`, with a leading ~ for the home folder. */
void sr_resolve_path(const char *folder, const char *typed, char path[SR_PATH_BYTES]);

/* The same from the working folder; without links and dots, if it exists. */
void sr_full_path(const char *typed, char path[SR_PATH_BYTES]);

#endif
