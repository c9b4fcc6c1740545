#include "os/typeface.h"

#include <stdlib.h>

#include "os/windows/win32.h"

/* Of the font that is selected; of a collection, the first face. */
static bool read_whole(HDC context, sr_typeface *face)
{
    enum { COLLECTION = 0x66637474 }; /* "ttcf" */
    const DWORD table = GetFontData(context, COLLECTION, 0, NULL, 0) == GDI_ERROR ? 0 : COLLECTION;
    const DWORD size = GetFontData(context, table, 0, NULL, 0);
    face->size = size;
    face->bytes = size == GDI_ERROR ? NULL : malloc(size);
    return face->bytes && GetFontData(context, table, 0, face->bytes, size) == size;
}

/* Windows takes the nearest outline font for one that it lacks. */
static bool load(HDC context, const wchar_t *name, int weight, DWORD kind, sr_typeface *face)
{
    HFONT font =
        CreateFontW(-16, 0, 0, 0, weight, FALSE, FALSE, FALSE, DEFAULT_CHARSET, OUT_TT_ONLY_PRECIS,
                    CLIP_DEFAULT_PRECIS, ANTIALIASED_QUALITY, kind, name);
    if (!font)
        return false;
    HGDIOBJ earlier = SelectObject(context, font);
    const bool loaded = read_whole(context, face);
    SelectObject(context, earlier);
    DeleteObject(font);
    return loaded;
}

bool sr_load_typefaces(sr_typeface faces[SR_TYPEFACE_COUNT])
{
    HDC context = CreateCompatibleDC(NULL);
    if (!context)
        return false;
    const bool loaded =
        load(context, L"Segoe UI", FW_NORMAL, VARIABLE_PITCH | FF_SWISS, &faces[SR_SANS]) &&
        load(context, L"Segoe UI", FW_BOLD, VARIABLE_PITCH | FF_SWISS, &faces[SR_SANS_BOLD]) &&
        load(context, L"Consolas", FW_NORMAL, FIXED_PITCH | FF_MODERN, &faces[SR_MONOSPACE]);
    DeleteDC(context);
    return loaded;
}

typedef struct {
    HDC context;
    wchar_t character;
    sr_typeface *face;
    bool is_loaded;
} search;

static int CALLBACK try_font(const LOGFONTW *description, const TEXTMETRICW *metrics, DWORD type,
                             LPARAM user)
{
    (void)metrics;
    search *wanted = (search *)user;
    const bool may_serve = type != RASTER_FONTTYPE && description->lfFaceName[0] != L'@';
    HFONT font = may_serve ? CreateFontIndirectW(description) : NULL;
    if (!font)
        return TRUE;
    HGDIOBJ earlier = SelectObject(wanted->context, font);
    WORD glyph = 0xFFFF;
    GetGlyphIndicesW(wanted->context, &wanted->character, 1, &glyph, GGI_MARK_NONEXISTING_GLYPHS);
    if (glyph != 0xFFFF)
        wanted->is_loaded = read_whole(wanted->context, wanted->face);
    SelectObject(wanted->context, earlier);
    DeleteObject(font);
    return !wanted->face->bytes;
}

/* GDI tells only of the first 65536 characters; most names beyond those hold emoji. */
bool sr_load_typeface_with(uint32_t character, sr_typeface *face)
{
    search wanted = {CreateCompatibleDC(NULL), (wchar_t)character, face, false};
    if (!wanted.context)
        return false;
    if (character > 0xFFFF)
        wanted.is_loaded = load(wanted.context, L"Segoe UI Emoji", FW_NORMAL, VARIABLE_PITCH, face);
    else
        EnumFontFamiliesExW(wanted.context, &(LOGFONTW){.lfCharSet = DEFAULT_CHARSET}, try_font,
                            (LPARAM)&wanted, 0);
    DeleteDC(wanted.context);
    return wanted.is_loaded;
}
