/* How shake or defocus spreads a point in each frame, zone by zone. */
#ifndef SR_ANALYSIS_STREAKS_H
#define SR_ANALYSIS_STREAKS_H

#include "engine/arena.h"
#include "kernels/mosaic.h"
#include "kernels/streak.h"

/* Pixels from a streak's middle: as far as one can reach, and as far as a short one does. */
enum { SR_STREAK_REACH = 22, SR_SHORT_REACH = 6 };

enum { SR_MOST_DOTS = 160, SR_MOST_ZONES_ALONG = 4 };
enum { SR_MOST_ZONES = SR_MOST_ZONES_ALONG * SR_MOST_ZONES_ALONG };

typedef struct {
    int16_t x, y; /* half pixels */
    float weight;
} sr_dot;

/* The weights sum to 1. Without dots, nothing is known. */
typedef struct {
    int count;
    sr_dot dots[SR_MOST_DOTS];
} sr_streak;

/* Of one frame, over all zones. */
typedef struct {
    float length;    /* pixels, in the median zone */
    bool is_shallow; /* from a wider aperture: its blur follows depth, which zones cannot */
} sr_frame_shake;

typedef struct {
    bool found;  /* the frames differ in blur; else nothing below holds but the layout */
    float share; /* 0 to 1: how far the streaks earned their place; the rest of each is a point */
    bool is_refocused; /* the frames are a focus series, which no streak explains */
    float bandwidth;   /* cycles a pixel up to which the frames show more than noise */
    sr_zone_axis across, down;
    sr_streak *streaks; /* [frame][row][column], on the host */
    sr_tap *taps;       /* on the device: the filters below */
} sr_shake;

/* What the filters came to. */
typedef struct {
    const int *reaches; /* [frame]: pixels that its filter reads */
    int reach;          /* the greatest of them */
    float restoring;    /* share of the picture in which the reference is too blurred for a model */
} sr_filters;

static inline int sr_zone_count(const sr_shake *shake)
{
    return shake->across.count * shake->down.count;
}

static inline sr_streak *sr_streak_of(const sr_shake *shake, int index, int zone)
{
    return shake->streaks + (size_t)index * sr_zone_count(shake) + zone;
}

/* Divides the sensor into zones, and places the filters. Returns the bytes of `streaks`. */
size_t sr_lay_out_shake(sr_shake *shake, const sr_mosaic *mosaic, int frames, sr_arena *arena);

/* A frame's streaks at 1 point a pixel, or short ones at 2. */
sr_filter sr_streak_filter(const sr_shake *shake, int index, int density);

/* About the inverse of what restoring does to an error in the picture; for sr_correlate. */
enum { SR_INVERSE_REACH = 12 };
sr_filter sr_inverse_filter(const sr_shake *shake);

/* Passes what lies within the bandwidth. */
sr_filter sr_band_filter(const sr_shake *shake);

typedef struct {
    float x, y;       /* pixels */
    float xx, xy, yy; /* about that centre */
} sr_moments;

sr_moments sr_moments_of(const sr_streak *streak);

/* Pixels: that of a straight streak which spreads as much along its longest axis. */
float sr_streak_length(const sr_streak *streak);

/* Blends a frame's zones at a place on the sensor into `side` x `side` weights, a pixel apart. */
void sr_draw_streak(const sr_shake *shake, int index, float x, float y, int side, float *weights);

#endif
