#include "os/desktop.h"

#include <stdlib.h>
#include <string.h>

#include "os/path.h"
#include "os/windows/win32.h"

#include <shellapi.h>

char *sr_data_folder(void)
{
    const wchar_t *data = _wgetenv(L"APPDATA");
    char *parent = data && *data ? sr_narrow(data) : NULL;
    char *folder = parent ? sr_path_join(parent, "superres") : NULL;
    free(parent);
    return folder;
}

double sr_desktop_scale(void)
{
    return 1;
}

/* Without a named editor, Windows asks which program is to open it. */
bool sr_open_in_editor(const char *path)
{
    const wchar_t *named = _wgetenv(L"SUPERRES_EDITOR");
    const size_t room = strlen(path) + sizeof "\"\"";
    wchar_t *file = sr_widen(path), *quoted = calloc(room, sizeof *quoted);
    SHELLEXECUTEINFOW order = {
        .cbSize = sizeof order, .lpVerb = L"openas", .lpFile = file, .nShow = SW_SHOWNORMAL};
    if (file && quoted && named && *named) {
        swprintf(quoted, room, L"\"%ls\"", file);
        order.lpVerb = NULL;
        order.lpFile = named;
        order.lpParameters = quoted;
    }
    const bool has_started = file && quoted && sr_win32(ShellExecuteExW(&order));
    free(file);
    free(quoted);
    return has_started;
}
