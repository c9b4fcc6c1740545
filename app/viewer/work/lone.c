#include "viewer/work/lone.h"

#include "common/open.h"

superres_status sr_lone_open(sr_lone *lone, superres_context *context, const char *path,
                             const sr_edit *edit, const superres_listener *listener,
                             superres_error *error)
{
    superres_listener progress = listener ? *listener : (superres_listener){0};
    progress.message = NULL;
    sr_lone_close(lone);
    sr_options options = {.paths = &path, .path_count = 1};
    sr_edit_into_options(edit, &options);
    superres_status status = sr_open_frames(&options, NULL, &lone->frames, error);
    if (status == SUPERRES_OK)
        status = superres_burst_create(context, lone->frames, NULL, &progress, &lone->burst, error);
    return status;
}

void sr_lone_close(sr_lone *lone)
{
    superres_burst_destroy(lone->burst);
    superres_frames_destroy(lone->frames);
    *lone = (sr_lone){0};
}
