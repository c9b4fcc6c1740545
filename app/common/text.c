#include "common/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

size_t sr_printable_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    const bool control =
        bytes[0] < 0x20 || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0);
    return control ? 0 : sr_utf8_length(text);
}

enum { SPELLING_SIZE = sizeof "\\x00" };

/* Spells the first character, and gives the rest of the text. */
static const char *spell(const char *text, char spelling[SPELLING_SIZE])
{
    const size_t length = sr_printable_length(text);
    if (length)
        snprintf(spelling, SPELLING_SIZE, "%.*s", (int)length, text);
    else
        snprintf(spelling, SPELLING_SIZE, "\\x%02x", (unsigned char)*text);
    return text + (length ? length : 1);
}

void sr_write_text(FILE *stream, const char *text)
{
    for (char spelling[SPELLING_SIZE]; *text; fputs(spelling, stream))
        text = spell(text, spelling);
}

void sr_escape_text(char *out, size_t size, const char *text)
{
    *out = '\0';
    for (size_t used = 0; *text && used + SPELLING_SIZE <= size; used += strlen(out + used))
        text = spell(text, out + used);
}
