/* A list of TIFF tags, from which both libtiff and the EXIF block of PNG and JPEG are fed. */
#ifndef SR_WRITE_TAGS_H
#define SR_WRITE_TAGS_H

#include <stddef.h>
#include <stdint.h>
#include <tiff.h>

enum { SR_MAX_TAGS = 48, SR_TAG_CAPACITY = 256, SR_MAX_TAG_NUMBERS = 9 };

typedef struct {
    uint16_t id;
    TIFFDataType type;
    uint32_t count;          /* text counts its terminator */
    const uint8_t *borrowed; /* in place of `bytes`, for what may not fit there */
    union {
        uint8_t bytes[SR_TAG_CAPACITY]; /* of the types whose values are one byte wide */
        double numbers[SR_MAX_TAG_NUMBERS];
    };
} sr_tag;

/* In rising order of id, as in a file. A tag that is put again is replaced. */
typedef struct {
    int count;
    sr_tag tags[SR_MAX_TAGS];
} sr_tags;

/* Adds nothing for empty text. Control characters become spaces. */
void sr_put_text(sr_tags *list, uint16_t id, const char *text);

/* The text must outlive the list. Adds nothing if it is NULL or empty. */
void sr_lend_text(sr_tags *list, uint16_t id, TIFFDataType type, const char *text);

static inline const uint8_t *sr_bytes_of_tag(const sr_tag *tag)
{
    return tag->borrowed ? tag->borrowed : tag->bytes;
}

void sr_put_bytes(sr_tags *list, uint16_t id, TIFFDataType type, const void *bytes, int count);
void sr_put_number(sr_tags *list, uint16_t id, TIFFDataType type, double number);
void sr_put_numbers(sr_tags *list, uint16_t id, TIFFDataType type, const double *numbers,
                    int count);
void sr_put_floats(sr_tags *list, uint16_t id, TIFFDataType type, const float *numbers, int count);

#endif
