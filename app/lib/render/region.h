/* One piece of pass 2: a part of the sensor with its margin, and the buffers that work on it. */
#ifndef SR_RENDER_REGION_H
#define SR_RENDER_REGION_H

#include "analysis/demosaic.h"
#include "render/shifts.h"
#include "render/warp.h"

/* How much wider a region's margin is, in pixels, for the best quality than for the others. */
enum { SR_BEST_MARGIN = 16 };

enum { SR_MOST_VOTERS = 48 };

/* For restoring a shaken reference, one frame at a time, over more than the region's area. */
typedef struct {
    superres_rect area;
    sr_taken taken;
    sr_planes blurred, residual, descent, floor;
} sr_restoring;

/* Only where the frames differ in blur. */
typedef struct {
    sr_restoring restoring;
    sr_planes change, trust, draft; /* while gathering */
    bool drafted;
} sr_unshaking;

typedef struct {
    superres_rect wanted, area; /* on the sensor; the area's corner is the buffers' origin */
    /* Cells around the wanted part that the solve keeps up to date. What lies beyond stays as it
     * started, and its pull fades to a few counts of 65535 on the way in. */
    int solve_rim;
    int solved_rim; /* cells around it that later stages read */
    int batch;      /* frames gathered at a time */
    float cut;      /* where balanced values are cut; FLT_MAX unless the caller lowers it */

    /* First, so that a solved picture outlasts its region. The fourth plane is for defringing. */
    sr_planes roots;
    sr_view view;      /* of one frame, mostly the reference */
    sr_view surround;  /* the same memory, over all that the frames are read for */
    sr_planes outcome; /* of the median's vote */
    sr_planes cells;
    sr_unshaking shake;

    /* Before gathering (median) or after solving (mean, maximum), from the cells' memory on */
    sr_warping mending; /* over the surround, for a bracket's composite */
    sr_warping warping;
    sr_planes ballots, plate, pile, verdict;

    /* While gathering */
    sr_shifting shifting;
    bool rehearses;
    sr_arena rehearsal_arena; /* all of the region's memory but the guide */

    sr_taken taken;
    sr_planes excess, guide, masks, weights, sums;

    /* While solving, in the same memory */
    sr_planes readings, bounds;
    sr_planes previous, prior; /* in that of the cells, which the readings replace */

    /* While developing, in the same memory */
    sr_planes values;
} sr_region;

/* All that a region's buffers depend on, besides its size. */
typedef struct {
    int frames, planes;
    bool resident;
    superres_quality quality;
    superres_mode mode;
    bool restless;                 /* the dense flow is needed */
    bool shaken, restores, drafts; /* as in unshake.h */
    int streak_reach;
    bool rehearses; /* as in rehearsal.h */
} sr_workload;

sr_workload sr_workload_of(const sr_pass *pass);

/* With `keep_sums` there is room for the sums even where one batch holds all frames. Leaves the
 * arena after `values`. */
sr_region sr_lay_out_region(sr_workload workload, sr_arena *arena, superres_rect wanted,
                            bool keep_sums);

/* The region whose solved picture covers the guide of this one. */
sr_region sr_lay_out_rehearsal(sr_workload workload, sr_arena *arena, const sr_region *region);

/* Whether the store has room for each frame's part of the region. */
bool sr_region_fits_store(const sr_pass *pass, const sr_region *region);

/* The wanted part in the region's coordinates, at `density` points a pixel, with `rim` more. */
superres_rect sr_wanted_points(const sr_region *region, int density, int rim);

#endif
