#include "bench/benchmark.h"

#include "bench/picture.h"
#include "common/console.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

enum { CPU_REPEATS = 3, GPU_REPEATS = 9 };

/* Smaller than the sample, so that all datasets take under a minute on two cores. */
static const char default_size[] = "640x480";

typedef struct {
    const sr_options *options;
    const json_t *earlier;
    json_t *document;
    bool gpu_missing;
    double bandwidth[SUPERRES_BACKEND_OPENCL + 1]; /* measured once for each back end */
} session;

static superres_status save_crops(const sr_options *options, const bench_result *result,
                                  const superres_image *sheet, superres_error *error)
{
    char name[NAME_MAX - 32], path[PATH_MAX + NAME_MAX];
    snprintf(name, sizeof name, "%s", result->name + strspn(result->name, "./"));
    for (char *slash = strchr(name, '/'); slash; slash = strchr(slash, '/'))
        *slash = '_';
    snprintf(path, sizeof path, "%s/%s-%s.png", options->bench.save, name,
             sr_backend_names[result->device.backend]);
    sr_catch_signals();
    const superres_status status = bench_write_png(sheet, path, options->save.force, error);
    sr_release_signals();
    return status;
}

static superres_status measure(session *run, superres_context *context, bench_result *result,
                               superres_error *error)
{
    const sr_options *options = run->options;
    const superres_backend backend = result->device.backend;
    const int usual = backend == SUPERRES_BACKEND_CPU ? CPU_REPEATS : GPU_REPEATS;
    sr_say(SR_NOTE, "measuring %s on %s", result->name, sr_backend_names[backend]);
    superres_status status = bench_take_times(
        result->dataset, context, result->settings,
        options->bench.repeats ? options->bench.repeats : usual, &result->times, error);
    superres_image sheet = {0};
    if (status == SUPERRES_OK && !options->bench.times_only)
        status = bench_score(result->dataset, context, result->settings, &result->scores,
                             options->bench.save ? &sheet : NULL, error);
    if (status == SUPERRES_OK && sheet.pixels)
        status = save_crops(options, result, &sheet, error);
    free(sheet.pixels);
    if (status == SUPERRES_OK && run->bandwidth[backend] == 0)
        status = superres_context_measure_bandwidth(context, &run->bandwidth[backend], error);
    result->bandwidth = run->bandwidth[backend];
    return status;
}

/* Each result has a context of its own, so that its first run is one. */
static superres_status run_on(session *run, const superres_context_options *choice,
                              const char *name, const bench_dataset *dataset, superres_error *error)
{
    bench_result result = {name, dataset, &run->options->settings,
                           .device.size = sizeof result.device, .scores = bench_no_scores()};
    superres_context *context = NULL;
    const double start = sr_wall_seconds();
    superres_status status = superres_context_create(choice, &context, error);
    if (status != SUPERRES_OK)
        return status;
    result.start_ms = 1000 * (sr_wall_seconds() - start);
    superres_context_describe(context, &result.device);
    if (result.device.fallback_reason[0]) {
        run->gpu_missing = true;
        sr_say(SR_NOTE, "measuring the CPU only: %s", result.device.fallback_reason);
    }
    status = measure(run, context, &result, error);
    superres_context_destroy(context);
    return status == SUPERRES_OK ? bench_add_result(run->document, &result, run->earlier, error)
                                 : status;
}

/* An automatic back end means the GPU, if there is one, and the CPU. */
static superres_status run_dataset(session *run, const char *name, const bench_dataset *dataset,
                                   superres_error *error)
{
    superres_context_options choice = run->options->context;
    if (!run->gpu_missing) {
        const superres_status status = run_on(run, &choice, name, dataset, error);
        if (status != SUPERRES_OK || choice.backend != SUPERRES_BACKEND_AUTO || run->gpu_missing)
            return status;
    }
    choice.backend = SUPERRES_BACKEND_CPU;
    choice.use_device = false;
    return run_on(run, &choice, name, dataset, error);
}

static superres_status run_built_in(session *run, const char *name, superres_error *error)
{
    const sr_options *options = run->options;
    bench_extent extent;
    sim_recipe recipe = {0};
    bench_dataset dataset = {0};
    const char *size = options->bench.size ? options->bench.size : default_size;
    superres_status status = bench_parse_extent(size, options->bench.frames, &extent, error);
    if (status == SUPERRES_OK)
        status = bench_find_recipe(name, extent, &recipe, error);
    if (status == SUPERRES_OK)
        status = bench_shoot_dataset(
            &recipe, options->bench.times_only ? 0 : options->settings.scale, &dataset, error);
    sim_release_photograph(&recipe.scene.photograph);
    if (status == SUPERRES_OK)
        status = run_dataset(run, name, &dataset, error);
    bench_release_dataset(&dataset);
    return status;
}

/* A folder goes by its last name, unless another one shares that. */
static const char *name_folder(const sr_options *options, int index, char buffer[PATH_MAX])
{
    bench_folder_name(options->paths[index], buffer);
    for (int i = 0; i < options->path_count; i++) {
        char other[PATH_MAX];
        bench_folder_name(options->paths[i], other);
        if (i != index && strcmp(sr_path_name(other), sr_path_name(buffer)) == 0)
            return buffer;
    }
    return sr_path_name(buffer);
}

static superres_status run_folder(session *run, int index, superres_error *error)
{
    char buffer[PATH_MAX];
    bench_dataset dataset = {0};
    superres_status status = bench_read_dataset(run->options->paths[index],
                                                !run->options->bench.times_only, &dataset, error);
    if (status == SUPERRES_OK)
        status = run_dataset(run, name_folder(run->options, index, buffer), &dataset, error);
    bench_release_dataset(&dataset);
    return status;
}

superres_status bench_run(const sr_options *options, const json_t *earlier, json_t *document,
                          superres_error *error)
{
    session run = {.options = options, .earlier = earlier, .document = document};
    if (options->bench.dataset)
        return run_built_in(&run, options->bench.dataset, error);
    char names[BENCH_MAX_DATASETS][BENCH_NAME_SIZE];
    const int count = options->path_count > 0 ? options->path_count : bench_list_datasets(names);
    superres_status status = SUPERRES_OK;
    for (int i = 0; i < count && status == SUPERRES_OK; i++)
        status = options->path_count > 0 ? run_folder(&run, i, error)
                                         : run_built_in(&run, names[i], error);
    return status;
}
