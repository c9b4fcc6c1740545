#include <dirent.h>
#include <errno.h>
#include <mntent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "os/native.h"

bool sr_native_list(const char *folder, sr_listing *listing)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return false;
    const struct dirent *entry;
    do {
        errno = 0;
        entry = readdir(stream);
    } while (entry && (entry->d_name[0] == '.' ||
                       sr_listing_add(listing, sr_path_join(folder, entry->d_name))));
    const int code = errno;
    closedir(stream);
    errno = code;
    return code == 0;
}

bool sr_native_make_folder(const char *path)
{
    return mkdir(path, ACCESSPERMS) == 0;
}

char *sr_home_folder(void)
{
    const char *home = getenv("HOME");
    return home && *home ? strdup(home) : NULL;
}

char *sr_cache_folder(void)
{
    const char *chosen = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (chosen && *chosen == '/')
        return strdup(chosen);
    return home && *home ? sr_path_join(home, ".cache") : NULL;
}

void sr_list_volumes(sr_listing *listing)
{
    static const char *const places[] = {"/media/", "/run/media/", "/mnt/"};
    *listing = (sr_listing){0};
    FILE *mounts = setmntent("/proc/self/mounts", "re");
    if (!mounts)
        return;
    char line[4096];
    for (struct mntent mount; getmntent_r(mounts, &mount, line, sizeof line);)
        for (size_t i = 0; i < sizeof places / sizeof *places; i++)
            if (strncmp(mount.mnt_dir, places[i], strlen(places[i])) == 0)
                sr_listing_add(listing, strdup(mount.mnt_dir));
    endmntent(mounts);
}
