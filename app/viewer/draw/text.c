#include "viewer/draw/text.h"

#include <SDL_ttf.h>

#include "common/console.h"
#include "os/typeface.h"

enum { LINE_BYTES = 1024 };

static const char ellipsis[] = "…";

static const struct {
    sr_typeface_kind kind;
    double size; /* points */
} faces[SR_FONT_COUNT] = {[SR_FONT_BODY] = {SR_SANS, 12},
                          [SR_FONT_SMALL] = {SR_SANS, 10.5},
                          [SR_FONT_BOLD] = {SR_SANS_BOLD, 13},
                          [SR_FONT_LARGE] = {SR_SANS, 24},
                          [SR_FONT_CODE] = {SR_MONOSPACE, 12}};

struct sr_fonts {
    sr_typeface typefaces[SR_TYPEFACE_COUNT];
    TTF_Font *faces[SR_FONT_COUNT];
};

static TTF_Font *open_face(const sr_typeface *typeface)
{
    SDL_RWops *file = SDL_RWFromConstMem(typeface->bytes, (int)typeface->size);
    TTF_Font *face = TTF_OpenFontIndexRW(file, true, 12, typeface->index);
    if (face)
        TTF_SetFontHinting(face, TTF_HINTING_LIGHT_SUBPIXEL);
    return face;
}

superres_status sr_fonts_open(sr_fonts **fonts, superres_error *error)
{
    *fonts = calloc(1, sizeof **fonts);
    if (!*fonts)
        return sr_refuse(error, SUPERRES_ERROR_MEMORY, "too little memory for the fonts");
    const bool loaded = TTF_Init() == 0 && sr_load_typefaces((*fonts)->typefaces);
    int opened = 0;
    while (loaded && opened < SR_FONT_COUNT &&
           ((*fonts)->faces[opened] = open_face(&(*fonts)->typefaces[faces[opened].kind])))
        opened++;
    if (opened < SR_FONT_COUNT)
        return sr_refuse(error, SUPERRES_ERROR_OUTPUT,
                         "the viewer finds no font; install one, such as fonts-dejavu-core, or "
                         "write the picture with -o");
    return SUPERRES_OK;
}

void sr_fonts_close(sr_fonts *fonts)
{
    if (!fonts)
        return;
    for (int i = 0; i < SR_FONT_COUNT; i++)
        TTF_CloseFont(fonts->faces[i]);
    for (int i = 0; i < SR_TYPEFACE_COUNT; i++)
        free(fonts->typefaces[i].bytes);
    free(fonts);
    TTF_Quit();
}

/* Sizes are whole numbers, so fractions go through the resolution. */
void sr_fonts_set_density(sr_fonts *fonts, double density)
{
    for (int i = 0; i < SR_FONT_COUNT; i++) {
        const unsigned dots = (unsigned)lround(6 * faces[i].size * density);
        TTF_SetFontSizeDPI(fonts->faces[i], 12, dots, dots);
    }
}

double sr_text_width(const sr_painter *painter, sr_font font, const char *text)
{
    int width = 0;
    TTF_SizeUTF8(painter->fonts->faces[font], text, &width, NULL);
    return width / painter->density;
}

static double line_height(const sr_painter *painter, sr_font font)
{
    return ceil(1.15 * TTF_FontHeight(painter->fonts->faces[font])) / painter->density;
}

/* Copies whole characters up to a line break, with a stand-in for what cannot be printed. */
static void copy_line(char line[LINE_BYTES], const char *text)
{
    size_t used = 0;
    while (text[used] && text[used] != '\n' && used < LINE_BYTES - 2 * sizeof ellipsis) {
        const size_t length = sr_printable_length(text + used);
        memcpy(line + used, length ? text + used : "?", length ? length : 1);
        used += length ? length : 1;
    }
    line[used] = '\0';
}

/* Bytes of the line that fit the width. */
static size_t fitting_bytes(const sr_painter *painter, sr_font font, const char *line, double width)
{
    int characters = 0;
    TTF_MeasureUTF8(painter->fonts->faces[font], line, (int)(width * painter->density), NULL,
                    &characters);
    size_t bytes = 0;
    for (; characters > 0 && line[bytes]; characters--)
        bytes += sr_utf8_length(line + bytes);
    return bytes;
}

static void stamp(const sr_painter *painter, sr_box box, sr_style style, const char *line)
{
    const SDL_Color white = {255, 255, 255, 255};
    SDL_Surface *glyphs = TTF_RenderUTF8_Blended(painter->fonts->faces[style.font], line, white);
    if (!glyphs)
        return;
    const double density = painter->density;
    const int left =
        (int)lround(box.x * density + (box.width * density - glyphs->w) * style.align / 2);
    const int top = (int)lround(sr_box_centre(box).y * density - glyphs->h / 2.0);
    const sr_area clip = painter->clip;
    for (int y = SDL_max(top, clip.top); y < SDL_min(top + glyphs->h, clip.bottom); y++) {
        const Uint32 *row = (const Uint32 *)glyphs->pixels + (y - top) * (glyphs->pitch / 4);
        for (int x = SDL_max(left, clip.left); x < SDL_min(left + glyphs->w, clip.right); x++)
            sr_paint_pixel(painter, x, y, style.ink, row[x - left] >> 24);
    }
    SDL_FreeSurface(glyphs);
}

void sr_paint_text(const sr_painter *painter, sr_box box, sr_style style, const char *text)
{
    char line[LINE_BYTES];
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
                              const char *text, char line[LINE_BYTES])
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
    char line[LINE_BYTES];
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
    char line[LINE_BYTES];
    for (int i = 0; *text; i++) {
        text = break_line(painter, box.width, style.font, text, line);
        const bool is_left_out = excess > 0 && i >= room / 2 && i <= room / 2 + excess;
        if (!is_left_out || i == room / 2)
            stamp(painter, sr_cut_top(&box, height), style, is_left_out ? ellipsis : line);
    }
}
