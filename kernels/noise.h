/* Samples of the noise: how a small block differs between the reference and another frame. */
#ifndef SR_KERNELS_NOISE_H
#define SR_KERNELS_NOISE_H

#include "kernels/flow.h"
#include "kernels/mosaic.h"

enum { SR_NOISE_BLOCK = 12, SR_NOISE_FRAMES = 6 };

typedef struct {
    float level;    /* the reference's white is 1 */
    float variance; /* of the difference; negative where the block tells nothing */
} sr_noise_sample;

typedef struct {
    sr_raw reference, frames[SR_NOISE_FRAMES];
    int32_t indices[SR_NOISE_FRAMES];
    sr_mosaic mosaic;
    sr_flow flow;
    sr_noise_sample *samples; /* [row][frame][column] */
    int32_t columns, frame_count;
    int32_t step_x, step_y; /* sensor pixels between blocks */
    int32_t first, unused; /* z counts frames from `first` */
} sr_sample_noise_args;
SR_ASSERT_SIZE(sr_sample_noise_args, 400);

/* The nearest whole number of periods, so that like colours are compared. */
SR_INLINE int sr_whole_periods(int32_t flow, int period, float inverse)
{
    return period * sr_floor((float)flow * inverse / SR_FLOW_ONE + 0.5f);
}

/* Point; a point is a block. Texture only adds to a difference, so the least ones are the noise. */
SR_INLINE void sr_sample_noise(const sr_sample_noise_args *a, int column, int row, int z)
{
    const sr_mosaic *m = &a->mosaic;
    const int frame = a->first + z;
    const sr_raw *first = &a->reference, *second = &a->frames[frame];
    const int left = column * a->step_x, top = row * a->step_y, half = SR_NOISE_BLOCK / 2;
    const sr_node flow = sr_flow_at(&a->flow, a->indices[frame], left + half, top + half);
    const int moved_left = left + sr_whole_periods(flow.dx, m->period_x, m->inverse_x);
    const int moved_top = top + sr_whole_periods(flow.dy, m->period_y, m->inverse_y);
    sr_noise_sample sample = {0, -1};
    if (moved_left >= second->left && moved_left + SR_NOISE_BLOCK <= second->right &&
        moved_top >= second->top && moved_top + SR_NOISE_BLOCK <= second->bottom) {
        const int count = SR_NOISE_BLOCK * SR_NOISE_BLOCK;
        float level = 0, sum = 0, squares = 0;
        bool clipped = false;
        for (int n = 0; n < count; n++) {
            const int i = n % SR_NOISE_BLOCK, j = n / SR_NOISE_BLOCK;
            const float one = first->samples[sr_site(first, m, left + i, top + j, 1)];
            const float other =
                second->samples[sr_site(second, m, moved_left + i, moved_top + j, 1)];
            const float value = (one - first->black) * first->gain;
            const float gap = (other - second->black) * second->gain * flow.gain - value;
            clipped |= one >= first->white || other >= second->white;
            level += value + gap / 2;
            sum += gap;
            squares += gap * gap;
        }
        sample.level = level / (float)count;
        sample.variance = clipped ? -1 : sr_max(squares - sum * sum / (float)count, 0) / (count - 1);
    }
    a->samples[(row * a->frame_count + frame) * a->columns + column] = sample;
}

#endif
