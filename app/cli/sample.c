#include "bench/dataset.h"
#include "bench/picture.h"
#include "cli/commands.h"
#include "common/console.h"
#include "os/folder.h"
#include "os/path.h"

static void name_frame(const char *folder, int index, char path[PATH_MAX + 32])
{
    snprintf(path, PATH_MAX + 32, "%s/frame_%03d.dng", folder, index);
}

static superres_status check_targets(const sr_options *options, const char *folder, int frames,
                                     char truth_path[PATH_MAX], superres_error *error)
{
    char surplus[PATH_MAX + 32];
    name_frame(folder, frames, surplus);
    if (sr_path_exists(surplus))
        return sr_refuse(error, SUPERRES_ERROR_OUTPUT,
                         "%s would be left among the %d new frames; choose another folder", surplus,
                         frames);
    superres_status status = bench_truth_path(folder, truth_path, error);
    if (status == SUPERRES_OK)
        status = sr_make_folder(folder, error);
    if (status == SUPERRES_OK)
        status = superres_save_check(NULL, truth_path, &options->save, error);
    return status;
}

static superres_status write_frames(const bench_dataset *dataset, const char *folder,
                                    superres_error *error)
{
    superres_status status = SUPERRES_OK;
    for (int i = 0; i < dataset->frame_count && status == SUPERRES_OK; i++) {
        if (sr_interrupted())
            return sr_refuse(error, SUPERRES_CANCELLED, "interrupted");
        char path[PATH_MAX + 32];
        name_frame(folder, i, path);
        status = superres_save_frame(&dataset->infos[i], bench_frame(dataset, dataset->samples, i),
                                     bench_row_bytes(dataset), path, error);
    }
    return status;
}

int sr_sample_command(const sr_options *options)
{
    char folder[PATH_MAX], truth_path[PATH_MAX];
    bench_folder_name(options->paths[0], folder);
    const char *name = options->bench.dataset ? options->bench.dataset : "harbour";
    superres_error error;
    bench_extent extent;
    sim_recipe recipe = {0};
    if (bench_parse_extent(options->bench.size, options->bench.frames, &extent, &error) ||
        bench_find_recipe(name, extent, &recipe, &error) ||
        check_targets(options, folder, extent.frames, truth_path, &error)) {
        sim_release_photograph(&recipe.scene.photograph);
        return sr_report_failure(&error);
    }

    bench_dataset dataset = {0};
    superres_status status =
        bench_shoot_dataset(&recipe, options->settings.scale, &dataset, &error);
    sim_release_photograph(&recipe.scene.photograph);
    sr_catch_signals();
    if (status == SUPERRES_OK)
        status = write_frames(&dataset, folder, &error);
    if (status == SUPERRES_OK)
        status = bench_write_png(&dataset.truth, truth_path, options->save.force, &error);
    bench_release_dataset(&dataset);
    if (status != SUPERRES_OK)
        return sr_report_failure(&error);
    sr_say(SR_NOTE, "wrote %d %s of %d x %d to %s, and the true picture to %s", extent.frames,
           extent.frames == 1 ? "frame" : "frames", extent.width, extent.height, folder,
           truth_path);
    return SR_EXIT_DONE;
}
