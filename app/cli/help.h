/* The tables of commands and options, written out for people and for shells. */
#ifndef SR_CLI_HELP_H
#define SR_CLI_HELP_H

#include "cli/commands.h"

extern const char *const sr_group_titles[SR_GROUP_COUNT];
extern const char sr_program_summary[], sr_exit_statuses[];

/* With `overview`, the other commands are listed too. */
void sr_print_help(const sr_command *command, bool overview);

void sr_print_manual(void);

/* `shell` is bash, zsh or fish. */
void sr_print_completions(const char *shell);

/* Whether the option's range or choices are worth listing after its help. */
bool sr_lists_values(const sr_option *option);

#endif
