/* How far each frame is to be believed in each patch. */
#ifndef SR_RENDER_WEIGH_H
#define SR_RENDER_WEIGH_H

#include "render/batch.h"
#include "render/model.h"

enum { SR_WEIGH_REACH = SR_REJECT_REACH * SR_PATCH };

typedef struct {
    sr_planes excess, guide;
    sr_planes masks, weights; /* the results, as in reject.h */
} sr_weighing;

/* What following and blurring found of a batch. */
typedef struct {
    sr_taken taken;
    sr_planes dense, worth; /* may have no origin */
    uint32_t streaked;      /* a bit for each slot that has a worth */
} sr_samples;

sr_weighing sr_lay_out_weighing(sr_arena *arena, superres_rect area, int frames);

void sr_weigh_frames(const sr_pass *pass, const sr_batch *batch, const sr_samples *samples,
                     const sr_model *model, const sr_weighing *weighing);

#endif
