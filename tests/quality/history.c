/* The picture follows from the settings and the frames that are on, not from the way to them. */
#include "api/context.h"
#include "trial.h"

#include <string.h>

enum { COUNT = 5, WALKS = 3, STEPS = 5 };

static int draw(uint32_t *seed, int choices)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (int)((*seed >> 16) % (uint32_t)choices);
}

/* A change that the burst refuses is skipped. */
static void take_a_step(trial *test, uint32_t *seed)
{
    superres_burst *burst = burst_of(test);
    superres_settings changed = test->settings;
    switch (draw(seed, 6)) {
    case 0:
        changed.reference = draw(seed, 2) ? SUPERRES_AUTO : draw(seed, COUNT);
        break;
    case 1:
        changed.mode = (superres_mode)draw(seed, 4);
        break;
    case 2:
        changed.quality = (superres_quality)draw(seed, 3);
        break;
    default:
        superres_burst_enable_frame(burst, draw(seed, COUNT), draw(seed, 4) == 0, NULL);
    }
    if (superres_burst_configure(burst, &changed, NULL) == SUPERRES_OK)
        test->settings = changed;
    report(test);
}

static void walk_and_return(const sim_recipe *recipe, uint32_t seed)
{
    trial *test = shoot(recipe);
    test->settings.reference = SUPERRES_AUTO;
    test->settings.color = SUPERRES_COLOR_SRGB;
    test->settings.crop = (superres_rect){40, 30, 32, 24};
    const superres_settings home = test->settings;
    const picture first = merged(test);
    for (int walk = 0; walk < WALKS; walk++) {
        for (int step = 0; step < STEPS; step++)
            take_a_step(test, &seed);
        /* The frames come back last, so that the burst has been analysed without them. */
        test->settings = home;
        merged(test);
        for (int index = 0; index < COUNT; index++)
            assert_int_equal(superres_burst_enable_frame(test->burst, index, true, NULL), 0);
        const superres_rect all = {0, 0, first.width / 2, first.height / 2};
        expect_at_most(largest_difference(merged(test), first, all), 0);
    }
}

static sim_recipe small_street(void)
{
    sim_recipe recipe = street_recipe();
    recipe.frame_count = COUNT;
    recipe.sensor.width = 128;
    recipe.sensor.height = 96;
    recipe.sensor.stated_noise = 0;
    return recipe;
}

static void a_shaken_burst_in_the_wind_forgets_its_way(void **state)
{
    (void)state;
    sim_recipe recipe = small_street();
    recipe.scene.layers[recipe.scene.layer_count++] = (sim_layer){layer_leaves, .sway = 1};
    sim_shake(&recipe, 3, 7);
    walk_and_return(&recipe, 1);
}

static void so_does_a_bracket_with_bands_defects_and_a_dark_frame(void **state)
{
    (void)state;
    sim_recipe recipe = small_street();
    recipe.sensor.banding = 0.1F;
    recipe.sensor.defects = 0.001F;
    recipe.shots[1].exposure = recipe.shots[3].exposure = 3;
    recipe.shots[4].flicker = -0.999F;
    walk_and_return(&recipe, 2);
}

/* No streak is fitted for the stray frame, so nothing overwrites what lay in its place. */
static void what_a_context_held_before_leaves_no_trace(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    sim_shake(&recipe, 2, 5);
    recipe.shots[1].streak.length = 5;
    trial *test = shoot(&recipe);
    test->options.backend = SUPERRES_BACKEND_CPU;
    recipe.frame_count = 1;
    recipe.top += 170;
    memcpy(sim_frame_samples(test->shot, 3), sim_frame_samples(shoot(&recipe)->shot, 0),
           sizeof(uint16_t) * WIDTH * HEIGHT);
    const picture first = merged(test);
    expect_near(frame_report(test, 3).use, SUPERRES_FRAME_UNRELATED, 0);
    expect_at_least(frame_report(test, 1).blur, 2);

    superres_burst_destroy(test->burst);
    test->burst = NULL;
    const sr_block *idle = test->context->workspace.idle;
    assert_non_null(idle[SR_BLOCK_FINDINGS].memory);
    for (const sr_block *block = idle; block < idle + SR_BLOCK_KINDS; block++)
        if (block->memory)
            memset(block->memory, 0x7f, block->bytes); /* huge, as integers and as floats */
    expect_at_most(largest_difference(merged(test), first, inside(first)), 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(a_shaken_burst_in_the_wind_forgets_its_way),
        QUALITY_CASE(so_does_a_bracket_with_bands_defects_and_a_dark_frame),
        QUALITY_CASE(what_a_context_held_before_leaves_no_trace),
    };
    return RUN_CASES(cases, argc, argv);
}
