#include "bench/results.h"

#include "common/console.h"
#include "os/memory.h"
#include "os/system.h"
#include "os/thread.h"

#include <math.h>
#include <string.h>

enum { FORMAT_VERSION = 1 };

json_t *bench_new_document(void)
{
    const sr_system_name system = sr_name_system();
    json_t *document = sr_json_document(FORMAT_VERSION);
    json_t *rest =
        json_pack("{s{so so si sI s{}} s[]}", "machine", "system", sr_json_text(system.name),
                  "architecture", sr_json_text(system.architecture), "cores", sr_core_count(),
                  "memory_bytes", (json_int_t)sr_host_memory_installed(), "backends", "results");
    if (json_object_update_new(document, rest) == 0)
        return document;
    json_decref(document);
    return NULL;
}

/* Collects whether any member of an object could not be set. */
typedef struct {
    json_t *object;
    bool failed;
} builder;

static void put(builder *entry, const char *key, json_t *value)
{
    entry->failed |= json_object_set_new(entry->object, key, value) != 0;
}

static void put_by_method(builder *entry, const char *measure,
                          const double values[BENCH_METHOD_COUNT])
{
    static const char *const endings[BENCH_METHOD_COUNT] = {"", "_one_frame", "_mean"};
    for (int i = 0; i < BENCH_METHOD_COUNT; i++) {
        char key[64];
        snprintf(key, sizeof key, "%s%s", measure, endings[i]);
        put(entry, key, sr_json_number(values[i]));
    }
}

static void put_job(builder *entry, const bench_result *result)
{
    static const char *const qualities[] = {"fast", "normal", "best"};
    put(entry, "dataset", sr_json_text(result->name));
    put(entry, "backend", json_string(sr_backend_names[result->device.backend]));
    put(entry, "frames", json_integer(result->dataset->frame_count));
    put(entry, "width", json_integer(result->dataset->infos->width));
    put(entry, "height", json_integer(result->dataset->infos->height));
    put(entry, "output_width", json_integer(result->times.output_width));
    put(entry, "output_height", json_integer(result->times.output_height));
    put(entry, "scale", sr_json_number(result->settings->scale));
    put(entry, "quality", json_string(qualities[result->settings->quality]));
}

static void put_scores(builder *entry, const bench_scores *scores)
{
    put(entry, "scored_scale", sr_json_number(scores->scale));
    put_by_method(entry, "psnr", scores->psnr);
    put(entry, "psnr_automatic", sr_json_number(scores->automatic_psnr));
    put_by_method(entry, "ssim", scores->ssim);
    put_by_method(entry, "line_pairs", scores->line_pairs);
    put(entry, "left_out_frame",
        scores->left_out_frame < 0 ? json_null() : json_integer(scores->left_out_frame));
    put_by_method(entry, "left_out_edges", scores->left_out.edges);
    put_by_method(entry, "left_out_flat", scores->left_out.flat);
}

static json_t *series_json(const bench_series *series)
{
    return json_pack("{sf sf sf}", "median", series->median, "min", series->least, "max",
                     series->most);
}

static json_t *stages_json(const superres_costs *costs, double bandwidth)
{
    json_t *list = json_array();
    for (int i = 0; i < costs->stage_count; i++) {
        const superres_stage_cost *stage = &costs->stages[i];
        const double floor_ms = 1000 * (double)stage->bytes / bandwidth;
        if (json_array_append_new(list,
                                  json_pack("{ss so sI so so}", "name", stage->name, "ms",
                                            sr_json_number(stage->milliseconds), "bytes",
                                            (json_int_t)stage->bytes, "floor_ms",
                                            sr_json_number(floor_ms), "bandwidth_share",
                                            sr_json_number(floor_ms / stage->milliseconds))) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static void put_times(builder *entry, const bench_result *result)
{
    const bench_times *times = &result->times;
    const bench_series *main_series = times->has_pinned ? &times->pinned : &times->ordinary;
    const superres_frame_info *info = result->dataset->infos;
    const double megapixels = 1e-6 * info->width * info->height * result->dataset->frame_count;
    put(entry, "total_ms", sr_json_number(main_series->median));
    put(entry, "first_ms", sr_json_number(times->first_ms));
    put(entry, "repeats", json_integer(times->repeats));
    put(entry, "ordinary_ms", series_json(&times->ordinary));
    put(entry, "pinned_ms", times->has_pinned ? series_json(&times->pinned) : json_null());
    put(entry, "megapixels_per_second", sr_json_number(1000 * megapixels / main_series->median));
    put(entry, "peak_device_bytes", json_integer((json_int_t)main_series->costs.peak_device_bytes));
    put(entry, "peak_host_bytes", json_integer((json_int_t)main_series->costs.peak_host_bytes));
    put(entry, "stages", stages_json(&main_series->costs, result->bandwidth));
}

static bool agree_on(const json_t *a, const json_t *b, const char *key)
{
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

/* A copy of the earlier result of the same dataset and back end, without its own past; or null. */
static json_t *previous_of(const json_t *entry, const json_t *earlier)
{
    const json_t *results = json_object_get(earlier, "results");
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *candidate = json_array_get(results, i);
        if (agree_on(entry, candidate, "dataset") && agree_on(entry, candidate, "backend")) {
            json_t *copy = json_copy(candidate);
            json_object_del(copy, "previous");
            return copy;
        }
    }
    return json_null();
}

superres_status bench_add_result(json_t *document, const bench_result *result,
                                 const json_t *earlier, superres_error *error)
{
    builder backends = {.object =
                            json_object_get(json_object_get(document, "machine"), "backends")};
    const char *backend = sr_backend_names[result->device.backend];
    if (!json_object_get(backends.object, backend))
        put(&backends, backend,
            json_pack("{so sf so}", "device", sr_json_text(result->device.device_name), "start_ms",
                      result->start_ms, "copy_bytes_per_second",
                      sr_json_number(result->bandwidth)));
    builder entry = {json_object(), backends.failed};
    put_job(&entry, result);
    put_scores(&entry, &result->scores);
    put_times(&entry, result);
    if (earlier)
        put(&entry, "previous", previous_of(entry.object, earlier));
    if (json_array_append_new(json_object_get(document, "results"), entry.object) != 0 ||
        entry.failed)
        return sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory for the results");
    return SUPERRES_OK;
}

superres_status bench_load_document(const char *path, json_t **document, superres_error *error)
{
    json_error_t fault;
    *document = sr_json_load(path, &fault);
    if (!*document && json_error_code(&fault) == json_error_cannot_open_file)
        return sr_refuse(error, SUPERRES_ERROR_INPUT, "%s", fault.text);
    if (!*document)
        return sr_refuse(
            error, SUPERRES_ERROR_INPUT,
            "%s is not JSON in UTF-8 without a byte order mark (line %d: %s); --compare "
            "takes what superres bench --json printed",
            path, fault.line, fault.text);
    const json_t *version = json_object_get(*document, "version");
    if (!json_is_number(version) || !json_is_object(json_object_get(*document, "machine")) ||
        !json_is_array(json_object_get(*document, "results")))
        return sr_refuse(
            error, SUPERRES_ERROR_INPUT,
            "%s holds no benchmark; --compare takes what superres bench --json printed", path);
    if (json_number_value(version) != FORMAT_VERSION)
        return sr_refuse(error, SUPERRES_ERROR_INPUT,
                         "%s has format version %g, and this superres reads version %d", path,
                         json_number_value(version), FORMAT_VERSION);
    return SUPERRES_OK;
}
