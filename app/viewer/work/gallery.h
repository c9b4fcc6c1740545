/* The pixels that the worker has made and the window shows.
 *
 * Each subject is a sheet of tiles on one grid. A tile holds its part of the picture at several
 * levels, each half the size of the one before, both as the library gave it (camera colour, or a
 * layer's values) and developed for the screen. A change of colour so costs only developing, and a
 * tile that is out of date or too coarse stays on show until its successor is ready.
 *
 * Only the worker changes the gallery, and holds the lock to do so. Others hold it to read.
 */
#ifndef SR_VIEWER_GALLERY_H
#define SR_VIEWER_GALLERY_H

#include "os/thread.h"
#include "viewer/state/orders.h"

enum { SR_TILE_SIDE = 128, SR_TILE_LEVELS = 7, SR_GLIMPSES = 10 };

typedef struct {
    int width, height;
    float *values; /* three a pixel; NULL if the plate is not there */
    uint8_t *rgba; /* premultiplied; NULL until it is developed */
    unsigned look; /* the colour and tone that `rgba` has; later ones are larger */
} sr_plate;

typedef struct {
    unsigned recipe;      /* the settings that it was rendered with; 0 if it is not there */
    double scale;         /* of level 0 */
    superres_rect pixels; /* of level 0, in the result at that scale */
    sr_plate levels[SR_TILE_LEVELS]; /* the finest may have been given up */
} sr_tile;

typedef struct sr_sheet {
    sr_subject subject;
    struct sr_sheet *next; /* an older one */
    sr_tile tiles[];
} sr_sheet;

typedef struct {
    sr_mutex lock;
    int width, height; /* of the picture */
    int columns, rows;
    sr_sheet *sheets;
    sr_plate *thumbnails;
    int frame_count;
    sr_plate glimpses[SR_GLIMPSES]; /* of a clip, from the middles of equal parts */
    int glimpse_count;              /* that have been tried */
} sr_gallery;

/* Columns and rows of tiles; `right` and `bottom` lie just outside. */
typedef struct {
    int left, top, right, bottom;
} sr_span;

/* Both leave the plate without `rgba`, and are false when memory runs out. */
bool sr_plate_create(sr_plate *plate, int width, int height);
bool sr_plate_halve(sr_plate *half, const sr_plate *plate);
void sr_plate_clear(sr_plate *plate);

/* The coarsest level that has `density` pixels for each unit of the picture. */
int sr_tile_level(const sr_tile *tile, double density);

/* That level or, if it was given up, the finest that is there. */
int sr_tile_kept_level(const sr_tile *tile, double density);

/* Of the levels developed last, the one nearest to that density; -1 if none is developed. */
int sr_tile_shown_level(const sr_tile *tile, double density);

void sr_tile_clear(sr_tile *tile);

/* Empties the gallery for another burst. False when memory runs out. */
bool sr_gallery_reset(sr_gallery *gallery, int frame_count);

void sr_gallery_drop_glimpses(sr_gallery *gallery);

/* Another size drops all tiles. */
void sr_gallery_resize(sr_gallery *gallery, int width, int height);

sr_span sr_gallery_span(const sr_gallery *gallery, sr_box region);

/* The density of the overview, which is always kept so that panning has something to show. */
double sr_gallery_overview_density(const sr_gallery *gallery);

/* NULL if it is not there. */
sr_tile *sr_gallery_tile(const sr_gallery *gallery, sr_subject subject, int column, int row);

/* The same, with the reference standing in for a picture that has not arrived. */
sr_tile *sr_gallery_shown_tile(const sr_gallery *gallery, sr_subject subject, int column, int row);

/* Exchanges the tiles of `span` with `tiles`, which are in rows. False when memory runs out. */
bool sr_gallery_exchange(sr_gallery *gallery, sr_subject subject, sr_span span, sr_tile *tiles);

/* Gives up what the orders need least, until the rest takes no more than `budget` bytes or is all
 * needed. */
void sr_gallery_trim(sr_gallery *gallery, const sr_orders *orders, size_t budget);

typedef struct {
    float values[3];
    uint8_t rgba[4]; /* all zero if it is not developed */
} sr_sample;

/* What is shown at a point of the picture; false if nothing is. */
bool sr_gallery_sample(const sr_gallery *gallery, sr_subject subject, sr_point at, double density,
                       sr_sample *sample);

#endif
