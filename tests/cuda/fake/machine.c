/* The fake's GPUs, contexts and handles, and the failures that it is told to have. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "os/thread.h"

static const fake_model MODELS[] = {
    {"large", "Fake Large", 90, 132, 80000, 79000, 0, 0, 0},
    {"medium", "Fake Medium", 86, 28, 12000, 11000, 0, 0, 0},
    {"laptop", "Fake GTX 960M", 50, 5, 2000, 1700, 1, 0, 0},
    {"blackwell", "Fake Blackwell", 120, 84, 16000, 15000, 0, 0, 0},
    {"future", "Fake Future", 150, 84, 16000, 15000, 0, 0, 0},
    {"integrated", "Fake Integrated", 87, 16, 64000, 60000, 0, 0, 1},
    {"cached", "Fake Integrated", 87, 16, 64000, 100, 0, 0, 1},
    {"kepler", "Fake Kepler", 30, 8, 2000, 1900, 0, 0, 0},
    {"full", "Fake Full", 90, 132, 80000, 100, 0, 0, 0},
    {"prohibited", "Fake Prohibited", 90, 132, 80000, 79000, 0, CU_COMPUTEMODE_PROHIBITED, 0},
    {"taken", "Fake Taken", 90, 132, 80000, 79000, 0, CU_COMPUTEMODE_EXCLUSIVE_PROCESS, 0}};

enum { MAX_GPUS = 8, CLOCK_KHZ = 1500000 };
static const uint64_t MEGABYTE = 1000000;

fake_state fake;
static sr_mutex lock;
/* LeakSanitizer can crash on the usual thread-local storage of a library that was loaded late. */
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))
static PER_THREAD CUcontext current;
static PER_THREAD const char *current_call = "the end";

static struct {
    bool configured;
    int version, gpu_count;
    struct CUctx_st gpus[MAX_GPUS];
} machine;

static struct {
    char call[64];
    long code, nth, seen;
} rule;

void fake_abort(const char *broken_rule)
{
    fprintf(stderr, "fake CUDA, in %s: %s\n", current_call, broken_rule);
    abort();
}

static const char *variable(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value ? value : otherwise;
}

void fake_fail(const char *text)
{
    memset(&rule, 0, sizeof rule);
    const char *colon = strchr(text, ':');
    if (!colon)
        return;
    char *end;
    snprintf(rule.call, sizeof rule.call, "%.*s", (int)(colon - text), text);
    rule.code = strtol(colon + 1, &end, 10);
    rule.nth = *end ? strtol(end + 1, NULL, 10) : 0;
}

static void add_gpu(const char *key, size_t length)
{
    for (size_t i = 0; i < sizeof MODELS / sizeof *MODELS && machine.gpu_count < MAX_GPUS; i++) {
        if (strncmp(key, MODELS[i].key, length) == 0) {
            machine.gpus[machine.gpu_count++] =
                (struct CUctx_st){.model = &MODELS[i], .free_bytes = MODELS[i].free_mb * MEGABYTE};
            return;
        }
    }
    fake_abort("FAKE_CUDA_GPUS names an unknown model, or too many");
}

__attribute__((destructor)) static void forget_objects(void)
{
    FAKE_REQUIRE(fake.counts.contexts == 0, "a context was never released");
    while (fake.newest) {
        fake_object *object = fake.newest;
        fake.newest = object->older;
        free(object);
    }
}

void fake_restart(void)
{
    forget_objects();
    memset(&fake, 0, sizeof fake);
    memset(&machine, 0, sizeof machine);
    machine.configured = true;
    machine.version = (int)strtol(variable("FAKE_CUDA_VERSION", "13000"), NULL, 10);
    for (const char *key = variable("FAKE_CUDA_GPUS", "large"); *key;) {
        const size_t length = strcspn(key, ",");
        add_gpu(key, length);
        key += length + (key[length] == ',');
    }
    fake.eager_queue = (int)strtol(variable("FAKE_CUDA_EAGER", "-1"), NULL, 10);
    fake.cufft_version = (int)strtol(variable("FAKE_CUFFT_VERSION", "12000"), NULL, 10);
    snprintf(fake.quirk, sizeof fake.quirk, "%s", variable("FAKE_CUDA_QUIRK", ""));
    fake_fail(variable("FAKE_CUDA_FAIL", ""));
}

void fake_leave_free(uint64_t bytes)
{
    for (int i = 0; i < machine.gpu_count; i++)
        machine.gpus[i].free_bytes = bytes;
}

fake_counts fake_count(void)
{
    return fake.counts;
}

bool fake_has_quirk(const char *quirk)
{
    return strcmp(fake.quirk, quirk) == 0;
}

static bool is_sticky(long code)
{
    return code == CUDA_ERROR_ILLEGAL_ADDRESS || code == CUDA_ERROR_LAUNCH_TIMEOUT ||
           code == CUDA_ERROR_LAUNCH_FAILED;
}

int fake_enter(const char *call, bool needs_context)
{
    sr_lock(&lock);
    current_call = call;
    if (!machine.configured) {
        FAKE_REQUIRE(strcmp(call, "cuInit") == 0, "cuInit has not been called");
        fake_restart();
    }
    FAKE_REQUIRE(!needs_context || (current && current->retains), "no live context is current");
    fake.counts.calls++;
    if (rule.code && strncmp(call, rule.call, strlen(rule.call)) == 0 &&
        (++rule.seen == rule.nth || rule.nth == 0)) {
        fake.counts.injected_failures++;
        if (needs_context && is_sticky(rule.code))
            current->fault = (int)rule.code;
        return (int)rule.code;
    }
    return needs_context ? current->fault : CUDA_SUCCESS;
}

void fake_leave(const int *entered)
{
    (void)entered;
    current_call = "the end";
    sr_unlock(&lock);
}

CUcontext fake_context(void)
{
    return current;
}

void *fake_create(fake_kind kind, size_t bytes)
{
    fake_object *object = calloc(1, bytes);
    FAKE_REQUIRE(object, "the fake is out of memory");
    *object = (fake_object){.kind = kind, .alive = true, .context = current, .older = fake.newest};
    fake.newest = object;
    return object;
}

void fake_require_live(const void *handle, fake_kind kind)
{
    const fake_object *object = handle;
    FAKE_REQUIRE(object && object->kind == kind, "no such handle");
    FAKE_REQUIRE(object->alive, "a handle is used after its release");
    FAKE_REQUIRE(object->context == current, "a handle belongs to another context");
}

void fake_destroy(void *handle, fake_kind kind)
{
    fake_require_live(handle, kind);
    ((fake_object *)handle)->alive = false;
}

static CUcontext gpu_of(int device)
{
    FAKE_REQUIRE(device >= 0 && device < machine.gpu_count, "no such device");
    return &machine.gpus[device];
}

int cuInit(unsigned flags)
{
    FAKE_CALL(false);
    FAKE_REQUIRE(flags == 0, "the flags must be 0");
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    return machine.gpu_count == 0 || (visible && !*visible) ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

int cuDriverGetVersion(int *version)
{
    FAKE_CALL(false);
    *version = machine.version;
    return CUDA_SUCCESS;
}

int cuGetErrorString(int result, const char **text)
{
    FAKE_CALL(false);
    *text = result ? "the fake's own words" : "no error";
    return CUDA_SUCCESS;
}

int cuDeviceGetCount(int *count)
{
    FAKE_CALL(false);
    *count = machine.gpu_count;
    return CUDA_SUCCESS;
}

int cuDeviceGet(int *device, int index)
{
    FAKE_CALL(false);
    *device = index;
    return index >= 0 && index < machine.gpu_count ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

int cuDeviceGetName(char *name, int size, int device)
{
    FAKE_CALL(false);
    snprintf(name, (size_t)size, "%s", gpu_of(device)->model->name);
    return CUDA_SUCCESS;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device)
{
    FAKE_CALL(false);
    *bytes = gpu_of(device)->model->total_mb * MEGABYTE;
    return CUDA_SUCCESS;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    FAKE_CALL(false);
    const fake_model *model = gpu_of(device)->model;
    const int values[][2] = {
        {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, CLOCK_KHZ},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, model->multiprocessors},
        {CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, model->watchdog},
        {CU_DEVICE_ATTRIBUTE_INTEGRATED, model->integrated},
        {CU_DEVICE_ATTRIBUTE_TCC_DRIVER, model == &MODELS[0]},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, model->compute_mode},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, model->capability / 10},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, model->capability % 10}};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        if (values[i][0] == attribute) {
            *value = values[i][1];
            return CUDA_SUCCESS;
        }
    }
    return CUDA_ERROR_INVALID_VALUE;
}

int cuDevicePrimaryCtxRetain(CUcontext *context, int device)
{
    FAKE_CALL(false);
    CUcontext gpu = gpu_of(device);
    if (gpu->model->compute_mode != 0)
        return CUDA_ERROR_DEVICE_UNAVAILABLE;
    gpu->retains++;
    fake.counts.contexts++;
    *context = gpu;
    return CUDA_SUCCESS;
}

int cuDevicePrimaryCtxRelease_v2(int device)
{
    FAKE_ENTER(false);
    CUcontext gpu = gpu_of(device);
    FAKE_REQUIRE(gpu->retains > 0, "the context is not retained");
    fake.counts.contexts--;
    if (--gpu->retains == 0)
        for (const fake_object *object = fake.newest; object; object = object->older)
            FAKE_REQUIRE(!object->alive || object->context != gpu, "a handle or memory has leaked");
    return failure;
}

int cuDevicePrimaryCtxRelease(int device)
{
    return cuDevicePrimaryCtxRelease_v2(device);
}

int cuCtxGetCurrent(CUcontext *context)
{
    FAKE_CALL(false);
    *context = current;
    return CUDA_SUCCESS;
}

int cuCtxSetCurrent(CUcontext context)
{
    FAKE_ENTER(false);
    FAKE_REQUIRE(!context || context->retains > 0, "the context is used after its release");
    current = context;
    return failure;
}
