/* Follows the flow of frames into a region, and takes the samples that fall on its pixels. */
#ifndef SR_RENDER_TAKE_H
#define SR_RENDER_TAKE_H

#include "render/batch.h"

sr_taken sr_lay_out_taken(sr_arena *arena, superres_rect area, int planes, int frames);

/* `dense` has no origin where the smooth flow is followed throughout. */
void sr_take_frames(const sr_pass *pass, sr_slots slots, superres_rect area, sr_planes dense,
                    sr_taken taken);

#endif
