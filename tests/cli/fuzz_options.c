/* Words are parted by zero bytes. One that begins with a byte from 128 on stands for an option of
 * the table, so that the fuzzer needs no seeds to reach the values. */
#include "round_trip.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 32, MAX_BYTES = 1024 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t option_count = 1;
    while (sr_option_table[option_count].name)
        option_count++;
    char text[MAX_BYTES + 1] = "";
    size = size < MAX_BYTES ? size : MAX_BYTES;
    memcpy(text, data, size);

    char *words[MAX_WORDS];
    int count = 0;
    for (const char *at = text; at < text + size && count < MAX_WORDS; at += strlen(at) + 1) {
        const unsigned char first = (unsigned char)*at;
        if (first < 128)
            words[count] = strdup(at);
        else if (asprintf(&words[count], "--%s%s%s", sr_option_table[first % option_count].name,
                          at[1] ? "=" : "", at + 1) < 0)
            abort();
        count++;
    }
    const char *paths[MAX_WORDS];
    sr_invocation invocation;
    superres_error error;
    if (sr_parse_arguments(count, (const char *const *)words, paths, &invocation, &error)) {
        if (error.status != SUPERRES_ERROR_ARGUMENT || strpbrk(error.message, "\033\r\n"))
            abort();
    } else {
        char *line = sr_command_line(&invocation.options);
        if (strpbrk(line, "\033\r\n") || !values_round_trip(&invocation.options))
            abort();
        free(line);
    }
    while (count > 0)
        free(words[--count]);
    return 0;
}
