#include "viewer/state/browser.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_place(sr_listing *places, const char *where)
{
    char path[SR_PATH_BYTES];
    sr_full_path(where, path);
    for (int i = 0; i < places->count; i++)
        if (strcmp(places->paths[i], path) == 0)
            return;
    if (places->count < SR_MOST_PLACES && sr_path_is_folder(path))
        sr_listing_add(places, strdup(path));
}

static void find_places(sr_listing *places)
{
    add_place(places, "~");
    add_place(places, "~/Pictures");
    add_place(places, ".");
    sr_listing volumes;
    sr_list_volumes(&volumes);
    for (int i = 0; i < volumes.count; i++)
        add_place(places, volumes.paths[i]);
    sr_listing_free(&volumes);
}

static void forget_folder(sr_browser *browser)
{
    sr_listing_free(&browser->entries);
    sr_list_clear(&browser->list);
}

void sr_browser_clear(sr_browser *browser)
{
    forget_folder(browser);
    sr_listing_free(&browser->places);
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

/* Moves the folders to the front, each kind keeping its order, and gives their number. */
static int put_folders_first(sr_listing *entries)
{
    int folders = 0;
    for (int i = 0; i < entries->count; i++) {
        char *path = entries->paths[i], **place = entries->paths + folders;
        if (!sr_path_is_folder(path))
            continue;
        memmove((void *)(place + 1), (const void *)place, (size_t)(i - folders++) * sizeof path);
        *place = path;
    }
    return folders;
}

static void drop_other_files(sr_listing *entries, int folders)
{
    int kept = folders;
    for (int i = folders; i < entries->count; i++)
        if (sr_is_named_as_input(entries->paths[i]))
            entries->paths[kept++] = entries->paths[i];
        else
            free(entries->paths[i]);
    entries->count = kept;
}

void sr_browser_go(sr_browser *browser, const char *where)
{
    char folder[SR_PATH_BYTES], typed[SR_PATH_BYTES];
    sr_resolve_path(browser->folder, where, typed);
    sr_full_path(typed, folder);
    sr_listing entries = {0};
    sr_list list;
    superres_error error = {.message = "too little memory"};
    if (sr_list_folder(folder, &entries, &error) != SUPERRES_OK ||
        !sr_list_start(&list, entries.count)) {
        tell_failure(browser, folder, error.message);
        sr_listing_free(&entries);
        return;
    }
    forget_folder(browser);
    memcpy(browser->folder, folder, sizeof folder);
    browser->folder_count = put_folders_first(&entries);
    drop_other_files(&entries, browser->folder_count);
    browser->entries = entries;
    browser->list = list;
    browser->list.count = browser->wants_folder ? browser->folder_count : entries.count;
    browser->failure[0] = '\0';
    sr_browser_drop_typing(browser);
}

void sr_browser_start(sr_browser *browser, const char *start, bool wants_folder)
{
    char folder[SR_PATH_BYTES];
    sr_full_path(start, folder);
    for (size_t length = strlen(folder); length && !sr_path_is_folder(folder);
         folder[length] = '\0')
        for (length--; length && !sr_is_separator(folder[length - 1]);)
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
    char path[SR_PATH_BYTES];
    sr_resolve_path(browser->folder, browser->location.text, path);
    const char *target = NULL;
    if (is_typed(browser))
        target = browser->wants_folder || sr_path_is_folder(path) ? path : NULL;
    else if (sr_list_chosen_count(&browser->list) == 1)
        for (int i = 0; i < browser->folder_count; i++)
            target = browser->list.chosen[i] ? browser->entries.paths[i] : target;
    if (target)
        sr_browser_go(browser, target);
    return target != NULL;
}

bool sr_browser_choice(sr_browser *browser, sr_listing *paths)
{
    for (int i = 0; i < browser->list.count && !is_typed(browser); i++)
        if (browser->list.chosen[i] && !sr_listing_add(paths, strdup(browser->entries.paths[i])))
            return false;
    if (paths->count)
        return true;
    char typed[SR_PATH_BYTES], path[SR_PATH_BYTES];
    sr_resolve_path(browser->folder, browser->location.text, typed);
    sr_full_path(typed, path);
    if (sr_path_exists(path))
        return sr_listing_add(paths, strdup(path));
    tell_failure(browser, path, sr_error_text(errno));
    return false;
}
