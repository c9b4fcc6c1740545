#include "os/desktop.h"

#include <X11/Xlib.h>
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/folder.h"
#include "os/path.h"

char *sr_data_folder(void)
{
    const char *data = getenv("XDG_DATA_HOME");
    if (data && *data == '/')
        return sr_path_join(data, "superres");
    char *home = sr_home_folder();
    char *folder = home ? sr_path_join(home, ".local/share/superres") : NULL;
    free(home);
    return folder;
}

double sr_desktop_scale(void)
{
    enum { USUAL_DPI = 96 };
    Display *display = XOpenDisplay(NULL);
    if (!display)
        return 0;
    const char *dpi = XGetDefault(display, "Xft", "dpi");
    const double scale = dpi ? strtod(dpi, NULL) / USUAL_DPI : 0;
    XCloseDisplay(display);
    return scale;
}

/* In a session of its own, so that it outlives the viewer's terminal. */
static bool start(const char *program, const char *path)
{
    char *const words[] = {(char *)program, (char *)path, NULL};
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    pid_t child;
    const int code = posix_spawnp(&child, program, NULL, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    errno = code;
    return code == 0;
}

/* A desktop's own choice for a TIFF is seldom an editor, so that comes last. */
bool sr_open_in_editor(const char *path)
{
    const char *named = getenv("SUPERRES_EDITOR");
    if (named && *named)
        return start(named, path);
    return start("darktable", path) || start("rawtherapee", path) || start("gimp", path) ||
           start("krita", path) || start("xdg-open", path);
}
