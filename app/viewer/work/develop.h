/* Gives plates the colours that the screen shows. */
#ifndef SR_VIEWER_DEVELOP_H
#define SR_VIEWER_DEVELOP_H

#include "viewer/work/studio.h"

/* A plate and where it lies, in units of the picture: local tone needs to know. */
typedef struct {
    sr_plate *plate;
    sr_point corner;
    double step; /* from one of its pixels to the next */
} sr_piece;

sr_piece sr_piece_of(sr_tile *tile, int level, int column, int row);

/* The pieces, which are in rows, change all at once, so that no patchwork is ever seen. */
superres_status sr_develop_pieces(sr_studio *studio, sr_subject subject, const sr_piece *pieces,
                                  int count);

/* These develop what is stale, and set `*changed` if anything was. */
superres_status sr_develop_wish(sr_studio *studio, sr_wish wish, double density, bool *changed);
superres_status sr_develop_thumbnails(sr_studio *studio, bool *changed);

#endif
