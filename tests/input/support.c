#include "support.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/frames.h"

char heard[4096];
int warning_count;

int enter_scratch(void **state)
{
    char *folder = *state = strdup("input-XXXXXX");
    return folder && mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *walk)
{
    (void)facts;
    (void)type;
    (void)walk;
    return remove(path);
}

int leave_scratch(void **state)
{
    const int result = chdir("..") == 0 ? nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS) : -1;
    free(*state);
    return result;
}

void put_bytes(buffer *out, const void *bytes, size_t size)
{
    if (size == 0)
        return;
    if (!out->bytes || out->size + size > out->capacity) {
        out->capacity = 2 * (out->size + size);
        uint8_t *larger = realloc(out->bytes, out->capacity);
        if (!larger)
            abort();
        out->bytes = larger;
    }
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

void put_number(buffer *out, uint64_t value, int size)
{
    uint8_t bytes[8];
    for (int i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * (out->big_endian ? size - 1 - i : i));
    put_bytes(out, bytes, (size_t)size);
}

void put_float(buffer *out, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_number(out, bits, 4);
}

void put_double(buffer *out, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_number(out, bits, 8);
}

void buffer_free(buffer *out)
{
    free(out->bytes);
    *out = (buffer){.big_endian = out->big_endian};
}

void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

buffer read_file(const char *path)
{
    buffer content = {0};
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    char chunk[4096];
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, file)) > 0;)
        put_bytes(&content, chunk, got);
    fclose(file);
    return content;
}

uint32_t scramble(uint32_t position)
{
    uint64_t bits = (position + 1ULL) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9;
    return (uint32_t)(bits >> 32);
}

void keep_seed(const char *kind, const void *bytes, size_t size)
{
    enum { LARGEST_SEED = 8192 };
    const char *folder = getenv("SUPERRES_SEEDS");
    if (!folder || size > LARGEST_SEED)
        return;
    uint32_t hash = 0;
    for (size_t i = 0; i < size; i++)
        hash = scramble(hash + ((const uint8_t *)bytes)[i]);
    char path[4096];
    snprintf(path, sizeof path, "%s/%s/%08x", folder, kind, hash);
    write_file(path, bytes, size);
}

static void hear(void *user, superres_severity severity, const char *text)
{
    (void)user;
    warning_count += severity == SUPERRES_WARNING;
    const size_t used = strlen(heard);
    snprintf(heard + used, sizeof heard - used, "%s\n", text);
}

superres_frames *new_frames(void)
{
    heard[0] = '\0';
    warning_count = 0;
    superres_frames *frames;
    superres_error error;
    assert_ok(superres_frames_create(&(superres_listener){.message = hear}, &frames, &error),
              &error);
    return frames;
}

void assert_ok(superres_status status, const superres_error *error)
{
    if (status != SUPERRES_OK)
        fail_msg("%s", error->message);
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" lacks \"%s\"", text, part);
}

void assert_near(double found, double expected, double tolerance)
{
    if (!(fabs(found - expected) <= tolerance))
        fail_msg("%.8g is not within %g of %.8g", found, tolerance, expected);
}

superres_frames *open_frames(const char *path)
{
    superres_frames *frames = new_frames();
    superres_error error;
    assert_ok(superres_frames_add_path(frames, path, false, &error), &error);
    return frames;
}

loaded load(const char *path)
{
    loaded file = {.frames = open_frames(path), .info.size = sizeof file.info};
    superres_error error;
    assert_ok(superres_frames_decode(file.frames, 0, false, &error), &error);
    assert_ok(superres_frames_describe(file.frames, 0, &file.info, &error), &error);
    const sr_source source = sr_frames_source(file.frames);
    file.frame = source.get(source.owner, 0).frame;
    const size_t stride = sizeof(uint16_t) * file.info.width * file.info.channels;
    file.samples = malloc(stride * file.info.height);
    assert_ok(superres_frames_read(file.frames, 0, NULL, file.samples, stride, &error), &error);
    return file;
}

void unload(loaded *file)
{
    superres_frames_destroy(file->frames);
    free(file->samples);
}

double light_at(const loaded *file, int x, int y, int plane)
{
    const superres_frame_info *info = &file->info;
    const double sample = file->samples[(y * info->width + x) * info->channels + plane];
    return (sample - info->black) / ((double)info->white - info->black);
}

void assert_refused(const char *path, superres_status status, const char *cause)
{
    superres_frames *frames = new_frames();
    superres_error error = {0};
    superres_status found = superres_frames_add_path(frames, path, false, &error);
    if (found == SUPERRES_OK)
        found = superres_frames_decode(frames, 0, false, &error);
    superres_frames_destroy(frames);
    assert_contains(error.message, cause);
    assert_contains(error.message, path);
    assert_int_equal(found, status);
}
