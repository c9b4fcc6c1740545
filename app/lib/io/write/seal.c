#include "io/write/seal.h"

#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "io/read/directory.h"
#include "io/write/parts.h"
#include "os/parallel.h"

enum { DIGITS = 8, PIECES = 64, READ_BYTES = 256 << 10 };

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

typedef struct {
    const sr_file *file;
    uint64_t begin, size;
    uLong sums[PIECES];
    atomic_bool failed;
} summing;

static uint64_t piece_start(const summing *job, int piece)
{
    return job->begin + job->size * (uint64_t)piece / PIECES;
}

static void sum_piece(void *user, int piece)
{
    summing *job = user;
    uint8_t *bytes = malloc(READ_BYTES);
    const uint64_t end = piece_start(job, piece + 1);
    for (uint64_t at = piece_start(job, piece); at < end && !job->failed; at += READ_BYTES) {
        const size_t count = end - at < READ_BYTES ? (size_t)(end - at) : READ_BYTES;
        if (bytes && sr_file_read(job->file, at, bytes, count, NULL) == SUPERRES_OK)
            job->sums[piece] = crc32_z(job->sums[piece], bytes, count);
        else
            job->failed = true;
    }
    free(bytes);
}

/* Carries the CRC in `sum` on over a part of the file, on all cores. */
static bool add_range(const sr_file *file, uint64_t begin, uint64_t end, uLong *sum)
{
    if (begin > end)
        return false;
    summing job = {.file = file, .begin = begin, .size = end - begin};
    sr_parallel_for(PIECES, sum_piece, &job);
    for (int i = 0; i < PIECES; i++)
        *sum = crc32_combine(*sum, job.sums[i],
                             (z_off_t)(piece_start(&job, i + 1) - piece_start(&job, i)));
    return !job.failed;
}

/* Of all but the digits at `at` and, in a PNG, the end of their chunk with its checksum. */
static bool digest(const sr_file *file, const software_text *found, uint64_t at,
                   char digits[DIGITS + 1])
{
    const uint64_t resume =
        found->chunk.data ? found->chunk.data + found->chunk.size + 4 : at + DIGITS;
    uLong sum = 0;
    return add_range(file, 0, at, &sum) && add_range(file, resume, file->identity.size, &sum) &&
           snprintf(digits, DIGITS + 1, "%08x", (unsigned)sum) == DIGITS;
}

sr_seal_state sr_check_seal(const sr_file *file)
{
    const software_text found = find_software(file);
    if (strncmp(found.text, SR_SOFTWARE_NAME " ", sizeof SR_SOFTWARE_NAME) != 0)
        return SR_SEAL_FOREIGN;
    const char *start = strchr(found.text + sizeof SR_SOFTWARE_NAME, ' ');
    if (!start)
        return SR_SEAL_ABSENT;
    if (strncmp(start, SR_SEAL_START, strlen(SR_SEAL_START)) != 0)
        return SR_SEAL_BROKEN;
    const char *stated = start + strlen(SR_SEAL_START);
    char digits[DIGITS + 1];
    return digest(file, &found, found.offset + (uint64_t)(stated - found.text), digits) &&
                   strncmp(stated, digits, DIGITS) == 0 && strcmp(stated + DIGITS, ")") == 0
               ? SR_SEAL_INTACT
               : SR_SEAL_BROKEN;
}

static bool renew_checksum(sr_output *output, const sr_file *file, const sr_part *chunk)
{
    const uint64_t end = chunk->data + chunk->size;
    uLong sum = 0;
    if (!add_range(file, chunk->data - strlen(chunk->name), end, &sum))
        return false;
    const uint8_t bytes[] = {(uint8_t)(sum >> 24), (uint8_t)(sum >> 16), (uint8_t)(sum >> 8),
                             (uint8_t)sum};
    return sr_output_write_at(output, end, bytes, sizeof bytes);
}

superres_status sr_seal(sr_output *output, superres_error *error)
{
    const sr_file file = sr_output_view(output);
    const software_text found = find_software(&file);
    if (strcmp(found.text, SR_SOFTWARE_TO_SEAL) != 0)
        return SUPERRES_OK;
    const uint64_t at = found.offset + strlen(SR_SOFTWARE SR_SEAL_START);
    char digits[DIGITS + 1];
    if (digest(&file, &found, at, digits) && sr_output_write_at(output, at, digits, DIGITS) &&
        (!found.chunk.data || renew_checksum(output, &file, &found.chunk)))
        return SUPERRES_OK;
    SR_TRY(sr_output_status(output, error));
    return sr_fail(error, SUPERRES_ERROR_OUTPUT, "cannot write %s: it cannot be read back",
                   sr_output_path(output));
}
