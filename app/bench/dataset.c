#include "bench/dataset.h"

#include "bench/picture.h"
#include "bench/scenes/scenes.h"
#include "common/console.h"
#include "os/memory.h"
#include "os/path.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SCALE = 4, FIRST_TRANSPOSED_ORIENTATION = 5 };

size_t bench_row_bytes(const bench_dataset *dataset)
{
    return sizeof(uint16_t) * dataset->infos->width * dataset->infos->channels;
}

size_t bench_frame_bytes(const bench_dataset *dataset)
{
    return bench_row_bytes(dataset) * dataset->infos->height;
}

uint16_t *bench_frame(const bench_dataset *dataset, uint16_t *samples, int index)
{
    return samples + bench_frame_bytes(dataset) / sizeof(uint16_t) * index;
}

static superres_status refuse_size(int frames, int width, int height, superres_error *error)
{
    return sr_refuse(error, SUPERRES_ERROR_MEMORY,
                     "out of memory for %d frames of %d x %d; take fewer or smaller ones", frames,
                     width, height);
}

static superres_status allocate(bench_dataset *dataset, int frame_count,
                                const superres_frame_info *first, superres_error *error)
{
    dataset->frame_count = frame_count;
    dataset->infos = calloc(frame_count, sizeof *dataset->infos);
    if (dataset->infos) {
        dataset->infos[0] = *first;
        dataset->samples = calloc(frame_count, bench_frame_bytes(dataset));
    }
    return dataset->samples ? SUPERRES_OK
                            : refuse_size(frame_count, first->width, first->height, error);
}

static superres_status draw_truth(const sim_burst *burst, double scale, bench_dataset *dataset,
                                  superres_error *error)
{
    dataset->truth_scale = scale;
    const superres_status status = bench_new_image((int)lround(dataset->infos->width * scale),
                                                   (int)lround(dataset->infos->height * scale),
                                                   SUPERRES_RGB8, &dataset->truth, error);
    if (status == SUPERRES_OK)
        sim_truth(burst, NULL, &dataset->truth);
    return status;
}

superres_status bench_shoot_dataset(const sim_recipe *recipe, double truth_scale,
                                    bench_dataset *dataset, superres_error *error)
{
    const bench_extent extent = {recipe->sensor.width, recipe->sensor.height, recipe->frame_count};
    /* Bytes a pixel: 48 for the backdrop, 64 a layer, up to 48 for the truth, and each frame twice.
     */
    const double needed =
        (96 + 64 * recipe->scene.layer_count + 4.0 * extent.frames) * extent.width * extent.height;
    const double installed = (double)sr_host_memory_installed();
    sim_burst *burst = needed < installed ? sim_shoot(recipe) : NULL;
    if (!burst)
        return refuse_size(extent.frames, extent.width, extent.height, error);
    dataset->has_star = recipe->scene.paint == scene_chart;
    dataset->star_x = SCENE_WIDTH / 2.0F - recipe->left;
    dataset->star_y = SCENE_HEIGHT / 2.0F - recipe->top;
    const superres_frame_info first = sim_frame_info(burst, 0);
    superres_status status = allocate(dataset, extent.frames, &first, error);
    for (int i = 0; i < extent.frames && status == SUPERRES_OK; i++) {
        dataset->infos[i] = sim_frame_info(burst, i);
        memcpy(bench_frame(dataset, dataset->samples, i), sim_frame_samples(burst, i),
               bench_frame_bytes(dataset));
    }
    if (status == SUPERRES_OK && truth_scale > 0)
        status = draw_truth(dataset->camera = burst, truth_scale, dataset, error);
    else
        sim_burst_destroy(burst);
    return status;
}

static superres_status copy_frames(const superres_frames *frames, bench_dataset *dataset,
                                   superres_error *error)
{
    superres_frame_info first = {.size = sizeof first};
    superres_status status = superres_frames_describe(frames, 0, &first, error);
    if (status == SUPERRES_OK)
        status = allocate(dataset, superres_frames_count(frames), &first, error);
    for (int i = 0; i < dataset->frame_count && status == SUPERRES_OK; i++) {
        dataset->infos[i].size = sizeof first;
        status = superres_frames_describe(frames, i, &dataset->infos[i], error);
        if (status == SUPERRES_OK)
            status =
                superres_frames_read(frames, i, NULL, bench_frame(dataset, dataset->samples, i),
                                     bench_row_bytes(dataset), error);
    }
    return status;
}

static superres_status read_truth(const char *folder, bench_dataset *dataset, superres_error *error)
{
    char path[PATH_MAX];
    superres_status status = bench_truth_path(folder, path, error);
    if (status != SUPERRES_OK || !sr_path_exists(path))
        return status;
    const superres_frame_info *info = dataset->infos;
    const bool transposed = info->orientation >= FIRST_TRANSPOSED_ORIENTATION;
    const int width = transposed ? info->height : info->width;
    const int height = transposed ? info->width : info->height;
    superres_image *truth = &dataset->truth;
    status = bench_read_png(path, MAX_SCALE * width, MAX_SCALE * height, truth, error);
    if (status != SUPERRES_OK)
        return status;
    /* Of the scales that round to both sides, take the middle. */
    const double least = fmax((truth->width - 0.5) / width, (truth->height - 0.5) / height);
    const double most = fmin((truth->width + 0.5) / width, (truth->height + 0.5) / height);
    dataset->truth_scale = (least + most) / 2;
    if (least >= most || dataset->truth_scale < 1 - 1e-9)
        return sr_refuse(error, SUPERRES_ERROR_INPUT,
                         "%s is %d x %d, which is not 1 to %d times the frames' %d x %d", path,
                         truth->width, truth->height, MAX_SCALE, width, height);
    dataset->truth_scale = round(dataset->truth_scale * 1e6) / 1e6;
    return SUPERRES_OK;
}

superres_status bench_read_dataset(const char *folder, bool want_truth, bench_dataset *dataset,
                                   superres_error *error)
{
    superres_frames *frames = NULL;
    superres_status status = superres_frames_create(&sr_console_listener, &frames, error);
    if (status == SUPERRES_OK)
        status = superres_frames_add_path(frames, folder, false, error);
    if (status == SUPERRES_OK)
        status = superres_frames_check(frames, error);
    if (status == SUPERRES_OK)
        status = superres_frames_decode(frames, 0, false, error);
    if (status == SUPERRES_OK)
        status = copy_frames(frames, dataset, error);
    superres_frames_destroy(frames);
    if (status == SUPERRES_OK && want_truth)
        status = read_truth(folder, dataset, error);
    return status;
}

void bench_release_dataset(bench_dataset *dataset)
{
    sim_burst_destroy(dataset->camera);
    free(dataset->infos);
    free(dataset->samples);
    free(dataset->truth.pixels);
    *dataset = (bench_dataset){0};
}

superres_status bench_open_merge(const bench_dataset *dataset, uint16_t *samples,
                                 superres_context *context, const superres_settings *settings,
                                 bench_merge *merge, superres_error *error)
{
    *merge = (bench_merge){0};
    superres_status status = superres_frames_create(NULL, &merge->frames, error);
    for (int i = 0; i < dataset->frame_count && status == SUPERRES_OK; i++) {
        superres_frame_info info = dataset->infos[i];
        /* Without a truth, the picture is compared with raw samples and must lie as they do. */
        if (!dataset->truth.pixels)
            info.orientation = 1;
        status = superres_frames_add_memory(merge->frames, &info, bench_frame(dataset, samples, i),
                                            bench_row_bytes(dataset), error);
    }
    if (status != SUPERRES_OK)
        return status;
    return superres_burst_create(context, merge->frames, settings, NULL, &merge->burst, error);
}

void bench_close_merge(bench_merge *merge)
{
    superres_burst_destroy(merge->burst);
    superres_frames_destroy(merge->frames);
}
