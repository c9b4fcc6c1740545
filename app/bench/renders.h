/* The merge, and the two simpler ways to a picture that it is measured against. */
#ifndef BENCH_RENDERS_H
#define BENCH_RENDERS_H

#include <superres/burst.h>

typedef enum bench_method {
    BENCH_MERGED,
    BENCH_ONE_FRAME, /* the reference, demosaiced and enlarged */
    BENCH_MEAN,      /* the plain mean of the aligned frames, each treated so */
    BENCH_METHOD_COUNT
} bench_method;

typedef struct bench_renders {
    superres_image images[BENCH_METHOD_COUNT]; /* RGB_FLOAT */
} bench_renders;

/* Renders one region by each method into zeroed `renders`, which the caller releases also after a
 * failure. Fails as a render does. */
superres_status bench_render_all(superres_burst *burst, int frame_count, superres_rect region,
                                 bench_renders *renders, superres_error *error);
void bench_release_renders(bench_renders *renders);

#endif
