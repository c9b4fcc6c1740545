/* Has the library render what the gallery lacks, a block of tiles at a time. */
#ifndef SR_VIEWER_RENDER_H
#define SR_VIEWER_RENDER_H

#include "viewer/work/studio.h"

typedef struct {
    sr_subject subject;
    sr_span span;
    double density;
    double done; /* the share of the wish that was in the gallery before it */
} sr_block;

/* Finds the next block that the wish lacks; false if it lacks none. A block that is not `urgent`
 * is small, so that it is soon out of the way. */
bool sr_render_plan(const sr_studio *studio, sr_wish wish, double density, bool urgent,
                    sr_block *block);

superres_status sr_render_block(sr_studio *studio, const sr_block *block);

#endif
