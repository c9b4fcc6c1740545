#include "common/json.h"

#include "common/console.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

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
    return sr_refuse(error, SUPERRES_ERROR_OUTPUT, "cannot write %s: %s", path, strerror(cause));
}

static const char *folder_of(const char *path, char buffer[PATH_MAX])
{
    snprintf(buffer, PATH_MAX, "%s", path);
    return dirname(buffer);
}

static bool is_ours(const char *path)
{
    json_t *document = json_load_file(path, 0, NULL);
    const char *writer = json_string_value(json_object_get(document, "generator"));
    const bool ours = writer && strncmp(writer, generator, strlen(generator)) == 0;
    json_decref(document);
    return ours;
}

superres_status sr_json_check_target(const char *path, bool force, superres_error *error)
{
    char buffer[PATH_MAX];
    if (access(folder_of(path, buffer), W_OK | X_OK) != 0)
        return cannot_write(path, errno, error);
    struct stat file;
    if (stat(path, &file) != 0)
        return errno == ENOENT ? SUPERRES_OK : cannot_write(path, errno, error);
    if (!S_ISREG(file.st_mode))
        return sr_refuse(error, SUPERRES_ERROR_OUTPUT,
                         "%s is not an ordinary file; choose another name", path);
    if (force || file.st_size == 0 || is_ours(path))
        return SUPERRES_OK;
    return sr_refuse(error, SUPERRES_ERROR_OUTPUT,
                     "%s exists and superres did not write it; choose another name or add --force",
                     path);
}

superres_status sr_json_save(const json_t *document, const char *path, superres_error *error)
{
    char buffer[PATH_MAX], temporary[PATH_MAX + 64];
    unsigned long long unique = 0;
    if (!document || getrandom(&unique, sizeof unique, 0) < 0)
        return cannot_write(path, ENOMEM, error);
    snprintf(temporary, sizeof temporary, "%s/.superres-%llx.tmp", folder_of(path, buffer), unique);
    FILE *stream = fopen(temporary, "wxe");
    if (!stream)
        return cannot_write(path, errno, error);
    const bool written = json_dumpf(document, stream, layout) == 0 && fputc('\n', stream) != EOF &&
                         fflush(stream) == 0 && fsync(fileno(stream)) == 0;
    if (fclose(stream) == 0 && written && rename(temporary, path) == 0)
        return SUPERRES_OK;
    const int cause = errno;
    unlink(temporary);
    return cannot_write(path, cause, error);
}
