/* Blurs the model as a shaken frame would see it. That frame's samples get back the difference, and
 * count less the more that is. */
#ifndef SR_RENDER_BLUR_H
#define SR_RENDER_BLUR_H

#include "render/batch.h"
#include "render/model.h"

/* All zero where no frame has a streak. */
typedef struct {
    int rim;           /* pixels around the area that are blurred too */
    sr_planes blurred; /* the model under the streak of the frame in hand */
    sr_planes change;  /* the model less that */
    sr_planes doubts;  /* as in sr_unshaking */
    sr_planes worth;   /* [slot], for each patch: a factor of the frame's weight */
} sr_blurring;

sr_blurring sr_lay_out_blurring(sr_arena *arena, superres_rect area, int rim, int frames);

/* A long streak leaves nothing finer than the pixels, and would mislead the flow. */
bool sr_is_smeared(const sr_pass *pass, int index);

/* Puts `from`, which lies over the model, under this frame's streak. The caller adds the target. */
sr_convolve_args sr_under_streak(const sr_pass *pass, int index, const sr_model *model,
                                 sr_planes from);

/* The model as this frame would see it. */
sr_sight sr_blur_model(const sr_pass *pass, int index, const sr_model *model,
                       const sr_blurring *blurring);

/* For a smeared frame, the model must have been blurred last. */
void sr_unshake_frames(const sr_pass *pass, sr_slots slots, const sr_model *model,
                       const sr_blurring *blurring, sr_taken taken);

/* Fills `worth` once all are unshaken. Returns a bit for each slot whose frame has a streak. */
uint32_t sr_discount_frames(const sr_pass *pass, const sr_batch *batch, const sr_model *model,
                            const sr_blurring *blurring);

#endif
