#include "viewer/state/paths.h"

#include <stdio.h>
#include <stdlib.h>

/* Takes over `made`. */
static void keep(char *made, char path[SR_PATH_BYTES])
{
    if (!made || snprintf(path, SR_PATH_BYTES, "%s", made) >= SR_PATH_BYTES)
        path[0] = '\0';
    free(made);
}

void sr_resolve_path(const char *folder, const char *typed, char path[SR_PATH_BYTES])
{
    char *home =
        typed[0] == '~' && (!typed[1] || sr_is_separator(typed[1])) ? sr_home_folder() : NULL;
    if (home)
        keep(sr_path_join(home, typed + (typed[1] ? 2 : 1)), path);
    else
        keep(sr_path_join(sr_path_root_length(typed) ? "" : folder, typed), path);
    free(home);
}

void sr_full_path(const char *typed, char path[SR_PATH_BYTES])
{
    keep(sr_path_resolve("."), path);
    sr_resolve_path(path, typed, path);
    char *plain = sr_path_resolve(path);
    if (plain)
        keep(plain, path);
}
