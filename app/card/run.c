/* Each device is a lane with one context and three workers. A worker takes a burst through reading,
 * merging and writing, and holds the lane's lock for a step until it has that for the next. So one
 * burst is read and one is synced to the disk while a third merges, and no more are in memory.
 */
#include "card/run.h"

#include "card/shot.h"
#include "common/open.h"
#include "os/parallel.h"
#include "os/thread.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <superres/machine.h>

enum { MAX_LANES = 16, WORKERS_PER_LANE = 3 };

typedef struct {
    superres_context_options options;
    superres_context *context; /* guarded by `merging` */
    atomic_bool lost;
    superres_error error; /* why it is lost */
    sr_mutex reading, merging;
} device_lane;

typedef struct {
    sr_job *jobs;
    int32_t job_count, due_count;
    const sr_run_listener *listener;
    atomic_int next_job, done_count;
    atomic_bool cancelled;
    device_lane lanes[MAX_LANES];
    int32_t lane_count;
} batch_run;

/* One burst on its way through a lane. */
typedef struct {
    batch_run *run;
    sr_job *job;
    superres_listener listener;
    superres_frames *frames;
    superres_settings settings;
    superres_pending_file *file;
} passage;

/* Progress counts bursts, since several are under way at once. */
static bool goes_on(batch_run *run)
{
    if (!sr_go_on(&run->listener->base, "merging bursts", (double)run->done_count / run->due_count))
        run->cancelled = true;
    return !run->cancelled;
}

static bool pass_progress(void *user, const char *activity, double fraction)
{
    const passage *burst = user;
    const sr_run_listener *listener = burst->run->listener;
    if (listener->advanced)
        listener->advanced(listener->base.user, burst->job, activity, fraction);
    return goes_on(burst->run);
}

static void pass_message(void *user, superres_severity severity, const char *text)
{
    const passage *burst = user;
    sr_tell_listener(&burst->run->listener->base, severity, "%s: %s", burst->job->options.output,
                     text);
}

static superres_status read_burst(passage *burst, superres_error *error)
{
    const sr_options *options = &burst->job->options;
    superres_status status = sr_open_frames(options, &burst->listener, &burst->frames, error);
    if (status == SUPERRES_OK)
        status = superres_save_check(burst->frames, options->output, &options->save, error);
    if (status == SUPERRES_OK)
        status = sr_decode_frames(options, burst->frames, &burst->settings, error);
    return status;
}

static void start_lane(device_lane *lane)
{
    superres_context_destroy(lane->context);
    lane->context = NULL;
    lane->lost =
        superres_context_create(&lane->options, &lane->context, &lane->error) != SUPERRES_OK;
}

static superres_status leave_out(const passage *burst, superres_burst *merged,
                                 superres_error *error)
{
    const sr_options *options = &burst->job->options;
    superres_status status = SUPERRES_OK;
    for (int32_t i = 0; i < options->left_out_count && status == SUPERRES_OK; i++) {
        const int32_t frame = superres_frames_find(burst->frames, options->left_out[i]);
        superres_settings settings = burst->settings;
        settings.reference = SUPERRES_AUTO;
        if (frame >= 0 && frame == burst->settings.reference)
            status = superres_burst_configure(merged, &settings, error);
        if (frame >= 0 && status == SUPERRES_OK)
            status = superres_burst_enable_frame(merged, frame, false, error);
    }
    return status;
}

static superres_status merge_burst(device_lane *lane, passage *burst, superres_error *error)
{
    if (lane->lost) {
        *error = lane->error;
        return error->status;
    }
    const sr_job *job = burst->job;
    const sr_run_listener *listener = burst->run->listener;
    superres_burst *merged = NULL;
    superres_status status = superres_burst_create(lane->context, burst->frames, &burst->settings,
                                                   &burst->listener, &merged, error);
    if (status == SUPERRES_OK)
        status = leave_out(burst, merged, error);
    if (status == SUPERRES_OK)
        status = superres_burst_write(merged, job->options.output, &job->options.save, &burst->file,
                                      error);
    if (status == SUPERRES_OK && listener->merged)
        status =
            listener->merged(listener->base.user, job, lane->context, burst->frames, merged, error);
    superres_burst_destroy(merged);
    if (status == SUPERRES_ERROR_DEVICE)
        start_lane(lane);
    return status;
}

/* Called with the lane's `reading` held. */
static void pass_through(batch_run *run, device_lane *lane, sr_job *job)
{
    const double began = sr_wall_seconds();
    passage burst = {.run = run, .job = job, .listener = {&burst, pass_progress, pass_message}};
    pass_progress(&burst, "reading", 0);
    superres_error error;
    superres_status status = sr_job_claim(job, &error);
    if (status == SUPERRES_OK && job->outcome == SR_PENDING)
        status = read_burst(&burst, &error);
    sr_lock(&lane->merging);
    sr_unlock(&lane->reading);
    if (status == SUPERRES_OK && job->outcome == SR_PENDING)
        status = merge_burst(lane, &burst, &error);
    sr_unlock(&lane->merging);
    superres_frames_destroy(burst.frames);
    if (status == SUPERRES_OK && job->outcome == SR_PENDING)
        status = sr_job_commit(job, burst.file, &error);
    else
        superres_pending_file_discard(burst.file);
    if (status != SUPERRES_OK)
        sr_job_release(job);

    run->done_count++;
    if (status == SUPERRES_CANCELLED)
        return;
    job->seconds = sr_wall_seconds() - began;
    if (status != SUPERRES_OK) {
        job->outcome = SR_FAILED;
        job->error = error;
    }
    if (run->listener->finished)
        run->listener->finished(run->listener->base.user, job);
}

static sr_job *take_job(batch_run *run)
{
    for (int32_t i = run->next_job++; i < run->job_count; i = run->next_job++)
        if (run->jobs[i].outcome == SR_PENDING)
            return &run->jobs[i];
    return NULL;
}

static void work(void *user, int32_t worker)
{
    batch_run *run = user;
    device_lane *lane = &run->lanes[worker % run->lane_count];
    for (;;) {
        sr_lock(&lane->reading);
        sr_job *job = lane->lost || !goes_on(run) ? NULL : take_job(run);
        if (!job)
            break;
        pass_through(run, lane, job);
    }
    sr_unlock(&lane->reading);
}

/* A lane for each GPU under CUDA where there are several; else the one that a merge would take. */
static void plan_lanes(batch_run *run, const superres_context_options *wanted)
{
    superres_machine_info machine = {.size = sizeof machine};
    const bool takes_cuda =
        wanted->backend == SUPERRES_BACKEND_AUTO || wanted->backend == SUPERRES_BACKEND_CUDA;
    if (takes_cuda && !wanted->use_device && run->due_count > 1)
        superres_machine_describe(&machine);
    for (int32_t i = 0; i < machine.gpu_count; i++) {
        superres_gpu_info gpu = {.size = sizeof gpu};
        if (run->lane_count == MAX_LANES || run->lane_count == run->due_count ||
            superres_machine_describe_gpu(i, &gpu, NULL) != SUPERRES_OK || !gpu.usable)
            continue;
        superres_context_options *options = &run->lanes[run->lane_count++].options;
        *options = *wanted;
        options->backend = SUPERRES_BACKEND_CUDA;
        options->use_device = true;
        options->device = i;
    }
    if (run->lane_count < 2) {
        run->lanes[0].options = *wanted;
        run->lane_count = 1;
    }
}

static void start_nth_lane(void *user, int32_t index)
{
    batch_run *run = user;
    run->lanes[index].options.memory_limit /= (uint64_t)run->lane_count; /* they share the host */
    start_lane(&run->lanes[index]);
}

static bool all_lost(const batch_run *run)
{
    for (int32_t i = 0; i < run->lane_count; i++)
        if (!run->lanes[i].lost)
            return false;
    return true;
}

static void tell_of_lane(const batch_run *run, const device_lane *lane)
{
    const superres_listener *listener = &run->listener->base;
    superres_context_info device = {.size = sizeof device};
    if (!lane->lost)
        superres_context_describe(lane->context, &device);
    if (*device.fallback_reason)
        sr_tell_listener(listener, SUPERRES_NOTE, "Using the CPU: %s", device.fallback_reason);
    if (lane->lost && run->lane_count > 1)
        sr_tell_listener(listener, SUPERRES_WARNING, "GPU %d is left out: %.*s",
                         lane->options.device, (int)strcspn(lane->error.message, "\n"),
                         lane->error.message);
}

static void start_lanes(batch_run *run, const superres_context_options *wanted)
{
    plan_lanes(run, wanted);
    sr_side_by_side(run->lane_count, start_nth_lane, run);
    if (run->lane_count > 1 && all_lost(run)) {
        run->lanes[0].options = *wanted;
        run->lane_count = 1;
        start_lane(&run->lanes[0]);
    }
    for (device_lane *lane = run->lanes; lane < run->lanes + run->lane_count; lane++)
        tell_of_lane(run, lane);
    for (int32_t i = 0; i < run->job_count; i++)
        run->jobs[i].options.context.memory_limit = run->lanes[0].options.memory_limit;
}

superres_status sr_run_jobs(const superres_context_options *devices, sr_job *jobs, int32_t count,
                            const sr_run_listener *listener, superres_error *error)
{
    batch_run run = {.jobs = jobs, .job_count = count, .listener = listener};
    for (int32_t i = 0; i < count; i++)
        run.due_count += jobs[i].outcome == SR_PENDING;
    if (!run.due_count)
        return SUPERRES_OK;
    start_lanes(&run, devices);

    /* Under --memory there is no room for a second burst. */
    const int32_t workers = run.lane_count * (devices->memory_limit ? 1 : WORKERS_PER_LANE);
    sr_side_by_side(workers, work, &run);

    for (device_lane *lane = run.lanes; lane < run.lanes + run.lane_count; lane++)
        superres_context_destroy(lane->context);
    if (run.cancelled)
        return sr_refuse(error, SUPERRES_CANCELLED,
                         "cancelled; the same command goes on from here");
    if (!all_lost(&run))
        return SUPERRES_OK;
    *error = run.lanes[0].error;
    return error->status;
}
