/* Times the viewer's answers in a window of 1920 x 1080 at 100%: from a change of the state until
 * all that is on screen is developed. It is the viewer's own worker, without the drawing.
 *
 *   viewer_response DIR [cpu|cuda]
 */
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include "common/console.h"
#include "driver.h"
#include "viewer/state/controls.h"

enum { RUNS = 9 };

static bool is_over(sr_session *session)
{
    return driver_shows_error(session) || driver_is_settled(session);
}

static bool shows_a_picture(sr_session *session)
{
    return driver_shows_error(session) || session->state.tones.response[SR_RESPONSE_POINTS - 1] > 0;
}

static double milliseconds_until(sr_session *session, bool (*holds)(sr_session *session))
{
    const double start = sr_wall_seconds();
    if (!driver_await(session, holds) || driver_shows_error(session)) {
        sr_say(SR_ERROR, "no picture came. %s", session->state.banner.text);
        exit(EXIT_FAILURE);
    }
    return 1000 * (sr_wall_seconds() - start);
}

static int compare(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* After a pause the worker is busy with what is off screen, and must first be stopped. */
static void time_control(sr_session *session, const char *name, sr_control control, double pause)
{
    double times[RUNS];
    for (int i = 0; i < RUNS; i++) {
        nanosleep(&(struct timespec){.tv_nsec = (long)(pause * 1e9)}, NULL);
        sr_control_step(&session->state, control, i % 2 ? -1 : 1);
        times[i] = milliseconds_until(session, is_over);
    }
    qsort(times, RUNS, sizeof *times, compare);
    printf("%-28s %8.1f ms  (%.1f to %.1f)\n", name, times[RUNS / 2], times[0], times[RUNS - 1]);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        sr_say(SR_ERROR, "usage: viewer_response DIR [cpu|cuda]");
        return SR_EXIT_USAGE;
    }
    sr_options options;
    sr_options_init(&options);
    options.paths = (const char *const *)argv + 1;
    options.path_count = 1;
    if (argc > 2)
        options.context.backend =
            strcmp(argv[2], "cpu") == 0 ? SUPERRES_BACKEND_CPU : SUPERRES_BACKEND_CUDA;
    sr_session *session = driver_start(&options, NULL, 1920, 1080);
    if (!session)
        return SR_EXIT_MACHINE;

    const double first = milliseconds_until(session, shows_a_picture);
    const double whole = first + milliseconds_until(session, is_over);
    sr_state *state = &session->state;
    printf("%d frames of %d x %d on %s; median (least to most) of %d\n",
           sr_state_frame_count(state), state->roll.shape.width, state->roll.shape.height,
           state->device.kind, RUNS);
    printf("%-28s %8.1f ms\n%-28s %8.1f ms\n", "First frame, fitted", first, "Merge, fitted",
           whole);
    sr_action_perform(state, SR_ACTION_ACTUAL_SIZE);
    printf("%-28s %8.1f ms\n", "Zoom to 100%", milliseconds_until(session, is_over));

    time_control(session, "Exposure", SR_CONTROL_EXPOSURE, 0);
    time_control(session, "White balance", SR_CONTROL_KELVIN, 0);
    time_control(session, "Tone curve", SR_CONTROL_TONE, 0);
    time_control(session, "Shadows", SR_CONTROL_SHADOWS, 0);
    time_control(session, "Sharpen", SR_CONTROL_SHARPEN, 0);
    time_control(session, "Scale", SR_CONTROL_SCALE, 0);
    time_control(session, "Denoise", SR_CONTROL_DENOISE, 0);
    time_control(session, "Exposure after a pause", SR_CONTROL_EXPOSURE, 0.6);
    time_control(session, "Quality", SR_CONTROL_QUALITY, 0);

    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%-28s %8ld MB\n", "Peak resident memory", usage.ru_maxrss / 1024);
    sr_session_end(session);
    return SR_EXIT_DONE;
}
