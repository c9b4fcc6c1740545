/* Where the smooth flow fails: the two motions that best explain each block of 16 x 16 pixels. The
 * second explains most of what the first does not, and so finds a branch or a small subject that
 * fills no block. They are only proposals, which pass 2 chooses from and refines. */
#ifndef SR_KERNELS_TRACKS_H
#define SR_KERNELS_TRACKS_H

#include "kernels/match.h"
#include "kernels/pose.h"

/* Pixels: the furthest that a track departs from the smooth flow. */
enum { SR_TRACK_REACH = 160 };

enum { SR_TRACK_STEP = 2 * SR_BLOCK, SR_TRACK_ONE = 16 };

/* From the frame's affine motion, in sensor pixels times SR_TRACK_ONE. */
typedef struct {
    int16_t dx[2], dy[2];
    /* What all frames have shown of a sky and its ground (sky.h): */
    uint16_t smooth_patches; /* a bit for each that keeps to the smooth flow */
    uint16_t is_settled;     /* the others keep to the first track: noise would lead them off */
} sr_track;

/* Of one frame on one level, where a block is SR_TRACK_STEP << level wide. */
typedef struct {
    SR_GLOBAL sr_track *blocks;
    int32_t columns, rows;
} sr_tracks;

SR_INLINE SR_GLOBAL sr_track *sr_track_at(SR_CONSTANT sr_tracks *tracks, int column, int row)
{
    return tracks->blocks + sr_iclamp(row, 0, tracks->rows - 1) * tracks->columns +
           sr_iclamp(column, 0, tracks->columns - 1);
}

SR_INLINE sr_shift sr_shift_of(SR_GLOBAL const sr_track *track, int which)
{
    const sr_shift shift = {(float)track->dx[which] / SR_TRACK_ONE,
                            (float)track->dy[which] / SR_TRACK_ONE};
    return shift;
}

SR_INLINE int16_t sr_track_units(float pixels)
{
    return (int16_t)sr_floor(sr_clamp(pixels, -2000, 2000) * SR_TRACK_ONE + 0.5f);
}

SR_INLINE sr_track sr_track_from(sr_shift first, sr_shift second)
{
    const sr_track track = {{sr_track_units(first.x), sr_track_units(second.x)},
                            {sr_track_units(first.y), sr_track_units(second.y)},
                            0,
                            0};
    return track;
}

#endif
