/* All that pass 2 will do, decided in one place. It holds counts and shares, and no step looks at
 * the settings. */
#ifndef SR_RENDER_PLAN_H
#define SR_RENDER_PLAN_H

#include "analysis/findings.h"
#include "network/weights.h"
#include <superres/settings.h>

/* The bound keeps eigenvalues under 1; rounding and the roots' curvature add a little. */
#define SR_HIGHEST_EIGENVALUE 1.05f

/* What a network is asked to undo in developed frames at `--sharpen 1`, as in sr_solution. All of
 * it would be too much for those that the camera has sharpened. */
#define SR_LEARNED_SHARPEN 0.75f

/* The prior is fitted `steerings` times, and `sweeps` follow each. Stopping early smooths as a
 * prior does, so a schedule has strengths of its own. */
typedef struct {
    int steerings, sweeps;
    float lowest;             /* the least eigenvalue that the sweeps aim at */
    float strength, yielding; /* as in sr_steering */
    float longest_streak;     /* pixels: frames with a longer one sit the round out */
    bool is_rough;            /* the dense flow takes fewer steps */
} sr_schedule;

enum { SR_MOST_DESCENTS = 3, SR_MOST_ROUNDS = SR_MOST_DESCENTS + 2 };

typedef struct {
    superres_mode mode;
    /* Each round holds the frames against the model, and makes a better one. A round without sweeps
     * descends instead of solving. Without any round, the picture is the seed. */
    int round_count;
    sr_schedule rounds[SR_MOST_ROUNDS];
    int frames, planes;
    bool keeps_sums;     /* between batches, or to be shown */
    bool trusts_all;     /* a long exposure shows what moved, so none of that is told as rejected */
    bool follows_dense;  /* the smooth flow is restless somewhere */
    int streak_reach;    /* pixels; 0 where no frame has a streak */
    float median_streak; /* pixels */
    float softness;      /* 0 to 1: how much blur the descents leave, because no frame is sharp */
    float restoring;     /* 0 to 1: how far the descents replace a shaken reference */
    bool is_developed;   /* the camera has sharpened and compressed the frames */
    float noisiness; /* the merge's variance at middle grey, over that in fair light; 0.1 to 100 */
    const sr_network *network; /* corrects the last round's picture; NULL for none */
    float learned_sharpen;     /* as `sharpen` in sr_solution */
    float denoise, sharpen, fringe_share;
    float cut; /* where balanced values are cut; FLT_MAX for nowhere */
} sr_plan;

typedef enum {
    SR_FOR_MERGE,
    SR_FOR_FRAME,   /* one frame is shown as it is */
    SR_FOR_LAYER,   /* what the steps found is shown, even of a lone frame */
    SR_FOR_SAMPLES, /* so are the sums */
} sr_purpose;

/* What the caller asks of the picture. */
typedef struct {
    sr_purpose purpose;
    superres_quality quality;
    superres_mode mode;
    float denoise, sharpen;
    bool cut_early; /* see sr_find_early_clipping */
} sr_wishes;

sr_plan sr_make_plan(const sr_engine *engine, const sr_analysis *analysis, sr_wishes wishes);

/* That which needs the most memory, whatever pass 1 finds. */
sr_plan sr_largest_plan(const sr_mosaic *mosaic, int frames, bool resident, sr_wishes wishes);

static inline int sr_sweep_count(sr_schedule schedule)
{
    return schedule.steerings * schedule.sweeps;
}

#endif
