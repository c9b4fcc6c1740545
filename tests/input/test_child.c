/* A decoder that hangs or is cancelled is stopped, and what ffprobe says is understood. */
#include <errno.h>
#include <sys/wait.h>

#include "io/read/video/ffmpeg.h"
#include "io/read/video/probe.h"
#include "support.h"

static bool refuse(void *user, const char *activity, double fraction)
{
    (void)user;
    (void)activity;
    (void)fraction;
    return false;
}

static superres_status await_sleeper(const superres_listener *listener, superres_error *error)
{
    sr_watch watch;
    sr_watch_start(&watch, listener, 1);
    sr_run run = {"sleep", sr_child_start(SR_WORDS("sleep", "600"), NULL, 0), &watch, 0.1};
    assert_non_null(run.child);
    char byte;
    const superres_status status = sr_run_read_picture(&run, &byte, 1, error);
    sr_run_stop(&run);
    assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
    return status;
}

static void a_silent_child_is_stopped(void **state)
{
    (void)state;
    superres_error error;
    assert_int_equal(await_sleeper(NULL, &error), SUPERRES_ERROR_INPUT);
    assert_contains(error.message, "sleep gave no answer");
    assert_int_equal(await_sleeper(&(superres_listener){.progress = refuse}, &error),
                     SUPERRES_CANCELLED);
}

static void an_android_clip_from_a_newer_ffprobe(void **state)
{
    (void)state;
    static const char answer[] =
        "streams.stream.0.coded_width=1928\r\n"
        "streams.stream.0.width=1920\r\n"
        "streams.stream.0.height=1440\r\n"
        "streams.stream.0.pix_fmt=\"yuv420p10le\"\r\n"
        "streams.stream.0.color_space=\"bt2020nc\"\r\n"
        "streams.stream.0.color_transfer=\"arib-std-b67\"\r\n"
        "streams.stream.0.side_data_list.side_data.0.displaymatrix=\"\\n00000000: -65536 0 0\\n"
        "00000001: 0 65536 0\\n00000002: 0 0 1073741824\\n\"\r\n"
        "streams.stream.0.side_data_list.side_data.1.crop_left=88\r\n"
        "format.tags.creation_time=\"2024-05-06T07:08:09.000000Z\"\r\n"
        "format.tags.location=\"-33.8600+151.2100/\"\r\n"
        "format.tags.com_android_model=\"Pixel \\\"8\\\"\"\r\n";
    keep_seed("phones", answer, sizeof answer - 1);
    sr_planes planes;
    assert_int_equal(sr_probe_planes(answer, false, &planes, NULL), SUPERRES_OK);
    assert_true(planes.width == 1832 && planes.bits == 10 && planes.matrix == 9);
    assert_int_equal(sr_probe_color(answer).curve, SR_CURVE_HLG);
    sr_frame frame = {0};
    sr_probe_capture(answer, &frame);
    assert_int_equal(frame.info.orientation, 2);
    assert_string_equal(frame.capture.model, "Pixel \"8\"");
    assert_string_equal(frame.capture.time_zone, "+00:00");
    assert_near(frame.capture.latitude, -33.86, 1e-9);
    assert_false(frame.capture.has_altitude);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_silent_child_is_stopped),
                                       cmocka_unit_test(an_android_clip_from_a_newer_ffprobe)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
