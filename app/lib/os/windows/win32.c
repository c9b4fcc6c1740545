#include "os/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "os/path.h"

/* An errno value from here on is this plus a code of Windows that has no other. */
enum { OTHER_CODES = 1000, LARGEST_CODE = 0xffff };

static int errno_of(DWORD code)
{
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_ACCESS_DENIED:
    case ERROR_NETWORK_ACCESS_DENIED:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        return EBUSY;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_FILE_TOO_LARGE:
        return EFBIG;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_NOT_READY:
        return ENODEV;
    case ERROR_TOO_MANY_OPEN_FILES:
        return EMFILE;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT:
        return ENOMEM;
    default:
        return code <= LARGEST_CODE ? OTHER_CODES + (int)code : EIO;
    }
}

bool sr_win32(bool succeeded)
{
    if (!succeeded)
        errno = errno_of(GetLastError());
    return succeeded;
}

static const char *text_of_code(DWORD code)
{
    static _Thread_local char text[1024];
    wchar_t wide[256] = L"";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                       FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   NULL, code, 0, wide, sizeof wide / sizeof *wide, NULL);
    char *words = sr_narrow(wide);
    snprintf(text, sizeof text, "%s(Windows error %lu)", words ? words : "", code);
    free(words);
    return text;
}

const char *sr_error_text(int code)
{
    switch (code) {
    case EBUSY:
        return "another program has it open; close it there and try again";
    case EILSEQ:
        return "Windows allows no such name (too long, or with one of < > : \" | ? *), or no file "
               "matches the pattern";
    case ENODEV:
        return "the drive is not ready";
    default:
        return code >= OTHER_CODES ? text_of_code((DWORD)(code - OTHER_CODES)) : strerror(code);
    }
}

wchar_t *sr_widen(const char *text)
{
    const int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *wide = sr_win32(length > 0) ? malloc(length * sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    return wide;
}

char *sr_narrow(const wchar_t *text)
{
    const int length = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = sr_win32(length > 0) ? malloc(length) : NULL;
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, length, NULL, NULL);
    return narrow;
}

wchar_t *sr_wide_path(const char *path)
{
    enum { LONGEST = 32768, PREFIX_ROOM = 8 };
    wchar_t *given = sr_widen(path);
    wchar_t *whole = given ? malloc((PREFIX_ROOM + LONGEST) * sizeof *whole) : NULL;
    const DWORD length = whole ? GetFullPathNameW(given, LONGEST, whole + PREFIX_ROOM, NULL) : 0;
    free(given);
    if (length == 0 || length >= LONGEST) {
        if (whole)
            errno = length ? ENAMETOOLONG : ENOENT;
        free(whole);
        return NULL;
    }
    const wchar_t *full = whole + PREFIX_ROOM, *prefix = L"\\\\?\\";
    if (wcsncmp(full, L"\\\\?\\", 4) == 0 || wcsncmp(full, L"\\\\.\\", 4) == 0) {
        prefix = L"";
    } else if (full[0] == L'\\') { /* \\server\share */
        prefix = L"\\\\?\\UNC";
        full++;
    }
    wcscpy(whole, prefix);
    memmove(whole + wcslen(prefix), full, (wcslen(full) + 1) * sizeof *full);
    return whole;
}

HANDLE sr_open_handle(const char *path, DWORD access)
{
    wchar_t *wide = sr_wide_path(path);
    if (!wide)
        return NULL;
    HANDLE handle = CreateFileW(wide, access, SR_SHARE_ALL, NULL, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS, NULL);
    const bool opened = sr_win32(handle != INVALID_HANDLE_VALUE);
    free(wide);
    return opened ? handle : NULL;
}

int sr_descriptor_of(HANDLE handle)
{
    if (!handle || !sr_win32(handle != INVALID_HANDLE_VALUE))
        return -1;
    const int descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
    if (descriptor < 0)
        CloseHandle(handle);
    return descriptor;
}

HANDLE sr_handle_of(int descriptor)
{
    return (HANDLE)_get_osfhandle(descriptor);
}

int sr_create_in(const char *folder, DWORD flags, wchar_t **path)
{
    static atomic_uint made;
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    char name[64];
    snprintf(name, sizeof name, ".superres-%lx-%lx-%x.tmp", GetCurrentProcessId(), now.LowPart,
             made++);
    char *joined = sr_path_join(folder, name);
    *path = joined ? sr_wide_path(joined) : NULL;
    free(joined);
    if (!*path)
        return -1;
    return sr_descriptor_of(CreateFileW(*path, GENERIC_READ | GENERIC_WRITE | DELETE, SR_SHARE_ALL,
                                        NULL, CREATE_NEW, flags, NULL));
}
