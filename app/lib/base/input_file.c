#include "base/input_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/status.h"

static sr_file_identity identity_of(const struct stat *facts)
{
    return (sr_file_identity){
        .device = facts->st_dev,
        .inode = facts->st_ino,
        .size = (uint64_t)facts->st_size,
        .modified_ns =
            (int64_t)((uint64_t)facts->st_mtim.tv_sec * 1000000000 + facts->st_mtim.tv_nsec),
        .is_folder = S_ISDIR(facts->st_mode)};
}

bool sr_file_identify(const char *path, sr_file_identity *identity)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return false;
    *identity = identity_of(&facts);
    return true;
}

superres_status sr_file_open(const char *path, sr_file *file, superres_error *error)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    *file = (sr_file){.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), .path = path};
    if (file->descriptor < 0)
        return sr_fail(error, SUPERRES_ERROR_INPUT, "cannot be opened: %s", strerror(errno));
    struct stat facts;
    if (fstat(file->descriptor, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        sr_file_close(file);
        return sr_fail(error, SUPERRES_ERROR_INPUT, "not a regular file");
    }
    file->identity = identity_of(&facts);
    return SUPERRES_OK;
}

void sr_file_close(sr_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    file->descriptor = -1;
}

bool sr_file_holds(const sr_file *file, uint64_t offset, uint64_t bytes)
{
    return offset <= file->identity.size && bytes <= file->identity.size - offset;
}

superres_status sr_file_read(const sr_file *file, uint64_t offset, void *to, size_t bytes,
                             superres_error *error)
{
    for (size_t done = 0; done < bytes;) {
        const ssize_t got =
            pread(file->descriptor, (char *)to + done, bytes - done, (off_t)(offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0)
            return sr_fail(error, SUPERRES_ERROR_INPUT, "the file is cut short; copy it again");
        else if (errno != EINTR)
            return sr_fail(error, SUPERRES_ERROR_INPUT, "cannot be read: %s", strerror(errno));
    }
    return SUPERRES_OK;
}

static superres_status fail_to_spill(const sr_file *file, superres_error *error)
{
    return sr_fail(error, SUPERRES_ERROR_OUTPUT,
                   "cannot keep decoded frames in %s: %s; set TMPDIR to a folder with room, or "
                   "allow more memory",
                   file->path, strerror(errno));
}

superres_status sr_spill_create(sr_file *file, superres_error *error)
{
    /* /tmp is often held in memory, which is what a spill is meant to save. */
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder)
        folder = access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/superres-XXXXXX", folder);
    *file = (sr_file){.descriptor = mkostemp(name, O_CLOEXEC), .path = folder};
    if (file->descriptor < 0)
        return fail_to_spill(file, error);
    unlink(name);
    return SUPERRES_OK;
}

superres_status sr_spill_write(const sr_file *file, uint64_t offset, const void *from, size_t bytes,
                               superres_error *error)
{
    for (size_t done = 0; done < bytes;) {
        const ssize_t put = pwrite(file->descriptor, (const char *)from + done, bytes - done,
                                   (off_t)(offset + done));
        if (put >= 0)
            done += (size_t)put;
        else if (errno != EINTR)
            return fail_to_spill(file, error);
    }
    return SUPERRES_OK;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    const int order = strcasecmp((*a)->d_name, (*b)->d_name);
    return order ? order : strcmp((*a)->d_name, (*b)->d_name);
}

superres_status sr_list_folder(const char *folder, sr_listing *listing, superres_error *error)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_visible, by_name);
    if (count < 0)
        return sr_fail(error, SUPERRES_ERROR_INPUT, "cannot be listed: %s", strerror(errno));
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    *listing = (sr_listing){.paths = (char **)calloc((size_t)count + 1, sizeof(char *))};
    for (int i = 0; i < count; i++) {
        char *path;
        if (listing->paths && asprintf(&path, "%s%s%s", folder, slash, entries[i]->d_name) >= 0)
            listing->paths[listing->count++] = path;
        free(entries[i]);
    }
    free((void *)entries);
    if (listing->count == count)
        return SUPERRES_OK;
    sr_listing_free(listing);
    return sr_fail(error, SUPERRES_ERROR_MEMORY, "out of memory");
}

void sr_listing_free(sr_listing *listing)
{
    for (int i = 0; i < listing->count; i++)
        free(listing->paths[i]);
    free((void *)listing->paths);
    *listing = (sr_listing){0};
}
