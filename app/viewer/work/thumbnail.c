#include "viewer/work/thumbnail.h"

#include <stdlib.h>

/* A thumbnail's pixel is the mean of the top rows of its square on the sensor, which are enough to
 * hold every colour of any mosaic and to quiet the noise. */
enum { LONGEST_SIDE = 200, MOST_ROWS = SUPERRES_MAX_PATTERN };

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

static superres_status bin_frame(sr_studio *studio, int frame, sr_plate *plate)
{
    superres_frame_info info = {.size = sizeof info};
    SR_PASS_ON(superres_frames_describe(studio->frames, frame, &info, &studio->error));
    const double least = fmax(info.pattern_width, info.pattern_height);
    const double wanted = fmax(ceil(fmax(info.width, info.height) / LONGEST_SIDE), least);
    const int side = (int)fmin(wanted, fmin(info.width, info.height));
    const int columns = info.width / side, rows = info.height / side;
    const bool is_turned = info.orientation >= 5;
    if (!sr_plate_create(plate, is_turned ? rows : columns, is_turned ? columns : rows))
        return sr_studio_lacks_memory(studio);

    const size_t stride = sizeof(uint16_t) * info.width * info.channels;
    SR_PASS_ON(sr_studio_reserve(studio, &studio->values, stride * MOST_ROWS));
    uint16_t *samples = studio->values.memory;
    for (int y = 0; y < rows; y++) {
        const superres_rect band = {0, y * side, info.width, side < MOST_ROWS ? side : MOST_ROWS};
        SR_PASS_ON(
            superres_frames_read(studio->frames, frame, &band, samples, stride, &studio->error));
        for (int x = 0; x < columns; x++)
            mean_of_cell(&info, samples, (superres_rect){x * side, band.y, side, band.height},
                         upright_pixel(plate, info.orientation, x, y));
    }
    return SUPERRES_OK;
}

superres_status sr_studio_make_thumbnail(sr_studio *studio, int frame)
{
    sr_plate plate = {0};
    const superres_status status = bin_frame(studio, frame, &plate);
    if (status != SUPERRES_OK) {
        sr_plate_clear(&plate);
        return status;
    }
    sr_lock(&studio->gallery->lock);
    studio->gallery->thumbnails[frame] = plate;
    sr_unlock(&studio->gallery->lock);
    return SUPERRES_OK;
}
