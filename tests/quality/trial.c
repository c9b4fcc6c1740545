#include "trial.h"

#include "bench/picture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TRIALS = 16, MAX_PICTURES = 256 };

static struct current_case {
    const char *name;
    trial *trials[MAX_TRIALS];
    float *pictures[MAX_PICTURES];
    int trial_count, picture_count, misses;
} current;

int begin_case(void **name)
{
    current = (struct current_case){.name = *name};
    return 0;
}

int end_case(void **name)
{
    (void)name;
    for (int i = 0; i < current.trial_count; i++) {
        trial *test = current.trials[i];
        superres_burst_destroy(test->burst);
        superres_frames_destroy(test->frames);
        superres_context_destroy(test->context);
        sim_burst_destroy(test->shot);
        free(test);
    }
    for (int i = 0; i < current.picture_count; i++)
        free(current.pictures[i]);
    return current.misses;
}

void expect_within(const char *what, double value, double least, double most)
{
    const bool holds = value >= least && value <= most;
    print_message("  %s %s = %.4g, wanted %.4g to %.4g\n", holds ? "     " : "WRONG", what, value,
                  least, most);
    current.misses += !holds;
}

void require(superres_status status, const superres_error *error)
{
    if (status != SUPERRES_OK)
        fail_msg("%s", error->message);
}

sim_recipe street_recipe(void)
{
    sim_recipe recipe = sim_default_recipe(scene_harbour, WIDTH, HEIGHT, FRAMES);
    recipe.left = 230;
    recipe.top = 320;
    return recipe;
}

sim_recipe nightscape_recipe(int frames)
{
    sim_recipe recipe = sim_default_recipe(scene_stars, NIGHT_SIDE, NIGHT_SIDE, frames);
    sim_hold_by_hand(&recipe, 0, 0);
    recipe.top = 280;
    recipe.lens.blur = 0.7F;
    recipe.scene.pole_x = NIGHT_SIDE;
    recipe.scene.pole_y = -200;
    recipe.scene.turn = 0.13F;
    recipe.scene.layers[recipe.scene.layer_count++] = (sim_layer){.paint = layer_ridge};
    recipe.sensor.noise_scale = 1.5e-3F;
    recipe.sensor.noise_offset = 2e-5F;
    return recipe;
}

trial *shoot(const sim_recipe *recipe)
{
    assert_true(current.trial_count < MAX_TRIALS);
    trial *test = current.trials[current.trial_count++] = calloc(1, sizeof *test);
    assert_non_null(test);
    test->recipe = *recipe;
    test->shot = sim_shoot(recipe);
    assert_non_null(test->shot);
    for (int i = 0; i < recipe->frame_count; i++)
        test->infos[i] = sim_frame_info(test->shot, i);
    test->options.size = sizeof test->options;
    superres_settings_init(&test->settings, sizeof test->settings);
    test->settings.color = SUPERRES_COLOR_CAMERA;
    test->settings.reference = 0;
    return test;
}

static void note_warning(void *user, superres_severity severity, const char *text)
{
    trial *test = user;
    const size_t used = strlen(test->warnings);
    if (severity == SUPERRES_WARNING)
        snprintf(test->warnings + used, sizeof test->warnings - used, "%s\n", text);
}

superres_frames *frames_of(trial *test)
{
    superres_error error;
    const superres_listener listener = {.user = test, .message = note_warning};
    if (!test->frames)
        require(superres_frames_create(&listener, &test->frames, &error), &error);
    for (int i = superres_frames_count(test->frames); i < test->recipe.frame_count; i++) {
        const superres_frame_info *info = &test->infos[i];
        require(superres_frames_add_memory(test->frames, info, sim_frame_samples(test->shot, i),
                                           sizeof(uint16_t) * info->width * info->channels, &error),
                &error);
    }
    return test->frames;
}

superres_burst *burst_of(trial *test)
{
    superres_error error;
    if (test->burst) {
        require(superres_burst_configure(test->burst, &test->settings, &error), &error);
        return test->burst;
    }
    const superres_listener listener = {.user = test, .message = note_warning};
    if (!test->context)
        require(superres_context_create(&test->options, &test->context, &error), &error);
    require(superres_burst_create(test->context, frames_of(test), &test->settings, &listener,
                                  &test->burst, &error),
            &error);
    return test->burst;
}

static superres_image new_image(int width, int height)
{
    assert_true(current.picture_count < MAX_PICTURES);
    superres_image image;
    superres_error error;
    require(bench_new_image(width, height, SUPERRES_RGB_FLOAT, &image, &error), &error);
    current.pictures[current.picture_count++] = image.pixels;
    return image;
}

static superres_image new_output(trial *test)
{
    int32_t width = 0, height = 0;
    superres_burst_size(burst_of(test), &width, &height);
    return new_image(width, height);
}

static void keep_for_viewing(picture image, const char *kind)
{
    const char *folder = getenv("SUPERRES_TEST_PICTURES");
    if (!folder)
        return;
    superres_image coded;
    superres_error error;
    require(bench_new_image(image.width, image.height, SUPERRES_RGB8, &coded, &error), &error);
    for (int i = 0; i < 3 * image.width * image.height; i++)
        ((uint8_t *)coded.pixels)[i] = (uint8_t)lrintf(255 * sim_encode_srgb(image.values[i]));
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s-%02d-%s.png", folder, current.name, current.picture_count,
             kind);
    const superres_status status = bench_write_png(&coded, path, false, &error);
    free(coded.pixels);
    require(status, &error);
}

static picture balance(const trial *test, superres_image image, bool camera_color, const char *kind)
{
    const picture result = {image.pixels, image.width, image.height, test->settings.scale};
    const superres_frame_info info = sim_frame_info(test->shot, 0);
    for (int i = 0; i < 3 * image.width * image.height && camera_color; i++)
        result.values[i] /= info.neutral[i % 3] * test->recipe.shots[0].exposure;
    keep_for_viewing(result, kind);
    return result;
}

picture merged(trial *test)
{
    superres_error error;
    const superres_image image = new_output(test);
    require(superres_burst_render(test->burst, 0, 0, &image, &error), &error);
    return balance(test, image, test->settings.color == SUPERRES_COLOR_CAMERA, "merged");
}

picture one_frame(trial *test)
{
    superres_error error;
    const superres_image image = new_output(test);
    require(superres_burst_render_frame(test->burst, report(test).reference, true, 0, 0, &image,
                                        &error),
            &error);
    return balance(test, image, test->settings.color == SUPERRES_COLOR_CAMERA, "one-frame");
}

picture layer(trial *test, superres_layer which, int frame)
{
    superres_error error;
    const superres_image image = new_output(test);
    require(superres_burst_inspect(test->burst, which, frame, 0, 0, &image, &error), &error);
    return (picture){image.pixels, image.width, image.height, test->settings.scale};
}

picture truth(trial *test, const sim_lens *lens)
{
    const superres_image image =
        new_image((int)lround(test->recipe.sensor.width * test->settings.scale),
                  (int)lround(test->recipe.sensor.height * test->settings.scale));
    sim_truth(test->shot, lens, &image);
    return balance(test, image, true, "truth");
}

superres_report report(trial *test)
{
    superres_error error;
    superres_report result = {.size = sizeof result};
    require(superres_burst_report(burst_of(test), &result, &error), &error);
    return result;
}

superres_frame_report frame_report(trial *test, int index)
{
    superres_error error;
    superres_frame_report result = {.size = sizeof result};
    require(superres_burst_frame_report(burst_of(test), index, &result, &error), &error);
    return result;
}
