#include "os/process.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A closed pipe or a file-size limit becomes an error of the write that meets it. A standard
 * descriptor that is closed is filled, or the picture's file would get it, and our messages. */
void sr_process_prepare(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ); /* whole lines, where several runs share a log */
}

void sr_suggest_variable(const char *name, const char *value)
{
    setenv(name, value, false);
}

void sr_process_finish(void)
{
}

static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP};
static atomic_int caught;

static void remember(int number)
{
    caught = number;
}

/* A signal that our parent made us ignore, as nohup does, stays ignored. */
static void handle_with(void (*handler)(int))
{
    for (size_t i = 0; i < sizeof stopping_signals / sizeof *stopping_signals; i++) {
        struct sigaction action;
        if (sigaction(stopping_signals[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN)
            continue;
        action = (struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART};
        sigaction(stopping_signals[i], &action, NULL);
    }
}

void sr_catch_signals(void)
{
    handle_with(remember);
}

bool sr_interrupted(void)
{
    return caught != 0;
}

void sr_restore_signals(void)
{
    handle_with(SIG_DFL);
}

void sr_end_as_interrupted(void)
{
    raise(caught);
}

int sr_terminal_columns(void)
{
    const char *kind = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (kind && strcmp(kind, "dumb") == 0))
        return 0;
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    return window.ws_col ? window.ws_col : 80;
}

bool sr_output_is_pipe(void)
{
    struct stat output;
    return fstat(STDOUT_FILENO, &output) == 0 &&
           (S_ISFIFO(output.st_mode) || S_ISSOCK(output.st_mode));
}
