/* A picture as a video decoder gives it: luma, then two planes of colour that may be smaller. */
#ifndef SR_VIDEO_PLANES_H
#define SR_VIDEO_PLANES_H

#include "io/read/reader.h"

typedef struct {
    char format[24]; /* FFmpeg's name for the layout */
    int width, height;
    int count, bits;          /* 1 or 3 planes; past 8 bits a sample is two bytes, low one first */
    int shift_x, shift_y;     /* 1 where colour has half the samples */
    float chroma_x, chroma_y; /* then, where its first lies, in pixels from the first of luma */
    int matrix;               /* ITU-T H.273 */
    bool is_full_range;
} sr_planes;

size_t sr_planes_bytes(const sr_planes *planes);

/* Row `y` of the first plane, with 255 for the largest value. */
void sr_planes_luma(const sr_planes *planes, const uint8_t *picture, int y, float *row);

/* Writes the picture into a frame as numbers from 0 to 65535, with its corner at `left`, `top`.
 * What falls outside the frame is dropped. */
superres_status sr_planes_place(const sr_planes *planes, const uint8_t *picture, int left, int top,
                                const superres_frame_info *info, uint16_t *samples,
                                superres_error *error);

#endif
