/* The fake cuFFT. */
#include "backend/host_fft.h"
#include "internal.h"

typedef struct {
    fake_object object;
    int handle, side, batch;
    bool caller_owns_area;
    void *area;
    CUstream stream;
} fake_plan;

typedef struct {
    float *images;
    int side, batch;
    bool inverse;
} transform;

static fake_plan *plan_of(int handle)
{
    fake_object *object = fake.newest;
    while (object && !(object->kind == FAKE_PLAN && ((fake_plan *)object)->handle == handle))
        object = object->older;
    fake_require_live(object, FAKE_PLAN);
    return (fake_plan *)object;
}

static size_t data_bytes(const fake_plan *plan)
{
    return 2 * sizeof(float) * plan->side * plan->side * plan->batch;
}

int cufftGetVersion(int *version)
{
    FAKE_CALL(false);
    *version = fake.cufft_version;
    return CUFFT_SUCCESS;
}

int cufftCreate(int *plan)
{
    FAKE_CALL(true);
    fake_plan *made = fake_create(FAKE_PLAN, sizeof *made);
    *plan = made->handle = fake.counts.calls;
    return CUFFT_SUCCESS;
}

int cufftDestroy(int plan)
{
    FAKE_ENTER(true);
    fake_require_idle();
    fake_destroy(plan_of(plan), FAKE_PLAN);
    return failure;
}

int cufftSetAutoAllocation(int plan, int automatic)
{
    FAKE_CALL(true);
    plan_of(plan)->caller_owns_area = !automatic;
    return CUFFT_SUCCESS;
}

int cufftMakePlanMany(int plan, int rank, int *sides, int *in_sides, int in_stride, int in_distance,
                      int *out_sides, int out_stride, int out_distance, int type, int batch,
                      size_t *work_bytes)
{
    FAKE_CALL(true);
    fake_plan *made = plan_of(plan);
    FAKE_REQUIRE(made->batch == 0, "the plan is made twice");
    FAKE_REQUIRE(made->caller_owns_area, "cuFFT would allocate behind the caller's back");
    FAKE_REQUIRE(rank == 2 && sides[0] == sides[1] && type == CUFFT_C2C && batch > 0 && !in_sides &&
                     !out_sides && in_stride == out_stride && in_distance == out_distance,
                 "only packed, square, complex transforms are known");
    made->side = sides[0];
    made->batch = batch;
    *work_bytes = data_bytes(made);
    return CUFFT_SUCCESS;
}

int cufftSetWorkArea(int plan, void *area)
{
    FAKE_CALL(true);
    plan_of(plan)->area = area;
    return CUFFT_SUCCESS;
}

int cufftSetStream(int plan, CUstream stream)
{
    FAKE_CALL(true);
    plan_of(plan)->stream = stream;
    return CUFFT_SUCCESS;
}

static void perform_transform(void *data)
{
    const transform *job = data;
    const bool done = sr_host_fft(job->images, job->side, job->batch, job->inverse);
    FAKE_REQUIRE(done, "the fake is out of memory");
}

int cufftExecC2C(int plan, void *in, void *out, int direction)
{
    FAKE_CALL(true);
    const fake_plan *made = plan_of(plan);
    FAKE_REQUIRE(made->batch > 0, "the plan was not made");
    FAKE_REQUIRE(in == out && fake_holds(FAKE_MEMORY, in, data_bytes(made)),
                 "the images are not in place in device memory");
    FAKE_REQUIRE(fake_holds(FAKE_MEMORY, made->area, data_bytes(made)), "there is no work area");
    fake.counts.cufft_transforms++;
    const transform job = {in, made->side, made->batch, direction == CUFFT_INVERSE};
    fake_enqueue(made->stream, perform_transform, &job, sizeof job);
    return CUFFT_SUCCESS;
}
