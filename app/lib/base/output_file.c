#include "base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/status.h"

enum { WRITE_BACK_BYTES = 4 << 20, NEW_FILE_MODE = 0666 };

static const char DESCRIPTOR_LINKS[] = "/proc/self/fd";

struct sr_output {
    char *path;         /* as the user gave it */
    char *name;         /* in `folder`, of the file that `path` leads to */
    char temporary[40]; /* the file's name in `folder` until it is published; empty for none */
    int folder, descriptor;
    int failure; /* an errno value */
    uint64_t size, written_back;
};

static superres_status refuse(const char *path, int code, superres_error *error)
{
    const char *remedy = "";
    if (code == ENOENT)
        remedy = "; create its folder first";
    else if (code == EACCES || code == EPERM || code == EROFS)
        remedy = "; choose a folder that you may write to";
    else if (code == ENOSPC || code == EDQUOT)
        remedy = "; free some space or write to another disk";
    else if (code == EFBIG)
        remedy = "; raise the limit (ulimit -f), or write to a file system that takes larger files";
    char text[128];
    return sr_fail(error, code == ENOMEM ? SUPERRES_ERROR_MEMORY : SUPERRES_ERROR_OUTPUT,
                   "cannot write %s: %s%s", path, strerror_r(code, text, sizeof text), remedy);
}

superres_status sr_output_target(const char *path, sr_target *target, superres_error *error)
{
    struct stat status;
    *target = SR_TARGET_ABSENT;
    if (stat(path, &status) != 0)
        return errno == ENOENT ? SUPERRES_OK : refuse(path, errno, error);
    if (!S_ISREG(status.st_mode))
        return sr_fail(error, SUPERRES_ERROR_OUTPUT, "cannot write %s: it is %s; name a file", path,
                       S_ISDIR(status.st_mode) ? "a directory" : "a device, pipe or socket");
    const bool is_writable = status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH);
    *target = is_writable ? SR_TARGET_FILE : SR_TARGET_READ_ONLY_FILE;
    return SUPERRES_OK;
}

static bool open_folder(sr_output *file, const char *path)
{
    file->path = strdup(path);
    char *resolved = realpath(path, NULL);
    if (!resolved)
        resolved = strdup(path);
    if (resolved)
        file->name = strdup(basename(resolved));
    if (file->path && file->name)
        file->folder = open(dirname(resolved), O_PATH | O_DIRECTORY | O_CLOEXEC);
    free(resolved);
    return file->folder >= 0;
}

static bool choose_temporary_name(sr_output *file)
{
    uint64_t token;
    if (getrandom(&token, sizeof token, 0) != sizeof token)
        return false;
    snprintf(file->temporary, sizeof file->temporary, ".superres-%016" PRIx64 ".tmp", token);
    return true;
}

/* A file without a name vanishes even when the process is killed. Memory cards and network file
 * systems have no such files, and get a hidden name. */
static bool create(sr_output *file)
{
    const int flags = O_RDWR | O_CLOEXEC;
    if (access(DESCRIPTOR_LINKS, X_OK) == 0)
        file->descriptor = openat(file->folder, ".", flags | O_TMPFILE, NEW_FILE_MODE);
    if (file->descriptor < 0 && choose_temporary_name(file))
        file->descriptor =
            openat(file->folder, file->temporary, flags | O_CREAT | O_EXCL, NEW_FILE_MODE);
    return file->descriptor >= 0;
}

superres_status sr_output_open(const char *path, sr_output **file, superres_error *error)
{
    sr_output *opened = malloc(sizeof *opened);
    *file = NULL;
    if (!opened)
        return refuse(path, ENOMEM, error);
    *opened = (sr_output){.folder = -1, .descriptor = -1};
    if (!open_folder(opened, path) || !create(opened)) {
        const int code = errno;
        sr_output_close(opened);
        return refuse(path, code, error);
    }
    /* A private picture stays private when it is replaced. */
    struct stat earlier;
    if (stat(path, &earlier) == 0)
        fchmod(opened->descriptor, earlier.st_mode & ACCESSPERMS);
    *file = opened;
    return SUPERRES_OK;
}

const char *sr_output_path(const sr_output *file)
{
    return file->path;
}

superres_status sr_output_expect(const sr_output *file, uint64_t bytes, superres_error *error)
{
    struct statvfs disk;
    if (fstatvfs(file->descriptor, &disk) != 0 || disk.f_blocks == 0)
        return SUPERRES_OK;
    const uint64_t room = (uint64_t)disk.f_bfree * disk.f_frsize;
    if (bytes <= room)
        return SUPERRES_OK;
    return sr_fail(error, SUPERRES_ERROR_OUTPUT,
                   "cannot write %s: it needs %.1f MB of space and the disk has %.1f MB left; free "
                   "some space or write to another disk",
                   file->path, (double)bytes / 1e6, (double)room / 1e6);
}

/* Notes the result of one read or write, and returns the bytes that it moved. */
static size_t account(sr_output *file, ssize_t result)
{
    if (result == 0 || (result < 0 && errno != EINTR))
        file->failure = result == 0 ? EIO : errno;
    return result > 0 ? (size_t)result : 0;
}

static void start_write_back(sr_output *file)
{
    const uint64_t end = file->size - file->size % WRITE_BACK_BYTES;
    if (end > file->written_back)
        sync_file_range(file->descriptor, (off_t)file->written_back,
                        (off_t)(end - file->written_back), SYNC_FILE_RANGE_WRITE);
    file->written_back = end;
}

bool sr_output_write_at(sr_output *file, uint64_t offset, const void *bytes, size_t count)
{
    for (size_t done = 0; done < count && !file->failure;)
        done += account(file, pwrite(file->descriptor, (const char *)bytes + done, count - done,
                                     (off_t)(offset + done)));
    if (file->failure)
        return false;
    if (offset + count > file->size)
        file->size = offset + count;
    start_write_back(file);
    return true;
}

bool sr_output_append(sr_output *file, const void *bytes, size_t count)
{
    return sr_output_write_at(file, file->size, bytes, count);
}

bool sr_output_read_at(sr_output *file, uint64_t offset, void *bytes, size_t count)
{
    for (size_t done = 0; done < count && !file->failure;)
        done += account(file, pread(file->descriptor, (char *)bytes + done, count - done,
                                    (off_t)(offset + done)));
    return !file->failure;
}

uint64_t sr_output_size(const sr_output *file)
{
    return file->size;
}

sr_file sr_output_view(const sr_output *file)
{
    return (sr_file){file->descriptor, file->path, {.size = file->size}};
}

superres_status sr_output_status(const sr_output *file, superres_error *error)
{
    return file->failure ? refuse(file->path, file->failure, error) : SUPERRES_OK;
}

superres_status sr_output_sync(sr_output *file, superres_error *error)
{
    if (!file->failure && fsync(file->descriptor) != 0)
        file->failure = errno;
    return sr_output_status(file, error);
}

static bool link_temporary(sr_output *file)
{
    char link[sizeof DESCRIPTOR_LINKS + 16];
    snprintf(link, sizeof link, "%s/%d", DESCRIPTOR_LINKS, file->descriptor);
    return choose_temporary_name(file) &&
           linkat(AT_FDCWD, link, file->folder, file->temporary, AT_SYMLINK_FOLLOW) == 0;
}

/* The picture is in place by now, so a folder that cannot be synced is no failure. */
static void sync_folder(const sr_output *file)
{
    const int folder = openat(file->folder, ".", O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

superres_status sr_output_publish(sr_output *file, superres_error *error)
{
    if (!file->temporary[0] && !link_temporary(file))
        return refuse(file->path, errno, error);
    const int closed = close(file->descriptor);
    file->descriptor = -1;
    if (closed != 0 || renameat(file->folder, file->temporary, file->folder, file->name) != 0)
        return refuse(file->path, errno, error);
    file->temporary[0] = '\0';
    sync_folder(file);
    return SUPERRES_OK;
}

void sr_output_close(sr_output *file)
{
    if (!file)
        return;
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->temporary[0])
        unlinkat(file->folder, file->temporary, 0);
    if (file->folder >= 0)
        close(file->folder);
    free(file->path);
    free(file->name);
    free(file);
}
