/* Small simulated bursts, merged through the public API, and measures of the result. All that a
 * case makes here is released after it.
 *
 * Each program takes a pattern of case names as its argument. With SUPERRES_TEST_PICTURES set to a
 * folder, it writes there every picture that a case looks at.
 */
#ifndef TESTS_QUALITY_TRIAL_H
#define TESTS_QUALITY_TRIAL_H

#include "bench/scenes/brushes.h"
#include "bench/scenes/scenes.h"
#include "bench/simulator/simulator.h"

#include <setjmp.h>
#include <stdarg.h>
#include <superres/superres.h>

#include <cmocka.h>

enum { WIDTH = 192, HEIGHT = 144, FRAMES = 8, BORDER = 8 };

/* Until the burst is first needed, a case may change the infos, the samples and the options. */
typedef struct trial {
    sim_recipe recipe;
    sim_burst *shot;
    superres_frame_info infos[SIM_MAX_FRAMES];
    superres_context_options options;
    superres_settings settings; /* camera colour and the first frame; changes apply at once */
    char warnings[4096];

    superres_context *context;
    superres_frames *frames;
    superres_burst *burst;
} trial;

/* Three floats a pixel. Those of pictures are white-balanced, and 1 for the scene's white. */
typedef struct picture {
    float *values;
    int width, height;
    double scale;
} picture;

#define QUALITY_CASE(name)                                                                         \
    {                                                                                              \
#name, name, begin_case, end_case, #name                                                   \
    }
int begin_case(void **name);
int end_case(void **name);

#define RUN_CASES(cases, argc, argv)                                                               \
    (cmocka_set_test_filter((argc) > 1 ? (argv)[1] : "*"),                                         \
     cmocka_run_group_tests(cases, NULL, NULL))

/* Both print the figure, and fail the case at its end, so that every figure is seen. */
#define expect_at_least(value, bound) expect_within(#value, value, bound, INFINITY)
#define expect_at_most(value, bound) expect_within(#value, value, -INFINITY, bound)
#define expect_near(value, goal, tolerance)                                                        \
    expect_within(#value, value, (goal) - (tolerance), (goal) + (tolerance))
void expect_within(const char *what, double value, double least, double most);

/* Fails the case at once, with the error's message. */
void require(superres_status status, const superres_error *error);

/* Shop signs, awnings, bricks and rigging, by day. */
sim_recipe street_recipe(void);

/* From a tripod: a sky that turns about a pixel a frame, over a ridge at some 160 pixels down. */
enum { NIGHT_SIDE = 256 };
sim_recipe nightscape_recipe(int frames);

trial *shoot(const sim_recipe *recipe);
superres_frames *frames_of(trial *test);
superres_burst *burst_of(trial *test);

picture merged(trial *test);
picture one_frame(trial *test);
picture layer(trial *test, superres_layer which, int frame);

/* At the scale of the settings; a `lens` of NULL is the recipe's. */
picture truth(trial *test, const sim_lens *lens);

superres_report report(trial *test);
superres_frame_report frame_report(trial *test, int index);

/* Measures. Areas are in sensor pixels. */

static inline float *at(picture image, int x, int y)
{
    return image.values + 3 * ((size_t)y * image.width + x);
}

/* All but the border. */
superres_rect inside(picture image);

/* Of sRGB values, in dB. */
double psnr_in(picture image, picture right, superres_rect area);

/* Of the merge against the truth, inside the border. */
double score(trial *test);

/* The same, less that of the reference alone. */
double gain_over_one_frame(trial *test);

/* The least such gain among squares of `side` pixels, `step` apart. */
double worst_area_gain(trial *test, int side, int step);

/* A floor on the score, and one on that gain. */
void expect_merged(trial *test, double least_score, double least_gain);

double mean_in(picture image, int channel, superres_rect area);

/* The root mean square of the difference. */
double deviation_in(picture image, picture right, superres_rect area);

/* The largest difference of a value; infinite if one is not finite. */
double largest_difference(picture image, picture right, superres_rect area);

/* The largest spread between the sRGB values of a pixel that should be grey. */
double worst_tint(picture image, superres_rect area);

/* The root mean square error of the flow of the worst frame, where it overlaps the reference. */
double flow_error(trial *test);

/* Of the frames but the reference. */
double least_share(trial *test);

#endif
