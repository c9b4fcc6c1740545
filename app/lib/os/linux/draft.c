/* A file that takes its name last. */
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

#include "os/native.h"

enum { WRITE_BACK_BYTES = 4 << 20, NEW_FILE_MODE = 0666 };

static const char DESCRIPTOR_LINKS[] = "/proc/self/fd";

struct sr_draft {
    char *name;         /* in `folder`, of the file that the path leads to */
    char temporary[40]; /* the file's name in `folder` until it is published; empty for none */
    int folder, descriptor;
    uint64_t written_back;
};

static bool open_folder(sr_draft *draft, const char *path)
{
    char *resolved = realpath(path, NULL);
    if (!resolved)
        resolved = strdup(path);
    if (resolved)
        draft->name = strdup(basename(resolved));
    if (draft->name)
        draft->folder = open(dirname(resolved), O_PATH | O_DIRECTORY | O_CLOEXEC);
    free(resolved);
    return draft->folder >= 0;
}

static bool choose_temporary_name(sr_draft *draft)
{
    uint64_t token;
    if (getrandom(&token, sizeof token, 0) != sizeof token)
        return false;
    snprintf(draft->temporary, sizeof draft->temporary, ".superres-%016" PRIx64 ".tmp", token);
    return true;
}

/* A file without a name vanishes even when the process is killed. Memory cards and network file
 * systems have no such files, and get a hidden name. */
static bool create(sr_draft *draft)
{
    const int flags = O_RDWR | O_CLOEXEC;
    if (access(DESCRIPTOR_LINKS, X_OK) == 0)
        draft->descriptor = openat(draft->folder, ".", flags | O_TMPFILE, NEW_FILE_MODE);
    if (draft->descriptor < 0 && choose_temporary_name(draft))
        draft->descriptor =
            openat(draft->folder, draft->temporary, flags | O_CREAT | O_EXCL, NEW_FILE_MODE);
    return draft->descriptor >= 0;
}

sr_draft *sr_draft_create(const char *path)
{
    sr_draft *draft = malloc(sizeof *draft);
    if (!draft)
        return NULL;
    *draft = (sr_draft){.folder = -1, .descriptor = -1};
    if (!open_folder(draft, path) || !create(draft)) {
        const int code = errno;
        sr_draft_close(draft);
        errno = code;
        return NULL;
    }
    /* A private picture stays private when it is replaced. */
    struct stat earlier;
    if (stat(path, &earlier) == 0)
        fchmod(draft->descriptor, earlier.st_mode & ACCESSPERMS);
    return draft;
}

int sr_draft_descriptor(const sr_draft *draft)
{
    return draft->descriptor;
}

uint64_t sr_draft_room(const sr_draft *draft)
{
    struct statvfs disk;
    if (fstatvfs(draft->descriptor, &disk) != 0 || disk.f_blocks == 0)
        return UINT64_MAX;
    return (uint64_t)disk.f_bfree * disk.f_frsize;
}

void sr_draft_grew(sr_draft *draft, uint64_t size)
{
    const uint64_t end = size - size % WRITE_BACK_BYTES;
    if (end > draft->written_back)
        sync_file_range(draft->descriptor, (off_t)draft->written_back,
                        (off_t)(end - draft->written_back), SYNC_FILE_RANGE_WRITE);
    draft->written_back = end;
}

bool sr_draft_sync(sr_draft *draft)
{
    return fsync(draft->descriptor) == 0;
}

static bool link_temporary(sr_draft *draft)
{
    char link[sizeof DESCRIPTOR_LINKS + 16];
    snprintf(link, sizeof link, "%s/%d", DESCRIPTOR_LINKS, draft->descriptor);
    return choose_temporary_name(draft) &&
           linkat(AT_FDCWD, link, draft->folder, draft->temporary, AT_SYMLINK_FOLLOW) == 0;
}

/* The picture is in place by now, so a folder that cannot be synced is no failure. */
static void sync_folder(const sr_draft *draft)
{
    const int folder = openat(draft->folder, ".", O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

/* NFS takes a free name atomically only by a link, and FAT only by a rename. Some FUSE file systems
 * can do neither. */
static bool take_free_name(const sr_draft *draft)
{
    const int folder = draft->folder;
    if (renameat2(folder, draft->temporary, folder, draft->name, RENAME_NOREPLACE) == 0)
        return true;
    if (errno != EEXIST && linkat(folder, draft->temporary, folder, draft->name, 0) == 0) {
        unlinkat(folder, draft->temporary, 0);
        return true;
    }
    if (errno != EEXIST && faccessat(folder, draft->name, F_OK, 0) != 0)
        return renameat(folder, draft->temporary, folder, draft->name) == 0;
    errno = EEXIST;
    return false;
}

bool sr_draft_publish(sr_draft *draft, bool replaces)
{
    if (!draft->temporary[0] && !link_temporary(draft))
        return false;
    const bool closed = draft->descriptor < 0 || close(draft->descriptor) == 0;
    draft->descriptor = -1;
    if (!closed ||
        !(replaces ? renameat(draft->folder, draft->temporary, draft->folder, draft->name) == 0
                   : take_free_name(draft)))
        return false;
    draft->temporary[0] = '\0';
    sync_folder(draft);
    return true;
}

void sr_draft_close(sr_draft *draft)
{
    if (draft->descriptor >= 0)
        close(draft->descriptor);
    if (draft->temporary[0])
        unlinkat(draft->folder, draft->temporary, 0);
    if (draft->folder >= 0)
        close(draft->folder);
    free(draft->name);
    free(draft);
}
