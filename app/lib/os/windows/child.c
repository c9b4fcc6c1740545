#include "os/child.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/clock.h"
#include "os/native.h"
#include "os/text_stream.h"
#include "os/windows/win32.h"

enum { PIPE_BYTES = 16 << 20, LONGEST = 32768 };
enum { FED, PIPED, COMPLAINTS, STREAMS };

/* Input and complaints are temporary files, so that the child can only ever wait for one reader.
 * Whatever is in the job dies when its handle closes, as it does with this process. */
struct sr_child {
    HANDLE job, process, output;
    int input, complaints;
};

static void release(sr_child *child)
{
    const int cause = errno;
    const HANDLE handles[] = {child->job, child->process, child->output};
    for (size_t i = 0; i < sizeof handles / sizeof *handles; i++)
        if (handles[i])
            CloseHandle(handles[i]);
    if (child->input >= 0)
        sr_native_close(child->input);
    if (child->complaints >= 0)
        sr_native_close(child->complaints);
    free(child);
    errno = cause;
}

/* Beside this program, or on the PATH. Windows would also look in the working folder. */
static bool find_program(const char *name, wchar_t found[MAX_PATH])
{
    wchar_t *wide = sr_widen(name), *places = calloc(2 * LONGEST + 1, sizeof *places);
    DWORD length = 0;
    if (wide && places && GetModuleFileNameW(NULL, places, LONGEST)) {
        wchar_t *end = wcsrchr(places, L'\\');
        *end++ = L';';
        *end = L'\0';
        GetEnvironmentVariableW(L"PATH", end, LONGEST);
        length = SearchPathW(places, wide, L".exe", MAX_PATH, found, NULL);
    }
    free(places);
    free(wide);
    errno = ENOENT;
    return length > 0 && length < MAX_PATH;
}

/* Backslashes count double only before a quotation mark. */
static wchar_t *command_line(const char *const *words)
{
    sr_text_stream text;
    FILE *stream = sr_text_open(&text);
    if (!stream)
        return NULL;
    for (; *words; words++) {
        fputc('"', stream);
        for (const char *at = *words; *at; at++) {
            const char after = at[strspn(at, "\\")];
            if (*at == '"' || (*at == '\\' && (after == '"' || !after)))
                fputc('\\', stream);
            fputc(*at, stream);
        }
        fputs(words[1] ? "\" " : "\"", stream);
    }
    char *line = sr_text_close(&text);
    wchar_t *wide = line ? sr_widen(line) : NULL;
    free(line);
    return wide;
}

/* The child inherits these handles alone, whatever other threads are starting. */
static bool spawn(sr_child *child, const wchar_t *program, wchar_t *line, HANDLE streams[STREAMS])
{
    for (int i = 0; i < STREAMS; i++)
        SetHandleInformation(streams[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW start = {{.cb = sizeof start,
                             .dwFlags = STARTF_USESTDHANDLES,
                             .hStdInput = streams[FED],
                             .hStdOutput = streams[PIPED],
                             .hStdError = streams[COMPLAINTS]},
                            malloc(size)};
    const bool has_list = start.lpAttributeList &&
                          InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size);
    PROCESS_INFORMATION made;
    const bool started = sr_win32(
        has_list &&
        UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  streams, STREAMS * sizeof *streams, NULL, NULL) &&
        CreateProcessW(program, line, NULL, NULL, TRUE,
                       CREATE_SUSPENDED | CREATE_NO_WINDOW | EXTENDED_STARTUPINFO_PRESENT, NULL,
                       NULL, &start.StartupInfo, &made));
    if (has_list)
        DeleteProcThreadAttributeList(start.lpAttributeList);
    free(start.lpAttributeList);
    if (started) {
        child->process = made.hProcess;
        AssignProcessToJobObject(child->job, made.hProcess);
        ResumeThread(made.hThread);
        CloseHandle(made.hThread);
    }
    return started;
}

static bool prepare(sr_child *child, const void *input, size_t input_size, HANDLE streams[STREAMS])
{
    const char *folder;
    child->input = sr_native_create_spill(&folder);
    child->complaints = sr_native_create_spill(&folder);
    if (child->input < 0 || child->complaints < 0)
        return false;
    streams[FED] = sr_handle_of(child->input);
    streams[COMPLAINTS] = sr_handle_of(child->complaints);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    child->job = CreateJobObjectW(NULL, NULL);
    DWORD written;
    return sr_win32(child->job &&
                    SetInformationJobObject(child->job, JobObjectExtendedLimitInformation, &limits,
                                            sizeof limits) &&
                    (!input || WriteFile(streams[FED], input, (DWORD)input_size, &written, NULL)) &&
                    SetFilePointer(streams[FED], 0, NULL, FILE_BEGIN) == 0 &&
                    CreatePipe(&child->output, &streams[PIPED], NULL, PIPE_BYTES));
}

sr_child *sr_child_start(const char *const *words, const void *input, size_t input_size)
{
    wchar_t program[MAX_PATH];
    sr_child *child = find_program(words[0], program) ? malloc(sizeof *child) : NULL;
    if (!child)
        return NULL;
    *child = (sr_child){.input = -1, .complaints = -1};
    wchar_t *line = command_line(words);
    HANDLE streams[STREAMS] = {0};
    const bool started =
        line && prepare(child, input, input_size, streams) && spawn(child, program, line, streams);
    if (streams[PIPED])
        CloseHandle(streams[PIPED]);
    free(line);
    if (started)
        return child;
    release(child);
    return NULL;
}

/* A pipe without a name cannot be waited for. */
int64_t sr_child_read(sr_child *child, void *to, size_t bytes, int wait_ms)
{
    for (const double deadline = sr_now_ms() + wait_ms; sr_now_ms() < deadline;) {
        DWORD waiting = 0, got = 0;
        if (!PeekNamedPipe(child->output, NULL, 0, NULL, &waiting, NULL))
            return WaitForSingleObject(child->process, (DWORD)wait_ms) == WAIT_OBJECT_0 ? 0 : -1;
        if (waiting > 0 &&
            ReadFile(child->output, to, bytes < waiting ? (DWORD)bytes : waiting, &got, NULL))
            return got;
        Sleep(1);
    }
    return -1;
}

bool sr_child_end(sr_child *child, char *complaint, size_t size)
{
    DWORD status = STILL_ACTIVE;
    GetExitCodeProcess(child->process, &status);
    TerminateProcess(child->process, 1);
    WaitForSingleObject(child->process, INFINITE);
    const int64_t length = sr_native_read(child->complaints, 0, complaint, size - 1);
    complaint[length > 0 ? length : 0] = '\0';
    release(child);
    return status == 0;
}
