#include "analysis/sky/tripod.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/motion/pyramid.h"

enum { MOST_WITNESSES = 8, FEWEST_PINS = 3, FEWEST_IN_DRIFT = 4 };

/* Blocks that stayed put in most frames must be many, and hold the picture in both directions: a
 * horizon alone also stays put while the camera pans. */
static bool pins_hold(const sr_pin *pins, int count, int witnesses)
{
    sr_pin sum = {0};
    int pinned = 0;
    for (const sr_pin *pin = pins; pin < pins + count; pin++)
        if (pin->frames >= SR_PIN_QUORUM * (float)witnesses) {
            pinned++;
            sum = (sr_pin){sum.frames + pin->frames, sum.xx + pin->xx, sum.xy + pin->xy,
                           sum.yy + pin->yy};
        }
    return pinned >= FEWEST_PINS && (float)pinned >= SR_PIN_SHARE * (float)count &&
           sum.xx * sum.yy - sum.xy * sum.xy > SR_PIN_ROUNDNESS * sr_square(sum.frames);
}

/* Asks frames from all over the burst, also those that alignment gave up on. */
superres_status sr_find_still_ground(sr_engine *engine, const sr_analysis *analysis, bool *found,
                                     superres_error *error)
{
    sr_arena arena = sr_claim_scratch(engine);
    const sr_pyramid greys = sr_lay_out_pyramid(&engine->mosaic, &arena, 2);
    const int columns = (greys.levels[0].width - 2) / SR_PIN_SIDE,
              rows = (greys.levels[0].height - 2) / SR_PIN_SIDE;
    if (columns * rows < FEWEST_PINS)
        return SUPERRES_OK;
    const size_t bytes = sizeof(sr_pin) * columns * rows;
    sr_pin_blocks_args args = {greys.levels[0], sr_arena_take(&arena, bytes), columns, 0};
    const float ceiling = 0.99f / sr_max(analysis->longest, 1);
    const int step = sr_ceil_div(analysis->count - 1, MOST_WITNESSES);
    SR_TRY(sr_make_grey(engine, analysis, analysis->reference, analysis->white_balance, ceiling,
                        &greys, 0, error));
    int witnesses = 0;
    for (int index = 0, seen = 0; index < analysis->count; index++) {
        if (!analysis->frames[index].enabled || index == analysis->reference || seen++ % step)
            continue;
        SR_TRY(sr_make_grey(engine, analysis, index, analysis->white_balance, ceiling, &greys, 1,
                            error));
        args.resume = witnesses++ > 0;
        sr_launch(&engine->device, SR_KERNEL_pin_blocks, &args, sr_extent(columns, rows, 1),
                  8 * SR_PIN_SIDE * SR_PIN_SIDE);
    }
    sr_pin *pins = malloc(bytes);
    if (!pins)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to look for still ground");
    const superres_status status = sr_read_back(&engine->device, pins, args.pins, bytes, error);
    *found = status == SUPERRES_OK && pins_hold(pins, columns * rows, witnesses);
    free(pins);
    return status;
}

static float distance_between(const sr_motion *a, const sr_motion *b)
{
    float squares = 0;
    for (int term = 0; term < 3; term++)
        squares += sr_square(a->dx[term] - b->dx[term]) + sr_square(a->dy[term] - b->dy[term]);
    return sqrtf(squares);
}

/* Only a few frames are asked, or their errors would add up to a long path. */
static bool drifts_steadily(const sr_analysis *analysis)
{
    int indices[MOST_WITNESSES];
    const int count = sr_spread_frames(analysis, -1, MOST_WITNESSES, indices);
    const sr_motion *first = &analysis->frames[indices[0]].motion, *last = first;
    float path = 0;
    for (int n = 1; n < count; n++) {
        path += distance_between(last, &analysis->frames[indices[n]].motion);
        last = &analysis->frames[indices[n]].motion;
    }
    return distance_between(first, last) > SR_STEADY_DRIFT * path;
}

/* Fireworks resemble each other, and are then aligned far from where they were. */
static int count_near_frames(const sr_engine *engine, const sr_analysis *analysis)
{
    const float near = SR_NEAR_SHIFT * (float)sr_imax(engine->mosaic.width, engine->mosaic.height);
    int count = 0;
    for (int index = 0; index < analysis->count; index++) {
        const sr_motion *motion = &analysis->frames[index].motion;
        count += sr_frame_counts(analysis, index) && hypotf(motion->dx[0], motion->dy[0]) < near;
    }
    return count;
}

/* Shot like the reference and yet far from it in brightness, as by lightning. */
static bool is_flash(const sr_engine *engine, const sr_analysis *analysis, int index)
{
    const superres_frame_info *own = &sr_frame_of(engine, index)->info;
    const superres_frame_info *usual = &sr_frame_of(engine, analysis->reference)->info;
    const float ratio = analysis->frames[index].exposure / analysis->frames[index].motion.gain;
    return own->exposure_time == usual->exposure_time && own->iso == usual->iso &&
           own->f_number == usual->f_number && sr_max(ratio, 1 / ratio) > SR_FLASH_RATIO;
}

void sr_hold_still(sr_engine *engine, const sr_analysis *analysis, superres_mode mode,
                   sr_frame_state *frames, sr_flow host_flow)
{
    const size_t nodes = (size_t)analysis->flow.rows * analysis->flow.columns;
    for (int index = 0; index < analysis->count; index++) {
        sr_frame_state *frame = &frames[index];
        frame->motion = (sr_motion){.gain = frame->unrelated ? 1 : frame->motion.gain};
        frame->unrelated = false;
        if (mode == SUPERRES_MODE_MAX && is_flash(engine, analysis, index))
            frame->exposure = frame->motion.gain = 1;
        for (size_t n = 0; n < nodes; n++)
            host_flow.nodes[index * nodes + n] = (sr_node){.gain = frame->motion.gain};
    }
    sr_write_out(&engine->device, analysis->flow.nodes, host_flow.nodes,
                 analysis->count * nodes * sizeof(sr_node));
}

superres_status sr_find_tripod(sr_engine *engine, const sr_analysis *analysis, superres_mode mode,
                               bool *found, superres_error *error)
{
    *found = false;
    int enabled = 0;
    for (int index = 0; index < analysis->count; index++)
        enabled += analysis->frames[index].enabled;
    if (!sr_is_long_exposure(mode) || enabled < 2)
        return SUPERRES_OK;
    /* Stars or fireworks may have no ground to show. */
    const bool drifts = sr_frames_used(analysis) >= FEWEST_IN_DRIFT && drifts_steadily(analysis);
    *found =
        mode == SUPERRES_MODE_MAX && (drifts || 2 * count_near_frames(engine, analysis) <= enabled);
    return *found ? SUPERRES_OK : sr_find_still_ground(engine, analysis, found, error);
}
