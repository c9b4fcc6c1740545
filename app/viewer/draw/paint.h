/* Smooth shapes and resampled plates on pixels in memory. Positions are in points. */
#ifndef SR_VIEWER_PAINT_H
#define SR_VIEWER_PAINT_H

#include "viewer/draw/theme.h"
#include "viewer/work/gallery.h"

/* Pixels of the target; `right` and `bottom` lie just outside. */
typedef struct {
    int left, top, right, bottom;
} sr_area;

typedef struct sr_fonts sr_fonts;

typedef struct {
    uint8_t *rgba; /* opaque */
    size_t stride;
    double density;
    sr_area clip;
    sr_fonts *fonts;
} sr_painter;

/* The pixels whose centres lie in the box, as far as the painter may touch them. */
sr_area sr_paint_area(const sr_painter *painter, sr_box box);

/* A painter that keeps within the box as well. */
sr_painter sr_paint_within(const sr_painter *painter, sr_box box);

/* `coverage` runs from 0 to 255. The pixel must lie within the clip. */
void sr_paint_pixel(const sr_painter *painter, int x, int y, sr_ink ink, unsigned coverage);

void sr_paint_box(const sr_painter *painter, sr_box box, sr_ink ink);
void sr_paint_rounded(const sr_painter *painter, sr_box box, double radius, sr_ink ink);
void sr_paint_outline(const sr_painter *painter, sr_box box, double radius, double width,
                      sr_ink ink);
void sr_paint_disc(const sr_painter *painter, sr_point centre, double radius, sr_ink ink);
void sr_paint_line(const sr_painter *painter, sr_point from, sr_point to, double width, sr_ink ink);

/* Shades what lies in `outer` but not in `inner`. */
void sr_paint_surround(const sr_painter *painter, sr_box outer, sr_box inner, sr_ink ink);

typedef enum {
    SR_PLATE_CRISP = 1,  /* enlarged pixels are squares, instead of blending into each other */
    SR_PLATE_OVERLAY = 2 /* it may be transparent */
} sr_plate_manner;

/* Stretches a developed plate over `box`. Each pixel gets the mean of what it covers, so a plate
 * may be reduced by up to half. `manner` is of sr_plate_manner. */
void sr_paint_plate(const sr_painter *painter, const sr_plate *plate, sr_box box, unsigned manner);

#endif
