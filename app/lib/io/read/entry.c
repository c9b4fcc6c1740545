#include "io/read/entry.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "os/memory.h"

enum { PIECE_BYTES = 8 << 10 };

static size_t piece_at(const sr_file *file, uint64_t offset, uint8_t bytes[PIECE_BYTES])
{
    const uint64_t left = file->identity.size - offset;
    const size_t count = left < PIECE_BYTES ? (size_t)left : PIECE_BYTES;
    return sr_file_read(file, offset, bytes, count, NULL) == SUPERRES_OK ? count : 0;
}

static superres_status name_entry(const char *path, sr_entry *entry, superres_error *error)
{
    if (entry->header.frame_count == 1)
        entry->name = strdup(path);
    else if (asprintf(&entry->name, "%s#%d", path, entry->header.frame_index + 1) < 0)
        entry->name = NULL;
    entry->path = sr_path_resolve(path);
    if (!entry->path) /* a file without a name, reached through its descriptor */
        entry->path = strdup(path);
    return entry->name && entry->path ? SUPERRES_OK : sr_no_memory(error);
}

superres_status sr_entry_read(const char *path, int index, sr_entry *entry, sr_picture_kind *kind,
                              superres_error *error)
{
    *entry = (sr_entry){0};
    *kind = SR_NO_PICTURE;
    sr_file file;
    superres_status status = sr_file_open(path, &file, error);
    if (status == SUPERRES_OK) {
        status = sr_read_header(&file, index, &entry->header, kind, error);
        uint8_t middle[PIECE_BYTES];
        const size_t count = piece_at(&file, file.identity.size / 2, middle);
        entry->probe = (uint32_t)crc32_z(0, middle, count);
        entry->identity = file.identity;
        sr_file_close(&file);
    }
    return sr_blame(path, status == SUPERRES_OK ? name_entry(path, entry, error) : status, error);
}

void sr_entry_free(sr_entry *entry)
{
    if (entry->decoded)
        sr_large_free(entry->decoded);
    sr_header_free(&entry->header);
    free(entry->name);
    free(entry->path);
}

char *sr_split_frame_name(const char *name, int *index)
{
    const char *mark = strrchr(name, '#');
    if (!mark || mark[1] < '1' || mark[1] > '9' || sr_path_exists(name))
        return NULL;
    char *end;
    const long number = strtol(mark + 1, &end, 10);
    if (*end || number > SR_MAX_CLIP_FRAMES)
        return NULL;
    *index = (int)number - 1;
    return strndup(name, (size_t)(mark - name));
}

bool sr_is_backup(const char *path, sr_file_identity *tagged)
{
    static const char ending[] = "_original";
    const size_t length = strlen(path);
    if (length < sizeof ending || strcmp(path + length - strlen(ending), ending) != 0)
        return false;
    char *name = strndup(path, length - strlen(ending));
    const bool exists = name && sr_file_identify(name, tagged);
    free(name);
    return exists;
}

superres_status sr_entry_open(const sr_entry *entry, sr_file *file, superres_error *error)
{
    SR_TRY(sr_file_open(entry->path, file, error));
    if (file->identity.size == entry->identity.size &&
        file->identity.modified_ns == entry->identity.modified_ns)
        return SUPERRES_OK;
    sr_file_close(file);
    return sr_fail(error, SUPERRES_ERROR_INPUT, "the file has changed since it was opened");
}

superres_status sr_entry_decode(const sr_entry *entry, sr_header *header, uint16_t *samples,
                                sr_watch *watch, superres_error *error)
{
    sr_file file;
    superres_status status = samples ? sr_entry_open(entry, &file, error) : sr_no_memory(error);
    if (status == SUPERRES_OK) {
        status = header->decode(&file, header, samples, watch, error);
        sr_file_close(&file);
    }
    return sr_blame(entry->name, status, error);
}

static bool have_same_bytes(const sr_file *a, const sr_file *b)
{
    uint8_t in_a[PIECE_BYTES], in_b[PIECE_BYTES];
    for (uint64_t at = 0; at < a->identity.size; at += PIECE_BYTES) {
        const size_t count = piece_at(a, at, in_a);
        if (count == 0 || piece_at(b, at, in_b) != count || memcmp(in_a, in_b, count) != 0)
            return false;
    }
    return true;
}

bool sr_entry_is_copy(const sr_entry *a, const sr_entry *b)
{
    sr_file first, second;
    if (!a->path || !b->path || a->probe != b->probe || a->identity.size != b->identity.size ||
        a->header.frame_index != b->header.frame_index ||
        sr_entry_open(a, &first, NULL) != SUPERRES_OK)
        return false;
    bool is_copy = false;
    if (sr_entry_open(b, &second, NULL) == SUPERRES_OK) {
        is_copy = have_same_bytes(&first, &second);
        sr_file_close(&second);
    }
    sr_file_close(&first);
    return is_copy;
}
