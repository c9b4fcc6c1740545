/* The manual page, in roff. */
#include "cli/help.h"
#include "cli/parse.h"

/* Prints up to the end of the line, and gives what follows it. */
static const char *print_roff(const char *text)
{
    fputs("\\&", stdout);
    for (; *text && *text != '\n'; text++) {
        if (*text == '-' || *text == '\\')
            putchar('\\');
        putchar(*text);
    }
    return *text ? text + 1 : text;
}

static void print_option(const sr_option *option)
{
    fputs(".TP\n\\fB", stdout);
    if (option->letter)
        printf("\\-%c\\fR, \\fB", option->letter);
    fputs("\\-\\-", stdout);
    print_roff(option->name);
    printf("\\fR \\fI%s\\fR\n", option->argument ? option->argument : "");
    print_roff(option->help);
    if (sr_lists_values(option)) {
        fputs(".\nTakes ", stdout);
        sr_write_expectation(stdout, option);
    }
    if (option->commands != SR_EVERY_COMMAND) {
        const char *separator = ".\nFor ";
        for (const sr_command *command = sr_command_table; command->name; command++) {
            if (option->commands & command->id) {
                printf("%s%s", separator, command->name);
                separator = ", ";
            }
        }
    }
    puts(".");
}

static void print_commands(void)
{
    puts(".SH SYNOPSIS\n.nf");
    for (const sr_command *command = sr_command_table; command->name; command++)
        printf(command == sr_command_table ? "\\fBsuperres\\fR [\\fB%s\\fR] %s [OPTION...]\n"
                                           : "\\fBsuperres %s\\fR %s [OPTION...]\n",
               command->name, command->usage);
    puts(".fi\n.SH DESCRIPTION\n"
         "The small movements of a hand put each frame's samples between those of the others.\n"
         ".B superres\n"
         "aligns the frames, leaves out what moved and solves for one picture,\n"
         "on a GPU or on the CPU.\n"
         "A folder stands for the pictures in it.\n"
         "Messages and progress go to standard error.\n"
         ".SH COMMANDS");
    for (const sr_command *command = sr_command_table; command->name; command++)
        printf(".TP\n.B %s\n%s.\n", command->name, command->summary);
}

static void print_examples(const char *lines)
{
    while (*lines) {
        fputs(".TP\n\\fB", stdout);
        lines = print_roff(lines);
        puts("\\fR");
        lines = print_roff(lines);
        puts(".");
    }
}

void sr_print_manual(void)
{
    printf(".TH SUPERRES 1 \"\" \"superres %s\" \"User Commands\"\n.SH NAME\nsuperres \\- %s\n",
           superres_version(), sr_program_summary);
    print_commands();
    puts(".SH OPTIONS");
    for (sr_option_group group = 0; group < SR_GROUP_COUNT; group++) {
        if (group != SR_GROUP_COMMAND)
            printf(".SS %s\n", sr_group_titles[group]);
        for (const sr_option *option = sr_option_table; option->name; option++)
            if (option->group == group)
                print_option(option);
    }
    printf(".SH EXIT STATUS\n%s.\n.SH EXAMPLES\n", sr_exit_statuses);
    for (const sr_command *command = sr_command_table; command->name; command++)
        print_examples(command->examples);
}
