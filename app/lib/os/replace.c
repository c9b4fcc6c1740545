#include "os/replace.h"

#include <errno.h>

#include "base/status.h"

static superres_status keep(const char *path, const char *reason, bool force_helps,
                            superres_error *error)
{
    return sr_fail(error, SUPERRES_ERROR_OUTPUT, "will not replace %s: %s; choose another name%s",
                   path, reason, force_helps ? ", or use --force" : "");
}

superres_status sr_check_replacing(const char *path, const sr_permit *permit, superres_error *error)
{
    sr_file_identity identity;
    if (!sr_file_identify(path, &identity))
        return errno == ENOENT ? SUPERRES_OK
                               : sr_fail(error, SUPERRES_ERROR_OUTPUT, "cannot write %s: %s", path,
                                         sr_error_text(errno));
    if (!identity.is_regular)
        return sr_fail(error, SUPERRES_ERROR_OUTPUT, "cannot write %s: it is %s; name a file", path,
                       identity.is_folder ? "a directory" : "a device, pipe or socket");
    sr_file file;
    if (sr_file_open(path, &file, NULL) != SUPERRES_OK)
        return keep(path, "it cannot be read, and may be an original", false, error);
    uint64_t digest = 0;
    const sr_origin origin = permit->examine(&file, &digest);
    sr_file_close(&file);

    if (origin == SR_ORIGIN_CAMERA_RAW)
        return keep(path, "it is a camera's raw file, which is never overwritten", false, error);
    if (permit->force)
        return SUPERRES_OK;
    const bool force_helps = !permit->has_no_force;
    if (origin != SR_ORIGIN_OURS)
        return keep(path, "it exists and superres did not write it last", force_helps, error);
    if (identity.is_read_only)
        return keep(path, "it is write-protected", force_helps, error);
    if (permit->replaces != SUPERRES_REPLACE_ANY_RESULT && permit->replaces != digest)
        return keep(path, "it is an earlier result, which may be of other frames or settings",
                    force_helps, error);
    return SUPERRES_OK;
}
