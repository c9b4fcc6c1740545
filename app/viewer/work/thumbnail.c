#include "viewer/work/thumbnail.h"

#include <stdlib.h>

#include "common/console.h"

/* A thumbnail's pixel is the mean of the top rows of its square on the sensor, which are enough to
 * hold every colour of any mosaic and to quiet the noise. */
enum { MOST_ROWS = SUPERRES_MAX_PATTERN };

static void mean_of_cell(const superres_frame_info *info, const uint16_t *band, superres_rect cell,
                         float rgb[3])
{
    float sums[3] = {0}, counts[3] = {0};
    for (int y = 0; y < cell.height; y++)
        for (int i = cell.x * info->channels; i < (cell.x + cell.width) * info->channels; i++) {
            const int colour =
                info->pattern_width
                    ? info->pattern[(cell.y + y) % info->pattern_height * info->pattern_width +
                                    i % info->pattern_width]
                    : i % info->channels;
            sums[colour] += band[y * info->width * info->channels + i];
            counts[colour]++;
        }
    for (int c = 0; c < 3; c++) {
        const int source = counts[c] > 0 ? c : 0;
        const float mean = sums[source] / fmaxf(counts[source], 1);
        rgb[c] = (mean - info->black) / (info->white - info->black);
    }
}

static float *upright_pixel(const sr_plate *plate, int orientation, int x, int y)
{
    const sr_point step = sr_upright_direction((sr_point){1, 1}, orientation);
    const int across = orientation >= 5 ? y : x, down = orientation >= 5 ? x : y;
    const int column = step.x > 0 ? across : plate->width - 1 - across;
    const int row = step.y > 0 ? down : plate->height - 1 - down;
    return plate->values + 3 * (row * plate->width + column);
}

superres_status sr_bin_frame(const superres_frames *frames, int frame, int longest_side,
                             sr_plate *plate, superres_error *error)
{
    superres_frame_info info = {.size = sizeof info};
    superres_status status = superres_frames_describe(frames, frame, &info, error);
    if (status != SUPERRES_OK)
        return status;
    const double least = fmax(info.pattern_width, info.pattern_height);
    const double wanted = fmax(ceil(fmax(info.width, info.height) / longest_side), least);
    const int side = (int)fmin(wanted, fmin(info.width, info.height));
    const int columns = info.width / side, rows = info.height / side;
    const bool is_turned = info.orientation >= 5;
    const size_t stride = sizeof(uint16_t) * info.width * info.channels;
    uint16_t *samples = malloc(stride * MOST_ROWS);
    if (!sr_plate_create(plate, is_turned ? rows : columns, is_turned ? columns : rows) || !samples)
        status = sr_refuse(error, SUPERRES_ERROR_MEMORY, "too little memory for a thumbnail");

    for (int y = 0; y < rows && status == SUPERRES_OK; y++) {
        const superres_rect band = {0, y * side, info.width, side < MOST_ROWS ? side : MOST_ROWS};
        status = superres_frames_read(frames, frame, &band, samples, stride, error);
        for (int x = 0; x < columns && status == SUPERRES_OK; x++)
            mean_of_cell(&info, samples, (superres_rect){x * side, band.y, side, band.height},
                         upright_pixel(plate, info.orientation, x, y));
    }
    free(samples);
    if (status != SUPERRES_OK)
        sr_plate_clear(plate);
    return status;
}
