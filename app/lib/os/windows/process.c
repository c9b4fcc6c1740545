#include "os/process.h"

#include <stdatomic.h>
#include <stdio.h>

#include "os/windows/arguments.h"
#include "os/windows/win32.h"

static atomic_bool catching, caught;

/* As the console was found; the code page is 0 if there is none. */
static UINT earlier_code_page;
static DWORD earlier_mode;
static bool takes_sequences;

void sr_suggest_variable(const char *name, const char *value)
{
    if (!GetEnvironmentVariableA(name, NULL, 0))
        SetEnvironmentVariableA(name, value);
}

void sr_process_finish(void)
{
    fflush(NULL);
    if (earlier_code_page)
        SetConsoleOutputCP(earlier_code_page);
    if (takes_sequences)
        SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), earlier_mode);
}

/* Runs on a thread of its own. */
static BOOL WINAPI hear(DWORD event)
{
    if (!catching) {
        sr_process_finish();
        return FALSE;
    }
    caught = true;
    /* After any other event the process is ended as soon as this returns, or in a few seconds. */
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

void sr_process_prepare(int *argc, char ***argv)
{
    SetErrorMode(SEM_FAILCRITICALERRORS); /* an empty card reader is an error, and no dialog */
    earlier_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    HANDLE messages = GetStdHandle(STD_ERROR_HANDLE);
    takes_sequences = GetConsoleMode(messages, &earlier_mode) &&
                      SetConsoleMode(messages, earlier_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ); /* whole characters and lines; writers flush */
    SetConsoleCtrlHandler(hear, TRUE);
    static sr_listing words;
    if (sr_read_arguments(&words)) {
        *argc = words.count;
        *argv = words.paths;
    }
}

void sr_catch_signals(void)
{
    catching = true;
}

void sr_restore_signals(void)
{
    catching = false;
}

bool sr_interrupted(void)
{
    return caught;
}

void sr_end_as_interrupted(void)
{
    sr_process_finish();
    TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

int sr_terminal_columns(void)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!takes_sequences || !GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &screen))
        return 0;
    return screen.dwSize.X;
}

bool sr_output_is_pipe(void)
{
    return GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) == FILE_TYPE_PIPE;
}
