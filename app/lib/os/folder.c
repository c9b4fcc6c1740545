#include "os/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/status.h"
#include "os/native.h"

bool sr_listing_add(sr_listing *listing, char *path)
{
    const size_t bytes = (listing->count + 1U) * sizeof *listing->paths;
    char **grown = path ? (char **)realloc((void *)listing->paths, bytes) : NULL;
    if (!grown) {
        free(path);
        errno = ENOMEM;
        return false;
    }
    listing->paths = grown;
    grown[listing->count++] = path;
    return true;
}

void sr_listing_free(sr_listing *listing)
{
    for (int i = 0; i < listing->count; i++)
        free(listing->paths[i]);
    free((void *)listing->paths);
    *listing = (sr_listing){0};
}

static int by_name(const void *first, const void *second)
{
    const char *a = *(char *const *)first, *b = *(char *const *)second;
    const int order = strcasecmp(a, b);
    return order ? order : strcmp(a, b);
}

superres_status sr_list_folder(const char *folder, sr_listing *listing, superres_error *error)
{
    *listing = (sr_listing){0};
    if (!sr_native_list(folder, listing)) {
        const int code = errno;
        sr_listing_free(listing);
        return sr_fail(error, code == ENOMEM ? SUPERRES_ERROR_MEMORY : SUPERRES_ERROR_INPUT,
                       "cannot be listed: %s", sr_error_text(code));
    }
    if (listing->count > 1)
        qsort((void *)listing->paths, (size_t)listing->count, sizeof *listing->paths, by_name);
    return SUPERRES_OK;
}

static bool make_with_parents(const char *folder)
{
    char *part = strdup(folder);
    if (!part)
        return false;
    for (char *at = part + sr_path_root_length(part); *at; at++) {
        if (!sr_is_separator(*at))
            continue;
        *at = '\0';
        sr_native_make_folder(part); /* a parent that cannot be made shows below */
        *at = sr_separators[0];
    }
    free(part);
    return sr_path_exists(folder) || sr_native_make_folder(folder) || errno == EEXIST;
}

superres_status sr_make_folder(const char *folder, superres_error *error)
{
    if (!make_with_parents(folder))
        return sr_fail(error, SUPERRES_ERROR_OUTPUT, "cannot make the folder %s: %s", folder,
                       sr_error_text(errno));
    if (!sr_path_is_folder(folder))
        return sr_fail(error, SUPERRES_ERROR_OUTPUT,
                       "%s exists and is not a folder; choose another name", folder);
    if (!sr_path_is_writable(folder))
        return sr_fail(error, SUPERRES_ERROR_OUTPUT, "cannot write in %s: %s", folder,
                       sr_error_text(errno));
    return SUPERRES_OK;
}

bool sr_could_make_folder(const char *folder)
{
    sr_file_identity identity;
    if (sr_file_identify(folder, &identity))
        return identity.is_folder && sr_path_is_writable(folder);
    char *parent = errno == ENOENT ? sr_path_folder(folder) : NULL;
    const bool could = parent && strcmp(parent, folder) != 0 && sr_could_make_folder(parent);
    free(parent);
    return could;
}
