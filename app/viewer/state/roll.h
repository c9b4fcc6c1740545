/* A burst as the window knows it: its frames, and what alignment found out about them. */
#ifndef SR_VIEWER_ROLL_H
#define SR_VIEWER_ROLL_H

#include <superres/burst.h>

#include "viewer/state/paths.h"

typedef struct {
    float exposure_time, iso;
    superres_frame_report report; /* both all zero until the frames are weighed */
    superres_frame_worth worth;
} sr_roll_frame;

/* Of the upright result at scale 1. */
typedef struct {
    int width, height;
    int orientation; /* of the sensor, as in TIFF */
} sr_shape;

typedef struct {
    unsigned number; /* counts the rolls opened, from 1 */
    bool is_revised; /* the roll before, less the frames that proved damaged */
    char name[256];
    sr_shape shape;      /* of the whole sensor, until the library has said what it keeps of that */
    int named_reference; /* by the command line, else SUPERRES_AUTO */
    sr_listing files;
    sr_roll_frame *frames; /* one for each of `files` */
} sr_roll;

/* Describes `frames`, which came from `sources`. False when memory runs out. */
bool sr_roll_describe(sr_roll *roll, const superres_frames *frames, const sr_listing *sources);
void sr_roll_clear(sr_roll *roll);

#endif
