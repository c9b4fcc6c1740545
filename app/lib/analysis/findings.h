/* The result of pass 1: all that holds for the whole burst. Pass 2 only reads it. */
#ifndef SR_ANALYSIS_FINDINGS_H
#define SR_ANALYSIS_FINDINGS_H

#include "analysis/streaks.h"
#include "engine/engine.h"
#include <superres/settings.h>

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
    bool seems_dark; /* too much so to have been meant, as with the lens cap on */
    bool too_dark;   /* that, and darker than the reference */
    int group;       /* frames of about one exposure; 0 is the darkest */
    float exposure;  /* of the group, over the reference's; the flow's gains refine it */
    float level;     /* mean brightness, on the scale of `white` */
    float white;     /* where it clips; 1 is the white that its file states */
    float blown;     /* the share of the picture in which it is clipped */
    float curvature[2];
    sr_spot crisp[SR_CRISP_SPOTS];
    float sharpness;  /* over that of the group's median frame */
    sr_motion motion; /* as alignment left it */
    sr_noise noise;   /* on the scale of `white` */
    float restless;   /* the share of the picture where its smooth flow fails */
    sr_frame_shake shake;
} sr_frame_state;

/* The flow holds those of red and of blue against green after those of the frames. */
enum { SR_FRINGE_FLOWS = 2 };

/* Pixels by which a patch may end up further off than any track, as it borrows and is refined. */
enum { SR_SHIFT_LEEWAY = 12 };

/* Pixels: the blur of an ordinary lens. */
#define SR_USUAL_BLUR 0.45f

/* The settings that the analysis follows. */
typedef struct {
    int reference; /* or SUPERRES_AUTO */
    superres_quality quality;
    superres_mode mode;
} sr_request;

/* Parts of the analysis, which can be asked for apart. */
typedef enum {
    SR_FIND_REFERENCE = 1, /* which frame it is, and its white balance */
    SR_FIND_MOTION = 2,    /* all that is measured of the frames, whether they are enabled or not */
    SR_FIND_BURST = 4,     /* that, and what follows from those that are: range and filters */
    SR_FIND_FRINGES = 8,   /* `fringe_share`, and their flows */
    SR_FIND_CLIPPING = 16, /* `clips_early` */
    SR_FIND_OUTLINE = 32
} sr_topic;

typedef struct {
    float share;     /* 0 to 1: how far bands earned their correction, as a mean over the width */
    float row_noise; /* the variance that whole rows still differ by, over their squared level */
    sr_bands frames, merge; /* without gains if the share is 0 */
} sr_banding;

typedef struct {
    sr_rgb *pixels; /* camera RGB */
    int columns, rows;
} sr_overview;

/* Columns of nodes, from `first` up to, but without, `end`. */
typedef struct {
    int first, end;
} sr_node_span;

/* All that outlasts the findings: their memory, and which frames are enabled. */
typedef struct {
    int count;
    /* On the device */
    sr_defect_map defects;
    sr_flow flow;
    sr_tracks tracks;
    sr_bands bands; /* of each frame, and then of the merge */
    sr_band_reading *band_readings;
    sr_shake shake; /* its zones; and its streaks, which are on the host */
    /* On the host */
    sr_frame_state *frames;
    sr_node *nodes;
    sr_node_span *restless; /* [frame][row of nodes]: all that are lie within it */
    sr_rgb *outline;
    bool *enabled;
    int *reaches;
} sr_places;

/* Each part is what one step gave, and is zero until then. */
typedef struct {
    sr_places places;
    unsigned known; /* of sr_topic */

    int count, groups;
    sr_frame_state *frames;
    int reference;
    float white_balance[3]; /* as shot, green being 1 */
    float balance[3];       /* the same, and scaled so that the scene is of middling brightness */
    sr_defect_map defects;  /* without words where none are mended */

    sr_flow flow, host_flow;
    bool on_tripod; /* for a long exposure: the flow was found to be that of what moved, and is 0 */
    float sky;      /* the share of the picture that follows a flow of the stars; 0 without */
    sr_tracks tracks; /* of frame 0; the others follow. Only restless frames have any */

    sr_banding banding;
    float relit; /* 0 to 1: how plainly the light changed between a bracket's frames */
    bool noise_measured;
    sr_shake shake;
    float lens_blur;    /* sigma, sensor pixels */
    float fringe_share; /* 0 to 1: how far the fringes' flows earned their place */
    bool clips_early;

    /* Of the frames that count */
    sr_filters filters;  /* where shake was found */
    float headroom;      /* where the darkest clip, with the reference's stated white at 1 */
    float longest;       /* exposure, over the reference's */
    float range;         /* stops from the shortest exposure to the longest */
    sr_overview outline; /* a thumbnail of the merge */
} sr_analysis;

static inline bool sr_is_long_exposure(superres_mode mode)
{
    return mode == SUPERRES_MODE_MEAN || mode == SUPERRES_MODE_MAX;
}

static inline bool sr_frame_counts(const sr_analysis *analysis, int index)
{
    const sr_frame_state *frame = &analysis->frames[index];
    return frame->enabled && !frame->unrelated && !frame->too_dark;
}

/* Whether it counts, and is not a bracket's frame that is all but white. */
static inline bool sr_frame_shows_scene(const sr_analysis *analysis, int index)
{
    const sr_frame_state *frame = &analysis->frames[index];
    return sr_frame_counts(analysis, index) && (frame->exposure <= 1 || frame->blown <= 0.98f);
}

/* The level at which a frame clips, with the reference's white at 1. */
static inline float sr_ceiling_of(const sr_analysis *analysis, int index)
{
    const sr_frame_state *frame = &analysis->frames[index];
    return frame->white * frame->motion.gain / frame->exposure;
}

/* A little under the level at which either a frame or the reference clips. */
static inline float sr_common_ceiling(const sr_analysis *analysis, int index)
{
    return 0.98f *
           sr_min(sr_ceiling_of(analysis, index), sr_ceiling_of(analysis, analysis->reference));
}

/* The same before their gains are known, for grey pictures: clipping looks alike in two that are
 * both cut there. */
static inline float sr_grey_ceiling(const sr_analysis *analysis, int one, int other)
{
    const sr_frame_state *a = &analysis->frames[one], *b = &analysis->frames[other];
    return 0.99f * sr_min(a->white / a->exposure, b->white / b->exposure);
}

/* The lowest of those among the frames that show the scene. */
float sr_lowest_ceiling(const sr_analysis *analysis);

int sr_frames_used(const sr_analysis *analysis);

/* The frame that stands for a group: the reference, or else the sharpest of those that count. -1 if
 * none does. */
int sr_anchor_of(const sr_analysis *analysis, int group);

/* Fills `indices` with at most `most` of the frames that count, spread evenly over the burst. With
 * `group` not negative, only with that group's. Returns how many. */
int sr_spread_frames(const sr_analysis *analysis, int group, int most, int *indices);

/* The next at most SR_BATCH frames that count, from `next` on. Returns how many. */
int sr_next_frames(const sr_analysis *analysis, int next, int indices[SR_BATCH]);

/* As sr_store_fetch, at the reference's exposure. */
static inline superres_status sr_fetch(sr_engine *engine, const sr_analysis *analysis, int index,
                                       superres_rect rect, sr_raw *raw, superres_error *error)
{
    return sr_store_fetch(&engine->store, index, analysis->frames[index].exposure, rect, raw,
                          error);
}

/* The mean of `restless` over the frames that count. */
float sr_restless_share(const sr_analysis *analysis);

/* Whether a frame may be restless in this part of the reference. */
bool sr_frame_is_restless(const sr_analysis *analysis, int index, superres_rect rect);

/* Whether any frame may be, anywhere in this part of the reference. */
bool sr_part_is_restless(const sr_analysis *analysis, superres_rect rect);

static inline sr_tracks sr_tracks_of(const sr_analysis *analysis, int index)
{
    sr_tracks tracks = analysis->tracks;
    tracks.blocks += (size_t)index * tracks.columns * tracks.rows;
    return tracks;
}

sr_pose sr_pose_of(const sr_motion *motion, const sr_mosaic *mosaic);

/* The part of a frame that holds the samples for `rect` of the reference. */
superres_rect sr_follow_flow(const sr_analysis *analysis, int index, superres_rect rect);

/* A frame's noise in the solve's values, for a colour whose `balance` is `balance`. */
sr_noise sr_balanced_noise(const sr_analysis *analysis, int index, float balance);

/* The same for the mix of colours in a mosaic. */
sr_noise sr_mixed_noise(const sr_analysis *analysis, int index);

/* The same for green alone. */
sr_noise sr_green_noise(const sr_analysis *analysis, int index);

/* A frame's precision over the reference's, at middle grey. */
float sr_relative_precision(const sr_analysis *analysis, int index);

/* That of the weighted mean of the frames' green, in the same values. */
sr_noise sr_merged_noise(const sr_analysis *analysis);

#endif
