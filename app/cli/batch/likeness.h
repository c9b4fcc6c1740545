/* Whether two frames show the same scene, judged on thumbnails. */
#ifndef SR_CLI_BATCH_LIKENESS_H
#define SR_CLI_BATCH_LIKENESS_H

#include <superres/superres.h>

enum { SR_THUMBNAIL_SIDE = 64, SR_THUMBNAIL_CELLS = SR_THUMBNAIL_SIDE * SR_THUMBNAIL_SIDE };

typedef struct sr_thumbnail {
    int32_t width, height;
    float clipped;                   /* share of the cells that are white */
    bool featureless;                /* a wall or a lens cap: nothing but noise */
    float cells[SR_THUMBNAIL_CELLS]; /* linear green; white is 1 */
} sr_thumbnail;

/* `samples` are packed rows, as superres_frames_read gives them. */
void sr_make_thumbnail(const superres_frame_info *info, const uint16_t *samples,
                       sr_thumbnail *thumbnail);

/* Up to 1; from SR_ALIKE on, the frames show one scene. Exposure, a shift of a seventh of the frame
 * and a roll of 10 degrees make little difference. Both thumbnails have one size. */
float sr_likeness(const sr_thumbnail *a, const sr_thumbnail *b);

#define SR_ALIKE 0.5f

#endif
