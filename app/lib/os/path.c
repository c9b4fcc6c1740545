#include "os/path.h"

#include <stdlib.h>
#include <string.h>

bool sr_is_separator(char character)
{
    return character && strchr(sr_separators, character);
}

const char *sr_path_name(const char *path)
{
    const char *first = path + sr_path_root_length(path), *name = first + strlen(first);
    while (name > first && !sr_is_separator(name[-1]))
        name--;
    return name;
}

char *sr_path_join(const char *folder, const char *name)
{
    char *path;
    const size_t length = strlen(folder);
    const bool is_bare_drive = length == 2 && folder[1] == ':' && sr_path_root_length(folder) == 2;
    const int separators = length > 0 && !sr_is_separator(folder[length - 1]) && !is_bare_drive;
    return asprintf(&path, "%s%.*s%s", folder, separators, sr_separators, name) < 0 ? NULL : path;
}

char *sr_sidecar_path(const char *picture, int index)
{
    const char *dot = index < 2 ? strrchr(sr_path_name(picture), '.') : NULL;
    const size_t stem = dot ? (size_t)(dot - picture) : strlen(picture);
    char *path;
    return asprintf(&path, "%.*s.%s", (int)stem, picture, index % 2 ? "xmp" : "XMP") < 0 ? NULL
                                                                                         : path;
}

char *sr_path_folder(const char *path)
{
    const size_t root = sr_path_root_length(path);
    size_t length = (size_t)(sr_path_name(path) - path);
    while (length > root && sr_is_separator(path[length - 1]))
        length--;
    return length ? strndup(path, length) : strdup(".");
}

bool sr_path_exists(const char *path)
{
    sr_file_identity identity;
    return sr_file_identify(path, &identity);
}

bool sr_path_is_folder(const char *path)
{
    sr_file_identity identity;
    return sr_file_identify(path, &identity) && identity.is_folder;
}

bool sr_is_same_file(const sr_file_identity *a, const sr_file_identity *b)
{
    return a->device == b->device && a->inode == b->inode;
}

void sr_read_first_line(const char *path, char *line, size_t size)
{
    FILE *file = sr_stream_open(path);
    const bool read = file && fgets(line, (int)size, file);
    line[read ? strcspn(line, "\n") : 0] = '\0';
    if (file)
        fclose(file);
}
