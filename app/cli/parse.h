/* From the words of a command line to a command and its options. */
#ifndef SR_CLI_PARSE_H
#define SR_CLI_PARSE_H

#include "cli/commands.h"

typedef struct sr_invocation {
    const sr_command *command; /* set even after a failure */
    bool named;                /* the command's name was given */
    sr_options options;
} sr_invocation;

/* `words` leaves out the program's name. The options borrow the words and `paths`, which has room
 * for `count` of them. Touches no file. Fails with ARGUMENT. */
superres_status sr_parse_arguments(int count, const char *const *words, const char **paths,
                                   sr_invocation *invocation, superres_error *error);

/* The command that `word` seems to be a slip for, or NULL. */
const char *sr_suggest_command(const char *word);

/* Writes what the option takes, such as "a number from 0 to 4, or auto". */
void sr_write_expectation(FILE *stream, const sr_option *option);

#endif
