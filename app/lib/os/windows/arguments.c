#include "os/windows/arguments.h"

#include <stdlib.h>
#include <string.h>

#include "os/path.h"
#include "os/windows/win32.h"

#include <shellapi.h>

/* Windows' own matching also looks at short names, and so finds a.dng_original for *.dng. */
static bool fits(const wchar_t *name, const wchar_t *pattern)
{
    const wchar_t *star = NULL, *resume = NULL;
    while (*name) {
        if (*pattern == L'*') {
            star = ++pattern;
            resume = name;
        } else if (*pattern == L'?' || *pattern == *name) {
            pattern++;
            name++;
        } else if (star) {
            pattern = star;
            name = ++resume;
        } else {
            return false;
        }
    }
    return pattern[wcsspn(pattern, L"*")] == L'\0';
}

static bool matches(const char *name, const char *pattern)
{
    wchar_t *wide_name = sr_widen(name), *wide_pattern = sr_widen(pattern);
    const bool match =
        wide_name && wide_pattern && fits(CharUpperW(wide_name), CharUpperW(wide_pattern));
    free(wide_name);
    free(wide_pattern);
    return match;
}

static const char *first_wildcard(const char *path)
{
    return strpbrk(path + sr_path_root_length(path), "*?");
}

/* Adds the paths that match. Expands the first part that has a wildcard, then each result. */
static bool expand(const char *path, sr_listing *words)
{
    const char *wildcard = first_wildcard(path);
    if (!wildcard)
        return !sr_path_exists(path) || sr_listing_add(words, strdup(path));
    const char *rest = wildcard + strcspn(wildcard, sr_separators);
    char *head = strndup(path, (size_t)(rest - path));
    const char *pattern = head ? sr_path_name(head) : NULL;
    char *folder = head ? strndup(head, (size_t)(pattern - head)) : NULL;
    bool whole = folder;
    sr_listing members = {0};
    if (folder)
        sr_list_folder(folder, &members, NULL);
    for (int i = 0; i < members.count && whole; i++) {
        char *found = NULL;
        if (matches(sr_path_name(members.paths[i]), pattern))
            whole = asprintf(&found, "%s%s", members.paths[i], rest) >= 0 &&
                    (*rest ? expand(found, words) : sr_listing_add(words, strdup(found)));
        free(found);
    }
    sr_listing_free(&members);
    free(folder);
    free(head);
    return whole;
}

/* Takes over `word`. */
static bool add_word(char *word, sr_listing *words)
{
    const int before = words->count;
    const bool whole = word && (!first_wildcard(word) || expand(word, words));
    if (whole && words->count == before)
        return sr_listing_add(words, word);
    free(word);
    return whole;
}

bool sr_read_arguments(sr_listing *words)
{
    int count = 0;
    wchar_t **given = CommandLineToArgvW(GetCommandLineW(), &count);
    *words = (sr_listing){0};
    bool whole = given;
    for (int i = 0; i < count && whole; i++)
        whole = add_word(sr_narrow(given[i]), words);
    LocalFree((void *)given);
    if (!whole || !sr_listing_add(words, strdup("")))
        return false;
    free(words->paths[--words->count]);
    words->paths[words->count] = NULL;
    return true;
}
