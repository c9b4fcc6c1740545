#include "cli/commands.h"
#include "common/console.h"

#ifdef SR_HAVE_VIEWER
#include "viewer/viewer.h"
#endif

int sr_view_command(const sr_options *options)
{
#ifdef SR_HAVE_VIEWER
    superres_error error;
    return sr_viewer_run(options, &error) == SUPERRES_OK ? SR_EXIT_DONE : sr_report_failure(&error);
#else
    (void)options;
    sr_say(SR_ERROR, "this build has no viewer; write the picture with -o, or build with "
                     "-DSUPERRES_VIEWER=ON");
    return SR_EXIT_FAILED;
#endif
}
