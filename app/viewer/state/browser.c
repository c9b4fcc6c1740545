#include "viewer/state/browser.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int compare_names(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* Appends, in order, the names of the folders or of the files in `folder`. */
static bool add_names(sr_path_list *names, const char *folder, bool of_folders)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    const int first = names->count;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char path[SR_PATH_BYTES];
        sr_join_path(folder, entry->d_name, path);
        if (entry->d_name[0] != '.' && is_folder(path) == of_folders)
            sr_path_list_add(names, entry->d_name);
    }
    closedir(listing);
    if (names->count > first)
        qsort((void *)(names->items + first), (size_t)(names->count - first), sizeof(char *),
              compare_names);
    return true;
}

static void add_place(sr_path_list *places, const char *where)
{
    char path[SR_PATH_BYTES];
    sr_full_path(where, path);
    for (int i = 0; i < places->count; i++)
        if (strcmp(places->items[i], path) == 0)
            return;
    if (places->count < SR_MOST_PLACES && is_folder(path))
        sr_path_list_add(places, path);
}

static void find_places(sr_path_list *places)
{
    add_place(places, "~");
    add_place(places, "~/Pictures");
    add_place(places, ".");
    add_place(places, "/");
}

static void forget_folder(sr_browser *browser)
{
    sr_path_list_clear(&browser->names);
    sr_list_clear(&browser->list);
}

void sr_browser_clear(sr_browser *browser)
{
    forget_folder(browser);
    sr_path_list_clear(&browser->places);
}

static void tell_failure(sr_browser *browser, const char *path, const char *cause)
{
    snprintf(browser->failure, sizeof browser->failure, "Cannot open %s: %.200s", path, cause);
}

void sr_browser_drop_typing(sr_browser *browser)
{
    sr_text_field_set(&browser->location, browser->folder);
    browser->location.selected = true;
}

void sr_browser_go(sr_browser *browser, const char *where)
{
    char typed[SR_PATH_BYTES], folder[SR_PATH_BYTES];
    sr_resolve_path(browser->folder, where, typed);
    sr_full_path(typed, folder);
    sr_path_list names = {0};
    sr_list list;
    const bool is_listed = add_names(&names, folder, true);
    const int folder_count = names.count;
    if (!is_listed || (!browser->wants_folder && !add_names(&names, folder, false)) ||
        !sr_list_start(&list, names.count)) {
        tell_failure(browser, folder, strerror(errno));
        sr_path_list_clear(&names);
        return;
    }
    forget_folder(browser);
    memcpy(browser->folder, folder, sizeof folder);
    browser->names = names;
    browser->folder_count = folder_count;
    browser->list = list;
    browser->list.count = names.count;
    browser->failure[0] = '\0';
    sr_browser_drop_typing(browser);
}

void sr_browser_start(sr_browser *browser, const char *start, bool wants_folder)
{
    char folder[SR_PATH_BYTES];
    sr_full_path(start, folder);
    for (size_t length = strlen(folder); length && !is_folder(folder); folder[length] = '\0')
        for (length--; length && folder[length - 1] != '/';)
            length--;
    sr_browser_clear(browser);
    browser->wants_folder = wants_folder;
    find_places(&browser->places);
    sr_browser_go(browser, folder);
}

static bool is_typed(const sr_browser *browser)
{
    return strcmp(browser->location.text, browser->folder) != 0;
}

bool sr_browser_enter(sr_browser *browser)
{
    const sr_list *list = &browser->list;
    char path[SR_PATH_BYTES];
    sr_resolve_path(browser->folder, browser->location.text, path);
    if (is_typed(browser) && (browser->wants_folder || is_folder(path)))
        sr_browser_go(browser, path);
    else if (!is_typed(browser) && sr_list_chosen_count(list) == 1 && list->cursor >= 0 &&
             list->cursor < browser->folder_count && list->chosen[list->cursor]) {
        sr_join_path(browser->folder, browser->names.items[list->cursor], path);
        sr_browser_go(browser, path);
    } else
        return false;
    return true;
}

bool sr_browser_choice(sr_browser *browser, sr_path_list *paths)
{
    char path[SR_PATH_BYTES];
    sr_path_list_clear(paths);
    for (int i = 0; i < browser->list.count && !is_typed(browser); i++) {
        sr_join_path(browser->folder, browser->names.items[i], path);
        if (browser->list.chosen[i] && !sr_path_list_add(paths, path))
            return false;
    }
    if (paths->count)
        return true;
    sr_resolve_path(browser->folder, browser->location.text, path);
    struct stat status;
    if (stat(path, &status) == 0)
        return sr_path_list_add(paths, path);
    tell_failure(browser, path, strerror(errno));
    return false;
}
