/* Paths, and reading and writing by descriptor. */
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/native.h"

const char sr_separators[] = "/";
const char sr_spill_variable[] = "TMPDIR";

size_t sr_path_root_length(const char *path)
{
    return path[0] == '/';
}

char *sr_path_resolve(const char *path)
{
    return realpath(path, NULL);
}

static sr_file_identity identity_of(const struct stat *facts)
{
    return (sr_file_identity){
        .device = facts->st_dev,
        .inode = facts->st_ino,
        .size = (uint64_t)facts->st_size,
        .modified_ns =
            (int64_t)((uint64_t)facts->st_mtim.tv_sec * 1000000000 + facts->st_mtim.tv_nsec),
        .is_folder = S_ISDIR(facts->st_mode),
        .is_regular = S_ISREG(facts->st_mode),
        .is_read_only = !(facts->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH))};
}

bool sr_file_identify(const char *path, sr_file_identity *identity)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return false;
    *identity = identity_of(&facts);
    return true;
}

bool sr_native_identify(int descriptor, sr_file_identity *identity)
{
    struct stat facts;
    if (fstat(descriptor, &facts) != 0)
        return false;
    *identity = identity_of(&facts);
    return true;
}

bool sr_path_is_writable(const char *path)
{
    return access(path, W_OK | (sr_path_is_folder(path) ? X_OK : R_OK)) == 0;
}

bool sr_file_remove(const char *path)
{
    return unlink(path) == 0;
}

FILE *sr_stream_open(const char *path)
{
    return fopen(path, "re");
}

const char *sr_error_text(int code)
{
    static _Thread_local char unknown[64];
    return strerror_r(code, unknown, sizeof unknown);
}

int sr_native_open(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

bool sr_native_close(int descriptor)
{
    return close(descriptor) == 0;
}

void *sr_native_map(int descriptor)
{
    (void)descriptor;
    return NULL;
}

void sr_native_unmap(void *bytes)
{
    (void)bytes;
}

int64_t sr_native_read(int descriptor, uint64_t offset, void *to, size_t bytes)
{
    return pread(descriptor, to, bytes, (off_t)offset);
}

int64_t sr_native_write(int descriptor, uint64_t offset, const void *from, size_t bytes)
{
    return pwrite(descriptor, from, bytes, (off_t)offset);
}

int sr_native_create_spill(const char **folder)
{
    /* /tmp is often held in memory, which is what a spill is meant to save. */
    *folder = getenv(sr_spill_variable);
    if (!*folder || !**folder)
        *folder = access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/superres-XXXXXX", *folder);
    const int descriptor = mkostemp(name, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(name);
    return descriptor;
}
