/* From options back to the words that ask for them. */
#include "common/console.h"
#include "common/options.h"
#include "os/path.h"
#include "os/system.h"
#include "os/text_stream.h"

#include <ctype.h>
#include <string.h>

static bool is_plain(const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:@_";
    return *word && word[strspn(word, plain)] == '\0';
}

/* For cmd and PowerShell alike. Even in quotes they expand %name% and $name, but not where a
 * quotation mark follows the sign, so the sign goes outside. PowerShell joins such parts only in a
 * word that begins unquoted. Backslashes count double only before a quotation mark. */
static void write_windows_word(FILE *stream, const char *word)
{
    const size_t slashes = strspn(word, "\\");
    if (strpbrk(word, "%$") && (isalnum((unsigned char)word[slashes]) || word[slashes] == '%'))
        word += fwrite(word, 1, slashes + 1, stream);
    fputc('"', stream);
    for (; *word; word++) {
        const size_t run = strspn(word, "\\");
        const char after = word[run];
        if (after == '%' || after == '$') {
            fprintf(stream, "\"%.*s\"", (int)run + 1, word);
            word += run;
            continue;
        }
        if (*word == '"' || (*word == '\\' && (after == '"' || !after)))
            fputc('\\', stream);
        fputc(*word, stream);
    }
    fputc('"', stream);
}

/* What would not survive a terminal or a clipboard goes outside the quotes, as $'\xNN'. */
static void write_shell_word(FILE *stream, const char *word)
{
    if (is_plain(word)) {
        fputs(word, stream);
        return;
    }
    if (sr_is_windows) {
        write_windows_word(stream, word);
        return;
    }
    fputc('\'', stream);
    for (size_t length = 0; *word; word += length ? length : 1) {
        length = sr_printable_length(word);
        if (!length)
            fprintf(stream, "'$'\\x%02x''", (unsigned char)*word);
        else if (*word == '\'')
            fputs("'\\''", stream);
        else
            fwrite(word, 1, length, stream);
    }
    fputc('\'', stream);
}

/* "./" keeps a name from being taken for an option or a command. */
static void write_path(FILE *stream, const char *path, bool may_be_command)
{
    const bool misleading =
        path[0] == '-' || (may_be_command && !strchr(path, '.') && sr_path_name(path) == path);
    fputs(misleading ? " ./" : " ", stream);
    write_shell_word(stream, path);
}

static void write_option(FILE *stream, const sr_option *option, const char *value)
{
    if (option->letter)
        fprintf(stream, " -%c", option->letter);
    else
        fprintf(stream, " --%s", option->name);
    if (sr_takes_path(option)) {
        write_path(stream, value, false);
    } else if (option->argument) {
        fputc(' ', stream);
        write_shell_word(stream, value);
    }
}

void sr_write_options(FILE *stream, const sr_options *options, sr_option_group group)
{
    sr_options defaults;
    sr_options_init(&defaults);
    for (const sr_option *option = sr_option_table; option->name; option++) {
        if (option->group != group || !(option->commands & SR_MERGE))
            continue;
        char value_buffer[SR_VALUE_SIZE], usual_buffer[SR_VALUE_SIZE];
        const char *value =
            option->type->format(option, (const char *)options + option->offset, value_buffer);
        const char *usual =
            option->type->format(option, (const char *)&defaults + option->offset, usual_buffer);
        if (value && (!usual || strcmp(value, usual) != 0))
            write_option(stream, option, value);
        if (option->type == &sr_paths_value) {
            const sr_path_list *list = (const void *)((const char *)options + option->offset);
            for (int32_t i = 1; i < list->count; i++)
                write_option(stream, option, list->paths[i]);
        }
    }
}

char *sr_command_line(const sr_options *options)
{
    sr_text_stream text;
    FILE *stream = sr_text_open(&text);
    if (!stream)
        return NULL;
    fputs("superres", stream);
    for (int32_t i = 0; i < options->path_count; i++)
        write_path(stream, options->paths[i], i == 0);
    for (sr_option_group group = 0; group < SR_GROUP_MESSAGES; group++)
        sr_write_options(stream, options, group);
    return sr_text_close(&text);
}
