#include "viewer/draw/badge.h"

static void draw_lozenge(const sr_painter *painter, sr_box room, sr_style style, sr_ink ground,
                         const char *text)
{
    const double width = sr_text_width(painter, style.font, text) + 2 * SR_BADGE_MARGIN;
    if (width > room.width)
        return;
    const sr_box box = {room.x + (room.width - width) * style.align / 2, room.y, width,
                        SR_BADGE_HEIGHT};
    sr_paint_rounded(painter, box, SR_BADGE_HEIGHT / 2.0, ground);
    style.align = SR_CENTRE;
    sr_paint_text(painter, box, style, text);
}

void sr_draw_badge(const sr_painter *painter, sr_box room, sr_align align, const char *text)
{
    draw_lozenge(painter, room, (sr_style){SR_FONT_BODY, SR_INK_WHITE, align}, SR_INK_SHADE, text);
}

void sr_draw_alert_badge(const sr_painter *painter, sr_box room, sr_align align, const char *text)
{
    draw_lozenge(painter, room, (sr_style){SR_FONT_BOLD, SR_INK_RULE, align}, SR_INK_MARK, text);
}

void sr_draw_tag(const sr_painter *painter, sr_box room, const char *text, sr_ink ink)
{
    const sr_box tag = {room.x + 2, room.y + 2, sr_text_width(painter, SR_FONT_SMALL, text) + 10,
                        16};
    sr_paint_rounded(painter, tag, 3, SR_INK_SHADE);
    sr_paint_text(painter, tag, (sr_style){SR_FONT_SMALL, ink, SR_CENTRE}, text);
}
