#include "analysis/light/reference.h"

#include "color/transform.h"

static bool suits_better(const sr_frame_state *one, const sr_frame_state *other)
{
    if (one->seems_dark != other->seems_dark)
        return other->seems_dark;
    if (one->group != other->group)
        return one->group < other->group;
    return one->sharpness != other->sharpness ? one->sharpness > other->sharpness
                                              : one->level < other->level;
}

int sr_best_reference(const sr_analysis *analysis, bool only_unrelated)
{
    int best = -1;
    for (int index = 0; index < analysis->count; index++) {
        const sr_frame_state *frame = &analysis->frames[index];
        if (frame->enabled && (frame->unrelated || !only_unrelated) &&
            (best < 0 || suits_better(frame, &analysis->frames[best])))
            best = index;
    }
    return best;
}

float sr_shot_gain(const sr_engine *engine, int index, int color)
{
    float neutral[3];
    sr_shot_neutral(sr_frame_of(engine, index), neutral);
    return sr_clamp(neutral[SUPERRES_GREEN] / neutral[color], 0.125f, 8);
}

void sr_mean_balance(const sr_engine *engine, float balance[3])
{
    for (int color = 0; color < 3; color++) {
        double sum = 0;
        for (int index = 0; index < engine->source.count; index++)
            sum += sr_shot_gain(engine, index, color);
        balance[color] = (float)(sum / engine->source.count);
    }
}
