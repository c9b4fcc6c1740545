/* Merges the files or folders named on the command line: merge OUT.tiff FILE|DIR...
 *
 *   cc merge.c $(pkg-config --cflags --libs superres)
 */
#include <stdio.h>
#include <superres/superres.h>

static void print_message(void *user, superres_severity severity, const char *text)
{
    fprintf(user, "%s%s\n", severity == SUPERRES_WARNING ? "warning: " : "", text);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fprintf(stderr, "Usage: %s OUT.tiff FILE|DIR...\n", argv[0]);
        return 2;
    }
    const superres_listener listener = {.user = stderr, .message = print_message};
    superres_settings settings;
    superres_settings_init(&settings, sizeof settings);
    settings.scale = 1.5;

    superres_frames *frames = NULL;
    superres_context *context = NULL;
    superres_burst *burst = NULL;
    superres_error error;
    superres_status status = superres_frames_create(&listener, &frames, &error);
    for (int i = 2; i < argc && status == SUPERRES_OK; i++)
        status = superres_frames_add_path(frames, argv[i], false, &error);
    superres_frames_sort(frames);
    if (status == SUPERRES_OK)
        status = superres_context_create(NULL, &context, &error);
    if (status == SUPERRES_OK)
        status = superres_burst_create(context, frames, &settings, &listener, &burst, &error);
    if (status == SUPERRES_OK)
        status = superres_burst_save(burst, argv[1], NULL, &error);
    if (status != SUPERRES_OK)
        fprintf(stderr, "%s\n", error.message);

    superres_burst_destroy(burst);
    superres_context_destroy(context);
    superres_frames_destroy(frames);
    return status != SUPERRES_OK;
}
