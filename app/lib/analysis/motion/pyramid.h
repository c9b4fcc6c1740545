/* Grey pyramids of a batch of frames. */
#ifndef SR_ANALYSIS_PYRAMID_H
#define SR_ANALYSIS_PYRAMID_H

#include "analysis/findings.h"

typedef struct {
    int top; /* the level that is about as small as a thumbnail */
    sr_grey_level levels[SR_MAX_LEVELS];
} sr_pyramid;

sr_pyramid sr_lay_out_pyramid(const sr_mosaic *mosaic, sr_arena *arena, int frames);

/* Level 0 of a frame, as the batch's frame `slot`. Values above `ceiling` count as clipped. */
superres_status sr_make_grey(sr_engine *engine, const sr_analysis *analysis, int index,
                             const float balance[3], float ceiling, const sr_pyramid *pyramid,
                             int slot, superres_error *error);

/* The same for `rows` rows from `top` on, of a part of the frame that is fetched with SR_GREY_REACH
 * more sites on each side. */
enum { SR_GREY_REACH = 4 };
void sr_grey_rows(sr_engine *engine, const sr_raw *frame, const float balance[3], float ceiling,
                  sr_grey_level to, int top, int rows);

/* The levels above 0. */
void sr_shrink_pyramid(sr_device *device, const sr_pyramid *pyramid, int frames);

/* The most other frames whose work takes no more `bytes` than there is room for. */
int sr_frames_at_once(const sr_engine *engine, size_t (*bytes)(const sr_mosaic *, int frames));

#endif
