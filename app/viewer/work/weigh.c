#include "viewer/work/weigh.h"

#include <stdlib.h>

enum { SIDE = SUPERRES_STREAK_SIDE, MIDDLE = SIDE / 2, FAINTEST = 8 };

static superres_status picture_streak(sr_studio *studio, int index, sr_weighing *frame)
{
    superres_streak streak = {.size = sizeof streak};
    superres_frame_info info = {.size = sizeof info};
    SR_PASS_ON(
        superres_burst_frame_streak(studio->burst, index, 0.5F, 0.5F, &streak, &studio->error));
    SR_PASS_ON(superres_frames_describe(studio->frames, studio->reference, &info, &studio->error));
    float peak = 1e-9F;
    for (int i = 0; i < SIDE * SIDE; i++)
        peak = fmaxf(peak, streak.weights[i]);
    for (int y = -MIDDLE; y <= MIDDLE; y++)
        for (int x = -MIDDLE; x <= MIDDLE; x++) {
            const sr_point upright = sr_upright_direction((sr_point){x, y}, info.orientation);
            const float weight = streak.weights[(y + MIDDLE) * SIDE + x + MIDDLE];
            const uint8_t value = (uint8_t)(255 * sr_within(weight / peak, 0, 1));
            frame->streak[MIDDLE + (int)upright.y][MIDDLE + (int)upright.x] = value;
            if (value >= FAINTEST)
                frame->streak_reach = (int)fmax(frame->streak_reach, fmax(abs(x), abs(y)));
        }
    return SUPERRES_OK;
}

superres_status sr_weigh_roll(sr_studio *studio, sr_weighing **reports)
{
    const int count = superres_frames_count(studio->frames);
    *reports = calloc((size_t)count, sizeof **reports);
    if (!*reports)
        return sr_studio_lacks_memory(studio);
    for (int i = 0; i < count; i++) {
        sr_weighing *frame = *reports + i;
        *frame =
            (sr_weighing){.report.size = sizeof frame->report, .worth.size = sizeof frame->worth};
        SR_PASS_ON(superres_burst_frame_report(studio->burst, i, &frame->report, &studio->error));
        SR_PASS_ON(superres_burst_frame_worth(studio->burst, i, &frame->worth, &studio->error));
        SR_PASS_ON(picture_streak(studio, i, frame));
    }
    studio->stage = SR_STUDIO_WEIGHED;
    return SUPERRES_OK;
}
