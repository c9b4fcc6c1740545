/* Room to study several zones side by side: each has a desk, and all desks a thread. */
#ifndef SR_ANALYSIS_BENCH_H
#define SR_ANALYSIS_BENCH_H

#include "analysis/shake/crops.h"

typedef struct {
    int side, crops; /* of each frame */
    int rounds;      /* of the fit */
} sr_effort;

enum { SR_LONG_CROPS = 4 }; /* the most of side SR_PERIOD */

/* One zone of the frames in hand. */
typedef struct {
    int zone;
    const sr_spot *spots;
    const sr_effort *effort; /* NULL while it has nothing to do */
    sr_zone_crops crops;
    sr_streak streaks[SR_BATCH];
    bool lacks_memory;
} sr_desk;

typedef struct {
    sr_cutter cutter;
    float *sheet, *host_sheet; /* of all desks */
    int desk_count;
    sr_desk *desks;
    sr_errand *errand; /* for a GPU while the desks are next worked at; may be NULL */
} sr_bench;

/* The least scratch memory that a bench needs. */
size_t sr_bench_bytes(int frames);

/* It lasts until the scratch memory is claimed again. */
superres_status sr_set_up_bench(sr_engine *engine, const sr_analysis *analysis, sr_bench *bench,
                                superres_error *error);

/* Takes in hand the reference, and the next of the other frames from `*next` on, if any are left.
 */
bool sr_take_next_frames(sr_bench *bench, int *next);

/* Fills `spots` for `count` zones from `first` on, at most one for each desk. */
superres_status sr_find_spots(sr_bench *bench, int first, int count, sr_spot spots[][SR_ZONE_SPOTS],
                              superres_error *error);

/* Gives the first `count` desks their crops, and runs `study` on each that has an effort. Those
 * efforts are all the same. */
typedef void sr_study(void *user, sr_desk *desk);
superres_status sr_work_at_desks(sr_bench *bench, int count, sr_study *study, void *user,
                                 superres_error *error);

#endif
