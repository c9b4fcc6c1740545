/* The loop as a whole: no cliffs, corrections that work together, and budgets that hold. */
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static superres_plan plan_of(trial *test)
{
    superres_error error;
    superres_plan plan = {.size = sizeof plan};
    require(superres_burst_plan(burst_of(test), &plan, &error), &error);
    return plan;
}

/* dB. Of scores that should fall ever more gently: the most by which one rises instead, or falls
 * further than the one before did. */
static double largest_jump(const double *scores, int count)
{
    double largest = 0;
    for (int n = 2; n < count; n++) {
        const double fall = scores[n - 1] - scores[n];
        largest = fmax(largest, fmax(-fall, fall - (scores[n - 2] - scores[n - 1])));
    }
    return largest;
}

static void a_growing_streak_makes_no_jump(void **state)
{
    (void)state;
    enum { STEPS = 6 };
    double scores[STEPS];
    for (int n = 0; n < STEPS; n++) {
        sim_recipe recipe = street_recipe();
        const float length = 1 + 0.5F * (float)n;
        sim_shake(&recipe, length, 2 * length);
        recipe.shots[0].streak.length = length;
        trial *test = shoot(&recipe);
        scores[n] = score(test);
        print_message("        %.1f pixels: %.2f dB in %d rounds\n", length, scores[n],
                      plan_of(test).rounds);
    }
    expect_at_most(largest_jump(scores, STEPS), 0.3);
}

static void growing_noise_makes_no_jump(void **state)
{
    (void)state;
    enum { STEPS = 5 };
    double scores[STEPS];
    for (int n = 0; n < STEPS; n++) {
        sim_recipe recipe = sim_default_recipe(scene_harbour, 128, 96, 10);
        recipe.left = 230;
        recipe.top = 320;
        recipe.sensor.noise_scale = 2e-4F * powf(1.7F, (float)n);
        scores[n] = score(shoot(&recipe));
    }
    expect_at_most(largest_jump(scores, STEPS), 0.2);
}

static sim_recipe gale(int width, int height)
{
    sim_recipe recipe = street_recipe();
    recipe.sensor.width = width;
    recipe.sensor.height = height;
    recipe.scene.layers[recipe.scene.layer_count++] = (sim_layer){layer_leaves, .sway = 1.5F};
    sim_shake(&recipe, 5, 10);
    return recipe;
}

static void wind_and_a_shaken_reference_are_undone_together(void **state)
{
    (void)state;
    const sim_recipe recipe = gale(256, 192);
    trial *test = shoot(&recipe);
    expect_at_least(score(test), 23.3); /* the reference alone has 19.9 */
    expect_at_least(plan_of(test).followed, 0.05);
    expect_at_least(plan_of(test).restored, 0.9);
}

static void the_automatic_reference_scores_as_the_first_does(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.shots[0].smear = 2;
    trial *test = shoot(&recipe);
    test->settings.reference = SUPERRES_AUTO;
    const int reference = report(test).reference;
    assert_int_not_equal(reference, 0);
    const picture right = truth(test, NULL);
    const superres_image image = {right.values, 3 * sizeof(float) * right.width, right.width,
                                  right.height, SUPERRES_RGB_FLOAT};
    sim_truth_at(test->shot, reference, reference, &image);
    for (int n = 0; n < 3 * right.width * right.height; n++)
        right.values[n] /= sim_neutral[n % 3];
    expect_at_least(psnr_in(merged(test), right, inside(right)), 33);
}

/* Bytes: what the refusal of a tiny budget says is needed. */
static uint64_t least_budget(trial *test)
{
    const superres_context_options tiny = {
        .size = sizeof tiny, .backend = SUPERRES_BACKEND_CPU, .memory_limit = 8 << 20};
    superres_error error;
    superres_context *context;
    superres_burst *burst;
    require(superres_context_create(&tiny, &context, &error), &error);
    const superres_status status =
        superres_burst_create(context, frames_of(test), &test->settings, NULL, &burst, &error);
    superres_context_destroy(context);
    assert_int_equal(status, SUPERRES_ERROR_MEMORY);
    const char *figure = strstr(error.message, "at least ");
    assert_non_null(figure);
    return strtoull(figure + strlen("at least "), NULL, 10) << 20;
}

static double traffic_of(trial *test, double *peak_bytes)
{
    superres_costs costs = {.size = sizeof costs};
    superres_burst_costs(burst_of(test), &costs);
    double bytes = 0;
    for (int n = 0; n < costs.stage_count; n++)
        bytes += (double)costs.stages[n].bytes;
    *peak_bytes = (double)costs.peak_host_bytes;
    return bytes;
}

static void the_least_budget_holds_for_the_heaviest_scene(void **state)
{
    (void)state;
    static const superres_mode modes[] = {SUPERRES_MODE_MERGE, SUPERRES_MODE_MEAN,
                                          SUPERRES_MODE_MEDIAN};
    sim_recipe recipe = gale(384, 224);
    recipe.frame_count = 4;
    for (int n = 0; n < 3; n++) {
        trial *ample = shoot(&recipe), *scant = shoot(&recipe);
        ample->settings.mode = scant->settings.mode = modes[n];
        scant->options.backend = ample->options.backend = SUPERRES_BACKEND_CPU;
        uint64_t limit = least_budget(scant);
        limit += limit / 8; /* the output's bands take a tenth of any budget */
        scant->options.memory_limit = limit;
        const picture whole = merged(ample);
        expect_at_most(largest_difference(merged(scant), whole, inside(whole)) * 65535, 16);
        double peak;
        const double uncapped = traffic_of(ample, &peak);
        expect_at_most(traffic_of(scant, &peak) / uncapped, 5);
        expect_at_most(peak / (double)limit, 1);
        if (modes[n] == SUPERRES_MODE_MERGE)
            expect_near(frame_report(scant, 1).share, frame_report(ample, 1).share, 0.01);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(a_growing_streak_makes_no_jump),
        QUALITY_CASE(growing_noise_makes_no_jump),
        QUALITY_CASE(wind_and_a_shaken_reference_are_undone_together),
        QUALITY_CASE(the_automatic_reference_scores_as_the_first_does),
        QUALITY_CASE(the_least_budget_holds_for_the_heaviest_scene),
    };
    return RUN_CASES(cases, argc, argv);
}
