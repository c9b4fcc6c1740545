/* A burst as the window knows it: its frames, and what alignment found out about them. */
#ifndef SR_VIEWER_ROLL_H
#define SR_VIEWER_ROLL_H

#include <superres/burst.h>
#include <superres/clips.h>

#include "viewer/state/paths.h"

/* What the merge found out about a frame. */
typedef struct {
    superres_frame_report report;
    superres_frame_worth worth;
    uint8_t streak[SUPERRES_STREAK_SIDE]
                  [SUPERRES_STREAK_SIDE]; /* of the middle, upright; its peak is 255 */
    int streak_reach;                     /* pixels from its centre that hold all of it */
} sr_weighing;

typedef struct {
    float exposure_time, iso;
    double capture_time;
    double moment;     /* seconds into its clip */
    sr_weighing found; /* all zero until the frames are weighed */
} sr_roll_frame;

/* Of the upright result at scale 1. */
typedef struct {
    int width, height;
    int orientation; /* of the sensor, as in TIFF */
} sr_shape;

/* A clip opens as a roll of one frame that stands for it, and is revised with each stretch. */
typedef struct {
    double seconds; /* 0 unless the roll is of a clip */
    bool has_stretch;
    superres_clip_options stretch; /* as sr_edit_stretch gave it, and with `films` */
} sr_roll_clip;

typedef struct {
    unsigned number; /* counts the rolls opened, from 1 */
    bool is_revised; /* the roll before, less damaged frames or with another stretch */
    sr_roll_clip clip;
    char name[256];
    sr_shape shape;      /* of the whole sensor, until the library has said what it keeps of that */
    int named_reference; /* by the command line, else SUPERRES_AUTO */
    sr_listing files;
    sr_roll_frame *frames; /* one for each of `files` */
} sr_roll;

/* Describes `frames`, which came from `sources`. False when memory runs out. */
bool sr_roll_describe(sr_roll *roll, const superres_frames *frames, const sr_listing *sources);
bool sr_roll_describe_clip(sr_roll *roll, const char *path, const superres_frame_info *first);
void sr_roll_clear(sr_roll *roll);

#endif
