#include "os/typeface.h"

#include <fontconfig/fontconfig.h>
#include <stdlib.h>

#include "os/input_file.h"

static bool read_whole(const char *path, sr_typeface *face)
{
    sr_file file;
    if (sr_file_open(path, &file, NULL) != SUPERRES_OK)
        return false;
    face->size = file.identity.size;
    face->bytes = malloc(face->size);
    const bool read =
        face->bytes && sr_file_read(&file, 0, face->bytes, face->size, NULL) == SUPERRES_OK;
    sr_file_close(&file);
    return read;
}

static bool load(FcConfig *config, const char *name, uint32_t character, sr_typeface *face)
{
    FcPattern *pattern = FcNameParse((const FcChar8 *)name);
    if (!pattern)
        return false;
    FcConfigSubstitute(config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result;
    FcPattern *match = FcFontMatch(config, pattern, &result);
    FcPatternDestroy(pattern);
    if (!match)
        return false;
    FcChar8 *path = NULL;
    FcPatternGetString(match, FC_FILE, 0, &path);
    FcPatternGetInteger(match, FC_INDEX, 0, &face->index);
    FcCharSet *characters = NULL;
    FcPatternGetCharSet(match, FC_CHARSET, 0, &characters);
    const bool loaded =
        path && FcCharSetHasChar(characters, character) && read_whole((const char *)path, face);
    FcPatternDestroy(match);
    return loaded;
}

bool sr_load_typefaces(sr_typeface faces[SR_TYPEFACE_COUNT])
{
    FcConfig *config = FcInitLoadConfigAndFonts();
    if (!config)
        return false;
    const bool loaded = load(config, "sans-serif", 'a', &faces[SR_SANS]) &&
                        load(config, "sans-serif:bold", 'a', &faces[SR_SANS_BOLD]) &&
                        load(config, "monospace", 'a', &faces[SR_MONOSPACE]);
    FcConfigDestroy(config);
    return loaded;
}

bool sr_load_typeface_with(uint32_t character, sr_typeface *face)
{
    char name[64];
    snprintf(name, sizeof name, "sans-serif:outline=true:color=false:charset=%x", character);
    FcConfig *config = FcInitLoadConfigAndFonts();
    if (!config)
        return false;
    const bool loaded = load(config, name, character, face);
    FcConfigDestroy(config);
    return loaded;
}
