#include "bench/catalog.h"

#include "bench/scenes/scenes.h"
#include "common/console.h"
#include "os/path.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DEFAULT_FRAMES = 12, MIN_SIDE = 64, MAX_SIDE = 16384, MAX_MEGAPIXELS = 200 };

static const unsigned char definitions[] = {
#include "datasets.inc"
};

static const bench_extent full_job = {4032, 3024, 20};

static json_t *load_definitions(void)
{
    return json_loadb((const char *)definitions, sizeof definitions, 0, NULL);
}

/* "WIDTHxHEIGHT", or megapixels of a 4:3 frame, counted as cameras do: 12 are 4032 x 3024. */
static bool parse_sides(const char *text, double *width, double *height)
{
    char *rest = NULL;
    *width = strtod(text, &rest);
    if (*rest == 'x' || *rest == 'X') {
        *height = strtod(rest + 1, &rest);
        return *rest == '\0' && *width == floor(*width) && *height == floor(*height);
    }
    const double ratio = sqrt(*width / 12);
    *width = 2 * round(full_job.width * ratio / 2);
    *height = 2 * round(full_job.height * ratio / 2);
    return *rest == '\0' || strcasecmp(rest, "MP") == 0 || strcasecmp(rest, "M") == 0;
}

superres_status bench_parse_extent(const char *size, int frames, bench_extent *extent,
                                   superres_error *error)
{
    *extent = (bench_extent){SCENE_WIDTH, SCENE_HEIGHT, DEFAULT_FRAMES};
    if (size && strcmp(size, "full") == 0) {
        *extent = full_job;
    } else if (size) {
        double width = 0, height = 0;
        if (!(parse_sides(size, &width, &height) && width >= MIN_SIDE && width <= MAX_SIDE &&
              height >= MIN_SIDE && height <= MAX_SIDE && width * height <= MAX_MEGAPIXELS * 1e6))
            return sr_refuse(error, SUPERRES_ERROR_ARGUMENT,
                             "--size takes WIDTHxHEIGHT, megapixels such as 12MP, or full, with "
                             "sides of %d to %d and at most %d megapixels; not '%s'",
                             MIN_SIDE, MAX_SIDE, MAX_MEGAPIXELS, size);
        extent->width = (int)width;
        extent->height = (int)height;
    }
    if (frames > 0)
        extent->frames = frames;
    return SUPERRES_OK;
}

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* A number that is left out is 0. */
static float number_of(const json_t *object, const char *key)
{
    return (float)json_number_value(json_object_get(object, key));
}

static float element_of(const json_t *object, const char *key, size_t index)
{
    return (float)json_number_value(json_array_get(json_object_get(object, key), index));
}

int bench_list_datasets(char names[BENCH_MAX_DATASETS][BENCH_NAME_SIZE])
{
    json_t *list = load_definitions();
    int count = 0;
    for (; (size_t)count < json_array_size(list) && count < BENCH_MAX_DATASETS; count++)
        snprintf(names[count], BENCH_NAME_SIZE, "%s", text_of(json_array_get(list, count), "name"));
    json_decref(list);
    return count;
}

static void read_sensor(const json_t *definition, sim_sensor *sensor)
{
    static const char *const mosaics[] = {"RGGB",    "GRBG",       "GBRG", "BGGR",
                                          "X-Trans", "monochrome", "RGB"};
    for (int i = SIM_RGGB; i <= SIM_RGB; i++)
        if (strcmp(text_of(definition, "mosaic"), mosaics[i]) == 0)
            sensor->mosaic = (sim_mosaic)i;
    sensor->noise_scale = number_of(definition, "noise_scale");
    sensor->noise_offset = number_of(definition, "noise_offset");
    sensor->defects = number_of(definition, "defects");
}

static void read_movers(const json_t *list, sim_scene *scene)
{
    for (size_t i = 0; i < json_array_size(list) && i < SIM_MAX_MOVERS; i++) {
        const json_t *mover = json_array_get(list, i);
        scene->movers[scene->mover_count++] = (sim_mover){
            .x = element_of(mover, "from", 0),
            .y = element_of(mover, "from", 1),
            .speed_x = element_of(mover, "speed", 0),
            .speed_y = element_of(mover, "speed", 1),
            .radius = number_of(mover, "radius"),
            .color = {element_of(mover, "color", 0), element_of(mover, "color", 1),
                      element_of(mover, "color", 2)},
            .opacity = json_object_get(mover, "opacity") ? number_of(mover, "opacity") : 1,
            .stripes = (int)number_of(mover, "stripes"),
        };
    }
}

static void read_layers(const json_t *list, sim_scene *scene)
{
    static const struct {
        const char *name;
        bool (*paint)(float x, float y, sim_color *color);
    } kinds[] = {{"branches", layer_branches},
                 {"leaves", layer_leaves},
                 {"fence", layer_fence},
                 {"ridge", layer_ridge}};
    for (size_t i = 0; i < json_array_size(list) && i < SIM_MAX_LAYERS; i++) {
        const json_t *layer = json_array_get(list, i);
        for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++)
            if (strcmp(text_of(layer, "kind"), kinds[k].name) == 0)
                scene->layers[scene->layer_count++] = (sim_layer){
                    kinds[k].paint, number_of(layer, "nearness"), number_of(layer, "sway")};
    }
}

/* Where a frame begins: a small one is centred on the focus, within the composition. */
static float frame_start(float focus, int frame_size, int composed_size)
{
    return floorf(
        fmaxf(fminf(focus - (float)frame_size / 2, (float)(composed_size - frame_size)), 0));
}

static void read_recipe(const json_t *definition, bench_extent extent, sim_recipe *recipe)
{
    const char *scene = text_of(definition, "scene");
    *recipe = sim_default_recipe(strcmp(scene, "chart") == 0   ? scene_chart
                                 : strcmp(scene, "stars") == 0 ? scene_stars
                                                               : scene_harbour,
                                 extent.width, extent.height, extent.frames);
    recipe->left = frame_start(element_of(definition, "focus", 0), extent.width, SCENE_WIDTH);
    recipe->top = frame_start(element_of(definition, "focus", 1), extent.height, SCENE_HEIGHT);
    recipe->seed = (uint32_t)number_of(definition, "seed");

    const json_t *hand = json_object_get(definition, "hand");
    sim_hold_by_hand(recipe, number_of(hand, "shift"), number_of(hand, "roll"));
    sim_step_aside(recipe, number_of(hand, "step"));
    sim_shake(recipe, element_of(hand, "shake", 0), element_of(hand, "shake", 1));
    const json_t *sky = json_object_get(definition, "sky");
    recipe->scene.turn = number_of(sky, "turn");
    recipe->scene.pole_x = element_of(sky, "pole", 0);
    recipe->scene.pole_y = element_of(sky, "pole", 1);
    read_layers(json_object_get(definition, "layers"), &recipe->scene);
    const json_t *lens = json_object_get(definition, "lens");
    recipe->lens = (sim_lens){number_of(lens, "blur"), number_of(lens, "distortion"),
                              number_of(lens, "fringe")};
    read_sensor(json_object_get(definition, "sensor"), &recipe->sensor);
    read_movers(json_object_get(definition, "movers"), &recipe->scene);
    const size_t steps = json_array_size(json_object_get(definition, "exposures"));
    for (int i = 0; i < extent.frames && steps > 0; i++)
        recipe->shots[i].exposure = element_of(definition, "exposures", i % steps);
}

static superres_status aim_at_photograph(const char *path, sim_recipe *recipe,
                                         superres_error *error)
{
    sim_photograph *photograph = &recipe->scene.photograph;
    const superres_status status = sim_read_photograph(path, photograph, error);
    if (status != SUPERRES_OK)
        return status;
    recipe->left =
        floorf(((float)photograph->width / photograph->density - (float)recipe->sensor.width) / 2);
    recipe->top = floorf(
        ((float)photograph->height / photograph->density - (float)recipe->sensor.height) / 2);
    return SUPERRES_OK;
}

superres_status bench_find_recipe(const char *name, bench_extent extent, sim_recipe *recipe,
                                  superres_error *error)
{
    json_t *list = load_definitions();
    if (!list)
        return sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory for the built-in datasets");
    char known[BENCH_MAX_DATASETS * (BENCH_NAME_SIZE + 2)] = "";
    bool found = false;
    const char *photograph = NULL;
    for (size_t i = 0; i < json_array_size(list) && !found; i++) {
        const json_t *definition = json_array_get(list, i);
        const char *own = text_of(definition, "name");
        const size_t used = strlen(known), length = strlen(own);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", own);
        found = strncmp(own, name, length) == 0 && (name[length] == '\0' || name[length] == ':');
        if (found) {
            read_recipe(definition, extent, recipe);
            photograph = name[length] ? name + length + 1 : NULL;
        }
    }
    if (!found && sr_path_exists(name) && !sr_path_is_folder(name)) {
        read_recipe(json_array_get(list, 0), extent, recipe);
        photograph = name;
    }
    json_decref(list);
    if (photograph)
        return aim_at_photograph(photograph, recipe, error);
    if (!found)
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT, "there is no dataset '%s'; there are %s",
                         name, known);
    return SUPERRES_OK;
}
