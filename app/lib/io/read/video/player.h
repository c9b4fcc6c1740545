/* Decoding a run of a clip's frames, from the key frame before them on. */
#ifndef SR_VIDEO_PLAYER_H
#define SR_VIDEO_PLAYER_H

#include "io/read/video/clip.h"

/* Stop it whatever happened; all zero counts as stopped. */
typedef struct {
    const sr_clip *clip;
    sr_run run;
    int next;
    uint8_t *picture; /* the last one that was read, in the clip's planes */
    sr_light *light;
} sr_player;

superres_status sr_player_start(sr_player *player, const sr_clip *clip, int first, int last,
                                sr_watch *watch, superres_error *error);

/* Each goes forward to frame `index`; the second also gives its linear samples. */
superres_status sr_player_reach(sr_player *player, int index, superres_error *error);
superres_status sr_player_read(sr_player *player, int index, uint16_t *samples,
                               superres_error *error);

void sr_player_stop(sr_player *player);

/* For one frame alone. */
sr_decoder sr_decode_clip_frame;

#endif
