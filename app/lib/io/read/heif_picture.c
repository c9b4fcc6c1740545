#include "io/read/heif_picture.h"

#include <stdlib.h>

typedef struct {
    sr_box boxes[SR_MAX_PROPERTIES];
    int count;
} properties;

static properties properties_of(const sr_heif *heif, uint32_t item)
{
    properties found;
    found.count = sr_heif_properties(heif, item, found.boxes);
    return found;
}

static sr_cursor property(const properties *among, const char *type)
{
    for (int i = 0; i < among->count; i++)
        if (strcmp(among->boxes[i].type, type) == 0)
            return among->boxes[i].content;
    return (sr_cursor){.overrun = true};
}

static superres_status take_size(sr_cursor *from, size_t bytes, int *width, int *height,
                                 superres_error *error)
{
    const double across = (double)sr_take_unsigned(from, bytes);
    const double down = (double)sr_take_unsigned(from, bytes);
    SR_TRY(sr_check_size(across, down, error));
    *width = (int)across;
    *height = (int)down;
    return SUPERRES_OK;
}

static superres_status read_grid(const sr_heif *heif, sr_heif_picture *picture,
                                 superres_error *error)
{
    sr_bytes data = {0};
    superres_status status = sr_heif_read(heif, heif->primary, &data, error);
    sr_cursor fields = {.at = data.bytes, .left = status == SUPERRES_OK ? data.size : 0};
    const size_t bytes = sr_take_u16(&fields) & 1 ? 4 : 2;
    picture->rows = sr_take_u8(&fields) + 1;
    picture->columns = sr_take_u8(&fields) + 1;
    if (status == SUPERRES_OK)
        status = take_size(&fields, bytes, &picture->shown.width, &picture->shown.height, error);
    free(data.bytes);
    SR_TRY(status);
    const int count =
        sr_heif_links(heif, "dimg", heif->primary, false, picture->tiles, SR_MAX_HEIF_TILES);
    if (count != picture->rows * picture->columns || count > SR_MAX_HEIF_TILES)
        return sr_damaged(error, "its grid of %d x %d has %d tiles, of at most %d",
                          picture->columns, picture->rows, count, SR_MAX_HEIF_TILES);
    return SUPERRES_OK;
}

static superres_status read_coding(const properties *tile, const char *type,
                                   sr_heif_picture *picture, superres_error *error)
{
    picture->is_av1 = strcmp(type, "av01") == 0;
    if (!picture->is_av1 && strcmp(type, "hvc1") != 0)
        return sr_unsupported(error,
                              "its picture is of the kind '%s', and neither HEVC nor AV1; "
                              "convert it to PNG",
                              type);
    sr_cursor fields = property(tile, picture->is_av1 ? "av1C" : "hvcC");
    sr_take(&fields, picture->is_av1 ? 2 : 16);
    const int layout = sr_take_u8(&fields);
    if (picture->is_av1) {
        picture->bits = layout & 0x20 ? 12 : layout & 0x40 ? 10 : 8;
        picture->channels = layout & 0x10 ? 1 : 3;
    } else {
        picture->bits = 8 + (sr_take_u8(&fields) & 7);
        picture->channels = layout & 3 ? 3 : 1;
    }
    if (fields.overrun)
        return sr_damaged(error, "it does not say how its picture is coded");
    fields = property(tile, "ispe");
    sr_take_u32(&fields);
    return take_size(&fields, 4, &picture->tile_width, &picture->tile_height, error);
}

/* An item may have a profile and codes. The profile then wins, but for the curves of HDR. */
static void read_color(const properties *item, sr_heif_picture *picture)
{
    sr_cursor profile = {0};
    for (int i = 0; i < item->count; i++) {
        sr_cursor fields = item->boxes[i].content;
        const sr_cursor kind = sr_take(&fields, 4);
        if (strcmp(item->boxes[i].type, "colr") != 0 || kind.overrun)
            continue;
        if (memcmp(kind.at, "prof", 4) == 0 || memcmp(kind.at, "rICC", 4) == 0)
            profile = fields;
        if (memcmp(kind.at, "nclx", 4) != 0)
            continue;
        const int primaries = sr_take_u16(&fields);
        picture->color = sr_cicp_claim(primaries, sr_take_u16(&fields));
        picture->matrix = sr_take_u16(&fields);
        picture->is_full_range = sr_take_u8(&fields) & 0x80;
    }
    if (profile.left > 0 && picture->color.curve == SR_CURVE_PLAIN)
        picture->color = (sr_color_claim){.icc = profile.at, .icc_size = profile.left};
}

static double take_fraction(sr_cursor *from)
{
    const double numerator = (int32_t)sr_take_u32(from);
    return numerator / sr_take_u32(from);
}

/* A clean aperture has a size, and an offset from the middle. */
static void crop(sr_cursor fields, superres_rect *shown)
{
    const int width = sr_clamped(take_fraction(&fields) + 0.5, 1, shown->width);
    const int height = sr_clamped(take_fraction(&fields) + 0.5, 1, shown->height);
    const int spare_x = shown->width - width, spare_y = shown->height - height;
    shown->x += sr_clamped(take_fraction(&fields) + spare_x / 2.0, 0, spare_x);
    shown->y += sr_clamped(take_fraction(&fields) + spare_y / 2.0, 0, spare_y);
    shown->width = width;
    shown->height = height;
}

static void read_geometry(const properties *item, sr_heif_picture *picture)
{
    /* What each of TIFF's orientations becomes. */
    static const uint8_t turned_left[] = {0, 8, 5, 6, 7, 4, 1, 2, 3};
    static const uint8_t mirrored[2][9] = {{0, 4, 3, 2, 1, 8, 7, 6, 5},  /* top and bottom */
                                           {0, 2, 1, 4, 3, 6, 5, 8, 7}}; /* left and right */
    for (int i = 0; i < item->count; i++) {
        sr_box box = item->boxes[i];
        if (strcmp(box.type, "clap") == 0)
            crop(box.content, &picture->shown);
        else if (strcmp(box.type, "imir") == 0)
            picture->orientation = mirrored[sr_take_u8(&box.content) & 1][picture->orientation];
        else if (strcmp(box.type, "irot") == 0)
            for (int turns = sr_take_u8(&box.content) & 3; turns > 0; turns--)
                picture->orientation = turned_left[picture->orientation];
    }
}

superres_status sr_heif_find_picture(const sr_heif *heif, sr_heif_picture *picture,
                                     superres_error *error)
{
    *picture = (sr_heif_picture){
        .columns = 1, .rows = 1, .tiles = {heif->primary}, .orientation = 1, .matrix = -1};
    char type[5];
    sr_heif_type(heif, heif->primary, type);
    const bool is_grid = strcmp(type, "grid") == 0;
    if (is_grid)
        SR_TRY(read_grid(heif, picture, error));
    sr_heif_type(heif, picture->tiles[0], type);
    const properties tile = properties_of(heif, picture->tiles[0]);
    SR_TRY(read_coding(&tile, type, picture, error));
    if (!is_grid)
        picture->shown = (superres_rect){0, 0, picture->tile_width, picture->tile_height};
    if (picture->columns * picture->tile_width < picture->shown.width ||
        picture->rows * picture->tile_height < picture->shown.height)
        return sr_damaged(error, "its tiles do not cover its %d x %d pixels", picture->shown.width,
                          picture->shown.height);
    const properties whole = properties_of(heif, heif->primary);
    read_color(&tile, picture);
    read_color(&whole, picture);
    read_geometry(&whole, picture);
    for (int i = 0; i < picture->columns * picture->rows; i++)
        SR_TRY(sr_heif_read(heif, picture->tiles[i], NULL, error));
    return SUPERRES_OK;
}

/* HEVC escapes every run of zeros, but for padding at the end. A decoder would paint over one. */
static bool has_lost_data(sr_cursor unit)
{
    static const uint8_t zeros[32];
    while (unit.left > 0 && unit.at[unit.left - 1] == 0)
        unit.left--;
    return unit.left == 0 || memmem(unit.at, unit.left, zeros, sizeof zeros);
}

/* In the file a unit follows its length, and in a stream a start code. */
static superres_status append_unit(sr_cursor *from, size_t length_bytes, sr_bytes *stream,
                                   superres_error *error)
{
    const sr_cursor unit = sr_take(from, sr_take_unsigned(from, length_bytes));
    if (from->overrun)
        return sr_damaged(error, "part of a tile is missing");
    if (has_lost_data(unit))
        return sr_damaged(error,
                          "part of its data is zeros, as after an interrupted copy; copy it again");
    SR_TRY(sr_bytes_append(stream, "\0\0\0\1", 4, error));
    return sr_bytes_append(stream, unit.at, unit.left, error);
}

static superres_status append_hevc(sr_cursor setup, sr_cursor data, sr_bytes *stream,
                                   superres_error *error)
{
    static const char end_of_sequence[] = {0, 0, 1, 36 << 1,
                                           1}; /* so that each tile stands alone */
    sr_take(&setup, 21);
    const size_t length_bytes = (size_t)(sr_take_u8(&setup) & 3) + 1;
    for (int arrays = sr_take_u8(&setup); arrays > 0; arrays--) {
        sr_take_u8(&setup);
        for (int units = sr_take_u16(&setup); units > 0; units--)
            SR_TRY(append_unit(&setup, 2, stream, error));
    }
    static const uint8_t padding[4];
    do
        SR_TRY(append_unit(&data, length_bytes, stream, error));
    while (data.left > length_bytes && memcmp(data.at, padding, length_bytes) != 0);
    return sr_bytes_append(stream, end_of_sequence, sizeof end_of_sequence, error);
}

superres_status sr_heif_append_tile(const sr_heif *heif, const sr_heif_picture *picture, int index,
                                    sr_bytes *stream, superres_error *error)
{
    static const uint8_t temporal_delimiter[] = {0x12, 0};
    sr_bytes data = {0};
    superres_status status = sr_heif_read(heif, picture->tiles[index], &data, error);
    if (status == SUPERRES_OK && picture->is_av1) {
        if (data.size == 0 || data.bytes[0] != temporal_delimiter[0])
            status = sr_bytes_append(stream, temporal_delimiter, sizeof temporal_delimiter, error);
        if (status == SUPERRES_OK)
            status = sr_bytes_append(stream, data.bytes, data.size, error);
    } else if (status == SUPERRES_OK) {
        const properties tile = properties_of(heif, picture->tiles[index]);
        status = append_hevc(property(&tile, "hvcC"),
                             (sr_cursor){.at = data.bytes, .left = data.size}, stream, error);
    }
    free(data.bytes);
    return status;
}
