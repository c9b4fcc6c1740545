/* Whether two frames show the same scene, judged on thumbnails. */
#ifndef SR_CARD_LIKENESS_H
#define SR_CARD_LIKENESS_H

#include <superres/superres.h>

#include "likeness/contrast.h"

enum { SR_MATCH_REACH = 7 }; /* shifts are found up to the side over this */

typedef struct sr_thumbnail {
    int32_t width, height;
    float clipped;                   /* share of the cells that are white */
    bool featureless;                /* a wall or a lens cap: nothing but noise */
    float cells[SR_THUMBNAIL_CELLS]; /* linear green; white is 1 */
} sr_thumbnail;

/* `samples` are packed rows, as superres_frames_read gives them. */
void sr_make_thumbnail(const superres_frame_info *info, const uint16_t *samples,
                       sr_thumbnail *thumbnail);

typedef struct sr_match {
    float likeness; /* up to 1; from SR_ALIKE on, the frames show one scene */
    int32_t dx, dy; /* cells by which that scene has moved */
} sr_match;

/* Exposure, a shift of a seventh of the frame and a roll of 10 degrees make little difference to
 * the likeness. Both thumbnails have one size. */
sr_match sr_match_thumbnails(const sr_thumbnail *a, const sr_thumbnail *b);

#endif
