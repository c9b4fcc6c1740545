/* Writes DNG files in any layout and with any tags, sound or not. It shares no code with the
 * library. */
#ifndef INPUT_DNG_WRITER_H
#define INPUT_DNG_WRITER_H

#include "encoders.h"
#include "io/read/tags.h"

enum {
    BYTE = 1,
    ASCII = 2,
    SHORT = 3,
    LONG = 4,
    RATIONAL = 5,
    UNDEFINED = 7,
    SRATIONAL = 10,
    DOUBLE = 12
};
enum { LOSSLESS_JPEG = 7, DEFLATE = 8, LOSSY_JPEG = 34892, JPEG_XL = 52546 };

/* Zero stands for the plainest choice. */
typedef struct {
    bool big_endian, big_tiff, sub_ifd, is_float, planes_apart;
    bool gaps; /* between blocks */
    int bits, compression, predictor;
    int tile_width, block_rows;
    int fields; /* of interleaved rows and columns */
    lossless_options lossless;
} dng_layout;

typedef struct {
    int number, type;
    size_t count;
    buffer value;
} dng_tag;

typedef struct {
    dng_tag tags[64];
    int count;
} dng_directory;

typedef struct {
    int width, height, planes;
    double *numbers; /* [y][x][plane] */
    dng_layout layout;
    dng_directory raw, first, exif, gps; /* without `sub_ifd`, the first two become one */
    int later_frames;   /* in directories that follow IFD0; each has every number one higher */
    uint32_t last_link; /* what the last directory names as the next */
    bool loops;         /* IFD0 names itself as the next */
} dng;

/* Zeros in an RGGB mosaic, or in three planes, from a camera whose colours are linear sRGB. */
dng *new_dng(int width, int height, int planes, dng_layout layout);

/* Frees `file`. Tags that were set win over those that describe the layout. */
void save_dng(dng *file, const char *path);

double *number_at(const dng *file, int x, int y, int plane);
void fill(dng *file, double number);

/* A count of 0 leaves the tag out. */
void set_numbers(const dng *file, dng_directory *directory, int tag, int type, const double *values,
                 size_t count);
void set_bytes(dng_directory *directory, int tag, int type, const void *bytes, size_t size);
void set_text(dng_directory *directory, int tag, const char *text);

#define SET(file, directory, tag, type, ...)                                                       \
    set_numbers(file, &(file)->directory, tag, type, (const double[]){__VA_ARGS__},                \
                sizeof((const double[]){__VA_ARGS__}) / sizeof(double))
#define OMIT(file, directory, tag) set_bytes(&(file)->directory, tag, BYTE, NULL, 0)

/* Rows of letters, such as "RG/GB"; NULL for monochrome. */
void set_mosaic(dng *file, const char *rows);
#define X_TRANS "GGRGGB/GGBGGR/BRGRBG/GGBGGR/GGRGGB/RBGBRG"
int mosaic_color(const char *rows, int x, int y);

/* A big-endian list of opcodes, one after another. */
void add_opcode(buffer *list, int id, bool optional, buffer *parameters);
void set_opcodes(dng *file, int list_number, buffer *list);

/* Parameters that begin with an area: top, left, bottom, right, plane, planes and both pitches. */
buffer opcode_area(const int area[8]);

/* Over a frame of that size, for one cell of a 2 x 2 mosaic, as Android writes them. */
void add_gain_map(buffer *list, int width, int height, int cell,
                  double (*gain)(int cell, double u, double v));

#endif
