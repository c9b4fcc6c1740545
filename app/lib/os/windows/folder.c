#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/native.h"
#include "os/windows/win32.h"

static bool add_member(sr_listing *listing, const char *folder, const WIN32_FIND_DATAW *member)
{
    if (member->cFileName[0] == L'.' || member->dwFileAttributes & FILE_ATTRIBUTE_HIDDEN)
        return true;
    char *name = sr_narrow(member->cFileName);
    const bool added = name && sr_listing_add(listing, sr_path_join(folder, name));
    free(name);
    return added;
}

bool sr_native_list(const char *folder, sr_listing *listing)
{
    char *pattern = sr_path_join(folder, "*");
    wchar_t *wide = pattern ? sr_wide_path(pattern) : NULL;
    free(pattern);
    if (!wide)
        return false;
    WIN32_FIND_DATAW member;
    HANDLE search = FindFirstFileExW(wide, FindExInfoBasic, &member, FindExSearchNameMatch, NULL,
                                     FIND_FIRST_EX_LARGE_FETCH);
    /* The root of an empty drive has not even a ".". */
    bool whole = sr_win32(search != INVALID_HANDLE_VALUE || GetLastError() == ERROR_FILE_NOT_FOUND);
    free(wide);
    if (search == INVALID_HANDLE_VALUE)
        return whole;
    do
        whole = add_member(listing, folder, &member);
    while (whole && FindNextFileW(search, &member));
    whole = whole && sr_win32(GetLastError() == ERROR_NO_MORE_FILES);
    FindClose(search);
    return whole;
}

bool sr_native_make_folder(const char *path)
{
    wchar_t *wide = sr_wide_path(path);
    const bool made = wide && sr_win32(CreateDirectoryW(wide, NULL));
    free(wide);
    return made;
}

char *sr_home_folder(void)
{
    const wchar_t *home = _wgetenv(L"USERPROFILE");
    return home && *home ? sr_narrow(home) : NULL;
}

char *sr_cache_folder(void)
{
    const wchar_t *folder = _wgetenv(L"LOCALAPPDATA");
    return folder && *folder ? sr_narrow(folder) : NULL;
}

void sr_list_volumes(sr_listing *listing)
{
    *listing = (sr_listing){0};
    const DWORD drives = GetLogicalDrives();
    for (char root[] = "A:\\"; root[0] <= 'Z'; root[0]++) {
        /* A card reader may be empty. A network drive is not asked, since it may take long. */
        if (drives >> (root[0] - 'A') & 1 &&
            (GetDriveTypeA(root) == DRIVE_REMOTE || sr_path_is_folder(root)))
            sr_listing_add(listing, strdup(root));
    }
}
