/* Blurs the model as a shaken frame would see it. That frame's samples get back the difference, and
 * count less the more that is. */
#ifndef SR_RENDER_BLUR_H
#define SR_RENDER_BLUR_H

#include "render/model.h"

/* All zero where no frame has a streak. */
typedef struct {
    int rim;           /* pixels around the area that are blurred too */
    sr_planes blurred; /* the model under the streak of the frame in hand */
    sr_planes change;  /* the model less that */
    sr_planes trust;   /* in each of that frame's samples */
    sr_planes worth;   /* [slot], for each patch: a factor of the frame's weight */
} sr_blurring;

/* `density` is that of the model. */
sr_blurring sr_lay_out_blurring(sr_arena *arena, superres_rect area, int rim, int density,
                                int frames);

/* The pixels with `rim` more, in whole runs. */
static inline superres_rect sr_blurred_pixels(superres_rect area, int rim)
{
    const int runs = sr_round_up(rim, SR_NODE_STEP);
    return (superres_rect){-runs, -rim, area.width + 2 * runs, area.height + 2 * rim};
}

bool sr_has_streak(const sr_pass *pass, int index);

/* The model as this frame would see it. */
sr_sight sr_blur_model(const sr_pass *pass, int index, const sr_model *model,
                       const sr_blurring *blurring);

/* For the frame that was blurred last, at `density`. */
void sr_unshake_frame(const sr_pass *pass, int index, int density, const sr_model *model,
                      const sr_blurring *blurring, sr_taken taken, int slot);

#endif
