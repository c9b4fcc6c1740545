#include "io/write/seal.h"

#include <stdio.h>
#include <tiff.h>

#include "io/read/directory.h"
#include "io/write/parts.h"
#include "os/checksum.h"

enum { DIGITS = 8 };

typedef struct {
    char text[64];
    uint64_t offset;
    sr_part chunk; /* in a PNG, the one that holds the text */
} software_text;

static void read_text(const sr_file *file, uint64_t offset, uint64_t size, software_text *found)
{
    if (size < sizeof found->text &&
        sr_file_read(file, offset, found->text, (size_t)size, NULL) == SUPERRES_OK)
        found->offset = offset;
}

static void find_in_tiff(const sr_file *file, uint64_t start, software_text *found)
{
    sr_tiff tiff;
    const uint64_t size = start < file->identity.size ? file->identity.size - start : 0;
    if (sr_tiff_open(&tiff, file, start, size, NULL) == SUPERRES_OK)
        read_text(file, start + sr_tag_offset(tiff.directories, TIFFTAG_SOFTWARE),
                  sr_tag_count(tiff.directories, TIFFTAG_SOFTWARE), found);
    sr_tiff_close(&tiff);
}

static software_text find_software(const sr_file *file)
{
    software_text found = {0};
    sr_part part = {0};
    if (sr_is_png(file)) {
        while (!found.offset && sr_next_png_chunk(file, &part) && !sr_part_is(&part, "IDAT"))
            if (sr_is_software_chunk(file, &part))
                read_text(file, part.data + sizeof "Software", part.size - sizeof "Software",
                          &found);
        found.chunk = part;
    } else if (sr_is_jpeg(file)) {
        while (!found.offset && sr_next_jpeg_segment(file, &part))
            if (sr_is_exif_segment(file, &part))
                find_in_tiff(file, part.data + SR_EXIF_SIGNATURE_BYTES, &found);
    } else {
        find_in_tiff(file, 0, &found);
    }
    return found;
}

/* Where the digits stand in the text; NULL unless it is one of ours. */
static const char *digits_in(const software_text *found)
{
    const char *start = strstr(found->text, SR_SEAL_START);
    const bool is_ours = strncmp(found->text, SR_SOFTWARE_NAME " ", sizeof SR_SOFTWARE_NAME) == 0;
    return is_ours && start ? start + strlen(SR_SEAL_START) : NULL;
}

static uint64_t offset_of_digits(const software_text *found)
{
    return found->offset + (uint64_t)(digits_in(found) - found->text);
}

/* Of all but the digits and, in a PNG, the end of their chunk with its checksum. */
static bool take_digest(const sr_file *file, const software_text *found, uint64_t *digest,
                        char digits[DIGITS + 1])
{
    if (!digits_in(found))
        return false;
    const uint64_t at = offset_of_digits(found);
    const uint64_t resume =
        found->chunk.data ? found->chunk.data + found->chunk.size + 4 : at + DIGITS;
    uint32_t sum = 0;
    if (!sr_add_to_checksum(file, 0, at, &sum) ||
        !sr_add_to_checksum(file, resume, file->identity.size, &sum))
        return false;
    *digest = sr_digest_of(file, sum);
    snprintf(digits, DIGITS + 1, "%08x", (unsigned)sum);
    return true;
}

bool sr_is_seal_intact(const sr_file *file, uint64_t *digest)
{
    const software_text found = find_software(file);
    const char *stated = digits_in(&found);
    char digits[DIGITS + 1];
    return stated && take_digest(file, &found, digest, digits) &&
           strncmp(stated, digits, DIGITS) == 0 && strcmp(stated + DIGITS, ")") == 0;
}

static bool renew_checksum(sr_output *output, const sr_file *file, const sr_part *chunk)
{
    const uint64_t end = chunk->data + chunk->size;
    uint32_t sum = 0;
    if (!sr_add_to_checksum(file, chunk->data - strlen(chunk->name), end, &sum))
        return false;
    const uint8_t bytes[] = {(uint8_t)(sum >> 24), (uint8_t)(sum >> 16), (uint8_t)(sum >> 8),
                             (uint8_t)sum};
    return sr_output_write_at(output, end, bytes, sizeof bytes);
}

superres_status sr_seal(sr_output *output, uint64_t *digest, superres_error *error)
{
    const sr_file file = sr_output_view(output);
    const software_text found = find_software(&file);
    char digits[DIGITS + 1];
    if (take_digest(&file, &found, digest, digits) &&
        sr_output_write_at(output, offset_of_digits(&found), digits, DIGITS) &&
        (!found.chunk.data || renew_checksum(output, &file, &found.chunk)))
        return SUPERRES_OK;
    SR_TRY(sr_output_status(output, error));
    return sr_fail(error, SUPERRES_ERROR_OUTPUT, "cannot write %s: it cannot be read back",
                   sr_output_path(output));
}
