#include "os/library.h"

#include <stdlib.h>
#include <string.h>

#include "os/path.h"
#include "os/windows/win32.h"

enum { NAME_LENGTH = 1024 };

/* The libraries that it needs in turn are sought in its own folder too. */
static HMODULE open_path(const wchar_t *path)
{
    wchar_t full[NAME_LENGTH];
    if (GetFullPathNameW(path, NAME_LENGTH, full, NULL) - 1 >= NAME_LENGTH - 1)
        return NULL;
    return LoadLibraryExW(full, NULL,
                          LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

/* Beside the program, in System32, then on PATH; not in the working folder, which may be a card. */
static HMODULE open_name(const wchar_t *name)
{
    HMODULE library = LoadLibraryExW(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (library || GetLastError() != ERROR_MOD_NOT_FOUND)
        return library;
    const wchar_t *folders = _wgetenv(L"PATH");
    wchar_t path[NAME_LENGTH];
    if (folders && SearchPathW(folders, name, NULL, NAME_LENGTH, path, NULL) - 1 < NAME_LENGTH - 1)
        return open_path(path);
    SetLastError(ERROR_MOD_NOT_FOUND);
    return NULL;
}

static const char *describe(const char *name, DWORD code)
{
    static _Thread_local char message[NAME_LENGTH];
    if (code == ERROR_MOD_NOT_FOUND)
        snprintf(message, sizeof message, "%s: No such file, or a library that it needs is missing",
                 name);
    else
        snprintf(message, sizeof message, "%s: cannot be loaded, Windows error %lu", name, code);
    return message;
}

void *sr_library_open(const char *name, const char **reason)
{
    wchar_t *wide = sr_widen(name);
    DWORD mode;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode); /* or a damaged one raises a dialog */
    HMODULE library = NULL;
    if (wide)
        library = sr_path_name(name) == name ? open_name(wide) : open_path(wide);
    *reason = library ? "" : describe(name, GetLastError());
    SetThreadErrorMode(mode, NULL);
    free(wide);
    return library;
}

bool sr_library_bind(void *library, const char *name, void *function)
{
    const FARPROC address = GetProcAddress(library, name);
    memcpy(function, (const void *)&address, sizeof address);
    return address != NULL;
}

void sr_library_path(void *library, char *path, size_t size)
{
    wchar_t wide[NAME_LENGTH];
    char *narrow = GetModuleFileNameW(library, wide, NAME_LENGTH) ? sr_narrow(wide) : NULL;
    snprintf(path, size, "%s", narrow ? narrow : "");
    free(narrow);
}
