#include "viewer/state/paths.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

/* `endings` has a space before and after each. */
static bool ends_in_one_of(const char *path, const char *endings)
{
    const char *dot = strrchr(path, '.');
    char word[8];
    if (!dot || snprintf(word, sizeof word, " %s ", dot + 1) >= (int)sizeof word)
        return false;
    for (char *at = word; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return strstr(endings, word) != NULL;
}

bool sr_is_named_as_video(const char *path)
{
    return ends_in_one_of(path, " 3gp avi m4v mkv mov mp4 webm ");
}

bool sr_is_named_as_input(const char *path)
{
    return sr_is_named_as_video(path) ||
           ends_in_one_of(path, " 3fr arw avif cr2 cr3 crw dcr dng erf fff heic heif hif iiq jpe "
                                "jpeg jpg kdc mef mos mrw nef nrw orf ori pef png raf raw rw2 rwl "
                                "sr2 srf srw tif tiff x3f ");
}
