#include "base/notes.h"

#include <string.h>

#define FIELD(name) offsetof(sr_notes, name), sizeof((sr_notes *)0)->name

static const struct text {
    sr_note note;
    size_t offset, size;
} texts[] = {{SR_NOTE_CAPTION, FIELD(caption)},    {SR_NOTE_KEYWORDS, FIELD(keywords)},
             {SR_NOTE_KEYWORDS, FIELD(hierarchy)}, {SR_NOTE_TITLE, FIELD(title)},
             {SR_NOTE_LABEL, FIELD(label)},        {SR_NOTE_CREATORS, FIELD(creators)},
             {SR_NOTE_RIGHTS, FIELD(rights)}};

enum { TEXT_COUNT = sizeof texts / sizeof *texts };

/* A list's last line may or may not be ended. */
static size_t length_of(const char *text)
{
    const size_t length = strlen(text);
    return length - (length > 0 && text[length - 1] == '\n');
}

static bool is_same_text(const char *a, const char *b)
{
    return length_of(a) == length_of(b) && memcmp(a, b, length_of(a)) == 0;
}

bool sr_has_note(const sr_notes *notes, sr_note note)
{
    static const sr_notes none;
    return !sr_is_same_note(notes, &none, note);
}

bool sr_is_same_note(const sr_notes *a, const sr_notes *b, sr_note note)
{
    for (const struct text *text = texts; text < texts + TEXT_COUNT; text++)
        if (text->note == note &&
            !is_same_text((const char *)a + text->offset, (const char *)b + text->offset))
            return false;
    return true;
}

void sr_copy_note(sr_notes *to, const sr_notes *from, sr_note note)
{
    for (const struct text *text = texts; text < texts + TEXT_COUNT; text++)
        if (text->note == note)
            memcpy((char *)to + text->offset, (const char *)from + text->offset, text->size);
}
