/* Between the layer's UTF-8 and errno, and the Windows API. */
#ifndef SR_OS_WINDOWS_WIN32_H
#define SR_OS_WINDOWS_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <stdbool.h>

/* These give a string to free, or NULL with errno set. */
wchar_t *sr_widen(const char *text);
char *sr_narrow(const wchar_t *text);
/* Absolute, and in the \\?\ form, which has no limit of 260 characters. */
wchar_t *sr_wide_path(const char *path);

/* Gives `succeeded`, after setting errno from GetLastError() if it is false. */
bool sr_win32(bool succeeded);

enum { SR_SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

/* Of a file or folder that exists; hinders no other program. NULL on failure. */
HANDLE sr_open_handle(const char *path, DWORD access);

/* Takes over `handle`, which may be NULL or INVALID_HANDLE_VALUE. */
int sr_descriptor_of(HANDLE handle);
HANDLE sr_handle_of(int descriptor);

/* A new file for reading and writing, under a name of its own in `folder`. Sets `path` whatever the
 * result, to a string to free or NULL. */
int sr_create_in(const char *folder, DWORD flags, wchar_t **path);

#endif
