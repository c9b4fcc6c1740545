/* Parses lists of opcodes (DNG 1.7, chapter 7). */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/read/opcodes.h"

enum { FLAG_OPTIONAL = 1, FAR = 1 << 24 /* past any image, yet safe to add to */ };

typedef enum { PARSED, INVALID, NO_MEMORY } outcome;

static const char *name_of(uint32_t id)
{
    static const char *const names[] = {"unknown",
                                        "WarpRectilinear",
                                        "WarpFisheye",
                                        "FixVignetteRadial",
                                        "FixBadPixelsConstant",
                                        "FixBadPixelsList",
                                        "TrimBounds",
                                        "MapTable",
                                        "MapPolynomial",
                                        "GainMap",
                                        "DeltaPerRow",
                                        "DeltaPerColumn",
                                        "ScalePerRow",
                                        "ScalePerColumn",
                                        "WarpRectilinear2"};
    return names[id < sizeof names / sizeof *names ? id : 0];
}

static outcome valid_if(bool condition)
{
    return condition ? PARSED : INVALID;
}

static int take_count(sr_cursor *from)
{
    return sr_clamped(sr_take_u32(from), 0, FAR);
}

static int take_position(sr_cursor *from, int origin)
{
    return sr_clamped((int32_t)sr_take_u32(from), -FAR, FAR) + origin;
}

static sr_box take_box(sr_cursor *from, superres_rect bounds)
{
    sr_box box;
    box.top = take_position(from, bounds.y);
    box.left = take_position(from, bounds.x);
    box.bottom = take_position(from, bounds.y);
    box.right = take_position(from, bounds.x);
    return box;
}

static bool take_area(sr_cursor *from, sr_opcode *opcode)
{
    /* An empty area stands for the whole image. */
    const sr_box area = take_box(from, opcode->bounds);
    if (area.top < area.bottom && area.left < area.right)
        opcode->area = area;
    opcode->first_plane = take_count(from);
    opcode->planes = take_count(from);
    opcode->row_pitch = take_count(from);
    opcode->column_pitch = take_count(from);
    return opcode->planes > 0 && opcode->row_pitch > 0 && opcode->column_pitch > 0;
}

/* Each value is a uint16_t, a float or a double, by its size. */
static outcome take_values(sr_cursor *from, sr_opcode *opcode, double count, size_t size,
                           float least)
{
    if (count < 1 || count * (double)size > (double)from->left)
        return INVALID;
    opcode->count = (int)count;
    opcode->values = malloc((size_t)count * sizeof(float));
    if (!opcode->values)
        return NO_MEMORY;
    for (int i = 0; i < opcode->count; i++) {
        const double value = size == 2   ? sr_take_u16(from)
                             : size == 4 ? sr_take_float(from)
                                         : sr_take_double(from);
        if (!(value >= least && value <= 1e6))
            return INVALID;
        opcode->values[i] = (float)value;
    }
    return PARSED;
}

static outcome parse_gain_map(sr_cursor *from, sr_opcode *opcode)
{
    opcode->map.rows = take_count(from);
    opcode->map.columns = take_count(from);
    opcode->map.spacing_y = sr_take_double(from);
    opcode->map.spacing_x = sr_take_double(from);
    opcode->map.origin_y = sr_take_double(from);
    opcode->map.origin_x = sr_take_double(from);
    opcode->map.planes = take_count(from);
    if ((opcode->map.rows > 1 && !(opcode->map.spacing_y > 0)) ||
        (opcode->map.columns > 1 && !(opcode->map.spacing_x > 0)))
        return INVALID;
    const double count = (double)opcode->map.rows * opcode->map.columns * opcode->map.planes;
    return take_values(from, opcode, count, sizeof(float), 0);
}

static outcome parse_per_line(sr_cursor *from, sr_opcode *opcode, int lines, int pitch)
{
    const int count = take_count(from);
    return count < (lines + pitch - 1) / pitch
               ? INVALID
               : take_values(from, opcode, count, sizeof(float), -1e6F);
}

static outcome parse_mapping(sr_cursor *from, sr_opcode *opcode)
{
    enum { MAX_DEGREE = 8 };
    if (!take_area(from, opcode))
        return INVALID;
    const sr_box area = opcode->area;
    switch (opcode->id) {
    case SR_MAP_TABLE:
        return take_values(from, opcode, take_count(from), sizeof(uint16_t), 0);
    case SR_MAP_POLYNOMIAL: {
        const int degree = take_count(from);
        return degree > MAX_DEGREE ? INVALID
                                   : take_values(from, opcode, degree + 1, sizeof(double), -1e6F);
    }
    case SR_GAIN_MAP:
        return parse_gain_map(from, opcode);
    case SR_DELTA_PER_ROW:
    case SR_SCALE_PER_ROW:
        return parse_per_line(from, opcode, area.bottom - area.top, opcode->row_pitch);
    default:
        return parse_per_line(from, opcode, area.right - area.left, opcode->column_pitch);
    }
}

static bool take_center(sr_cursor *from, sr_opcode *opcode)
{
    opcode->center_x = sr_take_double(from);
    opcode->center_y = sr_take_double(from);
    return opcode->center_x >= 0 && opcode->center_x <= 1 && opcode->center_y >= 0 &&
           opcode->center_y <= 1;
}

static outcome parse_vignette(sr_cursor *from, sr_opcode *opcode)
{
    const outcome taken = take_values(from, opcode, 5, sizeof(double), -1e6F);
    return taken == PARSED ? valid_if(take_center(from, opcode)) : taken;
}

/* From a centre, given as fractions, to the farthest corner. */
static double warp_radius(double center_x, double center_y, int width, int height)
{
    return hypot(fmax(center_x, 1 - center_x) * (width - 1),
                 fmax(center_y, 1 - center_y) * (height - 1));
}

/* The opcode's centre and radius are those of its bounds; a frame's, of the active area. */
static void place_warp(const sr_opcode *opcode, sr_frame *frame)
{
    const superres_rect bounds = opcode->bounds;
    const int width = frame->info.width, height = frame->info.height;
    const double x = (bounds.x + opcode->center_x * (bounds.width - 1)) / fmax(width - 1, 1);
    const double y = (bounds.y + opcode->center_y * (bounds.height - 1)) / fmax(height - 1, 1);
    const double ratio =
        warp_radius(x, y, width, height) /
        fmax(warp_radius(opcode->center_x, opcode->center_y, bounds.width, bounds.height), 1);
    sr_warp *warp = &frame->warp;
    warp->center_x = (float)x;
    warp->center_y = (float)y;
    for (int c = 0; c < 3; c++) {
        for (int i = 1; i < 4; i++)
            warp->radial[c][i] *= (float)pow(ratio, 2 * i);
        for (int i = 0; i < 2; i++)
            warp->tangential[c][i] *= (float)ratio;
    }
}

static outcome parse_warp(sr_cursor *from, sr_opcode *opcode, sr_frame *frame)
{
    sr_warp *warp = &frame->warp;
    enum { TERMS = 6 }; /* four radial, two tangential */
    const int planes = take_count(from);
    const outcome taken = take_values(from, opcode, planes * TERMS, sizeof(double), -1e6F);
    if (taken != PARSED)
        return taken;
    if (!take_center(from, opcode))
        return INVALID;
    for (int c = 0; c < 3; c++) {
        const float *terms = opcode->values + (c < planes ? c : planes - 1) * TERMS;
        for (int i = 0; i < TERMS; i++) {
            if (fabsf(terms[i]) > 100)
                return INVALID;
            warp->present |= terms[i] != (i == 0 ? 1 : 0);
        }
        memcpy(warp->radial[c], terms, sizeof warp->radial[c]);
        memcpy(warp->tangential[c], terms + 4, sizeof warp->tangential[c]);
    }
    place_warp(opcode, frame);
    return PARSED;
}

static sr_box within(sr_box box, superres_rect limit)
{
    const int right = limit.x + limit.width, bottom = limit.y + limit.height;
    box.top = sr_clamped(box.top, limit.y, bottom);
    box.left = sr_clamped(box.left, limit.x, right);
    box.bottom = sr_clamped(box.bottom, box.top, bottom);
    box.right = sr_clamped(box.right, box.left, right);
    return box;
}

static outcome parse_bad_list(sr_cursor *from, sr_opcode *opcode, const superres_frame_info *info)
{
    sr_take(from, 4); /* the Bayer phase, which the pattern tells as well */
    const int points = take_count(from), rectangles = take_count(from);
    if ((size_t)points * 8 + (size_t)rectangles * 16 > from->left)
        return INVALID;
    opcode->count = points + rectangles;
    opcode->boxes = calloc((size_t)opcode->count + 1, sizeof(sr_box));
    if (!opcode->boxes)
        return NO_MEMORY;
    double pixels = 0;
    for (int i = 0; i < opcode->count; i++) {
        sr_box box;
        if (i < points) {
            const int y = take_position(from, opcode->bounds.y);
            const int x = take_position(from, opcode->bounds.x);
            box = (sr_box){y, x, y + 1, x + 1};
        } else {
            box = take_box(from, opcode->bounds);
        }
        box = opcode->boxes[i] = within(box, (superres_rect){0, 0, info->width, info->height});
        pixels += (double)(box.right - box.left) * (box.bottom - box.top);
    }
    return valid_if(pixels <= (double)info->width * info->height);
}

static bool narrow(superres_rect *image, sr_box to)
{
    const sr_box box = within(to, *image);
    *image = (superres_rect){box.left, box.top, box.right - box.left, box.bottom - box.top};
    return image->width > 0 && image->height > 0;
}

/* Later opcodes count from the new corner. */
static outcome parse_trim(sr_cursor *from, const sr_opcode *opcode, sr_opcodes *opcodes)
{
    const sr_box box = take_box(from, opcode->bounds);
    return valid_if(narrow(&opcodes->trimmed, box) && narrow(&opcodes->stored, box));
}

static outcome parse_parameters(sr_cursor *from, sr_opcode *opcode, sr_opcodes *opcodes,
                                sr_frame *frame)
{
    switch (opcode->id) {
    case SR_WARP_RECTILINEAR:
        return parse_warp(from, opcode, frame);
    case SR_FIX_VIGNETTE:
        return parse_vignette(from, opcode);
    case SR_FIX_BAD_CONSTANT:
        opcode->bad_value = sr_take_u32(from);
        return PARSED;
    case SR_FIX_BAD_LIST:
        return parse_bad_list(from, opcode, &frame->info);
    case SR_TRIM_BOUNDS:
        return parse_trim(from, opcode, opcodes);
    default:
        return parse_mapping(from, opcode);
    }
}

/* A frame has room for one warp. */
static bool can_apply(uint32_t id, const sr_frame *frame)
{
    return id == SR_WARP_RECTILINEAR ? !frame->warp.present
                                     : id >= SR_FIX_VIGNETTE && id <= SR_SCALE_PER_COLUMN;
}

static superres_status parse_opcode(sr_opcodes *opcodes, int list, sr_cursor *bytes,
                                    sr_header *header, superres_error *error)
{
    const uint32_t id = sr_take_u32(bytes);
    sr_take(bytes, 4); /* the version of DNG that brought it */
    const bool optional = sr_take_u32(bytes) & FLAG_OPTIONAL;
    sr_cursor parameters = sr_take(bytes, sr_take_u32(bytes));
    if (bytes->overrun)
        return sr_damaged(error, "opcode list %d ends early", list);
    if (!can_apply(id, &header->frame)) {
        if (!optional)
            return sr_unsupported(error,
                                  "its mandatory opcode %u (%s) in list %d cannot be applied; "
                                  "develop the frames to 16-bit TIFF and merge those",
                                  id, name_of(id), list);
        sr_add_caveat(header, "its optional opcode %u (%s) is not applied", id, name_of(id));
        return SUPERRES_OK;
    }

    const superres_rect bounds = list == 1 ? opcodes->stored : opcodes->trimmed;
    sr_opcode *opcode = &opcodes->items[opcodes->count++];
    *opcode =
        (sr_opcode){.id = (sr_opcode_id)id,
                    .list = list,
                    .bounds = bounds,
                    .area = {bounds.y, bounds.x, bounds.y + bounds.height, bounds.x + bounds.width},
                    .planes = SR_MAX_PLANES,
                    .row_pitch = 1,
                    .column_pitch = 1};
    const outcome result = parse_parameters(&parameters, opcode, opcodes, &header->frame);
    if (result == NO_MEMORY)
        return sr_no_memory(error);
    if (result == INVALID || parameters.overrun)
        return sr_damaged(error, "its opcode %s in list %d is invalid", name_of(id), list);
    return SUPERRES_OK;
}

superres_status sr_opcodes_parse(sr_opcodes *opcodes, int list, sr_cursor bytes, sr_header *header,
                                 superres_error *error)
{
    const uint32_t count = sr_take_u32(&bytes);
    if (count > SR_MAX_OPCODES)
        return sr_damaged(error, "list %d is past the limit of %d opcodes", list, SR_MAX_OPCODES);
    if (count == 0)
        return SUPERRES_OK;
    sr_opcode *items = realloc(opcodes->items, (opcodes->count + count) * sizeof *items);
    if (!items)
        return sr_no_memory(error);
    opcodes->items = items;
    for (uint32_t i = 0; i < count; i++)
        SR_TRY(parse_opcode(opcodes, list, &bytes, header, error));
    return SUPERRES_OK;
}

void sr_opcodes_free(sr_opcodes *opcodes)
{
    for (int i = 0; i < opcodes->count; i++) {
        free(opcodes->items[i].values);
        free(opcodes->items[i].boxes);
    }
    free(opcodes->items);
    free(opcodes->residue.gains);
}
