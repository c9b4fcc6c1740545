#include "io/read/camera_list.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { KEY_SIZE = 96 };

/* The generation that a word such as "III" or "IIs" begins with; 0 for any other word. */
static int roman_number(const char *word, size_t *length)
{
    static const char *const numerals[] = {"II", "III", "IV", "V", "VI", "VII"};
    *length = strspn(word, "IV");
    for (size_t i = 0; i < sizeof numerals / sizeof *numerals; i++)
        if (strlen(numerals[i]) == *length && strncmp(word, numerals[i], *length) == 0)
            return (int)i + 2;
    return 0;
}

/* One spelling for "Z 6_2" and "Z 6 II", for "RX100M3" and "RX100 III", and so on. */
static void make_key(const char *name, size_t length, char key[KEY_SIZE])
{
    size_t size = 0;
    for (size_t i = 0, taken = 0; i < length && size + 1 < KEY_SIZE; i += taken) {
        const bool starts_word =
            i > 0 && (name[i - 1] == ' ' || tolower((unsigned char)name[i - 1]) == 'k');
        const int number = starts_word ? roman_number(name + i, &taken) : 0;
        if (number) {
            key[size++] = (char)('0' + number);
            continue;
        }
        taken = strncasecmp(name + i, "mark", 4) == 0 ? 4
                : strncasecmp(name + i, "mk", 2) == 0 ? 2
                                                      : 1;
        const bool marks_generation = name[i] == 'M' && i > 0 &&
                                      isalnum((unsigned char)name[i - 1]) &&
                                      isdigit((unsigned char)name[i + 1]);
        if (taken == 1 && !marks_generation && isalnum((unsigned char)name[i]))
            key[size++] = (char)tolower((unsigned char)name[i]);
    }
    key[size] = '\0';
}

static bool ends_with(const char *text, const char *end)
{
    return *end && strlen(text) >= strlen(end) &&
           strcmp(text + strlen(text) - strlen(end), end) == 0;
}

bool sr_only_begins_as_known(const char *const *known, const char *make, const char *model)
{
    char sought[KEY_SIZE], key[KEY_SIZE];
    make_key(model, strcspn(model, "("), sought);
    const size_t make_length = strcspn(make, " ");
    bool has_forerunner = false;
    for (; *known; known++) {
        if (strncasecmp(*known, make, make_length) != 0)
            continue;
        const char *first = *known + strcspn(*known, " ");
        for (const char *name = first; *name; name += strspn(name, "/,()")) {
            const size_t length = strcspn(name, "/,()");
            make_key(name, length, key);
            if (ends_with(key, sought) || (name != first && ends_with(sought, key)))
                return false;
            has_forerunner |= name == first && *key && strncmp(sought, key, strlen(key)) == 0;
            name += length;
        }
    }
    return has_forerunner;
}
