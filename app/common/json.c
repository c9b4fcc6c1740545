#include "common/json.h"

#include "common/console.h"
#include "os/checksum.h"
#include "os/output_file.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const size_t layout = JSON_INDENT(2) | JSON_REAL_PRECISION(7);

json_t *sr_json_document(int version)
{
    return json_pack("{si ss+}", "version", version, "generator", "superres ", superres_version());
}

json_t *sr_json_text(const char *text)
{
    if (!text)
        return json_null();
    char *valid = malloc(strlen(text) * strlen("\\x00") + 1), *end = valid;
    if (!valid)
        return NULL;
    for (size_t length = 0; *text; text += length ? length : 1) {
        length = sr_utf8_length(text);
        if (length)
            end = mempcpy(end, text, length);
        else
            end += snprintf(end, sizeof "\\x00", "\\x%02x", (unsigned char)*text);
    }
    json_t *string = json_stringn(valid, (size_t)(end - valid));
    free(valid);
    return string;
}

json_t *sr_json_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

int sr_json_print(json_t *document)
{
    if (!document) {
        sr_say(SR_ERROR, "out of memory for the JSON output");
        return SR_EXIT_MACHINE;
    }
    sr_clear_progress();
    json_dumpf(document, stdout, layout);
    putchar('\n');
    json_decref(document);
    return SR_EXIT_DONE;
}

static superres_status cannot_write(const char *path, int cause, superres_error *error)
{
    return sr_refuse(error, SUPERRES_ERROR_OUTPUT, "cannot write %s: %s", path,
                     sr_error_text(cause));
}

json_t *sr_json_load(const char *path, json_error_t *fault)
{
    FILE *stream = sr_stream_open(path);
    if (!stream) {
        if (fault) {
            *fault = (json_error_t){.line = -1};
            snprintf(fault->text, sizeof fault->text - 1, "%s", sr_error_text(errno));
        }
        return NULL;
    }
    json_t *document = json_loadf(stream, 0, fault);
    fclose(stream);
    return document;
}

/* A saved document ends so, with the checksum of all before the digits. */
#define ENDING "%08x\"\n}\n"
enum { DIGITS = 8, ENDING_BYTES = DIGITS + sizeof "\"\n}\n" - 1 };

/* An empty file, such as mktemp makes, holds nothing to lose. */
static sr_origin examine(const sr_file *file, uint64_t *digest)
{
    const uint64_t size = file->identity.size;
    char stated[ENDING_BYTES + 1] = "", expected[ENDING_BYTES + 1];
    uint32_t sum = 0;
    if (size < ENDING_BYTES ||
        sr_file_read(file, size - ENDING_BYTES, stated, ENDING_BYTES, NULL) != SUPERRES_OK ||
        !sr_add_to_checksum(file, 0, size - ENDING_BYTES, &sum))
        return size == 0 ? SR_ORIGIN_OURS : SR_ORIGIN_OTHER;
    snprintf(expected, sizeof expected, ENDING, (unsigned)sum);
    *digest = sr_digest_of(file, sum);
    return strcmp(stated, expected) == 0 ? SR_ORIGIN_OURS : SR_ORIGIN_OTHER;
}

superres_status sr_json_check_target(const char *path, bool force, superres_error *error)
{
    sr_output *trial = NULL;
    superres_status status =
        sr_check_replacing(path, &(sr_permit){.examine = examine, .force = force}, error);
    if (status == SUPERRES_OK)
        status = sr_output_open(path, &trial, error);
    sr_output_close(trial);
    return status;
}

static superres_status write_document(json_t *document, sr_output *file, superres_error *error)
{
    json_object_del(document, "crc32"); /* so that it comes last */
    char *text = json_object_set_new(document, "crc32", json_string("00000000")) == 0
                     ? json_dumps(document, layout)
                     : NULL;
    if (!text)
        return cannot_write(sr_output_path(file), ENOMEM, error);
    sr_output_append(file, text, strlen(text) + 1 - ENDING_BYTES); /* Jansson ends no line */
    free(text);
    const sr_file written = sr_output_view(file);
    uint32_t sum = 0;
    if (!sr_add_to_checksum(&written, 0, written.identity.size, &sum))
        return cannot_write(sr_output_path(file), EIO, error);
    char ending[ENDING_BYTES + 1];
    snprintf(ending, sizeof ending, ENDING, (unsigned)sum);
    json_object_set_new(document, "crc32", json_stringn(ending, DIGITS));
    sr_output_append(file, ending, ENDING_BYTES);
    return SUPERRES_OK;
}

superres_status sr_json_save(json_t *document, const char *path,
                             const superres_save_options *options, superres_error *error)
{
    const sr_permit permit = {
        .examine = examine, .replaces = options->replaces, .force = options->force};
    sr_output *file = NULL;
    superres_status status = sr_output_open(path, &file, error);
    if (status == SUPERRES_OK)
        status = write_document(document, file, error);
    if (status == SUPERRES_OK)
        status = sr_output_publish(file, &permit, error);
    sr_output_close(file);
    return status;
}
