#include "viewer/work/lone.h"

superres_status sr_lone_open(sr_lone *lone, superres_context *context,
                             const superres_frames *frames, int index,
                             const superres_listener *listener, superres_error *error)
{
    superres_listener progress = listener ? *listener : (superres_listener){0};
    progress.message = NULL;
    sr_lone_close(lone);
    superres_status status = superres_frames_create(NULL, &lone->frames, error);
    if (status == SUPERRES_OK)
        status = superres_frames_add_path(lone->frames, superres_frames_name(frames, index), false,
                                          error);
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
