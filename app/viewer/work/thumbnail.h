/* Small pictures of the frames, binned straight from their samples. */
#ifndef SR_VIEWER_THUMBNAIL_H
#define SR_VIEWER_THUMBNAIL_H

#include "viewer/work/studio.h"

/* Puts one in the gallery, upright and in camera colour. */
superres_status sr_studio_make_thumbnail(sr_studio *studio, int frame);

#endif
