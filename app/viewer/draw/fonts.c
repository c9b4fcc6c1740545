#include "viewer/draw/fonts.h"

#include "common/console.h"
#include "os/typeface.h"

enum { MOST_SPARES = 24, CHARACTERS = 0x110000 };

static const struct {
    sr_typeface_kind kind;
    double size; /* points */
} styles[SR_FONT_COUNT] = {[SR_FONT_BODY] = {SR_SANS, 12},
                           [SR_FONT_SMALL] = {SR_SANS, 10.5},
                           [SR_FONT_BOLD] = {SR_SANS_BOLD, 13},
                           [SR_FONT_LARGE] = {SR_SANS, 24},
                           [SR_FONT_CODE] = {SR_MONOSPACE, 12}};

/* Those whose letters join or change places, which SDL_ttf must be told. The first has no such
 * needs, and stands for all others. */
static const struct script {
    uint32_t first, last;
    const char *tag; /* ISO 15924 */
    bool runs_left;
} scripts[] = {
    {0, 0, "Zzzz", false},          {0x590, 0x5FF, "Hebr", true},  {0x600, 0x65F, "Arab", true},
    {0x66E, 0x6EF, "Arab", true},   {0x700, 0x74F, "Syrc", true},  {0x750, 0x77F, "Arab", true},
    {0x780, 0x7BF, "Thaa", true},   {0x900, 0x97F, "Deva", false}, {0x980, 0x9FF, "Beng", false},
    {0xA00, 0xA7F, "Guru", false},  {0xA80, 0xAFF, "Gujr", false}, {0xB00, 0xB7F, "Orya", false},
    {0xB80, 0xBFF, "Taml", false},  {0xC00, 0xC7F, "Telu", false}, {0xC80, 0xCFF, "Knda", false},
    {0xD00, 0xD7F, "Mlym", false},  {0xD80, 0xDFF, "Sinh", false}, {0xE00, 0xE7F, "Thai", false},
    {0xE80, 0xEFF, "Laoo", false},  {0xF00, 0xFFF, "Tibt", false}, {0x1000, 0x109F, "Mymr", false},
    {0x1780, 0x17FF, "Khmr", false}};

struct sr_fonts {
    sr_typeface typefaces[SR_TYPEFACE_COUNT], spares[MOST_SPARES];
    TTF_Font *faces[1 + MOST_SPARES][SR_FONT_COUNT]; /* the window's own, then each spare's */
    int spare_count;
    double density;
    uint8_t was_sought[CHARACTERS / 8];
};

/* Sizes are whole numbers, so fractions go through the resolution. */
static void size_face(const sr_fonts *fonts, TTF_Font *face, sr_font font)
{
    const unsigned dots = (unsigned)lround(6 * styles[font].size * fonts->density);
    if (face)
        TTF_SetFontSizeDPI(face, 12, dots, dots);
}

static TTF_Font *open_face(const sr_fonts *fonts, const sr_typeface *typeface, sr_font font)
{
    SDL_RWops *file = SDL_RWFromConstMem(typeface->bytes, (int)typeface->size);
    TTF_Font *face = TTF_OpenFontIndexRW(file, true, 12, typeface->index);
    if (face)
        TTF_SetFontHinting(face, TTF_HINTING_LIGHT_SUBPIXEL);
    size_face(fonts, face, font);
    return face;
}

superres_status sr_fonts_open(sr_fonts **opened, superres_error *error)
{
    sr_fonts *fonts = *opened = calloc(1, sizeof *fonts);
    if (!fonts)
        return sr_refuse(error, SUPERRES_ERROR_MEMORY, "too little memory for the fonts");
    fonts->density = 1;
    bool has_all = TTF_Init() == 0 && sr_load_typefaces(fonts->typefaces);
    for (sr_font font = 0; has_all && font < SR_FONT_COUNT; font++) {
        fonts->faces[0][font] = open_face(fonts, &fonts->typefaces[styles[font].kind], font);
        has_all = fonts->faces[0][font] != NULL;
    }
    if (!has_all)
        return sr_refuse(error, SUPERRES_ERROR_OUTPUT,
                         "the viewer finds no font; install one, such as fonts-dejavu-core, or "
                         "write the picture with -o");
    return SUPERRES_OK;
}

void sr_fonts_close(sr_fonts *fonts)
{
    if (!fonts)
        return;
    for (int i = 0; i <= fonts->spare_count; i++)
        for (sr_font font = 0; font < SR_FONT_COUNT; font++)
            TTF_CloseFont(fonts->faces[i][font]);
    for (int i = 0; i < SR_TYPEFACE_COUNT; i++)
        free(fonts->typefaces[i].bytes);
    for (int i = 0; i < MOST_SPARES; i++)
        free(fonts->spares[i].bytes);
    free(fonts);
    TTF_Quit();
}

void sr_fonts_set_density(sr_fonts *fonts, double density)
{
    fonts->density = density;
    for (int i = 0; i <= fonts->spare_count; i++)
        for (sr_font font = 0; font < SR_FONT_COUNT; font++)
            size_face(fonts, fonts->faces[i][font], font);
}

TTF_Font *sr_fonts_face(const sr_fonts *fonts, sr_font font)
{
    return fonts->faces[0][font];
}

/* The system is asked once for each character. */
static bool add_spare(sr_fonts *fonts, uint32_t character)
{
    uint8_t *sought = &fonts->was_sought[character / 8];
    if (*sought & 1U << character % 8 || fonts->spare_count == MOST_SPARES)
        return false;
    *sought |= 1U << character % 8;
    sr_typeface *spare = &fonts->spares[fonts->spare_count];
    free(spare->bytes);
    *spare = (sr_typeface){0};
    if (!sr_load_typeface_with(character, spare))
        return false;
    fonts->spare_count++;
    for (sr_font font = 0; font < SR_FONT_COUNT; font++)
        fonts->faces[fonts->spare_count][font] = open_face(fonts, spare, font);
    return true;
}

static TTF_Font *face_with(sr_fonts *fonts, sr_font font, uint32_t character)
{
    for (int i = 0; character > 0x7F && (i <= fonts->spare_count || add_spare(fonts, character));
         i++)
        if (fonts->faces[i][font] && TTF_GlyphIsProvided32(fonts->faces[i][font], character))
            return fonts->faces[i][font];
    return fonts->faces[0][font];
}

/* A stray byte counts as a question mark. */
static uint32_t character_at(const char *text, size_t *length)
{
    *length = sr_utf8_length(text);
    if (*length < 2) {
        const uint32_t character = *length ? (uint8_t)*text : '?';
        *length = 1;
        return character;
    }
    uint32_t character = (uint8_t)*text & 0x7FU >> *length;
    for (size_t i = 1; i < *length; i++)
        character = character << 6 | ((uint8_t)text[i] & 0x3FU);
    return character % CHARACTERS;
}

static const struct script *script_of(uint32_t character)
{
    for (int i = 1; character > 0x7F && i < SR_COUNT(scripts); i++)
        if (character >= scripts[i].first && character <= scripts[i].last)
            return &scripts[i];
    return scripts;
}

bool sr_fonts_take_run(sr_fonts *fonts, sr_font font, const char **text, sr_run *run)
{
    const char *start = *text, *end = start;
    if (!*start)
        return false;
    size_t length;
    const uint32_t first = character_at(start, &length);
    const struct script *script = script_of(first);
    run->face = face_with(fonts, font, first);
    /* Spaces go with what follows, so that words which run to the left keep their order. */
    for (const char *at = end += length; *at && at - start < SR_LINE_BYTES - 5; at += length) {
        const uint32_t character = character_at(at, &length);
        if (script != scripts && (character == ' ' || character == 0x200C || character == 0x200D))
            continue;
        if (strcmp(script_of(character)->tag, script->tag) != 0 ||
            face_with(fonts, font, character) != run->face)
            break;
        end = at + length;
    }
    run->length = (size_t)(end - start);
    memcpy(run->text, start, run->length);
    run->text[run->length] = '\0';
    TTF_SetFontScriptName(run->face, script->tag);
    TTF_SetFontDirection(run->face, script->runs_left ? TTF_DIRECTION_RTL : TTF_DIRECTION_LTR);
    *text = end;
    return true;
}
