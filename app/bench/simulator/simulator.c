#include "bench/simulator/simulator.h"

#include "bench/simulator/plate.h"
#include "bench/simulator/projection.h"
#include "bench/simulator/random.h"
#include "os/parallel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct sim_burst {
    sim_recipe recipe;
    sim_plate plates[1 + SIM_MAX_LAYERS]; /* the backdrop, then the layers */
    uint16_t *samples;
};

enum { MAX_STREAK_POINTS = 48 };

typedef struct {
    const sim_plate *plates;
    sim_projection view;
    sim_filter across, down;
    int point_count;
    float points[MAX_STREAK_POINTS][2]; /* the streak, as offsets at equal times */
} optics;

/* Independent streams of random numbers. */
enum { POSES, DEFECTS, BANDING, NOISE, STEPS, STREAKS };

const float sim_neutral[3] = {0.52F, 1, 0.66F};

static uint64_t stream(const sim_recipe *recipe, int purpose)
{
    return sim_key(recipe->seed, purpose);
}

sim_recipe sim_default_recipe(sim_color (*paint)(float x, float y), int width, int height,
                              int frame_count)
{
    sim_recipe recipe = {
        .scene.paint = paint,
        .lens.blur = 0.25F,
        .sensor = {width, height, SIM_RGGB, 1.5e-4F, 2e-6F, .stated_noise = 1},
        .frame_count = frame_count,
    };
    for (int i = 0; i < SIM_MAX_FRAMES; i++)
        recipe.shots[i].exposure = 1;
    sim_hold_by_hand(&recipe, 3, 0.1F);
    return recipe;
}

void sim_hold_by_hand(sim_recipe *recipe, float shift, float roll)
{
    for (int i = 1; i < SIM_MAX_FRAMES; i++) {
        const uint64_t pose = sim_key(stream(recipe, POSES), i);
        recipe->shots[i].shift_x = shift * sim_normal(pose, 0);
        recipe->shots[i].shift_y = shift * sim_normal(pose, 1);
        recipe->shots[i].roll = roll * sim_normal(pose, 2);
    }
}

void sim_step_aside(sim_recipe *recipe, float step)
{
    for (int i = 1; i < SIM_MAX_FRAMES; i++) {
        const uint64_t pose = sim_key(stream(recipe, STEPS), i);
        recipe->shots[i].step_x = step * sim_normal(pose, 0);
        recipe->shots[i].step_y = step * sim_normal(pose, 1);
    }
}

void sim_shake(sim_recipe *recipe, float shortest, float longest)
{
    for (int i = 0; i < SIM_MAX_FRAMES; i++) {
        const uint64_t path = sim_key(stream(recipe, STREAKS), i);
        recipe->shots[i].streak =
            (sim_streak){shortest + (longest - shortest) * sim_uniform(path, 0),
                         360 * sim_uniform(path, 1), 180 * sim_uniform(path, 2)};
    }
}

static void trace_streak(const sim_streak *streak, optics *camera)
{
    const int count = (int)fminf(1 + ceilf(1.5F * streak->length), MAX_STREAK_POINTS);
    float place[2] = {0}, mean[2] = {0};
    for (int i = 0; i < count; i++) {
        const float along = (float)(i + 1) / (float)count - 0.5F;
        const float angle = (streak->direction + streak->bend * along) * (float)M_PI / 180;
        for (int axis = 0; axis < 2; axis++) {
            camera->points[i][axis] = place[axis];
            mean[axis] += place[axis] / (float)count;
            place[axis] += (axis ? sinf(angle) : cosf(angle)) * streak->length / (float)count;
        }
    }
    for (int i = 0; i < count; i++)
        for (int axis = 0; axis < 2; axis++)
            camera->points[i][axis] -= mean[axis];
    camera->point_count = count;
}

static float read_plate(const optics *camera, int plate, int channel, sim_point place)
{
    return sim_plate_read(&camera->plates[plate], channel, &camera->across, &camera->down, place.x,
                          place.y);
}

static float steady_light_at(const optics *camera, int channel, sim_point pixel)
{
    float light = 0, open = 1;
    for (int plate = camera->view.scene->layer_count; plate >= 0 && open > 1e-5F; plate--) {
        const sim_point place = sim_project(&camera->view, plate, channel, pixel);
        const float cover = plate ? read_plate(camera, plate, SIM_COVER, place) : 1;
        if (cover > 0)
            light += open * read_plate(camera, plate, channel, place);
        open *= 1 - cover;
    }
    return light;
}

static float light_at(const optics *camera, int channel, double x, double y)
{
    float sum = 0;
    for (int i = 0; i < camera->point_count; i++)
        sum += steady_light_at(camera, channel,
                               (sim_point){x - camera->points[i][0], y - camera->points[i][1]});
    return sum / (float)camera->point_count;
}

/* All that any frame sees of a plate, judged by a coarse grid of points in each. */
static sim_box field_of_view(const sim_recipe *recipe, int plate)
{
    enum { GRID = 8 };
    const sim_sensor *sensor = &recipe->sensor;
    sim_box seen = {recipe->left, recipe->top, recipe->left + (float)sensor->width,
                    recipe->top + (float)sensor->height};
    float streak = 0;
    for (int i = 0; i < recipe->frame_count; i++) {
        const sim_projection view = sim_projection_of(recipe, &recipe->lens, i, i);
        streak = fmaxf(streak, recipe->shots[i].streak.length);
        for (int row = 0; row <= GRID; row++)
            for (int column = 0; column <= GRID; column++) {
                const sim_point pixel = {(double)sensor->width * column / GRID,
                                         (double)sensor->height * row / GRID};
                const sim_point at = sim_project(&view, plate, SUPERRES_GREEN, pixel);
                seen = (sim_box){fminf(seen.left, (float)at.x), fminf(seen.top, (float)at.y),
                                 fmaxf(seen.right, (float)at.x), fmaxf(seen.bottom, (float)at.y)};
            }
    }
    const float sway = plate ? recipe->scene.layers[plate - 1].sway : 0;
    const float spare = 2 * (fabsf(recipe->lens.fringe) + sway + 1) + streak;
    return (sim_box){seen.left - spare, seen.top - spare, seen.right + spare, seen.bottom + spare};
}

static float neutral_of(const sim_sensor *sensor, int channel)
{
    return sensor->mosaic == SIM_MONOCHROME ? 1 : sim_neutral[channel];
}

static void describe_mosaic(sim_mosaic mosaic, superres_frame_info *info)
{
    static const char *const patterns[] = {
        [SIM_RGGB] = "RGGB",
        [SIM_GRBG] = "GRBG",
        [SIM_GBRG] = "GBRG",
        [SIM_BGGR] = "BGGR",
        [SIM_XTRANS] = "GGRGGBGGBGGRBRGRBGGGBGGRGGRGGBRBGBRG",
        [SIM_MONOCHROME] = "",
        [SIM_RGB] = "",
        [SIM_QUAD_BAYER] = "RRGGRRGGGGBBGGBB",
    };
    const char *pattern = patterns[mosaic];
    info->channels = mosaic == SIM_RGB ? 3 : 1;
    info->pattern_width = info->pattern_height = (int32_t)sqrt((double)strlen(pattern));
    for (int i = 0; pattern[i]; i++)
        info->pattern[i] = pattern[i] == 'R'   ? SUPERRES_RED
                           : pattern[i] == 'G' ? SUPERRES_GREEN
                                               : SUPERRES_BLUE;
}

superres_frame_info sim_frame_info(const sim_burst *burst, int index)
{
    static const float xyz_to_srgb[9] = {3.2406F, -1.5372F, -0.4986F, -0.9689F, 1.8758F,
                                         0.0415F, 0.0557F,  -0.2040F, 1.0570F};
    const sim_sensor *sensor = &burst->recipe.sensor;
    superres_frame_info info = {.size = sizeof info,
                                .width = sensor->width,
                                .height = sensor->height,
                                .black = SIM_BLACK,
                                .white = SIM_WHITE,
                                .exposure_time = burst->recipe.shots[index].exposure / 250,
                                .f_number = 4,
                                .iso = 200,
                                .orientation = 1,
                                .camera = "superres simulator"};
    describe_mosaic(sensor->mosaic, &info);
    for (int c = 0; c < 3; c++) {
        info.noise_scale[c] = sensor->noise_scale * sensor->stated_noise;
        info.noise_offset[c] = sensor->noise_offset * sensor->stated_noise;
        info.neutral[c] = neutral_of(sensor, c);
    }
    for (int i = 0; i < 9; i++)
        info.xyz_to_camera[i] = xyz_to_srgb[i] * info.neutral[i / 3];
    return info;
}

static size_t samples_per_frame(const sim_sensor *sensor)
{
    return (size_t)sensor->width * sensor->height * (sensor->mosaic == SIM_RGB ? 3 : 1);
}

uint16_t *sim_frame_samples(const sim_burst *burst, int index)
{
    return burst->samples + samples_per_frame(&burst->recipe.sensor) * index;
}

typedef struct {
    const sim_burst *burst;
    int index;
    superres_frame_info info;
    optics camera;
} exposure;

/* What the sensor reports for `signal` at the `site`th sample of a frame. */
static uint16_t read_out(const sim_recipe *recipe, uint64_t noise, int64_t site, float signal)
{
    const sim_sensor *sensor = &recipe->sensor;
    const float lot = sensor->defects > 0 ? sim_uniform(stream(recipe, DEFECTS), site) : 1;
    if (lot < sensor->defects) {
        const int kind = (int)(3 * lot / sensor->defects);
        signal = kind == 0 ? signal + 0.3F : kind == 1 ? 2 : 0;
    }
    const float variance = sensor->noise_scale * (signal > 0 ? signal : 0) + sensor->noise_offset;
    const float value = signal + sqrtf(variance) * sim_normal(noise, site);
    const float count = SIM_BLACK + value * (SIM_WHITE - SIM_BLACK) + 0.5F;
    return (uint16_t)(count < 0 ? 0 : count > SIM_WHITE ? SIM_WHITE : count);
}

static float gain_of_row(const sim_recipe *recipe, int index, int y)
{
    const double rows_per_stripe = 90, phase = sim_uniform(stream(recipe, BANDING), index);
    const float stripe = (float)sin(2 * M_PI * (y / rows_per_stripe + phase));
    const sim_shot *shot = &recipe->shots[index];
    return shot->exposure * (1 + shot->flicker) * (1 + recipe->sensor.banding * stripe);
}

static void expose_row(void *user, int y)
{
    const exposure *frame = user;
    const sim_recipe *recipe = &frame->burst->recipe;
    const superres_frame_info *info = &frame->info;
    const uint64_t noise = sim_key(stream(recipe, NOISE), frame->index);
    const float gain = gain_of_row(recipe, frame->index, y);
    const int period = info->pattern_width;
    uint16_t *samples = sim_frame_samples(frame->burst, frame->index);
    int64_t site = (int64_t)y * info->width * info->channels;
    for (int x = 0; x < info->width; x++)
        for (int c = 0; c < info->channels; c++, site++) {
            const int channel = period ? info->pattern[y % period * period + x % period]
                                : info->channels == 3 ? c
                                                      : SUPERRES_GREEN;
            const float light = light_at(&frame->camera, channel, x + 0.5, y + 0.5);
            samples[site] = read_out(recipe, noise, site, light * info->neutral[channel] * gain);
        }
}

static void expose(sim_burst *burst, int index)
{
    const sim_recipe *recipe = &burst->recipe;
    const sim_shot *shot = &recipe->shots[index];
    exposure frame = {burst, index, sim_frame_info(burst, index), {.plates = burst->plates}};
    frame.camera.view = sim_projection_of(recipe, &recipe->lens, index, index);
    trace_streak(&shot->streak, &frame.camera);
    sim_filter_init(&frame.camera.across, burst->plates, recipe->lens.blur, hypotf(1, shot->smear));
    sim_filter_init(&frame.camera.down, burst->plates, recipe->lens.blur, 1);
    sim_plate_set_time(burst->plates, index);
    sr_parallel_for(recipe->sensor.height, expose_row, &frame);
}

sim_burst *sim_shoot(const sim_recipe *recipe)
{
    sim_burst *burst = calloc(1, sizeof *burst);
    if (!burst)
        return NULL;
    burst->recipe = *recipe;
    burst->samples =
        malloc(samples_per_frame(&recipe->sensor) * recipe->frame_count * sizeof(uint16_t));
    /* The plate's cells must be no wider than twice the lens's blur, nor than a photograph's. */
    const int density = recipe->lens.blur < 0.25F || recipe->scene.photograph.density > 2 ? 4 : 2;
    const sim_scene *scene = &burst->recipe.scene;
    bool made = burst->samples;
    for (int plate = 0; plate <= scene->layer_count && made; plate++)
        made =
            sim_plate_init(&burst->plates[plate], scene, plate ? &scene->layers[plate - 1] : NULL,
                           field_of_view(recipe, plate), density);
    if (!made) {
        sim_burst_destroy(burst);
        return NULL;
    }
    for (int i = 0; i < recipe->frame_count; i++)
        expose(burst, i);
    sim_plate_set_time(burst->plates, 0);
    return burst;
}

void sim_burst_destroy(sim_burst *burst)
{
    if (!burst)
        return;
    for (int plate = 0; plate <= SIM_MAX_LAYERS; plate++)
        sim_plate_release(&burst->plates[plate]);
    free(burst->samples);
    free(burst);
}

superres_status sim_add_frames(const sim_burst *burst, superres_frames *frames,
                               superres_error *error)
{
    superres_status status = SUPERRES_OK;
    for (int i = 0; i < burst->recipe.frame_count && status == SUPERRES_OK; i++) {
        const superres_frame_info info = sim_frame_info(burst, i);
        const size_t stride = sizeof(uint16_t) * info.width * info.channels;
        status =
            superres_frames_add_memory(frames, &info, sim_frame_samples(burst, i), stride, error);
    }
    return status;
}

static int plate_seen_at(const sim_burst *burst, const sim_projection *view, sim_point pixel)
{
    int plate = view->scene->layer_count;
    for (sim_color color; plate > 0; plate--) {
        const sim_point place = sim_project(view, plate, SUPERRES_GREEN, pixel);
        if (burst->plates[plate].layer->paint((float)place.x, (float)place.y, &color))
            break;
    }
    return plate;
}

void sim_true_flow(const sim_burst *burst, int index, double x, double y, double flow[2])
{
    const sim_projection first = sim_projection_of(&burst->recipe, &burst->recipe.lens, 0, 0);
    const sim_projection other =
        sim_projection_of(&burst->recipe, &burst->recipe.lens, index, index);
    const int plate = plate_seen_at(burst, &first, (sim_point){x, y});
    const sim_point goal = sim_project(&first, plate, SUPERRES_GREEN, (sim_point){x, y});
    /* Projections are close to shifts, so each step leaves a small share of the miss. */
    flow[0] = flow[1] = 0;
    for (int step = 0; step < 16; step++) {
        const sim_point seen =
            sim_project(&other, plate, SUPERRES_GREEN, (sim_point){x + flow[0], y + flow[1]});
        flow[0] += goal.x - seen.x;
        flow[1] += goal.y - seen.y;
    }
}

float sim_encode_srgb(float linear)
{
    if (linear > 0.0031308F)
        return linear < 1 ? 1.055F * powf(linear, 1 / 2.4F) - 0.055F : 1;
    return linear > 0 ? 12.92F * linear : 0;
}

typedef struct {
    const sim_recipe *recipe;
    const superres_image *image;
    optics camera;
    float exposure;
} drawing;

static void draw_truth_row(void *user, int y)
{
    const drawing *truth = user;
    const superres_image *image = truth->image;
    const sim_sensor *sensor = &truth->recipe->sensor;
    const double step_x = (double)sensor->width / image->width;
    const double step_y = (double)sensor->height / image->height;
    void *row = (char *)image->pixels + y * image->stride;
    for (int x = 0; x < image->width; x++)
        for (int c = 0; c < 3; c++) {
            const int channel = sensor->mosaic == SIM_MONOCHROME ? SUPERRES_GREEN : c;
            const float light = truth->exposure * light_at(&truth->camera, channel,
                                                           (x + 0.5) * step_x, (y + 0.5) * step_y);
            if (image->format == SUPERRES_RGB_FLOAT)
                ((float *)row)[3 * x + c] = light * neutral_of(sensor, c);
            else
                ((uint8_t *)row)[3 * x + c] = (uint8_t)lrintf(255 * sim_encode_srgb(light));
        }
}

static void draw_truth(const sim_burst *burst, const sim_lens *lens, int index, int time,
                       const superres_image *image)
{
    const sim_recipe *recipe = &burst->recipe;
    drawing truth = {
        recipe, image, {.plates = burst->plates, .point_count = 1}, recipe->shots[index].exposure};
    truth.camera.view = sim_projection_of(recipe, lens, index, time);
    sim_filter_init(&truth.camera.across, burst->plates, lens->blur,
                    (float)recipe->sensor.width / (float)image->width);
    truth.camera.down = truth.camera.across;
    sr_parallel_for(image->height, draw_truth_row, &truth);
}

void sim_truth(const sim_burst *burst, const sim_lens *lens, const superres_image *image)
{
    draw_truth(burst, lens ? lens : &burst->recipe.lens, 0, 0, image);
}

void sim_truth_at(sim_burst *burst, int index, int time, const superres_image *image)
{
    sim_plate_set_time(burst->plates, time);
    draw_truth(burst, &burst->recipe.lens, index, time, image);
    sim_plate_set_time(burst->plates, 0);
}
