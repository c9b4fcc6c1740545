#include "os/output_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/status.h"
#include "os/native.h"
#include "os/system.h"

struct sr_output {
    char *path; /* as the user gave it */
    sr_draft *draft;
    int failure; /* an errno value */
    uint64_t size;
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
        remedy = sr_is_windows ? "; write to a drive that takes larger files than FAT32 does"
                               : "; raise the limit (ulimit -f), or write to a file system that "
                                 "takes larger files";
    return sr_fail(error, code == ENOMEM ? SUPERRES_ERROR_MEMORY : SUPERRES_ERROR_OUTPUT,
                   "cannot write %s: %s%s", path, sr_error_text(code), remedy);
}

superres_status sr_output_open(const char *path, sr_output **file, superres_error *error)
{
    sr_output *opened = calloc(1, sizeof *opened);
    *file = NULL;
    if (!opened || !(opened->path = strdup(path)) || !(opened->draft = sr_draft_create(path))) {
        const int code = errno;
        sr_output_close(opened);
        return refuse(path, code, error);
    }
    *file = opened;
    return SUPERRES_OK;
}

const char *sr_output_path(const sr_output *file)
{
    return file->path;
}

superres_status sr_output_expect(const sr_output *file, uint64_t bytes, superres_error *error)
{
    const uint64_t room = sr_draft_room(file->draft);
    if (bytes <= room)
        return SUPERRES_OK;
    return sr_fail(error, SUPERRES_ERROR_OUTPUT,
                   "cannot write %s: it needs %.1f MB of space and the disk has %.1f MB left; free "
                   "some space or write to another disk",
                   file->path, (double)bytes / 1e6, (double)room / 1e6);
}

/* Notes the result of one read or write, and returns the bytes that it moved. */
static size_t account(sr_output *file, int64_t result)
{
    if (result == 0 || (result < 0 && errno != EINTR))
        file->failure = result == 0 ? EIO : errno;
    return result > 0 ? (size_t)result : 0;
}

bool sr_output_write_at(sr_output *file, uint64_t offset, const void *bytes, size_t count)
{
    for (size_t done = 0; done < count && !file->failure;)
        done += account(file, sr_native_write(sr_draft_descriptor(file->draft), offset + done,
                                              (const char *)bytes + done, count - done));
    if (file->failure)
        return false;
    if (offset + count > file->size)
        file->size = offset + count;
    sr_draft_grew(file->draft, file->size);
    return true;
}

bool sr_output_append(sr_output *file, const void *bytes, size_t count)
{
    return sr_output_write_at(file, file->size, bytes, count);
}

bool sr_output_read_at(sr_output *file, uint64_t offset, void *bytes, size_t count)
{
    for (size_t done = 0; done < count && !file->failure;)
        done += account(file, sr_native_read(sr_draft_descriptor(file->draft), offset + done,
                                             (char *)bytes + done, count - done));
    return !file->failure;
}

uint64_t sr_output_size(const sr_output *file)
{
    return file->size;
}

sr_file sr_output_view(const sr_output *file)
{
    return (sr_file){.descriptor = sr_draft_descriptor(file->draft),
                     .path = file->path,
                     .identity = {.size = file->size, .is_regular = true}};
}

superres_status sr_output_status(const sr_output *file, superres_error *error)
{
    return file->failure ? refuse(file->path, file->failure, error) : SUPERRES_OK;
}

superres_status sr_output_publish(sr_output *file, const sr_permit *permit, superres_error *error)
{
    if (!file->failure && !sr_draft_sync(file->draft))
        file->failure = errno;
    SR_TRY(sr_output_status(file, error));
    if (sr_draft_publish(file->draft, false))
        return SUPERRES_OK;
    if (errno != EEXIST)
        return refuse(file->path, errno, error);
    SR_TRY(sr_check_replacing(file->path, permit, error));
    return sr_draft_publish(file->draft, true) ? SUPERRES_OK : refuse(file->path, errno, error);
}

void sr_output_close(sr_output *file)
{
    if (!file)
        return;
    if (file->draft)
        sr_draft_close(file->draft);
    free(file->path);
    free(file);
}
