/* The state of one merge, which the stages share.
 *
 * Pass 1 (analysis.c) fixes all that is global: reference, exposures, defects, flow and noise.
 * Pass 2 (render.c) gathers, solves and develops region by region, and estimates nothing. */
#ifndef SR_PIPELINE_MERGE_H
#define SR_PIPELINE_MERGE_H

#include "base/source.h"
#include "base/status.h"
#include "pipeline/arena.h"
#include "pipeline/device.h"
#include "pipeline/rect.h"
#include "pipeline/workspace.h"

/* The solve sees every scene at this mean brightness, so that exposure does not change its prior.
 */
#define SR_MIDDLE_GREY 0.18f

enum { SR_CRISP_SPOTS = 8 };

typedef struct {
    int x, y; /* on the sensor */
    float crispness;
} sr_spot;

typedef struct {
    bool enabled, unrelated;
    bool loaded;    /* is whole on the device */
    int group;      /* frames of about one exposure; 0 is the darkest */
    float exposure; /* of the group, over the reference's; the flow's gains refine it */
    float level;    /* mean brightness, with the frame's own white at 1 */
    float curvature[2];
    sr_spot crisp[SR_CRISP_SPOTS];
    float sharpness;  /* over that of the group's median frame */
    sr_motion motion; /* as alignment left it */
    sr_noise noise;   /* with the frame's own white at 1 */
    float share;
} sr_frame_state;

enum { SR_RING_SLOTS = 3 };

/* The frames on the device: all of them if they fit, else windows of a few at a time. */
typedef struct {
    bool resident;
    char *memory;
    size_t bytes, used;
    sr_block ring; /* pinned staging for uploads */
    sr_mark ring_free[SR_RING_SLOTS];
    int ring_next;
} sr_store;

/* What the last solve left at the start of the scratch memory. */
typedef struct {
    bool valid;
    superres_rect wanted; /* on the sensor */
    float fringe_share, cut;
} sr_solved;

/* The flow holds those of red and of blue against green after those of the frames. */
enum { SR_FRINGE_FLOWS = 2 };

typedef struct {
    bool fringes_known, has_fringes;
    float blur; /* sigma, sensor pixels */
} sr_lens;

typedef struct {
    sr_device device;
    sr_workspace *workspace;
    sr_source source;
    superres_listener listener;
    superres_settings settings;
    sr_mosaic mosaic;
    sr_frame_state *frames;

    /* Memory; all but `outgoing`, which holds bands of the output, is cut from `block` by the plan.
     */
    sr_block block, outgoing;
    size_t device_bytes, band_limit;
    sr_store store;
    char *scratch;
    size_t scratch_bytes;
    sr_defect_map defects;
    sr_flow flow;
    sr_bands bands; /* of each frame, and then of the merge */
    sr_band_reading *band_readings;
    float *shading;

    /* Pass 1 */
    bool analyzed, has_defects, has_bands, shares_known;
    int reference;
    float white_balance[3];  /* as shot, green being 1 */
    float balance[3];        /* the same, and scaled so that the scene is of middling brightness */
    float headroom, longest; /* of the darkest and the longest frames, against the reference */
    bool noise_measured;
    bool clipping_known, clips_early;
    sr_lens lens;
    sr_flow host_flow;
    sr_rgb *outline; /* of the reference, once asked for */
    int outline_count;

    /* Pass 2 */
    sr_solved solved;
    double done; /* the share of the render before the region in hand */
} sr_merge;

/* Readies a merge of which the back end, workspace, source, listener and settings are set, and all
 * else is zero. It must be closed even if this fails. */
superres_status sr_merge_open(sr_merge *merge, uint64_t device_budget, uint64_t host_budget,
                              superres_error *error);
void sr_merge_close(sr_merge *merge);

static inline const sr_frame *sr_frame_of(const sr_merge *merge, int index)
{
    return merge->source.get(merge->source.owner, index).frame;
}

static inline bool sr_frame_counts(const sr_merge *merge, int index)
{
    return merge->frames[index].enabled && !merge->frames[index].unrelated;
}

/* Lets the listener cancel within a region. */
static inline superres_status sr_poll(const sr_merge *merge, superres_error *error)
{
    return sr_progress(&merge->listener, "merging", merge->done, error);
}

static inline sr_arena sr_scratch(const sr_merge *merge)
{
    return (sr_arena){.memory = merge->scratch};
}

/* Fills `indices` with at most `most` of the frames that count, spread evenly over the burst. With
 * `group` not negative, only with that group's. Returns how many. */
int sr_spread_frames(const sr_merge *merge, int group, int most, int *indices);

int sr_frames_used(const sr_merge *merge);

#endif
