/* What superres.h promises about threads, progress and cancelling. */
#include "bench/scenes/scenes.h"
#include "bench/simulator/simulator.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <superres/superres.h>

#include <cmocka.h>

enum { WIDTH = 128, HEIGHT = 96, VALUES = 2 * WIDTH * 2 * HEIGHT * 3 };

static sim_burst *shot;
static superres_frames *frames;

typedef struct {
    int cancel_at; /* the report of progress that is answered with "stop"; 0 for none */
    int reports, cancellations;
    bool well_reported;
    pthread_t thread;
    superres_status status;
    uint16_t pixels[VALUES];
} merge;

static bool note_progress(void *user, const char *activity, double fraction)
{
    merge *job = user;
    job->well_reported &=
        *activity && fraction >= 0 && fraction <= 1 && pthread_equal(job->thread, pthread_self());
    return ++job->reports != job->cancel_at;
}

/* Merges on a context of its own, and tries again when it was cancelled. */
static void *run(void *user)
{
    merge *job = user;
    job->thread = pthread_self();
    job->well_reported = true;
    const superres_listener listener = {job, note_progress, NULL};
    const superres_image image = {job->pixels, sizeof(uint16_t[2 * WIDTH][3]), 2 * WIDTH,
                                  2 * HEIGHT, SUPERRES_RGB16};
    superres_context *context = NULL;
    superres_burst *burst = NULL;
    job->status = superres_context_create(NULL, &context, NULL);
    for (int attempt = 0; attempt < 2 && context; attempt++) {
        job->status = burst ? SUPERRES_OK
                            : superres_burst_create(context, frames, NULL, &listener, &burst, NULL);
        if (job->status == SUPERRES_OK)
            job->status = superres_burst_render(burst, 0, 0, &image, NULL);
        if (job->status != SUPERRES_CANCELLED)
            break;
        job->cancellations++;
    }
    superres_burst_destroy(burst);
    superres_context_destroy(context);
    return NULL;
}

static merge alone;

static int set_up(void **state)
{
    (void)state;
    const sim_recipe recipe = sim_default_recipe(scene_harbour, WIDTH, HEIGHT, 3);
    shot = sim_shoot(&recipe);
    if (superres_frames_create(NULL, &frames, NULL) || sim_add_frames(shot, frames, NULL))
        return -1;
    run(&alone);
    return alone.status;
}

static int tear_down(void **state)
{
    (void)state;
    superres_frames_destroy(frames);
    sim_burst_destroy(shot);
    return 0;
}

static void assert_as_alone(const merge *job)
{
    assert_int_equal(job->status, SUPERRES_OK);
    assert_true(job->well_reported);
    assert_memory_equal(job->pixels, alone.pixels, sizeof alone.pixels);
}

static void two_contexts_work_at_once(void **state)
{
    (void)state;
    static merge jobs[2];
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run, &jobs[i]), 0);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    assert_as_alone(&jobs[0]);
    assert_as_alone(&jobs[1]);
}

static void a_thread_with_a_small_stack_merges(void **state)
{
    (void)state;
    static merge job;
    pthread_attr_t small;
    pthread_attr_init(&small);
    assert_int_equal(pthread_attr_setstacksize(&small, 256 << 10), 0);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, &small, run, &job), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&small);
    assert_as_alone(&job);
}

static void a_cancelled_burst_goes_on_to_the_same_picture(void **state)
{
    (void)state;
    assert_true(alone.reports >= 3);
    for (int report = 1; report <= alone.reports; report += 1 + alone.reports / 8) {
        static merge job;
        job = (merge){.cancel_at = report};
        run(&job);
        assert_int_equal(job.cancellations, 1);
        assert_as_alone(&job);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_contexts_work_at_once),
        cmocka_unit_test(a_thread_with_a_small_stack_merges),
        cmocka_unit_test(a_cancelled_burst_goes_on_to_the_same_picture),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
