/* superres-viewer.exe: runs `superres view` with no console, and shows its last words if it fails.
 * Files dropped on its icon are passed on. */
#include <shlwapi.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

enum { LONGEST = 32768, MESSAGE_BYTES = 2048 };

static int complain(const wchar_t *message)
{
    MessageBoxW(NULL, message, L"superres", MB_ICONERROR);
    return 1;
}

/* Keeps what was written last. */
static void read_to_end(HANDLE pipe, char tail[MESSAGE_BYTES])
{
    DWORD used = 0, got;
    while (ReadFile(pipe, tail + used, MESSAGE_BYTES - 1 - used, &got, NULL)) {
        used += got;
        if (used == MESSAGE_BYTES - 1) {
            used /= 2;
            memmove(tail, tail + MESSAGE_BYTES - 1 - used, used);
        }
    }
    tail[used] = '\0';
}

int WINAPI WinMain(HINSTANCE instance, HINSTANCE unused, char *arguments, int show)
{
    (void)unused;
    (void)arguments;
    (void)show;
    static wchar_t folder[LONGEST], command[2 * LONGEST];
    GetModuleFileNameW(instance, folder, LONGEST);
    *wcsrchr(folder, L'\\') = L'\0';
    swprintf(command, 2 * LONGEST, L"\"%ls\\superres.exe\" view %ls", folder,
             PathGetArgsW(GetCommandLineW()));

    HANDLE messages;
    STARTUPINFOW start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    PROCESS_INFORMATION viewer;
    if (!CreatePipe(&messages, &start.hStdError, &inherited, 0) ||
        !CreateProcessW(NULL, command, NULL, NULL, TRUE, CREATE_NO_WINDOW, NULL, NULL, &start,
                        &viewer))
        return complain(L"superres.exe could not be started. Extract the whole zip, and keep the "
                        L"two programs in one folder.");
    AllowSetForegroundWindow(viewer.dwProcessId);
    CloseHandle(start.hStdError);

    char tail[MESSAGE_BYTES];
    read_to_end(messages, tail);
    DWORD status = 1;
    WaitForSingleObject(viewer.hProcess, INFINITE);
    GetExitCodeProcess(viewer.hProcess, &status);
    if (status == 0)
        return 0;
    wchar_t message[MESSAGE_BYTES] = L"The viewer ended unexpectedly.";
    if (*tail)
        MultiByteToWideChar(CP_UTF8, 0, tail, -1, message, MESSAGE_BYTES);
    return complain(message);
}
