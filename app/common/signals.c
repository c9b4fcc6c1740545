#include "common/console.h"

#include <signal.h>
#include <stdatomic.h>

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

void sr_release_signals(void)
{
    handle_with(SIG_DFL);
    if (caught) {
        sr_clear_progress();
        fflush(stdout);
        raise(caught);
    }
}
