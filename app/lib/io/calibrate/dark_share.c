#include "io/calibrate/dark_share.h"

#include <math.h>
#include <stdlib.h>

#include "base/statistics.h"
#include "io/read/list.h"

enum { MOST_ROWS = 192, MOST_WARM = 8192, FEWEST_WARM = 12 };

static const float WARM_DEVIATIONS = 6; /* times the mean size of the ripple in its row */
static const float MOST_RATIO = 8;      /* to the stated share */

/* Dark current grows with the time, but only a bias tells it from the rest of a dark. */
float sr_stated_dark_share(const sr_calibration *calibration, const superres_frame_info *info)
{
    const superres_frames *darks = calibration->lists[SUPERRES_DARK];
    if (!darks)
        return 0;
    const float time = darks->entries[0].header.frame.info.exposure_time;
    const bool scales = calibration->lists[SUPERRES_BIAS] && time > 0 && info->exposure_time > 0;
    return scales ? info->exposure_time / time : 1;
}

/* A "ripple" is a site less the mean of its two neighbours of one colour, which hides the scene. */
typedef struct {
    uint16_t samples[SR_MASTER_SPAN], dark[SR_MASTER_SPAN], bias[SR_MASTER_SPAN];
    float ratios[MOST_WARM]; /* of the frame's ripple to the dark's, at warm sites */
    int warm;
    double products, squares; /* of the two ripples, and of the dark's, at all sites */
} evidence;

static float ripple(const uint16_t *at, int step)
{
    return (float)at[0] - 0.5f * (float)(at[-step] + at[step]);
}

static void weigh_row(evidence *e, const superres_frame_info *info, int count)
{
    const int step = info->channels * (info->pattern_width > 0 ? info->pattern_width : 1);
    const float per_sample = SR_LEVEL_ONE / (info->white - info->black);
    float usual = 0;
    for (int i = step; i < count - step; i++)
        usual += fabsf(ripple(e->dark + i, step) - ripple(e->bias + i, step)) / (float)count;
    for (int i = step; i < count - step; i++) {
        if ((float)e->samples[i] >= info->white || e->dark[i] > SR_LEVEL_ZERO + 0.95 * SR_LEVEL_ONE)
            continue;
        const float bias = ripple(e->bias + i, step), dark = ripple(e->dark + i, step) - bias;
        const float seen = per_sample * ripple(e->samples + i, step) - bias;
        e->products += (double)seen * dark;
        e->squares += (double)dark * dark;
        if (dark > WARM_DEVIATIONS * usual && e->warm < MOST_WARM)
            e->ratios[e->warm++] = seen / dark;
    }
}

static superres_status gather(const superres_frames *frames, int index, evidence *e,
                              superres_error *error)
{
    const superres_frame_info *info = &frames->entries[index].header.frame.info;
    const sr_master *masters = frames->calibration->masters;
    const int rows = info->height < MOST_ROWS ? info->height : MOST_ROWS;
    const int most = SR_MASTER_SPAN / info->channels,
              width = info->width < most ? info->width : most;
    const int count = width * info->channels;
    for (int row = 0; row < rows; row++) {
        const superres_rect line = {(info->width - width) / 2, row * info->height / rows, width, 1};
        const size_t site = line.y * sr_row_samples(info) + (size_t)line.x * info->channels;
        SR_TRY(superres_frames_read(frames, index, &line, e->samples, sizeof e->samples, error));
        SR_TRY(sr_master_read(&masters[SUPERRES_DARK], site, count, SR_LEVEL_ZERO, e->dark, error));
        SR_TRY(sr_master_read(&masters[SUPERRES_BIAS], site, count, SR_LEVEL_ZERO, e->bias, error));
        weigh_row(e, info, count);
    }
    return SUPERRES_OK;
}

/* Without a bias, a dark's fixed offsets are scaled along with its current, so the share goes only
 * as far toward that of the warm sites as leaves the least pattern at all sites. */
static float judge(evidence *e, float stated, bool has_bias)
{
    if (e->warm < FEWEST_WARM)
        return stated;
    const float median = sr_quantile(e->ratios, e->warm, 0.5f);
    const float spread =
        sr_quantile(e->ratios, e->warm, 0.75f) - sr_quantile(e->ratios, e->warm, 0.25f);
    const float standard_error = spread / sqrtf((float)e->warm);
    if (fabsf(median - stated) < 3 * standard_error + 0.03f * stated)
        return stated;
    const float found = fminf(fmaxf(median, stated / MOST_RATIO), stated * MOST_RATIO);
    const float best = (float)(e->products / e->squares);
    return has_bias ? found : fminf(fmaxf(best, fminf(found, stated)), fmaxf(found, stated));
}

superres_status sr_measure_dark_share(const superres_frames *frames, int index, float *share,
                                      superres_error *error)
{
    const sr_calibration *calibration = frames->calibration;
    *share = sr_stated_dark_share(calibration, &frames->entries[index].header.frame.info);
    if (!calibration->lists[SUPERRES_DARK])
        return SUPERRES_OK;
    evidence *e = calloc(1, sizeof *e);
    if (!e)
        return sr_no_memory(error);
    const superres_status status = gather(frames, index, e, error);
    if (status == SUPERRES_OK)
        *share = judge(e, *share, calibration->lists[SUPERRES_BIAS] != NULL);
    free(e);
    return status;
}
