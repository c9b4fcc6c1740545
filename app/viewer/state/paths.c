#include "viewer/state/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool sr_path_list_add(sr_path_list *list, const char *path)
{
    char **items = (char **)realloc((void *)list->items, (list->count + 1U) * sizeof *items);
    if (!items)
        return false;
    list->items = items;
    items[list->count] = strdup(path);
    if (!items[list->count])
        return false;
    list->count++;
    return true;
}

void sr_path_list_clear(sr_path_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->items[i]);
    free((void *)list->items);
    *list = (sr_path_list){0};
}

const char *sr_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void sr_join_path(const char *folder, const char *name, char path[SR_PATH_BYTES])
{
    const bool needs_slash = *folder && *name && *sr_file_name(folder);
    if (snprintf(path, SR_PATH_BYTES, "%s%s%s", folder, needs_slash ? "/" : "", name) >=
        SR_PATH_BYTES)
        path[0] = '\0';
}

void sr_resolve_path(const char *folder, const char *typed, char path[SR_PATH_BYTES])
{
    const char *home = getenv("HOME");
    if (home && typed[0] == '~' && (!typed[1] || typed[1] == '/')) {
        folder = home;
        typed += typed[1] ? 2 : 1;
    } else if (typed[0] == '/') {
        folder = "";
    }
    sr_join_path(folder, typed, path);
}

void sr_full_path(const char *typed, char path[SR_PATH_BYTES])
{
    char *here = realpath(".", NULL);
    sr_resolve_path(here ? here : "", typed, path);
    char *plain = realpath(path, NULL);
    if (plain)
        sr_resolve_path("", plain, path);
    free(plain);
    free(here);
}
