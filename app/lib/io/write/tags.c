#include "io/write/tags.h"

#include <assert.h>
#include <string.h>

static sr_tag *insert(sr_tags *list, uint16_t id, TIFFDataType type, int count)
{
    int at = 0;
    while (at < list->count && list->tags[at].id < id)
        at++;
    if (at == list->count || list->tags[at].id != id) {
        assert(list->count < SR_MAX_TAGS);
        memmove(&list->tags[at + 1], &list->tags[at],
                (size_t)(list->count++ - at) * sizeof(sr_tag));
    }
    list->tags[at] = (sr_tag){.id = id, .type = type, .count = (uint32_t)count};
    return &list->tags[at];
}

void sr_put_text(sr_tags *list, uint16_t id, const char *text)
{
    const int length = (int)strnlen(text, SR_TAG_CAPACITY - 1);
    if (length == 0)
        return;
    sr_tag *tag = insert(list, id, TIFF_ASCII, length + 1);
    for (int i = 0; i < length; i++) {
        const uint8_t byte = (uint8_t)text[i];
        tag->bytes[i] = byte < 0x20 || byte == 0x7f ? ' ' : byte;
    }
}

void sr_lend_text(sr_tags *list, uint16_t id, TIFFDataType type, const char *text)
{
    if (text && *text)
        insert(list, id, type, (int)strlen(text) + (type == TIFF_ASCII))->borrowed =
            (const uint8_t *)text;
}

void sr_put_bytes(sr_tags *list, uint16_t id, TIFFDataType type, const void *bytes, int count)
{
    assert(count <= SR_TAG_CAPACITY);
    memcpy(insert(list, id, type, count)->bytes, bytes, (size_t)count);
}

void sr_put_number(sr_tags *list, uint16_t id, TIFFDataType type, double number)
{
    sr_put_numbers(list, id, type, &number, 1);
}

void sr_put_numbers(sr_tags *list, uint16_t id, TIFFDataType type, const double *numbers, int count)
{
    assert(count <= SR_MAX_TAG_NUMBERS);
    memcpy(insert(list, id, type, count)->numbers, numbers, (size_t)count * sizeof *numbers);
}

void sr_put_floats(sr_tags *list, uint16_t id, TIFFDataType type, const float *numbers, int count)
{
    assert(count <= SR_MAX_TAG_NUMBERS);
    sr_tag *tag = insert(list, id, type, count);
    for (int i = 0; i < count; i++)
        tag->numbers[i] = numbers[i];
}
