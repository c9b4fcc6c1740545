#include "base/probe.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

sr_path_state sr_probe_path(const char *path)
{
    if (access(path, R_OK | W_OK) == 0)
        return SR_PATH_WRITABLE;
    return errno == ENOENT ? SR_PATH_MISSING : SR_PATH_DENIED;
}

bool sr_probe_folder_writable(const char *path)
{
    /* A final slash makes a plain file fail. */
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s/", path[0] == '/' ? "" : "./", path);
    for (char *slash; (slash = strrchr(folder, '/')); *slash = '\0') {
        slash[1] = '\0';
        const sr_path_state state = sr_probe_path(folder);
        if (state != SR_PATH_MISSING)
            return state == SR_PATH_WRITABLE;
    }
    return false;
}

void sr_probe_first_line(const char *path, char *line, size_t size)
{
    FILE *file = fopen(path, "re");
    const bool read = file && fgets(line, (int)size, file);
    line[read ? strcspn(line, "\n") : 0] = '\0';
    if (file)
        fclose(file);
}
