#include "os/windows/libc.h"

#include <ctype.h>
#include <errno.h>
#include <stdbool.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

char *strndup(const char *text, size_t most)
{
    const size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

void *memmem(const void *bytes, size_t size, const void *sought, size_t sought_size)
{
    for (const char *at = bytes; size >= sought_size; at++, size--)
        if (!sought_size || (*at == *(const char *)sought && memcmp(at, sought, sought_size) == 0))
            return (void *)at;
    return NULL;
}

void *reallocarray(void *memory, size_t count, size_t size)
{
    size_t bytes;
    if (!__builtin_mul_overflow(count, size, &bytes))
        return realloc(memory, bytes);
    errno = ENOMEM;
    return NULL;
}

/* As in glibc, so that the shards of a batch agree across systems: 000 00 01 010 09 0 1 9 10. */
int strverscmp(const char *a, const char *b)
{
    size_t same = 0, first = 0; /* of the run of digits in which they part */
    for (; a[same] && a[same] == b[same]; same++)
        first = isdigit((unsigned char)a[same]) ? first : same + 1;
    const size_t a_digits = strspn(a + first, DIGITS), b_digits = strspn(b + first, DIGITS);
    if (a_digits && b_digits && a[first] != '0' && b[first] != '0' && a_digits != b_digits)
        return a_digits < b_digits ? -1 : 1;
    const bool shared_zeros = same > first && strspn(a + first, "0") >= same - first;
    if (shared_zeros && (first + a_digits > same) != (first + b_digits > same))
        return first + a_digits > same ? -1 : 1;
    return (unsigned char)a[same] - (unsigned char)b[same];
}

static const char *read_field(const char *text, char letter, struct tm *time)
{
    const struct {
        char letter;
        int *value, digits, least, most, zero;
    } fields[] = {{'Y', &time->tm_year, 4, 0, 9999, 1900}, {'m', &time->tm_mon, 2, 1, 12, 1},
                  {'d', &time->tm_mday, 2, 1, 31, 0},      {'H', &time->tm_hour, 2, 0, 23, 0},
                  {'M', &time->tm_min, 2, 0, 59, 0},       {'S', &time->tm_sec, 2, 0, 61, 0}};
    text += strspn(text, " ");
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        if (fields[i].letter != letter)
            continue;
        int number = 0, digits = 0;
        while (digits < fields[i].digits && isdigit((unsigned char)text[digits]))
            number = 10 * number + text[digits++] - '0';
        *fields[i].value = number - fields[i].zero;
        return digits && number >= fields[i].least && number <= fields[i].most ? text + digits
                                                                               : NULL;
    }
    return NULL;
}

char *strptime(const char *text, const char *format, struct tm *time)
{
    for (; text && *format; format++) {
        if (*format == '%')
            text = read_field(text, *++format, time);
        else
            text = *text == *format ? text + 1 : NULL;
    }
    return (char *)text;
}
