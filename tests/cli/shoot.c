/* Writes a small burst for the tests of the command: shoot PREFIX [KEY=NUMBER...] gives
 * PREFIX0001.dng and so on. The keys are those of `number_of` below. */
#include "bench/simulator/simulator.h"
#include "blots.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <superres/save.h>

static char **arguments;

static double number_of(const char *key, double usual)
{
    for (char **word = arguments; *word; word++)
        if (strncmp(*word, key, strlen(key)) == 0 && (*word)[strlen(key)] == '=')
            return strtod(*word + strlen(key) + 1, NULL);
    return usual;
}

static sim_color scene_orange(float x, float y)
{
    (void)x;
    (void)y;
    return (sim_color){0.4f, 0.2f, 0.1f};
}

static sim_recipe recipe_asked_for(void)
{
    sim_recipe recipe = sim_default_recipe(
        number_of("flat", 0) != 0 ? scene_orange : scene_blots, (int)number_of("width", 128),
        (int)number_of("height", 96), (int)number_of("frames", 3));
    recipe.left = 1000 * (float)number_of("scene", 0);
    recipe.seed = (uint32_t)number_of("seed", 1);
    recipe.sensor.mosaic = (sim_mosaic)number_of("mosaic", SIM_RGGB);
    for (int i = 0; i < recipe.frame_count; i++) {
        recipe.shots[i].exposure = (float)(number_of("light", 1) * exp2(i * number_of("stops", 0)));
        if (number_of("shift", 0) != 0)
            recipe.shots[i] = (sim_shot){(float)(i * number_of("shift", 0)), .exposure = 1};
    }
    return recipe;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    arguments = argv + 2;
    const sim_recipe recipe = recipe_asked_for();
    sim_burst *burst = sim_shoot(&recipe);
    superres_error error = {SUPERRES_OK, ""};
    for (int i = 0; i < recipe.frame_count && error.status == SUPERRES_OK; i++) {
        superres_frame_info info = sim_frame_info(burst, i);
        const double time = number_of("time", -1);
        info.capture_time = time < 0 ? 0 : 1.7e9 + time + i * number_of("interval", 0.1);
        info.exposure_time = (float)number_of("seconds", 0.01) * recipe.shots[i].exposure;
        info.orientation = (int32_t)number_of("orientation", 1);
        snprintf(info.camera, sizeof info.camera, "Test Camera %g", number_of("camera", 1));
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%04d.dng", argv[1], (int)number_of("first", 1) + i);
        superres_save_frame(&info, sim_frame_samples(burst, i),
                            (size_t)info.width * info.channels * sizeof(uint16_t), path, &error);
    }
    sim_burst_destroy(burst);
    fputs(error.message, stderr);
    return error.status != SUPERRES_OK;
}
