/* How a frame's brightness compares with the reference's, band by band. */
#ifndef SR_KERNELS_BANDING_H
#define SR_KERNELS_BANDING_H

#include "kernels/flow.h"
#include "kernels/grey.h"

typedef struct {
    float gain;      /* that would match the frame to the reference, beyond the flow's gain */
    float variance;  /* of that estimate */
    float flow_gain; /* the mean of the flow's own */
} sr_band_reading;

typedef struct {
    sr_grey_level reference, frames; /* level 0 */
    sr_flow flow;
    int32_t indices[SR_BATCH];
    SR_GLOBAL sr_band_reading *readings; /* [frame][band][part] */
    int64_t count;
} sr_measure_bands_args;
SR_ASSERT_SIZE(sr_measure_bands_args, 176);

enum { SR_BAND_SPOTS = 16 };

/* Point; x counts parts, y bands and z frames. Spots count by how flat they are and, in a second
 * round, by how near they are to the first estimate. */
SR_INLINE void sr_measure_bands(SR_CONSTANT sr_measure_bands_args *a, int part, int band, int slot)
{
    const int row = sr_imin(band * SR_BAND_STEP / 2, a->reference.height - 2);
    SR_GLOBAL const float *line = sr_grey_row(&a->reference, row, 0);
    float ratios[SR_BAND_SPOTS], weights[SR_BAND_SPOTS], levels[SR_BAND_SPOTS];
    float flow_gain = 0, noise = 1e-9f;
    for (int n = 0; n < SR_BAND_SPOTS; n++) {
        const int column = (2 * (part * SR_BAND_SPOTS + n) + 1) * (a->reference.width - 1) /
                           (2 * SR_BAND_PARTS * SR_BAND_SPOTS);
        const sr_node flow = sr_flow_at(&a->flow, a->indices[slot], 2 * column, 2 * row);
        const float x = (float)column + (float)flow.dx / (2 * SR_FLOW_ONE);
        const float y = (float)row + (float)flow.dy / (2 * SR_FLOW_ONE);
        const bool inside = x >= 0 && y >= 0 && x < (float)(a->frames.width - 1) &&
                            y < (float)(a->frames.height - 1);
        const float here = line[column], wanted = here * here - SR_GREY_OFFSET;
        const float seen =
            flow.gain * (sr_square(sr_grey_between(&a->frames, x, y, slot)) - SR_GREY_OFFSET);
        const float slope = sr_square(sr_abs(line[column + 1]) - here) +
                            sr_square(sr_abs(line[column + a->reference.width]) - here);
        const float level = sr_max(wanted + seen, 1e-6f) / 2;
        const bool usable = inside && here > 0 && sr_grey_row(&a->frames, (int)y, slot)[(int)x] > 0;
        ratios[n] = sr_clamp((wanted - seen) / level, -0.5f, 0.5f);
        weights[n] = usable ? sr_square(level / here) / (slope + 1e-5f) : 0;
        flow_gain += flow.gain / SR_BAND_SPOTS;
        levels[n] = level;
        noise += usable ? sr_abs(wanted - seen) / SR_BAND_SPOTS : 0;
    }
    /* On black, the ratio of two frames' noise is no band. */
    for (int n = 0; n < SR_BAND_SPOTS; n++)
        weights[n] *= sr_ramp(levels[n] / noise, 2.5f, 4);
    float mean = 0, variance = 1, scatter = 1;
    for (int round = 0; round < 3; round++) {
        float total = 1e-20f, sum = 0, squares = 0, errors = 0;
        for (int n = 0; n < SR_BAND_SPOTS; n++) {
            const float gap = ratios[n] - mean, weight = weights[n] / (1 + gap * gap / scatter);
            total += weight;
            sum += weight * gap;
            squares += weight * gap * gap;
            errors += sr_square(weight * gap);
        }
        mean += sum / total;
        scatter = sr_max(squares / total - sr_square(sum / total), 1e-6f);
        /* Texture along a row errs alike in all its spots. */
        const float aliasing = 0.02f * SR_BAND_SPOTS / total;
        variance = total > 1e-10f ? errors / total / total + scatter / SR_BAND_SPOTS + aliasing : 1;
    }
    const sr_band_reading reading = {(2 + mean) / (2 - mean), variance, flow_gain};
    a->readings[(a->indices[slot] * a->count + band) * SR_BAND_PARTS + part] = reading;
}

#endif
