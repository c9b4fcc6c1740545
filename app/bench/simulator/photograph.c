#include "bench/simulator/photograph.h"

#include "common/console.h"

#include <stdlib.h>

static sim_color color_of_period(const superres_frame_info *info, const uint16_t *corner,
                                 int across, int down)
{
    float sums[3] = {0}, counts[3] = {0};
    for (int y = 0; y < down; y++)
        for (int x = 0; x < across * info->channels; x++) {
            const int color = info->pattern_width ? info->pattern[y * across + x] : x;
            sums[color] += (float)corner[(size_t)y * info->width * info->channels + x];
            counts[color]++;
        }
    float light[3];
    for (int c = 0; c < 3; c++) {
        const int seen = counts[c] > 0 ? c : 0;
        const float neutral = info->neutral[seen] > 0 ? info->neutral[seen] : 1;
        light[c] =
            (sums[seen] / counts[seen] - info->black) / (info->white - info->black) / neutral;
    }
    return (sim_color){light[0], light[1], light[2]};
}

static superres_status convert(const superres_frames *frames, sim_photograph *photograph,
                               superres_error *error)
{
    superres_frame_info info = {.size = sizeof info};
    superres_status status = superres_frames_describe(frames, 0, &info, error);
    if (status != SUPERRES_OK)
        return status;
    const int across = info.pattern_width ? info.pattern_width : 1;
    const int down = info.pattern_height ? info.pattern_height : 1;
    const int width = info.width / across, height = info.height / down;
    const size_t row = (size_t)info.width * info.channels;
    uint16_t *samples = calloc(row * info.height, sizeof *samples);
    sim_color *pixels = calloc((size_t)width * height, sizeof *pixels);
    if (!samples || !pixels) {
        free(samples);
        free(pixels);
        return sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory for %s",
                         superres_frames_name(frames, 0));
    }
    status = superres_frames_read(frames, 0, NULL, samples, row * sizeof *samples, error);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            pixels[(size_t)y * width + x] = color_of_period(
                &info, samples + row * y * down + (size_t)x * across * info.channels, across, down);
    free(samples);
    *photograph = (sim_photograph){pixels, width, height, .density = 2};
    if (status != SUPERRES_OK)
        sim_release_photograph(photograph);
    return status;
}

superres_status sim_read_photograph(const char *path, sim_photograph *photograph,
                                    superres_error *error)
{
    superres_frames *frames = NULL;
    superres_status status = superres_frames_create(NULL, &frames, error);
    if (status == SUPERRES_OK)
        status = superres_frames_add_path(frames, path, false, error);
    if (status == SUPERRES_OK)
        status = superres_frames_decode(frames, 0, false, error);
    if (status == SUPERRES_OK)
        status = convert(frames, photograph, error);
    superres_frames_destroy(frames);
    return status;
}

void sim_release_photograph(sim_photograph *photograph)
{
    free(photograph->pixels);
    *photograph = (sim_photograph){0};
}
