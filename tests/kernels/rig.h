/* Runs single kernels on the back end under test.
 *
 * A case builds its buffers in ordinary memory from `fresh`. Each launch copies them all to the
 * device, moves the pointers in its arguments there, and copies everything back; a write outside a
 * buffer fails the case. The baseline CPU does the same launch on a copy, for comparison.
 */
#ifndef TESTS_KERNELS_RIG_H
#define TESTS_KERNELS_RIG_H

#include <superres/superres.h>

#include "backend/backend.h"
#include "tests/near.h"

/* Odd, and more than one tile or strip of the tested back end, since a CPU's are narrowed to
 * PIECE_WIDTH. Run kernels need whole runs. */
enum { WIDTH = 263, HEIGHT = 101, RUN_WIDTH = 288, PIECE_WIDTH = 96 };
enum { BLACK = 512, WHITE = 16383 };

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
#define EACH(n, count) for (int(n) = 0; (n) < (count); (n)++)
#define EACH_WITHIN(x, y, rim, width, height)                                                      \
    for (int(y) = (rim); (y) < (height) - (rim); (y)++)                                            \
        for (int(x) = (rim); (x) < (width) - (rim); (x)++)
#define EACH_POINT(x, y, width, height) EACH_WITHIN (x, y, 0, width, height)

extern superres_context_options tested_options;
extern const superres_context_options BASELINE_OPTIONS;

/* False, after saying why, if this machine lacks the back end. */
bool open_rig(void);
void close_rig(void);

void narrow_pieces(superres_context *context);

/* Forgets all buffers, and restarts the random numbers. */
int clear_rig(void **state);
#define KERNEL_CASE(name) cmocka_unit_test_setup(name, clear_rig)

/* All zeroed. */
void *fresh(size_t bytes);
#define FRESH(type, count) ((type *)fresh(sizeof(type) * (size_t)(count)))
sr_planes fresh_planes(int width, int height, int rim, int count);
sr_grey_level fresh_grey(int width, int height, int frames);
sr_raw fresh_raw(const sr_mosaic *mosaic);

/* For frames of this size in sensor pixels; all move alike. */
sr_flow fresh_flow(int width, int height, int frames, double dx, double dy, float gain);

/* Notes that a buffer holds a pointer here, which launches are to move too. */
void note_pointer(const void *place);

/* `pattern` is a square of R, G and B, row by row; NULL gives three channels. */
sr_mosaic mosaic_of(const char *pattern, int width, int height);
int color_of(const char *pattern, int x, int y);
extern const char XTRANS[];

static inline uint16_t *sample_at(const sr_raw *raw, int x, int y)
{
    return raw->samples + y * raw->stride + x;
}

void launch(sr_kernel kernel, const void *args, size_t bytes, sr_range range);
#define LAUNCH(name, args, width, height, depth)                                                   \
    launch(SR_KERNEL_##name, &(args), sizeof(sr_##name##_args),                                    \
           (sr_range){0, 0, width, height, depth})

/* The FFT of thumbnails, by the tested back end. */
void transform(sr_complex *images, int batch, bool inverse);

/* What the baseline made of this float in the last launch. */
float baseline_of(const float *value);

float uniform(double low, double high);

/* Smooth, from 0 to 1, with features about one unit across. */
double texture(double x, double y);

/* Each gives the number of failures. */
int test_frames(void);
int test_light(void);
int test_alignment(void);
int test_shifting(void);
int test_gathering(void);
int test_shake(void);
int test_solve(void);
int test_network(void);
int test_modes(void);
int test_finishing(void);
int test_merges(void);

/* Names each kernel that no case has launched, and gives their number. */
int count_untested_kernels(void);

#endif
