/* The directories of TIFF and BigTIFF, in which DNG, EXIF and most vendor raws keep their tags. */
#ifndef SR_READ_DIRECTORY_H
#define SR_READ_DIRECTORY_H

#include "io/read/cursor.h"
#include "io/read/reader.h"

typedef struct sr_tiff sr_tiff;

typedef struct {
    sr_tiff *tiff;
    uint64_t offset, next;
    uint8_t *entries;
    int count;
} sr_directory;

struct sr_tiff {
    const sr_file *file;
    const uint8_t *bytes; /* in place of a file */
    uint64_t start, size; /* the part that holds the structure */
    bool little_endian, big;
    int unreadable_tag; /* the last whose value lay outside the file or was too long; else 0 */
    bool has_stray_link;
    int directory_count;
    sr_directory directories[SR_MAX_DIRECTORIES]; /* the first is IFD0 */
};

/* Both read IFD0. `tiff` must not move, and is closed whatever the result. */
superres_status sr_tiff_open(sr_tiff *tiff, const sr_file *file, uint64_t start, uint64_t size,
                             superres_error *error);
bool sr_tiff_open_bytes(sr_tiff *tiff, const uint8_t *bytes, size_t size);
void sr_tiff_close(sr_tiff *tiff);

/* Reads every directory of an image: IFD0's chain and all SubIFDs. */
superres_status sr_tiff_read_images(sr_tiff *tiff, superres_error *error);

/* The directory that `tag` points to, such as EXIF's; NULL if it is absent or damaged. */
const sr_directory *sr_tag_directory(const sr_directory *directory, int tag);

/* In all that follows, a NULL directory has no tags, and an unreadable tag counts as absent. */

/* How many values the tag has. */
size_t sr_tag_count(const sr_directory *directory, int tag);

/* Where a value that is too long for its entry lies, from the start of the structure. */
uint64_t sr_tag_offset(const sr_directory *directory, int tag);

/* The first `count` values, of whatever numeric type. False, with `values` untouched, if there are
 * fewer. A fraction over zero is NaN. */
bool sr_tag_numbers(const sr_directory *directory, int tag, double *values, size_t count);
bool sr_tag_floats(const sr_directory *directory, int tag, float *values, size_t count);
double sr_tag_number(const sr_directory *directory, int tag, double otherwise);
int sr_tag_int(const sr_directory *directory, int tag, int otherwise);

/* Leaves `text` alone if the tag is absent or blank. */
void sr_tag_text(const sr_directory *directory, int tag, char *text, size_t size);

/* The value as it is stored, for the caller to free; NULL if absent. */
uint8_t *sr_tag_bytes(const sr_directory *directory, int tag, size_t *size);

/* Copies up to `length` bytes as a string, without blanks at its ends or half a UTF-8 character. */
void sr_copy_text(char *text, size_t size, const char *from, size_t length);

/* Moves `*text` past a number such as -12.5, whatever the host program's locale. NaN without
 * digits. */
double sr_take_decimal(const char **text);

#endif
