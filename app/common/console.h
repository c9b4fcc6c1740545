/* Messages and progress on standard error, exit statuses and signals. Any thread may call these.
 * What a command was asked for (tables, JSON) goes to standard output, which main() checks.
 */
#ifndef SR_COMMON_CONSOLE_H
#define SR_COMMON_CONSOLE_H

#include "common/text.h"
#include "os/process.h"

#include <stdio.h>
#include <superres/types.h>

#define SR_FORMAT(index) __attribute__((format(__printf__, index, (index) + 1)))

enum {
    SR_EXIT_DONE = 0,
    SR_EXIT_FAILED = 1, /* bad input or failed output */
    SR_EXIT_USAGE = 2,
    SR_EXIT_MACHINE = 3 /* device or memory */
};

typedef enum sr_level {
    SR_ERROR,   /* always shown */
    SR_WARNING, /* hidden by -q */
    SR_NOTE,    /* hidden by -q */
    SR_DETAIL   /* shown by -v */
} sr_level;

void sr_console_open(bool quiet, bool verbose);

/* Flushes both streams and releases signals. Gives `exit_status`, or a failure if standard output
 * could not be written. */
int sr_console_close(int exit_status);

/* Prints the library's messages, draws a progress bar on a terminal, and cancels after a signal
 * that sr_catch_signals asked for. */
extern const superres_listener sr_console_listener;

/* Takes the progress bar off the terminal, as is needed before writing to standard output. */
void sr_clear_progress(void);

/* Prints one line. Control characters are escaped, so names need no care. */
void sr_say(sr_level level, const char *format, ...) SR_FORMAT(2);

/* Describes a failure as the library would, and is `status`. A macro, so that analysers see it. */
#define sr_refuse(error, status, ...) (sr_describe_refusal(error, status, __VA_ARGS__), status)
void sr_describe_refusal(superres_error *error, superres_status status, const char *format, ...)
    SR_FORMAT(3);

/* Prints the failure, and gives its exit status. */
int sr_report_failure(const superres_error *error);

/* Undoes sr_catch_signals, and ends the program by the signal if one came. */
void sr_release_signals(void);

/* Seconds on a clock that never jumps. */
double sr_wall_seconds(void);

#endif
