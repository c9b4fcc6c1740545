#include "cli/report.h"

#include "common/console.h"

#include <string.h>
#include <strings.h>

static const double megabyte = 1e6;

superres_status sr_check_report_path(const sr_options *options, const superres_frames *frames,
                                     superres_error *error)
{
    const char *path = options->report;
    if (!path)
        return SUPERRES_OK;
    if (frames && superres_frames_find(frames, path) >= 0)
        return sr_refuse(error, SUPERRES_ERROR_OUTPUT,
                         "the report %s is one of the frames; choose another name", path);
    /* This also stops `--report burst/IMG*`, where the shell supplies a picture's name. */
    const char *ending = strrchr(path, '.');
    if (!ending || strcasecmp(ending, ".json") != 0)
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT,
                         "--report takes a name that ends in .json, not '%s'", path);
    return sr_json_check_target(path, options->save.force, error);
}

static json_t *frame_json(const char *name, const superres_frame_report *frame)
{
    static const char *const uses[] = {"used", "switched-off", "unrelated"};
    return json_pack("{so ss so so so so so so so}", "file", sr_json_text(name), "use",
                     uses[frame->use], "shift_x", sr_json_number(frame->shift_x), "shift_y",
                     sr_json_number(frame->shift_y), "roll", sr_json_number(frame->roll),
                     "sharpness", sr_json_number(frame->sharpness), "exposure",
                     sr_json_number(frame->exposure), "share", sr_json_number(frame->share), "blur",
                     sr_json_number(frame->blur));
}

/* Adds the frames' worth, and the list of those that gave next to nothing. */
static superres_status describe_worth(const superres_frames *frames, superres_burst *burst,
                                      json_t *report, superres_error *error)
{
    static const char *const reasons[] = {NULL,    "switched-off", "unrelated", "dark",
                                          "blown", "blurred",      "moved"};
    json_t *weak = json_array(), *list = json_object_get(report, "frames");
    json_object_set_new(report, "weak_frames", weak);
    double sum = 0;
    for (int32_t i = 0; i < superres_frames_count(frames); i++) {
        superres_frame_worth frame = {.size = sizeof frame};
        const superres_status status = superres_burst_frame_worth(burst, i, &frame, error);
        if (status != SUPERRES_OK)
            return status;
        sum += frame.worth;
        json_object_set_new(json_array_get(list, i), "worth", sr_json_number(frame.worth));
        if (frame.reason != SUPERRES_REASON_NONE)
            json_array_append_new(
                weak, json_pack("{so ss ss}", "file", sr_json_text(superres_frames_name(frames, i)),
                                "reason", reasons[frame.reason], "advice", frame.advice));
    }
    json_object_set_new(report, "frames_worth", sr_json_number(sum));
    return SUPERRES_OK;
}

static void describe_costs(const superres_burst *burst, json_t *report)
{
    superres_costs costs = {.size = sizeof costs};
    superres_burst_costs(burst, &costs);
    json_t *stages = json_array();
    for (const superres_stage_cost *stage = costs.stages; stage < costs.stages + costs.stage_count;
         stage++)
        json_array_append_new(stages, json_pack("{ss so sI}", "name", stage->name, "ms",
                                                sr_json_number(stage->milliseconds), "bytes",
                                                (json_int_t)stage->bytes));
    json_object_update_new(report, json_pack("{so sI sI}", "stages", stages, "peak_device_bytes",
                                             (json_int_t)costs.peak_device_bytes, "peak_host_bytes",
                                             (json_int_t)costs.peak_host_bytes));
}

static void describe_whole(const superres_context *context, const superres_frames *frames,
                           const superres_burst *burst, const superres_report *whole,
                           json_t *report)
{
    superres_context_info device = {.size = sizeof device};
    superres_context_describe(context, &device);
    int32_t width = 0, height = 0;
    superres_burst_size(burst, &width, &height);
    json_object_update_new(report, json_pack("{si si ss so}", "width", width, "height", height,
                                             "backend", sr_backend_names[device.backend], "device",
                                             sr_json_text(device.device_name)));
    json_object_update_new(
        report,
        json_pack("{so si s{so so sb} so so so}", "reference",
                  sr_json_text(superres_frames_name(frames, whole->reference)), "frames_used",
                  whole->frames_used, "noise", "scale", sr_json_number(whole->noise_scale),
                  "offset", sr_json_number(whole->noise_offset), "measured", whole->noise_measured,
                  "coverage", sr_json_number(whole->coverage), "headroom",
                  sr_json_number(whole->headroom), "advice",
                  sr_json_text(*whole->advice ? whole->advice : NULL)));
}

static const struct {
    const char *key, *words;
    size_t offset;
} CORRECTIONS[] = {
    {"followed", "Depth and motion followed", offsetof(superres_plan, followed)},
    {"unshaken", "Shake undone", offsetof(superres_plan, unshaken)},
    {"restored", "The reference's own shake undone", offsetof(superres_plan, restored)},
    {"sky", "A turning sky followed", offsetof(superres_plan, sky)},
    {"banding", "Flicker's bands evened out", offsetof(superres_plan, banding)},
    {"fringes", "Colour fringes removed", offsetof(superres_plan, fringes)}};
enum { CORRECTION_COUNT = sizeof CORRECTIONS / sizeof *CORRECTIONS };

static json_t *plan_json(const superres_plan *plan)
{
    json_t *json = json_pack("{si si si}", "rounds", plan->rounds, "descents", plan->descents,
                             "sweeps", plan->sweeps);
    for (int n = 0; n < CORRECTION_COUNT; n++)
        json_object_set_new(
            json, CORRECTIONS[n].key,
            sr_json_number(*(const float *)((const char *)plan + CORRECTIONS[n].offset)));
    return json;
}

superres_status sr_describe_burst(const sr_options *options, const superres_context *context,
                                  const superres_frames *frames, superres_burst *burst,
                                  json_t *report, superres_error *error)
{
    superres_report whole = {.size = sizeof whole};
    superres_plan plan = {.size = sizeof plan};
    superres_status status = superres_burst_report(burst, &whole, error);
    if (status == SUPERRES_OK)
        status = superres_burst_plan(burst, &plan, error);
    if (status != SUPERRES_OK)
        return status;
    describe_whole(context, frames, burst, &whole, report);
    json_object_set_new(report, "frame_count", json_integer(superres_frames_count(frames)));
    json_object_set_new(report, "plan", plan_json(&plan));
    describe_costs(burst, report);
    if (!options->report && !options->json)
        return describe_worth(frames, burst, report, error);
    json_t *list = json_array();
    for (int32_t i = 0; i < superres_frames_count(frames) && status == SUPERRES_OK; i++) {
        superres_frame_report frame = {.size = sizeof frame};
        status = superres_burst_frame_report(burst, i, &frame, error);
        json_array_append_new(list, frame_json(superres_frames_name(frames, i), &frame));
    }
    json_object_set_new(report, "frames", list);
    return status == SUPERRES_OK ? describe_worth(frames, burst, report, error) : status;
}

void sr_tell_fallback(const superres_context *context)
{
    superres_context_info device = {.size = sizeof device};
    superres_context_describe(context, &device);
    if (*device.fallback_reason)
        sr_say(SR_NOTE, "Using the CPU: %s", device.fallback_reason);
}

static double number_in(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static const char *text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* One line for each reason. The library has named those that it left out. */
static void tell_weak_frames(const json_t *weak)
{
    static const char *const reasons[] = {"blown", "blurred", "moved"};
    for (size_t n = 0; n < sizeof reasons / sizeof *reasons; n++) {
        const json_t *first = NULL;
        int count = 0;
        for (size_t i = 0; i < json_array_size(weak); i++)
            if (strcmp(text_in(json_array_get(weak, i), "reason"), reasons[n]) == 0 && ++count == 1)
                first = json_array_get(weak, i);
        char others[64] = "";
        if (count > 1)
            snprintf(others, sizeof others, ", like %d more that --report names", count - 1);
        if (first)
            sr_say(SR_WARNING, "%s: gave next to nothing%s: %s", text_in(first, "file"), others,
                   text_in(first, "advice"));
    }
}

static void tell_plan(const json_t *plan)
{
    const double rounds = number_in(plan, "rounds");
    sr_say(SR_DETAIL, "Plan: %.0f round%s over the frames, and %.0f sweeps of the solve", rounds,
           rounds == 1 ? "" : "s", number_in(plan, "sweeps"));
    for (int n = 0; n < CORRECTION_COUNT; n++)
        if (number_in(plan, CORRECTIONS[n].key) > 0)
            sr_say(SR_DETAIL, "  %s over %.3g%% of the picture", CORRECTIONS[n].words,
                   100 * number_in(plan, CORRECTIONS[n].key));
}

void sr_tell_outcome(const json_t *report, const char *output, double seconds)
{
    const json_t *stages = json_object_get(report, "stages");
    const bool on_gpu = strcmp(text_in(report, "backend"), "cpu") != 0;
    const char *way = strcmp(text_in(report, "backend"), "cuda") == 0 ? "CUDA on " : "OpenCL on ";
    sr_say(SR_DETAIL, "Reference: %s", text_in(report, "reference"));
    tell_plan(json_object_get(report, "plan"));
    sr_say(SR_DETAIL, "Peak memory: %.0f MB", number_in(report, "peak_host_bytes") / megabyte);
    if (on_gpu)
        sr_say(SR_DETAIL, "Peak GPU memory: %.0f MB",
               number_in(report, "peak_device_bytes") / megabyte);
    sr_say(SR_DETAIL, "Stages:");
    for (size_t i = 0; i < json_array_size(stages); i++) {
        const json_t *stage = json_array_get(stages, i);
        sr_say(SR_DETAIL, "  %-16s %9.1f ms %9.0f MB", text_in(stage, "name"),
               number_in(stage, "ms"), number_in(stage, "bytes") / megabyte);
    }
    tell_weak_frames(json_object_get(report, "weak_frames"));
    if (*text_in(report, "advice"))
        sr_say(SR_WARNING, "%s: %s", output, text_in(report, "advice"));
    const size_t count = (size_t)number_in(report, "frame_count");
    const double used = number_in(report, "frames_used"), worth = number_in(report, "frames_worth");
    char tally[64];
    if (worth < 0.9 * used)
        snprintf(tally, sizeof tally, "%.1f frames' worth of %zu", worth, count);
    else
        snprintf(tally, sizeof tally, "%.0f of %zu frame%s", used, count, count == 1 ? "" : "s");
    sr_say(SR_NOTE, "Wrote %s: %s, %.0f x %.0f, %s%s, %.2f s", output, tally,
           number_in(report, "width"), number_in(report, "height"), on_gpu ? way : "",
           text_in(report, "device"), seconds);
}
