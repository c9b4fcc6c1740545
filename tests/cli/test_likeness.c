#include "bench/simulator/simulator.h"
#include "blots.h"
#include "card/likeness.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { WIDTH = 256, HEIGHT = 192 };

static sim_color wall(float x, float y)
{
    return sim_grey(0.3f + 1e-4f * (x - y));
}

static sim_recipe view_of(sim_color (*paint)(float x, float y), float left, int frames)
{
    sim_recipe recipe = sim_default_recipe(paint, WIDTH, HEIGHT, frames);
    recipe.left += left;
    return recipe;
}

static sr_thumbnail thumbnail_of(const sim_recipe *recipe, int index)
{
    sim_burst *burst = sim_shoot(recipe);
    const superres_frame_info info = sim_frame_info(burst, index);
    sr_thumbnail thumbnail;
    sr_make_thumbnail(&info, sim_frame_samples(burst, index), &thumbnail);
    sim_burst_destroy(burst);
    return thumbnail;
}

static float likeness_of(const sim_recipe *first, const sim_recipe *second)
{
    const sr_thumbnail a = thumbnail_of(first, 0),
                       b = thumbnail_of(second, second->frame_count - 1);
    return sr_match_thumbnails(&a, &b).likeness;
}

static void a_wide_move_leaves_the_scene_alike_in_every_mosaic(void **state)
{
    (void)state;
    static const sim_mosaic mosaics[] = {SIM_GBRG, SIM_XTRANS, SIM_MONOCHROME, SIM_RGB};
    for (size_t i = 0; i < sizeof mosaics / sizeof *mosaics; i++) {
        sim_recipe recipe = view_of(scene_blots, 0, 2);
        recipe.sensor.mosaic = mosaics[i];
        recipe.shots[1] = (sim_shot){WIDTH / 10.0f, HEIGHT / -10.0f, 8, .exposure = 1};
        assert_true(likeness_of(&recipe, &recipe) >= SR_ALIKE);
    }
}

static void so_do_four_stops_that_clip_and_heavy_noise(void **state)
{
    (void)state;
    sim_recipe bracket = view_of(scene_blots, 0, 2), night = bracket;
    bracket.shots[0].exposure = 0.25f;
    bracket.shots[1].exposure = 4;
    assert_true(likeness_of(&bracket, &bracket) >= SR_ALIKE);
    night.shots[0].exposure = night.shots[1].exposure = 0.05f;
    night.sensor.noise_offset = 1e-4f;
    assert_true(likeness_of(&night, &night) >= SR_ALIKE);
}

static void other_scenes_are_not_alike(void **state)
{
    (void)state;
    const sim_recipe blots = view_of(scene_blots, 0, 1);
    const sim_recipe others[] = {view_of(scene_blots, 700, 1), view_of(wall, 0, 1)};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        assert_true(likeness_of(&blots, &others[i]) < SR_ALIKE);
}

static void frames_of_a_blank_wall_belong_together(void **state)
{
    (void)state;
    const sim_recipe recipe = view_of(wall, 0, 2);
    assert_true(likeness_of(&recipe, &recipe) >= SR_ALIKE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wide_move_leaves_the_scene_alike_in_every_mosaic),
        cmocka_unit_test(so_do_four_stops_that_clip_and_heavy_noise),
        cmocka_unit_test(other_scenes_are_not_alike),
        cmocka_unit_test(frames_of_a_blank_wall_belong_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
