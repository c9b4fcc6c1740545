#include "card/walk.h"

#include "os/folder.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    char *path; /* NULL once it is dealt with */
    sr_file_identity identity;
    bool is_link;
} folder;

typedef struct {
    folder *folders;
    size_t count, capacity;
} folder_list;

/* Thumbnails, deleted files and snapshots: of Synology, QNAP, Windows and macOS archives. */
static bool is_passed_over(const char *name)
{
    static const char *const names[] = {"@eaDir",
                                        "#recycle",
                                        "#snapshot",
                                        "@Recycle",
                                        "@Recently-Snapshot",
                                        "$RECYCLE.BIN",
                                        "System Volume Information",
                                        "__MACOSX"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcasecmp(name, names[i]) == 0)
            return true;
    return false;
}

static bool is_link(const char *path)
{
    char *parent = sr_path_folder(path), *real_parent = parent ? sr_path_resolve(parent) : NULL;
    char *expected = real_parent ? sr_path_join(real_parent, sr_path_name(path)) : NULL;
    char *real = sr_path_resolve(path);
    const bool leads_elsewhere = real && expected && strcmp(real, expected) != 0;
    free(real);
    free(expected);
    free(real_parent);
    free(parent);
    return leads_elsewhere;
}

/* Adds nothing unless `path` is a folder. One that is not `wanted` counts as dealt with. */
static bool add(folder_list *list, const char *path, bool wanted)
{
    sr_file_identity identity;
    if (!path || !sr_file_identify(path, &identity) || !identity.is_folder)
        return true;
    if (list->count == list->capacity) {
        const size_t capacity = 2 * list->capacity + 16;
        folder *grown = realloc(list->folders, capacity * sizeof *grown);
        if (!grown)
            return false;
        list->folders = grown;
        list->capacity = capacity;
    }
    char *copy = wanted ? strdup(path) : NULL;
    list->folders[list->count++] = (folder){copy, identity, is_link(path)};
    return copy || !wanted;
}

static bool add_children(folder_list *list, const char *parent)
{
    sr_listing listing = {0};
    bool added = sr_list_folder(parent, &listing, NULL) != SUPERRES_ERROR_MEMORY;
    for (int i = 0; i < listing.count && added; i++)
        added = is_passed_over(sr_path_name(listing.paths[i])) || add(list, listing.paths[i], true);
    sr_listing_free(&listing);
    return added;
}

/* The next to deal with: links come last. */
static folder *next_of(const folder_list *list)
{
    folder *link = NULL;
    for (size_t i = 0; i < list->count; i++) {
        folder *candidate = &list->folders[i];
        if (candidate->path && !candidate->is_link)
            return candidate;
        link = candidate->path && !link ? candidate : link;
    }
    return link;
}

static bool was_met(const folder_list *list, const folder *sought)
{
    for (const folder *met = list->folders; met < list->folders + list->count; met++)
        if (!met->path && sr_is_same_file(&met->identity, &sought->identity))
            return true;
    return false;
}

bool sr_walk_folders(const char *root, const char *left_out,
                     bool (*visit)(void *user, const char *folder), void *user)
{
    folder_list list = {0};
    bool has_memory = add(&list, root, true) && add(&list, left_out, false), goes_on = true;
    for (folder *next = next_of(&list); next; next = next_of(&list)) {
        const bool is_new = !was_met(&list, next);
        char *path = next->path;
        next->path = NULL;
        if (is_new && has_memory && goes_on) {
            goes_on = visit(user, path);
            has_memory = add_children(&list, path);
        }
        free(path);
    }
    free(list.folders);
    return has_memory;
}
