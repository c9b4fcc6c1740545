#include "cli/help.h"

#include "cli/parse.h"
#include "os/text_stream.h"

#include <string.h>

enum { HELP_COLUMN = 26, LINE_WIDTH = 80 };

const char *const sr_group_titles[SR_GROUP_COUNT] = {
    [SR_GROUP_COMMAND] = "Options",       [SR_GROUP_MERGING] = "Merging",
    [SR_GROUP_COLOR] = "Colour and tone", [SR_GROUP_FILE] = "The file",
    [SR_GROUP_MACHINE] = "The machine",   [SR_GROUP_MESSAGES] = "Messages",
};
const char sr_program_summary[] =
    "merge a handheld raw burst into one sharper, cleaner, larger picture";
const char sr_exit_statuses[] =
    "0 done, 1 bad input or failed output, 2 wrong usage, 3 device or memory";

bool sr_lists_values(const sr_option *option)
{
    return option->choices || option->most > option->least;
}

/* Fills the right-hand column, beginning on the current line, which has reached `column`. */
static void print_wrapped(const char *text, int column)
{
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        const int padding = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        column += printf("%*s%.*s", padding, "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

static void print_option(const sr_option *option)
{
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
    column += printf("--%s", option->name);
    if (option->argument)
        column += printf(" %s", option->argument);
    char text[SR_VALUE_SIZE] = "";
    sr_text_stream memory;
    FILE *stream = sr_text_open(&memory);
    if (stream) {
        fputs(option->help, stream);
        if (sr_lists_values(option)) {
            fputs(". Takes ", stream);
            sr_write_expectation(stream, option);
        }
        sr_text_close_into(&memory, text, sizeof text);
    }
    print_wrapped(text, column);
}

static void print_options(sr_command_id command)
{
    for (sr_option_group group = 0; group < SR_GROUP_COUNT; group++) {
        bool titled = false;
        for (const sr_option *option = sr_option_table; option->name; option++) {
            if (option->group != group || !(option->commands & command))
                continue;
            if (!titled)
                printf("\n%s:\n", sr_group_titles[group]);
            titled = true;
            print_option(option);
        }
    }
}

static void print_examples(const char *lines)
{
    puts("\nExamples:");
    for (bool is_command = true; *lines; is_command = !is_command) {
        const int length = (int)strcspn(lines, "\n");
        printf("%s%.*s\n", is_command ? "  " : "      ", length, lines);
        lines += length + (lines[length] == '\n');
    }
}

void sr_print_help(const sr_command *command, bool overview)
{
    if (overview) {
        printf("superres: %s\n\nUsage: superres %s [OPTION...]\n"
               "       superres COMMAND ...    (superres COMMAND --help tells more)\n\nCommands:\n",
               sr_program_summary, command->usage);
        for (const sr_command *listed = sr_command_table; listed->name; listed++)
            printf("  %-9s%s%s\n", listed->name, listed->summary,
                   listed == command ? " (the default)" : "");
    } else {
        printf("Usage: superres %s %s%s[OPTION...]\n\n%s.\n", command->name, command->usage,
               *command->usage ? " " : "", command->summary);
    }
    print_options(command->id);
    print_examples(command->examples);
    printf("\nExit status:\n  %s\n", sr_exit_statuses);
}
