/* The process as a whole: its start, signals and terminal. For programs; the library calls none. */
#ifndef SR_OS_PROCESS_H
#define SR_OS_PROCESS_H

#include <stdbool.h>

/* The first call of main(). Readies the standard streams, and puts the arguments into the form of
 * path.h, with patterns expanded where no shell has done that. */
void sr_process_prepare(int *argc, char ***argv);

/* Sets a variable of the environment unless the user has. No other thread may be running. */
void sr_suggest_variable(const char *name, const char *value);

/* The last call. Leaves the terminal as it was found. */
void sr_process_finish(void);

/* From now on Ctrl+C, SIGTERM and the closing of the terminal are only noted, so that the work can
 * be cancelled and temporary files removed. */
void sr_catch_signals(void);
void sr_restore_signals(void);

/* Whether such a signal came. */
bool sr_interrupted(void);

/* Ends the process as that signal would have, once signals are restored. */
void sr_end_as_interrupted(void);

/* Of standard error; 0 unless that is a terminal that takes ANSI sequences. */
int sr_terminal_columns(void);

/* Whether standard output is a pipe or a socket. */
bool sr_output_is_pipe(void);

#endif
