/* Shoots a burst of pictures that the trainer has composed. */
#include <math.h>
#include <string.h>

#include "training/lessons.h"

/* Painters take no arguments of their own. */
static lesson_setup setup;
static const sim_color *layer_pictures;
static const uint8_t *layer_covers;
static sim_burst *burst;

static int scene_side(int density)
{
    return density * (setup.side + 2 * setup.margin);
}

/* In pictures that lie one after the other, each of which repeats without end. */
static size_t point_at(int picture, float x, float y, int density)
{
    const int side = scene_side(density), far = 64 * side;
    const int column = ((int)floorf(x * (float)density) + far) % side;
    const int row = ((int)floorf(y * (float)density) + far) % side;
    return ((size_t)picture * side + row) * side + column;
}

#define PAINTER(layer)                                                                             \
    static bool paint_##layer(float x, float y, sim_color *color)                                  \
    {                                                                                              \
        *color = layer_pictures[point_at((layer) + 1, x, y, setup.density)];                       \
        return layer_covers[point_at(layer, x, y, LESSON_COVER_DENSITY)];                          \
    }
PAINTER(0)
PAINTER(1)
PAINTER(2)

static int shot_taken(int order)
{
    return order < setup.earlier ? order + 1 : order == setup.earlier ? 0 : order;
}

static sim_scene scene_of(sim_color *pictures)
{
    const int side = scene_side(setup.density);
    sim_scene scene = {.photograph = {pictures, side, side, (float)setup.density},
                       .turn = setup.turn,
                       .pole_x = setup.pole[0],
                       .pole_y = setup.pole[1],
                       .layer_count = setup.layers,
                       .layers = {{.paint = paint_0}, {.paint = paint_1}, {.paint = paint_2}}};
    for (int n = 0; n < setup.layers; n++) {
        scene.layers[n].nearness = setup.nearness[n];
        scene.layers[n].sway = setup.sway[n];
    }
    return scene;
}

bool lesson_shoot(const lesson_setup *given, sim_color *pictures, const uint8_t *covers,
                  const sim_shot *shots, uint16_t *samples, float *truth)
{
    setup = *given;
    layer_pictures = pictures;
    layer_covers = covers;
    const size_t side = (size_t)scene_side(setup.density);
    for (size_t n = 0; n < side * side * (setup.layers + 1); n++) {
        pictures[n].red /= sim_neutral[0];
        pictures[n].blue /= sim_neutral[2];
    }
    sim_recipe recipe = {.scene = scene_of(pictures),
                         .left = (float)setup.margin,
                         .top = (float)setup.margin,
                         .lens = {setup.blur, setup.distortion, setup.fringe},
                         .sensor = {setup.side, setup.side, (sim_mosaic)setup.mosaic,
                                    setup.noise_scale, setup.noise_offset, setup.stated_noise,
                                    .defects = setup.defects},
                         .seed = (uint32_t)setup.seed,
                         .frame_count = setup.frames};
    memcpy(recipe.shots, shots, setup.frames * sizeof *shots);
    sim_burst_destroy(burst);
    burst = sim_shoot(&recipe);
    if (!burst)
        return false;
    const size_t count = (size_t)setup.side * setup.side * sim_frame_info(burst, 0).channels;
    for (int order = 0; order < setup.frames; order++)
        memcpy(samples + order * count, sim_frame_samples(burst, shot_taken(order)),
               count * sizeof *samples);
    recipe.lens.blur = setup.true_blur;
    sim_truth(burst, &recipe.lens,
              &(superres_image){truth, sizeof(sim_color) * 2 * setup.side, 2 * setup.side,
                                2 * setup.side, SUPERRES_RGB_FLOAT});
    return true;
}

superres_status lesson_add_frames(superres_frames *frames)
{
    superres_status status = SUPERRES_OK;
    for (int order = 0; order < setup.frames && status == SUPERRES_OK; order++) {
        superres_frame_info info = sim_frame_info(burst, shot_taken(order));
        memcpy(info.neutral, setup.neutral, sizeof info.neutral);
        status =
            superres_frames_add_memory(frames, &info, sim_frame_samples(burst, shot_taken(order)),
                                       sizeof(uint16_t) * info.width * info.channels, NULL);
    }
    return status;
}
