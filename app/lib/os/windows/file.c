/* Paths, and reading and writing by descriptor. */
#include <ctype.h>
#include <errno.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "os/native.h"
#include "os/thread.h"
#include "os/windows/win32.h"

const char sr_separators[] = "\\/";
const char sr_spill_variable[] = "TMP";

size_t sr_path_root_length(const char *path)
{
    size_t length = 0;
    if (isalpha((unsigned char)path[0]) && path[1] == ':') {
        length = 2;
    } else if (sr_is_separator(path[0]) && sr_is_separator(path[1])) { /* \\server\share, \\?\C: */
        length = 2 + strcspn(path + 2, sr_separators);
        if (path[length])
            length += 1 + strcspn(path + length + 1, sr_separators);
    }
    return length + sr_is_separator(path[length]);
}

static char *final_path(HANDLE handle, DWORD form)
{
    const DWORD length = GetFinalPathNameByHandleW(handle, NULL, 0, form) + 1;
    wchar_t *wide = sr_win32(length > 1) ? calloc(length, sizeof *wide) : NULL;
    char *path =
        wide && GetFinalPathNameByHandleW(handle, wide, length, form) ? sr_narrow(wide) : NULL;
    free(wide);
    return path;
}

char *sr_path_resolve(const char *path)
{
    HANDLE handle = sr_open_handle(path, 0);
    if (!handle)
        return NULL;
    char *resolved = final_path(handle, VOLUME_NAME_DOS);
    CloseHandle(handle);
    if (!resolved) { /* RAM disks and some cloud drives cannot tell */
        wchar_t *absolute = sr_wide_path(path);
        resolved = absolute ? sr_narrow(absolute) : NULL;
        free(absolute);
    }
    if (resolved && strncmp(resolved, "\\\\?\\UNC\\", 8) == 0)
        memmove(resolved + 2, resolved + 8, strlen(resolved + 8) + 1);
    else if (resolved && strncmp(resolved, "\\\\?\\", 4) == 0)
        memmove(resolved, resolved + 4, strlen(resolved + 4) + 1);
    const size_t length = resolved ? strlen(resolved) : 0;
    if (length > 0 && length > sr_path_root_length(resolved) && resolved[length - 1] == '\\')
        resolved[length - 1] = '\0';
    return resolved;
}

/* For drives that give all their files one number, as some on networks do. */
static uint64_t number_by_name(HANDLE handle)
{
    char *path = final_path(handle, VOLUME_NAME_NONE);
    uint64_t hash = 0;
    for (const char *at = path; at && *at; at++)
        hash = (hash ^ (unsigned char)*at) * 0x100000001b3;
    free(path);
    return hash;
}

static uint64_t join_halves(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

static bool identify(HANDLE handle, sr_file_identity *identity)
{
    static const uint64_t TICKS_TO_1970 = 116444736000000000; /* of 100 ns, from 1601 */
    *identity = (sr_file_identity){0};
    if (GetFileType(handle) != FILE_TYPE_DISK)
        return true;
    BY_HANDLE_FILE_INFORMATION facts;
    if (!sr_win32(GetFileInformationByHandle(handle, &facts)))
        return false;
    const uint64_t number = join_halves(facts.nFileIndexHigh, facts.nFileIndexLow);
    const uint64_t ticks =
        join_halves(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime);
    const bool is_folder = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    *identity = (sr_file_identity){
        .device = facts.dwVolumeSerialNumber,
        .inode = number == 0 || number == UINT64_MAX ? number_by_name(handle) : number,
        .size = join_halves(facts.nFileSizeHigh, facts.nFileSizeLow),
        .modified_ns = (int64_t)((ticks - TICKS_TO_1970) * 100),
        .is_folder = is_folder,
        .is_regular = !is_folder,
        .is_read_only = facts.dwFileAttributes & FILE_ATTRIBUTE_READONLY};
    return true;
}

bool sr_file_identify(const char *path, sr_file_identity *identity)
{
    HANDLE handle = sr_open_handle(path, 0);
    const bool known = handle && identify(handle, identity);
    if (handle)
        CloseHandle(handle);
    return known;
}

bool sr_native_identify(int descriptor, sr_file_identity *identity)
{
    return identify(sr_handle_of(descriptor), identity);
}

bool sr_path_is_writable(const char *path)
{
    HANDLE handle = sr_open_handle(path, FILE_WRITE_DATA); /* for a folder, FILE_ADD_FILE */
    if (handle)
        CloseHandle(handle);
    return handle || errno == EBUSY;
}

bool sr_file_remove(const char *path)
{
    wchar_t *wide = sr_wide_path(path);
    const bool removed = wide && sr_win32(DeleteFileW(wide));
    free(wide);
    return removed;
}

FILE *sr_stream_open(const char *path)
{
    const int descriptor = sr_native_open(path);
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, "rb");
    if (descriptor >= 0 && !stream)
        _close(descriptor);
    return stream;
}

int sr_native_open(const char *path)
{
    return sr_descriptor_of(sr_open_handle(path, GENERIC_READ));
}

bool sr_native_close(int descriptor)
{
    return _close(descriptor) == 0;
}

void *sr_native_map(int descriptor)
{
    HANDLE mapping = CreateFileMappingW(sr_handle_of(descriptor), NULL, PAGE_READONLY, 0, 0, NULL);
    if (!mapping)
        return NULL;
    void *bytes = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
    CloseHandle(mapping);
    return bytes;
}

void sr_native_unmap(void *bytes)
{
    UnmapViewOfFile(bytes);
}

/* Networks refuse very large transfers. */
static DWORD portion(size_t bytes)
{
    enum { MOST = 16 << 20 };
    return bytes < MOST ? (DWORD)bytes : MOST;
}

static OVERLAPPED position(uint64_t offset)
{
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

int64_t sr_native_read(int descriptor, uint64_t offset, void *to, size_t bytes)
{
    OVERLAPPED at = position(offset);
    DWORD moved = 0;
    const bool read = ReadFile(sr_handle_of(descriptor), to, portion(bytes), &moved, &at);
    return sr_win32(read || GetLastError() == ERROR_HANDLE_EOF) ? (int64_t)moved : -1;
}

/* FAT and FAT32, but not exFAT, call a file of 4 GiB a full disk. */
static bool is_on_fat(int descriptor)
{
    wchar_t system[MAX_PATH + 1];
    return GetVolumeInformationByHandleW(sr_handle_of(descriptor), NULL, 0, NULL, NULL, NULL,
                                         system, MAX_PATH + 1) &&
           wcsncmp(system, L"FAT", 3) == 0;
}

int64_t sr_native_write(int descriptor, uint64_t offset, const void *from, size_t bytes)
{
    OVERLAPPED at = position(offset);
    DWORD moved = 0;
    const bool written = WriteFile(sr_handle_of(descriptor), from, portion(bytes), &moved, &at);
    if (sr_win32(written))
        return moved;
    if (errno == ENOSPC && offset + portion(bytes) > UINT32_MAX && is_on_fat(descriptor))
        errno = EFBIG;
    return -1;
}

int sr_native_create_spill(const char **folder)
{
    static sr_mutex lock;
    static char name[3 * (MAX_PATH + 1)];
    wchar_t wide[MAX_PATH + 1] = L"", *path;
    GetTempPathW(MAX_PATH + 1, wide);
    char now[sizeof name];
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, now, sizeof now, NULL, NULL);
    sr_lock(&lock);
    if (strcmp(name, now) != 0) /* earlier spills still read it */
        strcpy(name, now);
    sr_unlock(&lock);
    *folder = name;
    const int descriptor =
        sr_create_in(name, FILE_FLAG_DELETE_ON_CLOSE | FILE_ATTRIBUTE_TEMPORARY, &path);
    free(path);
    return descriptor;
}
