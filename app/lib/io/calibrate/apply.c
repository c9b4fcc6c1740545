#include "io/calibrate/calibration.h"
#include "io/read/list.h"
#include "os/parallel.h"

typedef struct {
    const sr_calibration *calibration;
    const superres_frame_info *info;
    int index;
    float dark_share;
    superres_rect region;
    char *samples;
    size_t stride;
} correction;

static superres_status correct_span(const correction *job, size_t site, int count,
                                    uint16_t *samples, superres_error *error)
{
    const sr_master *masters = job->calibration->masters;
    uint16_t dark[SR_MASTER_SPAN], bias[SR_MASTER_SPAN], flat[SR_MASTER_SPAN];
    SR_TRY(sr_master_read(&masters[SUPERRES_DARK], site, count, SR_LEVEL_ZERO, dark, error));
    SR_TRY(sr_master_read(&masters[SUPERRES_BIAS], site, count, SR_LEVEL_ZERO, bias, error));
    SR_TRY(sr_master_read(&masters[SUPERRES_FLAT], site, count, SR_RATIO_ONE, flat, error));
    const float black = job->info->black, white = job->info->white;
    const float per_code = (white - black) / SR_LEVEL_ONE;
    const float share = job->dark_share;
    /* Rounding alike in every frame would leave a pattern that no merge averages away. */
    const uint32_t phase = 40503 * (uint32_t)job->index + 49471 * (uint32_t)site;
    for (int i = 0; i < count; i++) {
        const float dither = (float)(uint16_t)(phase + 49471 * (uint32_t)i) / 65536;
        const float offset = (float)(bias[i] - SR_LEVEL_ZERO) + share * (float)(dark[i] - bias[i]);
        const float sample = samples[i], gain = (float)flat[i] * (1.0F / SR_RATIO_ONE);
        const float corrected = black + (sample - black - offset * per_code) * gain + dither;
        samples[i] = sr_code_of(sample < white ? corrected : sample);
    }
    return SUPERRES_OK;
}

static superres_status correct_row(void *user, int row, superres_error *error)
{
    const correction *job = user;
    const int channels = job->info->channels, count = job->region.width * channels;
    const size_t site =
        (job->region.y + row) * sr_row_samples(job->info) + (size_t)job->region.x * channels;
    uint16_t *samples = (uint16_t *)(void *)(job->samples + row * job->stride);
    for (int i = 0; i < count; i += SR_MASTER_SPAN)
        SR_TRY(correct_span(job, site + i, count - i < SR_MASTER_SPAN ? count - i : SR_MASTER_SPAN,
                            samples + i, error));
    return SUPERRES_OK;
}

superres_status sr_apply_calibration(const superres_frames *frames, int index, superres_rect region,
                                     uint16_t *samples, size_t stride, superres_error *error)
{
    correction job = {frames->calibration,
                      &frames->entries[index].header.frame.info,
                      index,
                      frames->entries[index].dark_share,
                      region,
                      (char *)samples,
                      stride};
    return frames->calibration && frames->calibration->is_stacked
               ? sr_parallel_try(region.height, sr_thread_count(), correct_row, &job, error)
               : SUPERRES_OK;
}
