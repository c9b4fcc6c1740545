/* Pictures to write without a burst, and a scratch folder to write them in. */
#ifndef TESTS_OUTPUT_SUPPORT_H
#define TESTS_OUTPUT_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "io/write/save.h"

/* Runs a test in an empty working folder of its own. */
#define folder_test(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)
int enter_folder(void **state);
int leave_folder(void **state);

/* Whatever is zero gets a default. */
typedef struct {
    int width, height;
    int band_rows;
    size_t padding; /* bytes between rows */
    superres_save_options options;
    superres_settings settings;
    const sr_frame *reference;
    float headroom;
    superres_status (*after_band)(superres_error *error);
} test_picture;

/* With every tag that the output inherits. */
sr_frame tagged_frame(void);

/* The test picture: gradients under a little noise, 0 to 1. */
float test_sample(int x, int y, int channel);
void fill_row(superres_format format, int width, int y, void *row);

/* Takes the steps of superres_burst_write; the file is the caller's even after a failure. */
superres_status write_picture(const char *path, test_picture test, superres_pending_file **file,
                              superres_error *error);
superres_status save_picture(const char *path, test_picture test, superres_error *error);

/* Of the camera of `tagged_frame`. */
superres_frame_info bayer_info(int width, int height);

/* A Bayer frame through superres_save_frame. */
superres_status save_mosaic(const char *path, superres_error *error);

typedef struct {
    size_t size;
    uint8_t *bytes; /* the caller's to free */
} file_content;

file_content read_file(const char *path);
void write_file(const char *path, const void *bytes, size_t size);

/* Also frees `expected`. */
void assert_content(const char *path, file_content expected);

/* In the working folder, hidden ones included. */
int count_files(void);

void assert_failure(superres_status status, const superres_error *error, superres_status expected,
                    const char *words);

#endif
