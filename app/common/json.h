/* What our JSON has in common, on top of Jansson. */
#ifndef SR_COMMON_JSON_H
#define SR_COMMON_JSON_H

#include <jansson.h>
#include <superres/save.h>

/* An object that begins with `version`, of this document's format, and `generator`. */
json_t *sr_json_document(int version);

/* A string from any bytes: those that are not UTF-8 are spelled \xNN. NULL gives null. */
json_t *sr_json_text(const char *text);

/* Null for what is not finite. */
json_t *sr_json_number(double number);

/* Writes to standard output, releases `document` and gives the exit status. NULL stands for a
 * document that could not be built. */
int sr_json_print(json_t *document);

/* NULL on failure, which `fault`, if given, describes. */
json_t *sr_json_load(const char *path, json_error_t *fault);

/* Whether sr_json_save may write at `path` now. Fails with OUTPUT. */
superres_status sr_json_check_target(const char *path, bool force, superres_error *error);

/* Adds `crc32` to the document, by which the file is known to be unchanged, and saves it by the
 * rule of os/replace.h. Of `options`, `force` and `replaces` count. Fails with OUTPUT. */
superres_status sr_json_save(json_t *document, const char *path,
                             const superres_save_options *options, superres_error *error);

#endif
