#include "common/console.h"

#include "os/clock.h"
#include "os/thread.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_SIZE = 8192, BAR_CELLS = 24 };
static const double redraw_seconds = 0.05;

static struct {
    sr_mutex lock;
    sr_level shown;
    bool draws_bar, bar_visible;
    double drawn_at;
} console = {.shown = SR_NOTE};

double sr_wall_seconds(void)
{
    return sr_now_ms() / 1000;
}

void sr_console_open(bool quiet, bool verbose)
{
    const sr_level usual = quiet ? SR_ERROR : SR_NOTE;
    console.shown = verbose ? SR_DETAIL : usual;
    console.draws_bar = !quiet && sr_terminal_columns() > 0;
}

void sr_release_signals(void)
{
    sr_restore_signals();
    if (sr_interrupted()) {
        sr_clear_progress();
        fflush(stdout);
        sr_end_as_interrupted();
    }
}

static int check_output(int exit_status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return exit_status;
    /* A pipe fails only when its reader has left, as head does on purpose. */
    if (sr_output_is_pipe())
        return exit_status;
    sr_say(SR_ERROR, "cannot write to standard output; is its disk full?");
    return exit_status == SR_EXIT_DONE ? SR_EXIT_FAILED : exit_status;
}

int sr_console_close(int exit_status)
{
    sr_release_signals();
    sr_clear_progress();
    exit_status = check_output(exit_status);
    sr_process_finish();
    return exit_status;
}

static void erase_bar(void)
{
    if (console.bar_visible)
        fputs("\r\033[K", stderr);
    console.bar_visible = false;
}

void sr_clear_progress(void)
{
    sr_lock(&console.lock);
    erase_bar();
    fflush(stderr);
    sr_unlock(&console.lock);
}

static void draw_bar(const char *activity, double fraction)
{
    char cells[BAR_CELLS + 1] = "", line[128];
    for (int i = 0; i < BAR_CELLS; i++)
        cells[i] = i + 0.5 < fraction * BAR_CELLS ? '#' : '.';
    snprintf(line, sizeof line, "[%s] %3.0f%% %s", cells, 100 * fraction, activity);
    fprintf(stderr, "\r%.*s\033[K", sr_terminal_columns() - 1, line);
    fflush(stderr);
    console.bar_visible = true;
}

static bool show_progress(void *user, const char *activity, double fraction)
{
    (void)user;
    if (console.draws_bar) {
        sr_lock(&console.lock);
        const double now = sr_wall_seconds();
        if (now - console.drawn_at >= redraw_seconds) {
            console.drawn_at = now;
            draw_bar(activity, fraction);
        }
        sr_unlock(&console.lock);
    }
    return !sr_interrupted();
}

/* The library escapes names itself, so the line breaks in its messages are meant. */
static void print_message(sr_level level, const char *text, bool keep_breaks)
{
    static const char *const prefixes[] = {"superres: ", "superres: warning: ", "", ""};
    if (level > console.shown)
        return;
    sr_lock(&console.lock);
    erase_bar();
    fputs(prefixes[level], stderr);
    while (*text) {
        char line[LINE_SIZE];
        const size_t length = keep_breaks ? strcspn(text, "\n") : strlen(text);
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        sr_write_text(stderr, line);
        text += length;
        if (*text && *++text)
            fputs("\n  ", stderr);
    }
    fputc('\n', stderr);
    fflush(stderr);
    sr_unlock(&console.lock);
}

static void show_message(void *user, superres_severity severity, const char *text)
{
    (void)user;
    print_message(severity == SUPERRES_WARNING ? SR_WARNING : SR_NOTE, text, true);
}

const superres_listener sr_console_listener = {.progress = show_progress, .message = show_message};

void sr_say(sr_level level, const char *format, ...)
{
    char text[LINE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    print_message(level, text, false);
}

void sr_describe_refusal(superres_error *error, superres_status status, const char *format, ...)
{
    char text[sizeof error->message];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    *error = (superres_error){.status = status};
    sr_escape_text(error->message, sizeof error->message, text);
}

int sr_report_failure(const superres_error *error)
{
    print_message(SR_ERROR, error->message, true);
    switch (error->status) {
    case SUPERRES_ERROR_ARGUMENT:
        return SR_EXIT_USAGE;
    case SUPERRES_ERROR_DEVICE:
    case SUPERRES_ERROR_MEMORY:
        return SR_EXIT_MACHINE;
    default:
        return SR_EXIT_FAILED;
    }
}
