/* One merge: its engine, its settings, and what it keeps of both passes from call to call. */
#ifndef SR_PIPELINE_MERGE_H
#define SR_PIPELINE_MERGE_H

#include "analysis/analysis.h"
#include "analysis/light/outline.h"
#include "color/lens.h"
#include "color/local_tone.h"
#include "render/paint.h"

/* Each frame's mean weight. */
typedef struct {
    bool known;
    float *of_frame;
} sr_shares;

typedef struct {
    const sr_frame *frame; /* that it was looked up for */
    bool insisted;
    sr_lens lens;
    sr_rgb outline[SR_OUTLINE_SPOTS]; /* that of pass 1, without the vignetting */
} sr_kept_lens;

typedef struct {
    sr_engine engine;
    superres_settings settings;

    /* What is kept; each rests on those before it. */
    sr_analysis analysis;
    sr_shares measured, sampled; /* everywhere, and in a few spots; in one allocation */
    sr_solved solved;
    sr_kept_lens lens;

    /* Room on the device for the reference's gain map, and for the local tone. */
    float *shading, *tone;
} sr_merge;

/* Readies a merge whose engine is open, whose settings are set, and of which all else is zero. It
 * must be closed even if this fails. */
superres_status sr_merge_open(sr_merge *merge, uint64_t device_budget, uint64_t host_budget,
                              superres_error *error);
void sr_merge_close(sr_merge *merge);

/* Both drop what depends on the change, and nothing else does. */
void sr_merge_configure(sr_merge *merge, const superres_settings *settings);
void sr_merge_enable(sr_merge *merge, int index, bool enabled);

/* Runs pass 1 as far as these of sr_topic need, and tells the listener what is new. */
superres_status sr_merge_analyze(sr_merge *merge, unsigned topics, superres_error *error);

/* Fills one of the merge's own two shares. */
superres_status sr_merge_weigh(sr_merge *merge, sr_shares *shares, superres_error *error);

/* Runs pass 1 as far as the purpose needs, and plans pass 2. */
superres_status sr_merge_plan(sr_merge *merge, sr_purpose purpose, bool in_camera_color,
                              sr_pass *pass, superres_error *error);

/* Runs pass 1 as far as the subject needs, plans pass 2, and fills in the rest of `painting`, but
 * for its geometry and format. One whose colour is set already keeps it. */
superres_status sr_merge_prepare(sr_merge *merge, sr_painting *painting, sr_pass *pass,
                                 superres_error *error);

#endif
