/* superres doctor: examines the machine, and tries a small merge on each back end. */
#include "cli/doctor.h"

#include "bench/scenes/scenes.h"
#include "bench/simulator/simulator.h"
#include "cli/commands.h"
#include "common/console.h"
#include "common/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FINDINGS_VERSION = 1,
    FRAME_WIDTH = 192,
    FRAME_HEIGHT = 128,
    FRAME_COUNT = 4,
    SCALE = 2,
    PICTURE_FLOATS = 3 * SCALE * SCALE * FRAME_WIDTH * FRAME_HEIGHT
};

/* In dB. A sound merge is well above both. */
static const double LEAST_PSNR_TO_SCENE = 25, LEAST_PSNR_TO_CPU = 50, EQUAL_PSNR = 150;

static const int32_t SENSORS[][2] = {{4032, 3024}, {6000, 4000}, {8688, 5792}};
static const char *const CPU_LEVELS[] = {"best", "baseline", "avx2", "avx512"};

typedef struct {
    const sr_options *options;
    sim_burst *shot;
    superres_frames *frames;
    bool cpu_merged;
    int failed_trials, sound_gpus;
    float scene[PICTURE_FLOATS], on_cpu[PICTURE_FLOATS], on_gpu[PICTURE_FLOATS];
} examination;

static superres_image picture_of(float *pixels)
{
    return (superres_image){pixels, 3 * sizeof(float) * SCALE * FRAME_WIDTH, SCALE * FRAME_WIDTH,
                            SCALE * FRAME_HEIGHT, SUPERRES_RGB_FLOAT};
}

static double psnr(const float *a, const float *b)
{
    double sum = 0;
    for (int i = 0; i < PICTURE_FLOATS; i++)
        sum += (double)(a[i] - b[i]) * (a[i] - b[i]);
    return sum == 0 ? EQUAL_PSNR : -10 * log10(sum / PICTURE_FLOATS);
}

static json_t *text_or_null(const char *text)
{
    return sr_json_text(*text ? text : NULL);
}

static json_t *dotted(int major, int minor)
{
    return major ? json_sprintf("%d.%d", major, minor) : json_null();
}

static json_t *lines_of(const char *text)
{
    json_t *lines = json_array();
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        char *line = strndup(text, length);
        json_array_append_new(lines, sr_json_text(line));
        free(line);
    }
    return lines;
}

static void keep_warning(void *warnings, superres_severity severity, const char *text)
{
    if (severity == SUPERRES_NOTE)
        sr_say(SR_NOTE, "%s", text);
    else
        json_array_append_new(warnings, sr_json_text(text));
}

static superres_status shoot(examination *exam, superres_error *error)
{
    const sim_recipe recipe =
        sim_default_recipe(scene_harbour, FRAME_WIDTH, FRAME_HEIGHT, FRAME_COUNT);
    exam->shot = sim_shoot(&recipe);
    if (!exam->shot)
        return sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory for the trial burst");
    const superres_image scene = picture_of(exam->scene);
    sim_truth(exam->shot, NULL, &scene);
    const superres_status status = superres_frames_create(NULL, &exam->frames, error);
    return status == SUPERRES_OK ? sim_add_frames(exam->shot, exam->frames, error) : status;
}

static superres_status merge(const examination *exam, superres_context *context, float *pixels,
                             superres_error *error)
{
    superres_settings settings;
    superres_settings_init(&settings, sizeof settings);
    settings.reference = 0;
    settings.scale = SCALE;
    settings.color = SUPERRES_COLOR_CAMERA;
    const superres_image picture = picture_of(pixels);
    superres_burst *burst = NULL;
    superres_status status =
        superres_burst_create(context, exam->frames, &settings, NULL, &burst, error);
    if (status == SUPERRES_OK)
        status = superres_burst_render(burst, 0, 0, &picture, error);
    superres_burst_destroy(burst);
    return status;
}

static superres_status run_trial(examination *exam, superres_context *context, bool on_gpu,
                                 json_t *entry, superres_error *error)
{
    float *pixels = on_gpu ? exam->on_gpu : exam->on_cpu;
    const double began = sr_wall_seconds();
    if (merge(exam, context, pixels, error) != SUPERRES_OK)
        return error->status;
    const double ms = 1000 * (sr_wall_seconds() - began), to_scene = psnr(pixels, exam->scene);
    const bool compared = on_gpu && exam->cpu_merged;
    const double to_cpu = compared ? psnr(pixels, exam->on_cpu) : NAN;
    exam->cpu_merged |= !on_gpu;
    json_object_set_new(entry, "trial",
                        json_pack("{sf so so}", "ms", ms, "psnr_scene", sr_json_number(to_scene),
                                  "psnr_cpu", sr_json_number(to_cpu)));
    if (to_scene >= LEAST_PSNR_TO_SCENE && (!compared || to_cpu >= LEAST_PSNR_TO_CPU))
        return SUPERRES_OK;
    return sr_refuse(error, SUPERRES_ERROR_DEVICE,
                     "the trial merge gave a wrong picture; use %s, and report this output",
                     on_gpu ? "--backend cpu" : "--cpu-level baseline");
}

static void describe_context(const superres_context *context, json_t *entry)
{
    superres_context_info info = {.size = sizeof info};
    superres_context_describe(context, &info);
    json_object_set_new(entry, "budget_bytes", json_integer((json_int_t)info.device_budget));
    json_t *untiled = json_array();
    for (size_t i = 0; i < sizeof SENSORS / sizeof *SENSORS; i++) {
        const int32_t width = SENSORS[i][0], height = SENSORS[i][1];
        json_array_append_new(untiled,
                              json_pack("{si si si}", "width", width, "height", height, "frames",
                                        superres_context_frame_capacity(context, width, height)));
    }
    json_object_set_new(entry, "untiled", untiled);

    superres_cufft_info cufft = {.size = sizeof cufft};
    if (superres_context_describe_cufft(context, &cufft, NULL) == SUPERRES_OK)
        json_object_set_new(entry, "cufft",
                            json_pack("{so so so so}", "version",
                                      dotted(cufft.version / 1000, cufft.version % 1000 / 100),
                                      "path", text_or_null(cufft.path), "sought",
                                      lines_of(cufft.sought), "problem",
                                      text_or_null(cufft.problem)));
}

/* `gpu` is an index, or -1 for the CPU. Gives whether that back end is sound. */
static bool try_backend(examination *exam, superres_backend backend, int32_t gpu, json_t *entry)
{
    json_t *warnings = json_array();
    superres_context_options options = exam->options->context;
    options.backend = backend;
    options.use_device = gpu >= 0;
    options.device = gpu;
    options.loads_everything = true;
    options.listener = (superres_listener){.user = warnings, .message = keep_warning};
    superres_context *context;
    superres_error error;
    superres_status status = superres_context_create(&options, &context, &error);
    if (status == SUPERRES_OK) {
        status = run_trial(exam, context, gpu >= 0, entry, &error);
        describe_context(context, entry);
    }
    /* Merges pass over a GPU that does not start, but not over one that goes wrong later. */
    exam->failed_trials += status != SUPERRES_OK && (context || gpu < 0);
    superres_context_destroy(context);
    json_object_set_new(entry, "warnings", warnings);
    json_object_set_new(entry, "usable", json_boolean(status == SUPERRES_OK));
    json_object_set_new(entry, "problem",
                        sr_json_text(status == SUPERRES_OK ? NULL : error.message));
    return status == SUPERRES_OK;
}

static json_t *examine_gpu(examination *exam, int32_t index)
{
    superres_gpu_info gpu = {.size = sizeof gpu};
    superres_error error;
    if (superres_machine_describe_gpu(index, &gpu, &error) != SUPERRES_OK)
        return json_pack("{si sb so}", "index", index, "usable", false, "problem",
                         sr_json_text(error.message));
    json_t *entry = json_pack("{si so so si sI sb}", "index", index, "name", sr_json_text(gpu.name),
                              "capability", dotted(gpu.capability / 10, gpu.capability % 10),
                              "multiprocessors", gpu.multiprocessors, "total_bytes",
                              (json_int_t)gpu.total_memory, "watchdog", gpu.has_watchdog);
    exam->sound_gpus += try_backend(exam, SUPERRES_BACKEND_CUDA, index, entry);
    return entry;
}

static bool is_asked_for(const examination *exam, superres_backend backend)
{
    const superres_backend wanted = exam->options->context.backend;
    return wanted == backend || wanted == SUPERRES_BACKEND_AUTO;
}

static json_t *examine_gpus(examination *exam, int32_t count)
{
    const superres_context_options *wanted = &exam->options->context;
    json_t *gpus = json_array();
    if (!is_asked_for(exam, SUPERRES_BACKEND_CUDA) || count == 0)
        return gpus;
    if (wanted->use_device)
        json_array_append_new(gpus, examine_gpu(exam, wanted->device));
    for (int32_t i = 0; i < count && !wanted->use_device; i++)
        json_array_append_new(gpus, examine_gpu(exam, i));
    return gpus;
}

/* A first trial may take minutes, so only a device that a merge could take gets one. */
static json_t *examine_opencl_device(examination *exam, int32_t index,
                                     const superres_opencl_info *device, bool is_needed)
{
    const superres_context_options *wanted = &exam->options->context;
    json_t *entry = json_pack(
        "{si so so so sb sI so so}", "index", index, "name", sr_json_text(device->name), "platform",
        sr_json_text(device->platform), "driver", sr_json_text(device->driver), "gpu",
        device->is_gpu, "total_bytes", (json_int_t)device->total_memory, "usable",
        device->usable ? json_null() : json_false(), "problem", text_or_null(device->problem));
    if (is_needed && (device->is_gpu || wanted->backend == SUPERRES_BACKEND_OPENCL) &&
        (!wanted->use_device || wanted->device == index))
        exam->sound_gpus += try_backend(exam, SUPERRES_BACKEND_OPENCL, index, entry);
    return entry;
}

static json_t *examine_opencl(examination *exam, int32_t cuda_count)
{
    if (!is_asked_for(exam, SUPERRES_BACKEND_OPENCL))
        return json_null();
    const superres_context_options *wanted = &exam->options->context;
    const bool is_needed = wanted->backend == SUPERRES_BACKEND_OPENCL ||
                           (exam->sound_gpus == 0 && !(wanted->use_device && cuda_count > 0));
    json_t *devices = json_array();
    superres_opencl_info device = {.size = sizeof device};
    superres_error error;
    int32_t count = 0;
    for (; superres_machine_describe_opencl(count, &device, &error) == SUPERRES_OK; count++)
        json_array_append_new(devices, examine_opencl_device(exam, count, &device, is_needed));
    const bool lacks_wanted =
        is_needed && wanted->use_device &&
        superres_machine_describe_opencl(wanted->device, &device, &error) != SUPERRES_OK;
    return json_pack("{so so}", "devices", devices, "problem",
                     sr_json_text(count == 0 || lacks_wanted ? error.message : NULL));
}

/* Without it raw files and JPEGs still merge, so its lack is no failure. */
static json_t *examine_ffmpeg(void)
{
    char version[128];
    superres_error error;
    const bool works = superres_ffmpeg_version(version, sizeof version, &error) == SUPERRES_OK;
    return json_pack("{so so}", "version", sr_json_text(works ? version : NULL), "problem",
                     sr_json_text(works ? NULL : error.message));
}

static json_t *examine(examination *exam)
{
    superres_machine_info machine = {.size = sizeof machine};
    superres_machine_describe(&machine);
    const superres_cpu_level asked = exam->options->context.cpu_level;
    json_t *cpu =
        json_pack("{ss si sI}", "level", CPU_LEVELS[asked ? asked : machine.cpu_level], "threads",
                  machine.cpu_threads, "free_bytes", (json_int_t)machine.free_memory);
    try_backend(exam, SUPERRES_BACKEND_CPU, -1, cpu);

    json_t *findings = sr_json_document(FINDINGS_VERSION);
    json_object_set_new(findings, "cpu", cpu);
    json_object_set_new(findings, "ffmpeg", examine_ffmpeg());
    json_object_set_new(findings, "ptx",
                        json_pack("{so so}", "version",
                                  dotted(machine.ptx_version / 10, machine.ptx_version % 10),
                                  "target", json_sprintf("sm_%d", machine.ptx_target)));
    json_object_set_new(
        findings, "driver",
        json_pack("{so so so}", "path", text_or_null(machine.driver_path), "cuda",
                  dotted(machine.driver_version / 1000, machine.driver_version % 1000 / 10),
                  "problem", text_or_null(machine.driver_problem)));
    json_object_set_new(findings, "gpus", examine_gpus(exam, machine.gpu_count));
    json_object_set_new(findings, "opencl", examine_opencl(exam, machine.gpu_count));

    const bool lacks_gpu = !is_asked_for(exam, SUPERRES_BACKEND_CPU) && exam->sound_gpus == 0;
    json_object_set_new(findings, "healthy", json_boolean(!exam->failed_trials && !lacks_gpu));
    return findings;
}

static int report(json_t *findings, bool as_json)
{
    const bool healthy = json_is_true(json_object_get(findings, "healthy"));
    if (as_json || !findings) {
        sr_json_print(findings);
    } else {
        sr_print_findings(findings);
        json_decref(findings);
    }
    return healthy ? SR_EXIT_DONE : SR_EXIT_MACHINE;
}

int sr_doctor_command(const sr_options *options)
{
    examination *exam = calloc(1, sizeof *exam);
    if (!exam) {
        sr_say(SR_ERROR, "out of memory for the trial burst");
        return SR_EXIT_MACHINE;
    }
    exam->options = options;
    superres_error error;
    const int exit_status = shoot(exam, &error) == SUPERRES_OK
                                ? report(examine(exam), options->json)
                                : sr_report_failure(&error);
    superres_frames_destroy(exam->frames);
    sim_burst_destroy(exam->shot);
    free(exam);
    return exit_status;
}
