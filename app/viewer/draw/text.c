#include "viewer/draw/text.h"

#include "common/console.h"
#include "viewer/draw/fonts.h"

static const char ellipsis[] = "…";

static int pixels_across(const sr_painter *painter, sr_font font, const char *text)
{
    int sum = 0;
    for (sr_run run; sr_fonts_take_run(painter->fonts, font, &text, &run);) {
        int width = 0;
        TTF_SizeUTF8(run.face, run.text, &width, NULL);
        sum += width;
    }
    return sum;
}

double sr_text_width(const sr_painter *painter, sr_font font, const char *text)
{
    return pixels_across(painter, font, text) / painter->density;
}

static double line_height(const sr_painter *painter, sr_font font)
{
    return ceil(1.15 * TTF_FontHeight(sr_fonts_face(painter->fonts, font))) / painter->density;
}

/* Copies whole characters up to a line break, with a stand-in for what cannot be printed. */
static void copy_line(char line[SR_LINE_BYTES], const char *text)
{
    size_t used = 0;
    while (text[used] && text[used] != '\n' && used < SR_LINE_BYTES - 2 * sizeof ellipsis) {
        const size_t length = sr_printable_length(text + used);
        memcpy(line + used, length ? text + used : "?", length ? length : 1);
        used += length ? length : 1;
    }
    line[used] = '\0';
}

/* Bytes of the line that fit the width. */
static size_t fitting_bytes(const sr_painter *painter, sr_font font, const char *line, double width)
{
    int room = (int)(width * painter->density);
    const char *start = line, *rest = line;
    for (sr_run run; sr_fonts_take_run(painter->fonts, font, &rest, &run); line = rest) {
        int whole = 0, characters = 0;
        TTF_SizeUTF8(run.face, run.text, &whole, NULL);
        if (whole > room) {
            TTF_MeasureUTF8(run.face, run.text, room, NULL, &characters);
            for (; characters > 0 && line < rest; characters--)
                line += sr_utf8_length(line);
            break;
        }
        room -= whole;
    }
    return (size_t)(line - start);
}

/* Gives its width. */
static int stamp_run(const sr_painter *painter, int left, int baseline, sr_ink ink,
                     const sr_run *run)
{
    const SDL_Color white = {255, 255, 255, 255};
    SDL_Surface *glyphs = TTF_RenderUTF8_Blended(run->face, run->text, white);
    if (!glyphs)
        return 0;
    const int top = baseline - TTF_FontAscent(run->face), width = glyphs->w;
    const sr_area clip = painter->clip;
    for (int y = SDL_max(top, clip.top); y < SDL_min(top + glyphs->h, clip.bottom); y++) {
        const Uint32 *row = (const Uint32 *)glyphs->pixels + (y - top) * (glyphs->pitch / 4);
        for (int x = SDL_max(left, clip.left); x < SDL_min(left + glyphs->w, clip.right); x++)
            sr_paint_pixel(painter, x, y, ink, row[x - left] >> 24);
    }
    SDL_FreeSurface(glyphs);
    return width;
}

static void stamp(const sr_painter *painter, sr_box box, sr_style style, const char *line)
{
    const TTF_Font *face = sr_fonts_face(painter->fonts, style.font);
    const double density = painter->density;
    const int width = style.align == SR_LEFT ? 0 : pixels_across(painter, style.font, line);
    const int top = (int)lround(sr_box_centre(box).y * density - TTF_FontHeight(face) / 2.0);
    int left = (int)lround(box.x * density + (box.width * density - width) * style.align / 2);
    for (sr_run run; sr_fonts_take_run(painter->fonts, style.font, &line, &run);)
        left += stamp_run(painter, left, top + TTF_FontAscent(face), style.ink, &run);
}

void sr_paint_text(const sr_painter *painter, sr_box box, sr_style style, const char *text)
{
    char line[SR_LINE_BYTES];
    copy_line(line, text);
    if (sr_text_width(painter, style.font, line) > box.width + 0.01) {
        const double room = box.width - sr_text_width(painter, style.font, ellipsis);
        if (room < 1)
            return;
        memcpy(line + fitting_bytes(painter, style.font, line, room), ellipsis, sizeof ellipsis);
    }
    stamp(painter, box, style, line);
}

/* Copies the next line, broken after a space where there is one, and gives the text after it. */
static const char *break_line(const sr_painter *painter, double width, sr_font font,
                              const char *text, char line[SR_LINE_BYTES])
{
    copy_line(line, text);
    size_t length = fitting_bytes(painter, font, line, width);
    if (line[length]) {
        const char *space = NULL;
        for (size_t i = 0; i < length; i++)
            space = line[i] == ' ' ? line + i : space;
        length = space ? (size_t)(space - line) + 1 : SDL_max(length, sr_utf8_length(line));
    }
    line[length] = '\0';
    return text + length + (text[length] == '\n');
}

static int count_lines(const sr_painter *painter, double width, sr_font font, const char *text)
{
    char line[SR_LINE_BYTES];
    int count = 0;
    for (; *text; count++)
        text = break_line(painter, width, font, text, line);
    return count;
}

double sr_paragraph_height(const sr_painter *painter, double width, sr_font font, const char *text)
{
    return count_lines(painter, width, font, text) * line_height(painter, font);
}

void sr_paint_paragraph(const sr_painter *painter, sr_box box, sr_style style, const char *text)
{
    const double height = line_height(painter, style.font);
    const int room = (int)(box.height / height + 0.01);
    const int excess = count_lines(painter, box.width, style.font, text) - room;
    char line[SR_LINE_BYTES];
    for (int i = 0; *text; i++) {
        text = break_line(painter, box.width, style.font, text, line);
        const bool is_left_out = excess > 0 && i >= room / 2 && i <= room / 2 + excess;
        if (!is_left_out || i == room / 2)
            stamp(painter, sr_cut_top(&box, height), style, is_left_out ? ellipsis : line);
    }
}
