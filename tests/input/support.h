/* Scratch files, and frames as the library reads them. */
#ifndef INPUT_SUPPORT_H
#define INPUT_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <superres/superres.h>

#include "base/frame.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* Each test runs in an empty folder of its own. */
int enter_scratch(void **state);
int leave_scratch(void **state);
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
    bool big_endian;
} buffer;

void put_bytes(buffer *out, const void *bytes, size_t size);
void put_number(buffer *out, uint64_t value, int size);
void put_float(buffer *out, float value);
void put_double(buffer *out, double value);
void buffer_free(buffer *out);

void write_file(const char *path, const void *bytes, size_t size);
buffer read_file(const char *path);

/* Stores a small input for the fuzzer of that `kind`, if SUPERRES_SEEDS names a folder. */
void keep_seed(const char *kind, const void *bytes, size_t size);

/* The same number for the same position, on every run. */
uint32_t scramble(uint32_t position);

/* What the listener heard since the list was made: one line each. */
extern char heard[4096];
extern int warning_count;
superres_frames *new_frames(void);

void assert_ok(superres_status status, const superres_error *error);
void assert_contains(const char *text, const char *part);
void assert_near(double found, double expected, double tolerance);

superres_frames *open_frames(const char *path);

/* The first frame of a path. */
typedef struct {
    superres_frames *frames;
    const sr_frame *frame;
    superres_frame_info info;
    uint16_t *samples;
} loaded;

loaded load(const char *path);
void unload(loaded *file);

/* With black at 0 and white at 1. */
double light_at(const loaded *file, int x, int y, int plane);

/* Adding or decoding the path fails so, naming it and the cause. */
void assert_refused(const char *path, superres_status status, const char *cause);

#endif
