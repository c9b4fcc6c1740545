#include "common/json.h"

#include "common/console.h"
#include "os/output_file.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char generator[] = "superres ";
static const size_t layout = JSON_INDENT(2) | JSON_REAL_PRECISION(7);

json_t *sr_json_document(int version)
{
    return json_pack("{si ss+}", "version", version, "generator", generator, superres_version());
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

static bool is_ours(const char *path)
{
    json_t *document = sr_json_load(path, NULL);
    const char *writer = json_string_value(json_object_get(document, "generator"));
    const bool ours = writer && strncmp(writer, generator, strlen(generator)) == 0;
    json_decref(document);
    return ours;
}

superres_status sr_json_check_target(const char *path, bool force, superres_error *error)
{
    char *folder = sr_path_folder(path);
    const int cause = folder && sr_path_is_writable(folder) ? 0 : errno;
    free(folder);
    if (cause)
        return cannot_write(path, cause, error);
    sr_file_identity file;
    if (!sr_file_identify(path, &file))
        return errno == ENOENT ? SUPERRES_OK : cannot_write(path, errno, error);
    if (!file.is_regular)
        return sr_refuse(error, SUPERRES_ERROR_OUTPUT,
                         "%s is not an ordinary file; choose another name", path);
    if (force || file.size == 0 || is_ours(path))
        return SUPERRES_OK;
    return sr_refuse(error, SUPERRES_ERROR_OUTPUT,
                     "%s exists and superres did not write it; choose another name or add --force",
                     path);
}

superres_status sr_json_save(const json_t *document, const char *path, superres_error *error)
{
    char *text = json_dumps(document, layout);
    sr_output *file = NULL;
    superres_status status =
        text ? sr_output_open(path, &file, error) : cannot_write(path, ENOMEM, error);
    if (status == SUPERRES_OK) {
        sr_output_append(file, text, strlen(text));
        sr_output_append(file, "\n", 1);
        status = sr_output_finish(file, error);
    }
    free(text);
    return status;
}
