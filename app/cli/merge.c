/* superres FILE|DIR... -o OUT */
#include "cli/commands.h"
#include "cli/parse.h"
#include "cli/report.h"
#include "common/console.h"
#include "common/open.h"
#include "os/path.h"
#include "os/process.h"
#include "os/thread.h"

#include <stdatomic.h>
#include <stdlib.h>

#ifdef SR_SANITIZED
static const bool checks_leaks = true;
#else
static const bool checks_leaks = false;
#endif

/* Starting a GPU's driver takes as long as decoding a burst, so it has a thread of its own. */
typedef struct {
    const superres_context_options *options;
    superres_context *context;
    superres_error error;
    atomic_bool failed;
    double seconds;
} start_up;

typedef struct {
    const sr_options *options;
    start_up start;
    superres_frames *frames;
    superres_settings settings;
    superres_burst *burst;
    json_t *report;
    double began, read_at, started_at, merged_at;
} merge_job;

static void start_context(void *user)
{
    start_up *start = user;
    const double began = sr_wall_seconds();
    start->failed =
        superres_context_create(start->options, &start->context, &start->error) != SUPERRES_OK;
    start->seconds = sr_wall_seconds() - began;
}

/* Decoding stops as soon as there is nothing to merge on. */
static bool follow_reading(void *user, const char *activity, double fraction)
{
    const start_up *start = user;
    return !start->failed && sr_console_listener.progress(NULL, activity, fraction);
}

static superres_status check_usage(const sr_options *options, superres_error *error)
{
    if (options->output) {
        /* Any other objection is put better once the frames are known. */
        const superres_status status =
            superres_save_check(NULL, options->output, &options->save, error);
        return status == SUPERRES_ERROR_ARGUMENT ? status : SUPERRES_OK;
    }
    const char *first = options->paths[0];
    const char *meant = sr_path_exists(first) ? NULL : sr_suggest_command(first);
    if (meant)
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT,
                         "'%s' is neither a command nor a file; did you mean %s?", first, meant);
    return sr_refuse(error, SUPERRES_ERROR_ARGUMENT,
                     "name the picture to write, as in -o photo.tiff");
}

/* Everything that can be refused without decoding a frame or waking a GPU. */
static superres_status check_files(merge_job *job, superres_error *error)
{
    const sr_options *options = job->options;
    const superres_listener listener = {&job->start, follow_reading, sr_console_listener.message};
    superres_status status = check_usage(options, error);
    if (status == SUPERRES_OK)
        status = sr_open_frames(options, &listener, &job->frames, error);
    if (status == SUPERRES_OK)
        status = superres_save_check(job->frames, options->output, &options->save, error);
    if (status == SUPERRES_OK)
        status = sr_check_report_path(options, job->frames, error);
    return status;
}

static superres_status start_and_decode(merge_job *job, superres_error *error)
{
    sr_os_thread *thread = sr_thread_start(start_context, &job->start);
    if (!thread)
        start_context(&job->start);
    const superres_status status =
        sr_decode_frames(job->options, job->frames, &job->settings, error);
    job->read_at = sr_wall_seconds();
    if (thread)
        sr_thread_join(thread);
    job->started_at = sr_wall_seconds();
    if (job->start.failed) {
        *error = job->start.error;
        return error->status;
    }
    if (status == SUPERRES_OK)
        sr_tell_fallback(job->start.context);
    return status;
}

/* The picture takes its name last, so that no failure leaves one behind. */
static superres_status write_files(merge_job *job, superres_error *error)
{
    const sr_options *options = job->options;
    superres_pending_file *file = NULL;
    superres_status status =
        superres_burst_write(job->burst, options->output, &options->save, &file, error);
    job->merged_at = sr_wall_seconds();
    json_object_set_new(job->report, "output", sr_json_text(options->output));
    if (status == SUPERRES_OK)
        status = sr_describe_burst(options, job->start.context, job->frames, job->burst,
                                   job->report, error);
    if (status == SUPERRES_OK && sr_interrupted())
        status = sr_refuse(error, SUPERRES_CANCELLED, "cancelled while writing");
    if (status == SUPERRES_OK && options->report)
        status = sr_json_save(job->report, options->report, &options->save, error);
    if (status == SUPERRES_OK)
        return superres_pending_file_commit(file, error);
    superres_pending_file_discard(file);
    return status;
}

static superres_status merge(merge_job *job, superres_error *error)
{
    superres_status status = check_files(job, error);
    if (status == SUPERRES_OK)
        status = start_and_decode(job, error);
    if (status == SUPERRES_OK)
        status = superres_burst_create(job->start.context, job->frames, &job->settings,
                                       &sr_console_listener, &job->burst, error);
    if (status != SUPERRES_OK)
        return status;
    sr_catch_signals(); /* until here there was nothing to clear away */
    return write_files(job, error);
}

static void tell_time(const char *what, double seconds, const char *remark)
{
    sr_say(SR_DETAIL, "  %-16s %9.1f ms   %s", what, 1000 * seconds, remark);
}

static int tell_success(const merge_job *job)
{
    const double now = sr_wall_seconds();
    sr_say(SR_DETAIL, "Wall time:");
    tell_time("start-up", job->start.seconds, "while reading");
    tell_time("reading", job->read_at - job->began, "headers and decoding");
    tell_time("merging", job->merged_at - job->started_at, "bands are written meanwhile");
    tell_time("writing", now - job->merged_at, "until the file is on the disk");
    sr_tell_outcome(job->report, job->options->output, now - job->began);
    return job->options->json ? sr_json_print(json_incref(job->report)) : SR_EXIT_DONE;
}

/* Taking a GPU's context down in order costs time, and only a leak checker needs it. */
static void exit_if_on_gpu(const superres_context *context, int exit_status)
{
    superres_context_info device = {.size = sizeof device};
    superres_context_describe(context, &device);
    if (device.backend != SUPERRES_BACKEND_CPU && !checks_leaks)
        _Exit(sr_console_close(exit_status));
}

int sr_merge_command(const sr_options *options)
{
    if (options->view && !options->output && !options->report)
        return sr_view_command(options);
    /* The driver opens eight channels of each kind to a GPU, and each takes time to open and close.
     */
    sr_suggest_variable("CUDA_DEVICE_MAX_CONNECTIONS", "1");
    merge_job job = {
        .options = options,
        .start.options = &options->context,
        .report = sr_json_document(SR_REPORT_VERSION),
        .began = sr_wall_seconds(),
    };
    superres_error error;
    const bool merged = merge(&job, &error) == SUPERRES_OK;
    const int exit_status = merged ? tell_success(&job) : sr_report_failure(&error);
    sr_release_signals();
    if (merged && !options->view)
        exit_if_on_gpu(job.start.context, exit_status);
    json_decref(job.report);
    superres_burst_destroy(job.burst);
    superres_frames_destroy(job.frames);
    superres_context_destroy(job.start.context);
    return exit_status == SR_EXIT_DONE && options->view ? sr_view_command(options) : exit_status;
}
