#include "bench/benchmark.h"
#include "cli/commands.h"
#include "common/console.h"
#include "os/folder.h"
#include "os/path.h"

#include <errno.h>

/* Finds what can be found wrong before minutes are spent on measuring. */
static superres_status check_request(const sr_options *options, superres_error *error)
{
    if (options->path_count > 0 &&
        (options->bench.dataset || options->bench.size || options->bench.frames))
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT,
                         "--dataset, --size and --frames are for the built-in datasets; leave them "
                         "out with a folder");
    if (options->bench.save && options->bench.times_only)
        return sr_refuse(
            error, SUPERRES_ERROR_ARGUMENT,
            "--save needs the pictures that --times-only leaves out; drop one of them");
    for (int i = 0; i < options->path_count; i++) {
        const char *path = options->paths[i];
        sr_file_identity entry;
        if (!sr_file_identify(path, &entry))
            return sr_refuse(error, SUPERRES_ERROR_INPUT, "cannot read %s: %s", path,
                             sr_error_text(errno));
        if (!entry.is_folder)
            return sr_refuse(error, SUPERRES_ERROR_ARGUMENT,
                             "%s is not a folder; bench takes one folder for each burst", path);
    }
    return options->bench.save ? sr_make_folder(options->bench.save, error) : SUPERRES_OK;
}

int sr_bench_command(const sr_options *options)
{
    superres_error error;
    json_t *earlier = NULL, *document = bench_new_document();
    superres_status status =
        document ? SUPERRES_OK
                 : sr_refuse(&error, SUPERRES_ERROR_MEMORY, "out of memory for the results");
    if (status == SUPERRES_OK && options->bench.compare)
        status = bench_load_document(options->bench.compare, &earlier, &error);
    if (status == SUPERRES_OK)
        status = check_request(options, &error);
    if (status == SUPERRES_OK)
        status = bench_run(options, earlier, document, &error);

    /* What was measured before a failure is still shown. */
    int exit_status = SR_EXIT_DONE;
    sr_clear_progress();
    const bool measured = json_array_size(json_object_get(document, "results")) > 0;
    if (measured && options->json)
        exit_status = sr_json_print(json_incref(document));
    else if (measured)
        bench_print_tables(stdout, document, earlier != NULL);
    json_decref(document);
    json_decref(earlier);
    return status == SUPERRES_OK ? exit_status : sr_report_failure(&error);
}
