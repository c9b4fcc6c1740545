/* UTF-8 text in the system's fonts. */
#ifndef SR_VIEWER_TEXT_H
#define SR_VIEWER_TEXT_H

#include "viewer/draw/paint.h"

typedef enum {
    SR_FONT_BODY,
    SR_FONT_SMALL,
    SR_FONT_BOLD,
    SR_FONT_LARGE,
    SR_FONT_CODE,
    SR_FONT_COUNT
} sr_font;

typedef enum { SR_LEFT, SR_CENTRE, SR_RIGHT } sr_align;

typedef struct {
    sr_font font;
    sr_ink ink;
    sr_align align;
} sr_style;

/* Fails with OUTPUT or MEMORY. */
superres_status sr_fonts_open(sr_fonts **opened, superres_error *error);
void sr_fonts_close(sr_fonts *fonts);
void sr_fonts_set_density(sr_fonts *fonts, double density);

double sr_text_width(const sr_painter *painter, sr_font font, const char *text);

/* One line, half-way down the box; cut short with an ellipsis if it is too long. */
void sr_paint_text(const sr_painter *painter, sr_box box, sr_style style, const char *text);

/* Lines from the top of the box. What does not fit is left out of the middle. */
void sr_paint_paragraph(const sr_painter *painter, sr_box box, sr_style style, const char *text);
double sr_paragraph_height(const sr_painter *painter, double width, sr_font font, const char *text);

#endif
