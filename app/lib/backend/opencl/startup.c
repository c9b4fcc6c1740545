/* Chooses a device and starts it. One that is new, or has a new driver, must first pass a trial. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/opencl/cache.h"
#include "backend/opencl/state.h"
#include "base/status.h"

/* One may have been interrupted, or be running in another process. */
enum { MOST_UNFINISHED_TRIALS = 2 };

static void destroy(sr_backend *backend)
{
    sr_opencl *cl = (sr_opencl *)backend;
    if (cl->queue) {
        sr_opencl_drain(cl);
        for (int i = 0; i < SR_LIVE_MARKS; i++)
            if (cl->events[i])
                cl->calls.clReleaseEvent(cl->events[i]);
        sr_opencl_stop_memory(cl);
        sr_opencl_drop_program(cl);
        cl->calls.clReleaseCommandQueue(cl->queue);
    }
    if (cl->context)
        cl->calls.clReleaseContext(cl->context);
    free(cl);
}

static const sr_backend_ops OPS = {.destroy = destroy,
                                   .allocate = sr_opencl_allocate,
                                   .release = sr_opencl_release,
                                   .free_memory = sr_opencl_free_memory,
                                   .allocate_pinned = sr_opencl_allocate_pinned,
                                   .release_pinned = sr_opencl_release_pinned,
                                   .is_pinned = sr_opencl_is_pinned,
                                   .upload = sr_opencl_upload,
                                   .download = sr_opencl_download,
                                   .run = sr_opencl_run,
                                   .fft = sr_opencl_fft,
                                   .mark = sr_opencl_mark,
                                   .await = sr_opencl_await,
                                   .finish = sr_opencl_finish,
                                   .elapsed_ms = sr_opencl_elapsed_ms};

static superres_status open_context(sr_opencl *cl, superres_error *error)
{
    if (cl->context)
        return SUPERRES_OK;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)cl->device.platform, 0};
    cl_int result;
    cl->context = cl->calls.clCreateContext(properties, 1, &cl->device.id, NULL, NULL, &result);
    if (sr_opencl_note(cl, "clCreateContext", result))
        cl->queue = cl->calls.clCreateCommandQueue(cl->context, cl->device.id,
                                                   CL_QUEUE_PROFILING_ENABLE, &result);
    if (sr_opencl_note(cl, "clCreateCommandQueue", result))
        sr_opencl_start_memory(cl);
    return sr_opencl_is_sound(cl) ? SUPERRES_OK
                                  : sr_opencl_diagnose(&cl->device, cl->failure, "start-up", error);
}

/* An automatic choice does not spend a minute on every start to learn the same again. */
static superres_status recall_failure(const sr_opencl *cl, const sr_record_head *head,
                                      superres_error *error)
{
    if (head->verdict == SR_FAILED)
        sr_describe_failure(error, SUPERRES_ERROR_DEVICE, "%s", head->problem);
    else if (head->unfinished >= MOST_UNFINISHED_TRIALS)
        sr_describe_failure(error, SUPERRES_ERROR_DEVICE,
                            "the first start of %s under OpenCL crashed or was stopped, %d times",
                            cl->device.info.name, (int)head->unfinished);
    else
        return SUPERRES_OK;
    sr_add_line(error, "superres doctor tries it again.");
    return SUPERRES_ERROR_DEVICE;
}

static superres_status put_on_trial(sr_opencl *cl, const sr_opencl_choice *choice,
                                    sr_device_record *record, superres_error *error)
{
    sr_record_head *head = &record->head;
    sr_tell(choice->listener, SUPERRES_NOTE,
            "Compiling the kernels for %s and trying them. This is done once, and may take minutes",
            cl->device.info.name);
    free(record->program);
    record->program = NULL;
    head->program_bytes = 0;
    head->verdict = SR_UNTRIED;
    head->unfinished++;
    sr_save_record(record, NULL);

    superres_status status = open_context(cl, error);
    const bool opened = status == SUPERRES_OK;
    if (opened)
        status = sr_opencl_compile(cl, error);
    if (status == SUPERRES_OK)
        status = choice->trial(&cl->base, error);

    /* A driver for CPUs compiles each kernel at its first use, and keeps it. Asked for the program,
     * it would compile them all. */
    if (status == SUPERRES_OK && cl->device.info.is_gpu)
        record->program = sr_opencl_export_program(cl, &head->program_bytes);
    /* A device that was busy or full may do better next time. */
    if (opened && status != SUPERRES_ERROR_MEMORY)
        head->verdict = status == SUPERRES_OK ? SR_PASSED : SR_FAILED;
    if (head->verdict == SR_FAILED)
        snprintf(head->problem, sizeof head->problem, "%.*s", sr_cause_length(error),
                 error->message);
    head->unfinished = 0;
    superres_error unsaved;
    if (sr_save_record(record, &unsaved) != SUPERRES_OK)
        sr_tell(choice->listener, SUPERRES_WARNING,
                "the OpenCL kernels are compiled and tried at every start: %.*s",
                sr_cause_length(&unsaved), unsaved.message);
    return status;
}

static superres_status start(sr_opencl *cl, const sr_opencl_choice *choice,
                             sr_device_record *record, superres_error *error)
{
    const sr_record_head *head = &record->head;
    if (choice->is_automatic)
        SR_TRY(recall_failure(cl, head, error));
    if (head->verdict == SR_PASSED) {
        SR_TRY(open_context(cl, error));
        if (head->program_bytes == 0)
            return sr_opencl_compile(cl, error);
        if (sr_opencl_load_program(cl, record->program, head->program_bytes))
            return SUPERRES_OK;
    }
    return put_on_trial(cl, choice, record, error);
}

static superres_status create_on(const sr_opencl_loader *loader, const sr_opencl_device *device,
                                 const sr_opencl_choice *choice, sr_backend **backend,
                                 superres_error *error)
{
    SR_TRY(sr_opencl_check(loader, device, error));
    sr_opencl *cl = calloc(1, sizeof *cl);
    if (!cl)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "out of memory");
    cl->base = (sr_backend){
        .ops = &OPS, .kind = SUPERRES_BACKEND_OPENCL, .shares_memory = device->is_integrated};
    cl->calls = loader->calls;
    cl->device = *device;
    snprintf(cl->base.name, sizeof cl->base.name, "%s", device->info.name);
    sr_device_record record;
    sr_load_record(device, sr_opencl_source_checksum(), &record);
    const superres_status status = start(cl, choice, &record, error);
    sr_free_record(&record);
    if (status == SUPERRES_OK)
        *backend = &cl->base;
    else
        destroy(&cl->base);
    return status;
}

/* Cards, then integrated GPUs, then the rest, each by speed. 0 for one that is not to be taken. */
static int64_t merit(const sr_opencl_device *device, const sr_opencl_choice *choice)
{
    const int64_t rank = device->info.is_gpu + !device->is_integrated;
    if (choice->is_automatic && !device->info.is_gpu)
        return 0;
    return rank * INT32_MAX + (int64_t)device->multiprocessors * device->clock_mhz + 1;
}

static int best_of(const int64_t *merits, int count)
{
    int best = 0;
    for (int i = 1; i < count; i++)
        best = merits[i] > merits[best] ? i : best;
    return best;
}

/* Takes the first that starts, from the best down. If none does, the best one's failure leads. */
static superres_status create_on_best(const sr_opencl_choice *choice, sr_backend **backend,
                                      superres_error *error)
{
    sr_opencl_loader loader;
    sr_opencl_device device;
    SR_TRY(sr_opencl_open(&loader, error));
    if (choice->device >= 0)
        SR_TRY(sr_opencl_describe(&loader, choice->device, &device, error));
    int64_t merits[SR_MOST_OPENCL_DEVICES] = {0};
    for (int i = 0; i < loader.count; i++)
        if ((choice->device < 0 || choice->device == i) &&
            sr_opencl_describe(&loader, i, &device, NULL) == SUPERRES_OK)
            merits[i] = merit(&device, choice);

    sr_describe_failure(error, SUPERRES_ERROR_DEVICE, "OpenCL has no GPU");
    for (int i, tried = 0; merits[i = best_of(merits, loader.count)] > 0; merits[i] = 0, tried++) {
        superres_error failure;
        sr_opencl_describe(&loader, i, &device, NULL);
        if (create_on(&loader, &device, choice, backend, &failure) == SUPERRES_OK) {
            if (tried > 0)
                sr_tell(choice->listener, SUPERRES_NOTE, "Using %s: %.*s", device.info.name,
                        sr_cause_length(error), error->message);
            return SUPERRES_OK;
        }
        if (tried == 0)
            *error = failure;
        else
            sr_add_line(error, "Nor can OpenCL device %d be used: %.*s", i,
                        sr_cause_length(&failure), failure.message);
    }
    return error->status;
}

superres_status sr_opencl_create(const sr_opencl_choice *choice, sr_backend **backend,
                                 superres_error *error)
{
    *backend = NULL;
    superres_error failure;
    const superres_status status = create_on_best(choice, backend, &failure);
    if (status != SUPERRES_OK && error)
        *error = failure;
    return status;
}
