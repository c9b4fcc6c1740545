#include "os/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *sr_library_open(const char *name, const char **reason)
{
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    *reason = library ? "" : dlerror();
    return library;
}

bool sr_library_bind(void *library, const char *name, void *function)
{
    const void *address = dlsym(library, name);
    memcpy(function, (const void *)&address, sizeof address);
    return address != NULL;
}

void sr_library_path(void *library, char *path, size_t size)
{
    struct link_map *map;
    char resolved[PATH_MAX];
    const bool known =
        dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) == 0 && realpath(map->l_name, resolved);
    snprintf(path, size, "%s", known ? resolved : "");
}
