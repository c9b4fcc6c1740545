#include "io/read/video/container.h"

#include "io/read/boxes.h"

static superres_status refuse_as_cut(superres_error *error)
{
    return sr_fail(error, SUPERRES_ERROR_INPUT, "the file is cut short; copy it again");
}

/* What follows the film's own boxes may be anything, as Samsung's trailer is. */
static superres_status check_boxes(const sr_file *file, uint64_t offset, superres_error *error)
{
    bool has_index = false;
    for (sr_box_place box = {.end = offset}; sr_next_box_in_file(file, &box);) {
        const bool is_index = strcmp(box.type, "moov") == 0;
        if (box.is_cut && (is_index || strcmp(box.type, "mdat") == 0))
            return refuse_as_cut(error);
        has_index |= is_index;
    }
    return has_index ? SUPERRES_OK
                     : sr_fail(error, SUPERRES_ERROR_INPUT,
                               "the file is cut short, or its recording was never finished: it has "
                               "no index of its frames");
}

/* The size of an element of Matroska, after its name. One that is all ones is unknown, and 0. */
static uint64_t take_element_size(sr_cursor *from)
{
    sr_take(from, 4);
    const int first = sr_take_u8(from);
    int more = 0;
    while (more < 7 && !(first & 0x80 >> more))
        more++;
    const uint64_t size =
        (uint64_t)(first & 0x7f >> more) << 8 * more | sr_take_unsigned(from, (size_t)more);
    return size == (UINT64_C(1) << 7 * (more + 1)) - 1 ? 0 : size;
}

superres_status sr_check_container(const sr_file *file, uint64_t offset, const char **demuxer,
                                   superres_error *error)
{
    uint8_t start[128];
    SR_TRY(sr_file_read(file, offset, start, sizeof start, error));
    sr_cursor fields = {.at = start, .left = sizeof start};
    uint64_t size;
    if (memcmp(start, "RIFF", 4) == 0) {
        *demuxer = "avi";
        fields.little_endian = true;
        sr_take(&fields, 4);
        size = sr_take_u32(&fields);
        size = size == UINT32_MAX ? 0 : size; /* written to a pipe */
    } else if (memcmp(start, SR_MATROSKA_SIGNATURE, 4) == 0) {
        *demuxer = "matroska";
        sr_take(&fields, take_element_size(&fields));
        size = take_element_size(&fields);
    } else {
        *demuxer = "mov";
        return check_boxes(file, offset, error);
    }
    return sr_file_holds(file, offset + sizeof start - fields.left, size) ? SUPERRES_OK
                                                                          : refuse_as_cut(error);
}

/* Each maker points to the film in a way of its own, but all store it as a whole MP4. */
size_t sr_find_film(const uint8_t *bytes, size_t size)
{
    enum { SIZE_BYTES = 4, PAST_OWN_TYPE = 8, MOST_BOXES = 16 };
    for (size_t at = PAST_OWN_TYPE; at < size; at++) {
        const uint8_t *type = memmem(bytes + at, size - at, "ftyp", 4);
        if (!type)
            break;
        at = (size_t)(type - bytes);
        sr_cursor rest = {.at = type - SIZE_BYTES, .left = size - at + SIZE_BYTES};
        sr_box box;
        for (int i = 0; i < MOST_BOXES && sr_next_box(&rest, &box); i++)
            if (strcmp(box.type, "moov") == 0)
                return at - SIZE_BYTES;
    }
    return 0;
}
