/* Whole merges through the public API: the tested back end against the baseline CPU. */
#include "rig.h"

#include "backend/host_fft.h"
#include "bench/scenes/scenes.h"
#include "bench/simulator/simulator.h"

enum { FRAME_WIDTH = 139, FRAME_HEIGHT = 97, FRAMES = 4 };

/* In dB. Rounding moves a few samples to the next cell, so the pictures are not equal. */
static const double LEAST_PSNR = 55, LEAST_LAYER_PSNR = 35;

typedef enum { DAYLIGHT, NIGHT, NO_NOISE, ALL_BLACK, ALL_WHITE, BRACKET } lighting;

/* All zero is the ordinary merge. */
typedef struct {
    const char *name;
    sim_mosaic mosaic;
    lighting light;
    int width, frames, orientation;
    superres_mode mode;
    superres_color color;
    superres_format format;
    int quality_step; /* from normal */
    double scale;
    uint64_t memory_limit;
    bool with_layers, is_windy;
} variant;

static const variant VARIANTS[] = {
    {"an ordinary burst and its layers", .with_layers = true},
    {"the mean, fast, at scale 1", SIM_GRBG, .mode = SUPERRES_MODE_MEAN, .quality_step = -1,
     .scale = 1, .format = SUPERRES_RGB8},
    {"the maximum", SIM_RGGB, .mode = SUPERRES_MODE_MAX},
    {"the median, turned, at scale 1.37", SIM_GBRG, .mode = SUPERRES_MODE_MEDIAN, .scale = 1.37,
     .orientation = 6, .format = SUPERRES_RGBA8},
    {"the best quality at scale 4", SIM_BGGR, .quality_step = 1, .scale = 4,
     .color = SUPERRES_COLOR_PROPHOTO},
    {"X-Trans", SIM_XTRANS, .color = SUPERRES_COLOR_LINEAR, .format = SUPERRES_RGB_FLOAT},
    {"three channels", SIM_RGB, .color = SUPERRES_COLOR_CAMERA},
    {"monochrome", SIM_MONOCHROME, .orientation = 3},
    {"wider than the baseline's tiles and strips", .width = SR_TILE_W + 35},
    {"wind up to an edge between two nodes", .is_windy = true},
    {"one frame", .frames = 1},
    {"more frames than a batch", .frames = SR_BATCH + 3},
    {"a small memory limit", .memory_limit = 72000000},
    {"night", .light = NIGHT},
    {"no noise", .light = NO_NOISE},
    {"a bracket", .light = BRACKET},
    {"all black", .light = ALL_BLACK, .format = SUPERRES_RGB_FLOAT},
    {"all white", .light = ALL_WHITE, .format = SUPERRES_RGB_FLOAT}};

static sim_burst *shoot(const variant *v, int count)
{
    const int width = v->width ? v->width : FRAME_WIDTH;
    sim_recipe recipe = sim_default_recipe(scene_harbour, width, FRAME_HEIGHT, count);
    recipe.sensor.mosaic = v->mosaic;
    if (v->is_windy)
        recipe.scene.layers[recipe.scene.layer_count++] = (sim_layer){layer_leaves, .sway = 2};
    if (v->light == NO_NOISE)
        recipe.sensor.noise_scale = recipe.sensor.noise_offset = 0;
    if (v->light == NIGHT) {
        recipe.sensor.noise_scale = 0.004f;
        recipe.sensor.noise_offset = 4e-5f;
    }
    EACH (frame, v->light == BRACKET ? count : 0)
        recipe.shots[frame].exposure = exp2f((float)frame);
    sim_burst *shot = sim_shoot(&recipe);
    assert_non_null(shot);
    EACH (frame, v->light == ALL_BLACK || v->light == ALL_WHITE ? count : 0)
        EACH (n, width * FRAME_HEIGHT)
            sim_frame_samples(shot, frame)[n] = v->light == ALL_WHITE ? UINT16_MAX : 0;
    return shot;
}

static superres_error error;

static void require(superres_status status)
{
    if (status != SUPERRES_OK)
        fail_msg("%s", error.message);
}

static superres_frames *frames_of(const variant *v, const sim_burst *shot, int count)
{
    superres_frames *frames;
    require(superres_frames_create(NULL, &frames, &error));
    EACH (frame, count) {
        superres_frame_info info = sim_frame_info(shot, frame);
        info.orientation = v->orientation;
        require(superres_frames_add_memory(frames, &info, sim_frame_samples(shot, frame),
                                           sizeof(uint16_t) * info.width * info.channels, &error));
    }
    return frames;
}

static superres_burst *open_burst(const variant *v, superres_context *context,
                                  superres_frames *frames)
{
    superres_settings settings;
    superres_settings_init(&settings, sizeof settings);
    settings.reference = 0;
    settings.mode = v->mode;
    settings.color = v->color;
    settings.quality = (superres_quality)(SUPERRES_QUALITY_NORMAL + v->quality_step);
    settings.scale = v->scale > 0 ? v->scale : settings.scale;
    superres_burst *burst;
    require(superres_burst_create(context, frames, &settings, NULL, &burst, &error));
    return burst;
}

static double value_at(const superres_image *image, size_t n)
{
    if (image->format == SUPERRES_RGB_FLOAT)
        return ((const float *)image->pixels)[n];
    if (image->format == SUPERRES_RGB16)
        return ((const uint16_t *)image->pixels)[n] / 65535.0;
    return ((const uint8_t *)image->pixels)[n] / 255.0;
}

enum { THE_MERGE = -2, ONE_FRAME = -1 };

/* `subject` is one of the above, or a layer. The peak is white, or the largest value above it. */
static double psnr_between(superres_burst *const bursts[2], int subject, superres_format format)
{
    superres_image images[2];
    EACH (k, 2) {
        superres_image *image = &images[k];
        superres_burst_size(bursts[k], &image->width, &image->height);
        image->format = format;
        image->stride = superres_pixel_size(format) * image->width;
        image->pixels = test_calloc(image->height, image->stride);
        if (subject == THE_MERGE)
            require(superres_burst_render(bursts[k], 0, 0, image, &error));
        else if (subject == ONE_FRAME)
            require(superres_burst_render_frame(bursts[k], 1, true, 0, 0, image, &error));
        else
            require(
                superres_burst_inspect(bursts[k], (superres_layer)subject, 1, 0, 0, image, &error));
    }
    const size_t count =
        (size_t)images->width * images->height * (format == SUPERRES_RGBA8 ? 4 : 3);
    double squares = 0, peak = 1;
    for (size_t n = 0; n < count; n++) {
        squares += pow(value_at(&images[0], n) - value_at(&images[1], n), 2);
        peak = fmax(peak, value_at(&images[0], n));
    }
    EACH (k, 2)
        test_free(images[k].pixels);
    const double psnr = 10 * log10(peak * peak * (double)count / squares);
    print_message("%.1f dB\n", psnr);
    return psnr;
}

static void agrees_with_the_baseline(void **state)
{
    const variant *v = *state;
    const int count = v->frames ? v->frames : FRAMES;
    sim_burst *shot = shoot(v, count);
    superres_frames *frames = frames_of(v, shot, count);
    superres_context_options options[2] = {BASELINE_OPTIONS, tested_options};
    options[1].memory_limit = v->memory_limit;
    if (v->memory_limit && options[1].backend != SUPERRES_BACKEND_CPU)
        options[1].memory_limit += SR_FFT_PART_BYTES; /* which a GPU keeps back */
    superres_context *contexts[2];
    superres_burst *bursts[2];
    EACH (k, 2) {
        require(superres_context_create(&options[k], &contexts[k], &error));
        bursts[k] = open_burst(v, contexts[k], frames);
    }
    narrow_pieces(contexts[1]);
    bool agrees = psnr_between(bursts, THE_MERGE, v->format) >= LEAST_PSNR;
    if (v->with_layers) {
        agrees &= psnr_between(bursts, ONE_FRAME, v->format) >= LEAST_PSNR;
        EACH (layer, SUPERRES_LAYER_CLIPPING + 1)
            agrees &= psnr_between(bursts, layer, SUPERRES_RGB_FLOAT) >= LEAST_LAYER_PSNR;
    }
    EACH (k, 2) {
        superres_burst_destroy(bursts[k]);
        superres_context_destroy(contexts[k]);
    }
    superres_frames_destroy(frames);
    sim_burst_destroy(shot);
    assert_true(agrees);
}

int test_merges(void)
{
    struct CMUnitTest merges[COUNT_OF(VARIANTS)];
    EACH (n, COUNT_OF(VARIANTS))
        merges[n] = (struct CMUnitTest){.name = VARIANTS[n].name,
                                        .test_func = agrees_with_the_baseline,
                                        .initial_state = (void *)&VARIANTS[n]};
    return cmocka_run_group_tests(merges, NULL, NULL);
}
