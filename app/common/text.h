/* File names and tags are any bytes; terminals and JSON take only some. */
#ifndef SR_COMMON_TEXT_H
#define SR_COMMON_TEXT_H

#include "os/utf8.h"

#include <stdio.h>

/* Writes a name or a tag's text, with \xNN for each byte that is not printable UTF-8. */
void sr_write_text(FILE *stream, const char *text);

/* The same into a buffer, as far as whole characters fit. */
void sr_escape_text(char *out, size_t size, const char *text);

/* As sr_utf8_length, but 0 for a control character too. */
size_t sr_printable_length(const char *text);

#endif
