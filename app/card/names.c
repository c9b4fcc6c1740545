#include "card/names.h"

#include "card/shot.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 255, MARK_SIZE = sizeof "~01234567" };

typedef struct {
    const char *text;
    size_t length;
} span;

/* Where the name would be too long for a file system, a hash stands for the end of its stem. */
static char *join(const char *folder, span between, const char *head, span stem, const char *tail)
{
    const size_t room = LONGEST_NAME - strlen(head) - strlen(tail);
    char mark[MARK_SIZE] = "";
    if (stem.length > room) {
        uint64_t hash = SR_HASH_START;
        for (size_t i = 0; i < stem.length; i++)
            hash = sr_hash_step(hash, (uint8_t)stem.text[i]);
        snprintf(mark, sizeof mark, "~%08x", (unsigned)(hash ^ hash >> 32));
        stem.length = room - strlen(mark);
        while (stem.length > 0 && (stem.text[stem.length] & 0xc0) == 0x80)
            stem.length--;
    }
    const char *slash = *folder && !sr_is_separator(folder[strlen(folder) - 1]) ? "/" : "";
    char *path = NULL;
    const int length = asprintf(&path, "%s%s%.*s%s%.*s%s%s", folder, slash, (int)between.length,
                                between.text, head, (int)stem.length, stem.text, mark, tail);
    return length < 0 ? NULL : path;
}

char *sr_result_path(const sr_options *options, const sr_shot *first, int number)
{
    char numbering[16] = "", tail[SR_LONGEST_SUFFIX + 32];
    if (number > 1)
        snprintf(numbering, sizeof numbering, "-%d", number);
    snprintf(tail, sizeof tail, "%s%.*s.%s", numbering, SR_LONGEST_SUFFIX,
             options->batch.suffix ? options->batch.suffix : "",
             sr_batch_formats[options->batch.format]);
    const size_t dropped = first->shares_stem ? 0 : strlen(sr_shot_ending(first));
    return join(options->output ? options->output : "",
                (span){first->relative, (size_t)(first->name - first->relative)}, "",
                (span){first->name, strlen(first->name) - dropped}, tail);
}

char *sr_record_path(const char *result)
{
    const char *name = sr_path_name(result);
    return join("", (span){result, (size_t)(name - result)}, ".", (span){name, strlen(name)},
                ".superres");
}
