/* The fake's streams and events. Work is put off until something waits for it. */
#include <stdlib.h>
#include <string.h>

#include "backend/backend.h"
#include "internal.h"
#include "os/clock.h"

typedef struct work {
    void (*perform)(void *data);
    struct work *next;
    _Alignas(max_align_t) char data[];
} work;

struct CUstream_st {
    fake_object object;
    bool eager;
    work *first, *last;
    int64_t queued, done;
};

/* The point at which this much of a stream's work is done. */
typedef struct {
    CUstream stream;
    int64_t count;
} point;

struct CUevent_st {
    fake_object object;
    point recorded;
    double ms;
};

static void run_until(point goal)
{
    CUstream stream = goal.stream;
    while (stream->first && stream->done < goal.count) {
        work *next = stream->first;
        stream->first = next->next;
        if (!stream->object.context->fault)
            next->perform(next->data);
        stream->done++;
        free(next);
    }
}

void fake_drain(CUstream stream)
{
    run_until((point){stream, stream->queued});
}

void fake_enqueue(CUstream stream, void (*perform)(void *data), const void *data, size_t bytes)
{
    fake_require_live(stream, FAKE_STREAM);
    work *item = malloc(sizeof *item + bytes);
    FAKE_REQUIRE(item, "the fake is out of memory");
    item->perform = perform;
    item->next = NULL;
    memcpy(item->data, data, bytes);
    *(stream->first ? &stream->last->next : &stream->first) = item;
    stream->last = item;
    stream->queued++;
    if (stream->eager)
        fake_drain(stream);
}

/* Two back ends on one GPU share its context, and the fake cannot tell whose work is whose. */
void fake_require_idle(void)
{
    CUcontext context = fake_context();
    for (const fake_object *object = fake.newest; object; object = object->older)
        if (object->kind == FAKE_STREAM && object->context == context && context->retains == 1)
            FAKE_REQUIRE(!((const struct CUstream_st *)object)->first || context->fault,
                         "something is released while work is pending");
}

int cuStreamCreate(CUstream *stream, unsigned flags)
{
    FAKE_CALL(true);
    FAKE_REQUIRE(flags == CU_STREAM_NON_BLOCKING, "the stream would wait for the default one");
    *stream = fake_create(FAKE_STREAM, sizeof **stream);
    (*stream)->eager = fake_context()->streams_made++ % SR_QUEUE_COUNT == fake.eager_queue;
    return CUDA_SUCCESS;
}

int cuStreamDestroy_v2(CUstream stream)
{
    FAKE_ENTER(true);
    fake_destroy(stream, FAKE_STREAM);
    fake_drain(stream);
    return failure;
}

int cuStreamQuery(CUstream stream)
{
    FAKE_CALL(true);
    fake_require_live(stream, FAKE_STREAM);
    fake.counts.queries++;
    return CUDA_SUCCESS;
}

int cuStreamSynchronize(CUstream stream)
{
    FAKE_ENTER(true);
    fake_require_live(stream, FAKE_STREAM);
    fake_drain(stream);
    return failure;
}

static void wait_for(void *goal)
{
    run_until(*(const point *)goal);
}

static void require_recorded(CUevent event)
{
    fake_require_live(event, FAKE_EVENT);
    FAKE_REQUIRE(event->recorded.stream, "the event was never recorded");
}

int cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    FAKE_CALL(true);
    FAKE_REQUIRE(flags == 0, "the flags must be 0");
    require_recorded(event);
    fake_enqueue(stream, wait_for, &event->recorded, sizeof event->recorded);
    return CUDA_SUCCESS;
}

int cuEventCreate(CUevent *event, unsigned flags)
{
    FAKE_CALL(true);
    FAKE_REQUIRE(flags == 0, "the event could not be timed");
    *event = fake_create(FAKE_EVENT, sizeof **event);
    return CUDA_SUCCESS;
}

int cuEventDestroy_v2(CUevent event)
{
    FAKE_ENTER(true);
    fake_destroy(event, FAKE_EVENT);
    return failure;
}

static void stamp(void *ms)
{
    **(double **)ms = sr_now_ms();
}

int cuEventRecord(CUevent event, CUstream stream)
{
    FAKE_CALL(true);
    fake_require_live(event, FAKE_EVENT);
    double *ms = &event->ms;
    fake_enqueue(stream, stamp, (const void *)&ms, sizeof ms);
    event->recorded = (point){stream, stream->queued};
    return CUDA_SUCCESS;
}

int cuEventSynchronize(CUevent event)
{
    FAKE_CALL(true);
    require_recorded(event);
    run_until(event->recorded);
    return CUDA_SUCCESS;
}

static void require_passed(CUevent event)
{
    require_recorded(event);
    FAKE_REQUIRE(event->recorded.stream->done >= event->recorded.count,
                 "an event is timed before it has been passed");
}

int cuEventElapsedTime(float *ms, CUevent from, CUevent to)
{
    FAKE_CALL(true);
    require_passed(from);
    require_passed(to);
    *ms = (float)(to->ms - from->ms);
    return CUDA_SUCCESS;
}
