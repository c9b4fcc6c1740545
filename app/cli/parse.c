#include "cli/parse.h"

#include "cli/wildcard.h"
#include "common/console.h"
#include "os/text_stream.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 32 };

/* The best guess so far at what a mistyped word means. */
typedef struct {
    const char *typed;
    size_t length;
    const char *name;
    size_t distance;
} suggestion;

typedef struct {
    const char *const *words;
    int count, next;
} word_list;

static size_t least_of(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edits from one to the other, where swapping two neighbours counts as one. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (!i || !j) {
                edits[i][j] = i + j;
                continue;
            }
            const bool differ = tolower((unsigned char)a[i - 1]) != b[j - 1];
            edits[i][j] = least_of(least_of(edits[i - 1][j], edits[i][j - 1]) + 1,
                                   edits[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits[i][j] = least_of(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a_length][b_length];
}

static void consider(suggestion *best, const char *name)
{
    const size_t length = strlen(name);
    if (best->length > LONGEST_NAME || length > LONGEST_NAME)
        return;
    size_t distance = edit_distance(best->typed, best->length, name, length);
    const size_t shared = least_of(best->length, length);
    if (shared >= 3 && strncmp(best->typed, name, shared) == 0)
        distance = least_of(distance, 1);
    if (distance <= (length + 1) / 3 && (!best->name || distance < best->distance)) {
        best->name = name;
        best->distance = distance;
    }
}

const char *sr_suggest_command(const char *word)
{
    suggestion best = {.typed = word, .length = strlen(word)};
    for (const sr_command *command = sr_command_table; command->name; command++)
        consider(&best, command->name);
    return best.name;
}

static const sr_command *find_command(const char *name)
{
    for (const sr_command *command = sr_command_table; command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return NULL;
}

static const sr_option *find_option(const char *name, size_t length, unsigned commands)
{
    for (const sr_option *option = sr_option_table; option->name; option++) {
        const bool matches =
            length == 1 ? option->letter == *name
                        : strncmp(option->name, name, length) == 0 && !option->name[length];
        if (matches && (option->commands & commands))
            return option;
    }
    return NULL;
}

void sr_write_expectation(FILE *stream, const sr_option *option)
{
    const char *separator = "";
    if (option->type->expects) {
        fputs(option->type->expects, stream);
        if (option->most > option->least)
            fprintf(stream, " from %g to %g", option->least, option->most);
        separator = ", or ";
    }
    for (const char *const *choice = option->choices; choice && *choice; choice++) {
        fprintf(stream, "%s%s", separator, *choice);
        separator = choice[1] && !choice[2] ? " or " : ", ";
    }
}

static superres_status refuse_value(const sr_option *option, const char *value,
                                    superres_error *error)
{
    char expected[512] = "";
    sr_text_stream memory;
    FILE *stream = sr_text_open(&memory);
    if (stream) {
        sr_write_expectation(stream, option);
        sr_text_close_into(&memory, expected, sizeof expected);
    }
    if (!value)
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT, "--%s needs %s", option->name,
                         *expected ? expected : option->argument);
    return sr_refuse(error, SUPERRES_ERROR_ARGUMENT, "--%s takes %s, not '%s'", option->name,
                     *expected ? expected : option->argument, value);
}

static superres_status refuse_option(const char *word, const sr_invocation *invocation,
                                     superres_error *error)
{
    const char *command = invocation->command->name, *name = word + strspn(word, "-");
    suggestion best = {.typed = name, .length = strcspn(name, "=")};
    const sr_option *other = find_option(name, best.length, SR_EVERY_COMMAND);
    if (other && !find_option(name, best.length, invocation->command->id)) {
        if (invocation->named && find_option(name, best.length, SR_MERGE))
            return sr_refuse(error, SUPERRES_ERROR_ARGUMENT,
                             "%s takes no --%s (to merge a folder called %s, write ./%s)", command,
                             other->name, command, command);
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT, "%s takes no --%s", command, other->name);
    }
    for (const sr_option *option = sr_option_table; option->name; option++)
        if (option->commands & invocation->command->id)
            consider(&best, option->name);
    if (best.name)
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT, "unknown option %s; did you mean --%s?",
                         word, best.name);
    return sr_refuse(error, SUPERRES_ERROR_ARGUMENT,
                     "unknown option %s (for a file of that name, write ./%s)", word, word);
}

/* `value` is what was attached to the option; without one it takes the next word. */
static superres_status apply(const sr_option *option, const char *value, word_list *list,
                             sr_options *options, superres_error *error)
{
    if (!option->argument && value)
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT, "--%s takes no value", option->name);
    if (option->argument && !value) {
        if (list->next == list->count)
            return refuse_value(option, NULL, error);
        value = list->words[list->next++];
    }
    if (!option->type->parse(option, value, (char *)options + option->offset))
        return refuse_value(option, value, error);
    return SUPERRES_OK;
}

/* Reads --name, --name=value, or letters such as -qv and -oFILE, among those of `commands`. */
static superres_status parse_option(const char *word, unsigned commands, word_list *list,
                                    sr_invocation *invocation, superres_error *error)
{
    const char *name = word + (word[1] == '-' ? 2 : 1);
    const size_t length = strcspn(name, "=");
    const sr_option *option = length > 1 ? find_option(name, length, commands) : NULL;
    if (word[1] == '-' && option)
        return apply(option, name[length] ? name + length + 1 : NULL, list, &invocation->options,
                     error);
    if (word[1] == '-' || option) /* -output must not write a file called "utput" */
        return refuse_option(word, invocation, error);
    for (const char *letter = name; *letter; letter++) {
        option = find_option(letter, 1, commands);
        if (!option)
            return refuse_option(word, invocation, error);
        const char *value = option->argument && letter[1] ? letter + 1 : NULL;
        const superres_status status = apply(option, value, list, &invocation->options, error);
        if (status != SUPERRES_OK || option->argument)
            return status;
    }
    return SUPERRES_OK;
}

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

/* The index of the word that names the command: the first that is no option nor an option's value.
 * -1 if that word is anything else. */
static int locate_command(word_list list)
{
    sr_invocation scratch = {.command = sr_command_table};
    superres_error ignored;
    while (list.next < list.count) {
        const char *word = list.words[list.next++];
        if (!is_option(word))
            return find_command(word) || strcmp(word, "help") == 0 ? list.next - 1 : -1;
        if (strcmp(word, "--") == 0)
            break;
        parse_option(word, SR_EVERY_COMMAND, &list, &scratch, &ignored);
    }
    return -1;
}

static superres_status check_whole(const sr_invocation *invocation, superres_error *error)
{
    const sr_command *command = invocation->command;
    const sr_options *options = &invocation->options;
    if (options->help || options->version || options->generate)
        return SUPERRES_OK;
    if (options->path_count < command->least_paths)
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT, "%s needs %s", command->name,
                         command->usage);
    if (options->path_count > command->most_paths)
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT, "'%s' is one path too many for %s %s",
                         options->paths[command->most_paths], command->name, command->usage);
    if (options->context.use_device && options->context.backend == SUPERRES_BACKEND_CPU)
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT,
                         "--device names a GPU, so it cannot go with --backend cpu");
    return superres_settings_check(&options->settings, error);
}

superres_status sr_parse_arguments(int count, const char *const *words, const char **paths,
                                   sr_invocation *invocation, superres_error *error)
{
    word_list list = {words, count, 0};
    const int command_at = locate_command(list);
    const bool help = command_at >= 0 && strcmp(words[command_at], "help") == 0;
    const int name_at = command_at + help;
    const sr_command *named = name_at >= 0 && name_at < count ? find_command(words[name_at]) : NULL;
    *invocation = (sr_invocation){.command = named ? named : sr_command_table, .named = named};

    sr_options *options = &invocation->options;
    sr_options_init(options);
    options->paths = paths;
    options->help = help;
    bool only_paths = false;
    while (list.next < count) {
        const int index = list.next++;
        const char *word = words[index];
        if (index == command_at)
            continue;
        if (only_paths || !is_option(word)) {
            paths[options->path_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            only_paths = true;
        } else if (parse_option(word, invocation->command->id, &list, invocation, error) !=
                   SUPERRES_OK) {
            return error->status;
        }
    }
    if (sr_reclaim_wildcards(count, words, paths, options, error) != SUPERRES_OK)
        return error->status;
    return check_whole(invocation, error);
}
