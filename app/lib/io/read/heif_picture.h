/* The main picture of a HEIF or AVIF file. Gain maps, depth, alpha and thumbnails are passed over.
 */
#ifndef SR_READ_HEIF_PICTURE_H
#define SR_READ_HEIF_PICTURE_H

#include "io/read/developed.h"
#include "io/read/heif_items.h"

enum { SR_MAX_HEIF_TILES = 4096 };

/* It borrows from its sr_heif. A picture that is no grid is its own one tile. */
typedef struct {
    bool is_av1; /* else HEVC */
    int bits, channels;
    int columns, rows, tile_width, tile_height;
    uint32_t tiles[SR_MAX_HEIF_TILES];
    superres_rect shown; /* of the grid */
    int orientation;
    sr_color_claim color;
    int matrix; /* ITU-T H.273; negative if the file leaves it and the range to the stream */
    bool is_full_range;
} sr_heif_picture;

superres_status sr_heif_find_picture(const sr_heif *heif, sr_heif_picture *picture,
                                     superres_error *error);

/* Appends a tile as a picture of a video stream: of Annex B for HEVC, and of OBUs for AV1. */
superres_status sr_heif_append_tile(const sr_heif *heif, const sr_heif_picture *picture, int index,
                                    sr_bytes *stream, superres_error *error);

#endif
