/* DNG's three lists of opcodes. Those that change single values are applied to the samples, and
 * bad pixels are mended. Smooth gains become the frame's shading, and a warp its warp. */
#ifndef SR_READ_OPCODES_H
#define SR_READ_OPCODES_H

#include "io/read/cursor.h"
#include "io/read/levels.h"

typedef enum {
    SR_WARP_RECTILINEAR = 1,
    SR_FIX_VIGNETTE = 3,
    SR_FIX_BAD_CONSTANT = 4,
    SR_FIX_BAD_LIST = 5,
    SR_TRIM_BOUNDS = 6,
    SR_MAP_TABLE = 7,
    SR_MAP_POLYNOMIAL = 8,
    SR_GAIN_MAP = 9,
    SR_DELTA_PER_ROW = 10,
    SR_DELTA_PER_COLUMN = 11,
    SR_SCALE_PER_ROW = 12,
    SR_SCALE_PER_COLUMN = 13
} sr_opcode_id;

/* Right and bottom are excluded. */
typedef struct {
    int top, left, bottom, right;
} sr_box;

/* Positions are in the active area, whatever the list. */
typedef struct {
    sr_opcode_id id;
    int list;             /* 1 to 3 */
    superres_rect bounds; /* the image that the list works on */
    sr_box area;
    int first_plane, planes, row_pitch, column_pitch;
    float *values; /* table, coefficients, gains, or one for each row or column */
    int count;     /* of `values` or of `boxes` */
    struct {
        int rows, columns, planes;
        double spacing_y, spacing_x, origin_y, origin_x; /* as fractions of `bounds` */
    } map;
    double center_x, center_y; /* of a vignette */
    uint32_t bad_value;
    sr_box *boxes; /* of bad pixels */
    bool deferred; /* left to the frame's shading */
} sr_opcode;

typedef struct {
    /* Set by the caller. */
    const superres_frame_info *info; /* its size, channels and pattern */
    superres_rect stored;            /* the whole stored image, seen from the active area */
    superres_rect trimmed;           /* at first the active area; TrimBounds narrows both */

    sr_opcode *items;
    int count;
    /* What shading by colour cannot express, such as two greens that differ. Its grid is that of
     * the shading, with a gain for each cell of the pattern; NULL gains for none. */
    sr_shading residue;
} sr_opcodes;

/* Appends a list. Sets the warp, and names what it leaves out in the caveat. */
superres_status sr_opcodes_parse(sr_opcodes *opcodes, int list, sr_cursor bytes, sr_header *header,
                                 superres_error *error);
void sr_opcodes_free(sr_opcodes *opcodes);

/* After parsing: turns the gains that span the frame into its shading. */
superres_status sr_opcodes_defer_gains(sr_opcodes *opcodes, sr_frame *frame, superres_error *error);

/* The gain of a map or vignette at a pixel's position. */
float sr_opcode_gain(const sr_opcode *opcode, double x, double y, int plane);

/* Multiplies the span by the residue. */
void sr_apply_residue(const sr_opcodes *opcodes, sr_span *span);

/* After deferring: makes `levels` apply the rest. */
void sr_opcodes_attach(const sr_opcodes *opcodes, sr_levels *levels);

/* The plane by which `opcode` knows a sample: list 3 sees a mosaic as if demosaiced. */
static inline int sr_opcode_plane(const sr_opcode *opcode, const superres_frame_info *info, int x,
                                  int y, int plane)
{
    return opcode->list == 3 ? sr_color_at(info, x, y, plane) : plane;
}

static inline bool sr_opcode_has_plane(const sr_opcode *opcode, int plane)
{
    return plane >= opcode->first_plane && plane - opcode->first_plane < opcode->planes;
}

bool sr_has_bad_pixels(const sr_opcodes *opcodes);

/* Sets the byte of each bad pixel in a zeroed map. `stored` are the numbers before restating. */
void sr_mark_bad_pixels(const sr_opcodes *opcodes, const uint16_t *stored, uint8_t *bad);

superres_status sr_mend_bad_pixels(const superres_frame_info *info, const uint8_t *bad,
                                   uint16_t *samples, sr_watch *watch, superres_error *error);

#endif
