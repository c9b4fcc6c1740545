#include "os/input_file.h"

#include <errno.h>

#include "base/status.h"
#include "os/native.h"

superres_status sr_file_open(const char *path, sr_file *file, superres_error *error)
{
    *file = (sr_file){.descriptor = sr_native_open(path), .path = path};
    if (file->descriptor < 0)
        return sr_fail(error, SUPERRES_ERROR_INPUT, "cannot be opened: %s", sr_error_text(errno));
    if (!sr_native_identify(file->descriptor, &file->identity) || !file->identity.is_regular) {
        sr_file_close(file);
        return sr_fail(error, SUPERRES_ERROR_INPUT, "not a regular file");
    }
    file->bytes = sr_native_map(file->descriptor);
    return SUPERRES_OK;
}

void sr_file_close(sr_file *file)
{
    if (file->bytes)
        sr_native_unmap(file->bytes);
    file->bytes = NULL;
    if (file->descriptor >= 0)
        sr_native_close(file->descriptor);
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
        const int64_t got =
            sr_native_read(file->descriptor, offset + done, (char *)to + done, bytes - done);
        if (got > 0)
            done += (size_t)got;
        else if (got == 0)
            return sr_fail(error, SUPERRES_ERROR_INPUT, "the file is cut short; copy it again");
        else if (errno != EINTR)
            return sr_fail(error, SUPERRES_ERROR_INPUT, "cannot be read: %s", sr_error_text(errno));
    }
    return SUPERRES_OK;
}

static superres_status fail_to_spill(const sr_file *file, superres_error *error)
{
    return sr_fail(error, SUPERRES_ERROR_OUTPUT,
                   "cannot keep decoded frames in %s: %s; set %s to a folder with room, or "
                   "allow more memory",
                   file->path, sr_error_text(errno), sr_spill_variable);
}

superres_status sr_spill_create(sr_file *file, superres_error *error)
{
    *file = (sr_file){0};
    file->descriptor = sr_native_create_spill(&file->path);
    return file->descriptor < 0 ? fail_to_spill(file, error) : SUPERRES_OK;
}

superres_status sr_spill_write(const sr_file *file, uint64_t offset, const void *from, size_t bytes,
                               superres_error *error)
{
    for (size_t done = 0; done < bytes;) {
        const int64_t put = sr_native_write(file->descriptor, offset + done,
                                            (const char *)from + done, bytes - done);
        if (put >= 0)
            done += (size_t)put;
        else if (errno != EINTR)
            return fail_to_spill(file, error);
    }
    return SUPERRES_OK;
}
