/* A file that takes its name last. */
#include <errno.h>
#include <stdlib.h>

#include "os/native.h"
#include "os/windows/win32.h"

/* Virus scanners and indexers open a new file for a moment. */
enum { RENAME_ATTEMPTS = 10, RENAME_PAUSE_MS = 100 };

struct sr_draft {
    wchar_t *target, *folder;
    wchar_t *temporary; /* NULL once published */
    int descriptor;
    bool vanishes; /* when it is closed, even by the death of the process */
};

static bool set_vanishing(const sr_draft *draft, bool vanishes)
{
    FILE_DISPOSITION_INFO disposition = {vanishes};
    return sr_win32(SetFileInformationByHandle(sr_handle_of(draft->descriptor), FileDispositionInfo,
                                               &disposition, sizeof disposition));
}

/* Servers refuse writes to a file that is marked to vanish. */
static bool is_remote(const sr_draft *draft)
{
    FILE_REMOTE_PROTOCOL_INFO protocol;
    return GetFileInformationByHandleEx(sr_handle_of(draft->descriptor), FileRemoteProtocolInfo,
                                        &protocol, sizeof protocol);
}

/* Whether any program has the file open, which keeps MoveFileEx from replacing it, however that
 * program shares it. Sets errno if so. */
static bool is_held(const wchar_t *path)
{
    HANDLE handle = CreateFileW(path, DELETE, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (handle != INVALID_HANDLE_VALUE)
        CloseHandle(handle);
    else if (GetLastError() == ERROR_SHARING_VIOLATION)
        return !sr_win32(false);
    return false;
}

static bool stays_held(const wchar_t *path)
{
    for (int attempt = 1; is_held(path); attempt++) {
        if (attempt == RENAME_ATTEMPTS)
            return true;
        Sleep(RENAME_PAUSE_MS);
    }
    return false;
}

static bool create(sr_draft *draft, const char *path)
{
    /* A leading dot hides a file, such as a batch's record, on other systems too. */
    const DWORD kind = *sr_path_name(path) == '.' ? FILE_ATTRIBUTE_HIDDEN : FILE_ATTRIBUTE_NORMAL;
    char *folder = sr_path_folder(path);
    if (folder && (draft->target = sr_wide_path(path)) && (draft->folder = sr_wide_path(folder)) &&
        !stays_held(draft->target))
        draft->descriptor = sr_create_in(folder, kind, &draft->temporary);
    free(folder);
    return draft->descriptor >= 0;
}

sr_draft *sr_draft_create(const char *path)
{
    sr_draft *draft = malloc(sizeof *draft);
    if (!draft)
        return NULL;
    *draft = (sr_draft){.descriptor = -1};
    char *resolved = sr_path_resolve(path);
    const bool created = create(draft, resolved ? resolved : path);
    const int code = errno;
    free(resolved);
    if (!created) {
        sr_draft_close(draft);
        errno = code;
        return NULL;
    }
    draft->vanishes = !is_remote(draft) && set_vanishing(draft, true);
    return draft;
}

int sr_draft_descriptor(const sr_draft *draft)
{
    return draft->descriptor;
}

uint64_t sr_draft_room(const sr_draft *draft)
{
    ULARGE_INTEGER room;
    return GetDiskFreeSpaceExW(draft->folder, &room, NULL, NULL) ? room.QuadPart : UINT64_MAX;
}

/* Windows writes behind unasked. */
void sr_draft_grew(sr_draft *draft, uint64_t size)
{
    (void)draft;
    (void)size;
}

bool sr_draft_sync(sr_draft *draft)
{
    return sr_win32(FlushFileBuffers(sr_handle_of(draft->descriptor)));
}

static bool take_name(const sr_draft *draft, bool replaces)
{
    const DWORD flags = MOVEFILE_WRITE_THROUGH | (replaces ? MOVEFILE_REPLACE_EXISTING : 0);
    for (int attempt = 1;; attempt++) {
        if (sr_win32(MoveFileExW(draft->temporary, draft->target, flags)))
            return true;
        const bool held = errno == EBUSY || (replaces && is_held(draft->target));
        if (!held || attempt == RENAME_ATTEMPTS)
            return false;
        Sleep(RENAME_PAUSE_MS);
    }
}

bool sr_draft_publish(sr_draft *draft, bool replaces)
{
    if (draft->vanishes && !set_vanishing(draft, false))
        return false;
    draft->vanishes = false;
    const bool closed = draft->descriptor < 0 || sr_native_close(draft->descriptor);
    draft->descriptor = -1;
    if (!closed)
        return false;
    /* The caller has decided that a read-only file may go. */
    const DWORD attributes = GetFileAttributesW(draft->target);
    const bool is_read_only =
        replaces && attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY;
    if (is_read_only)
        SetFileAttributesW(draft->target, attributes & ~FILE_ATTRIBUTE_READONLY);
    const bool named = take_name(draft, replaces);
    if (is_read_only)
        SetFileAttributesW(draft->target, attributes);
    if (named) {
        free(draft->temporary);
        draft->temporary = NULL;
    }
    return named;
}

void sr_draft_close(sr_draft *draft)
{
    if (draft->descriptor >= 0)
        sr_native_close(draft->descriptor);
    if (draft->temporary)
        DeleteFileW(draft->temporary);
    free(draft->temporary);
    free(draft->folder);
    free(draft->target);
    free(draft);
}
