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

/* Not a pipe, which whatever the viewer starts would inherit and hold open. */
static HANDLE open_log(void)
{
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"sr", 0, path))
        return INVALID_HANDLE_VALUE;
    return CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, &inherited, CREATE_ALWAYS,
                       FILE_FLAG_DELETE_ON_CLOSE, NULL);
}

static int complain_as_logged(HANDLE log)
{
    char tail[MESSAGE_BYTES] = "";
    wchar_t message[MESSAGE_BYTES] = L"The viewer ended unexpectedly.";
    const DWORD size = GetFileSize(log, NULL);
    OVERLAPPED from = {.Offset = size < MESSAGE_BYTES ? 0 : size - (MESSAGE_BYTES - 1)};
    DWORD got;
    if (ReadFile(log, tail, MESSAGE_BYTES - 1, &got, &from) && got > 0)
        MultiByteToWideChar(CP_UTF8, 0, tail, -1, message, MESSAGE_BYTES);
    return complain(message);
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

    STARTUPINFOW start = {
        .cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdError = open_log()};
    PROCESS_INFORMATION viewer;
    if (!CreateProcessW(NULL, command, NULL, NULL, TRUE, CREATE_NO_WINDOW, NULL, NULL, &start,
                        &viewer))
        return complain(L"superres.exe could not be started. Extract the whole zip, and keep the "
                        L"two programs in one folder.");
    AllowSetForegroundWindow(viewer.dwProcessId);
    DWORD status = 1;
    WaitForSingleObject(viewer.hProcess, INFINITE);
    GetExitCodeProcess(viewer.hProcess, &status);
    return status == 0 ? 0 : complain_as_logged(start.hStdError);
}
