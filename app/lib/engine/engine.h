/* What both passes run on: a device, the frames on it, and memory to work in. It knows no stage. */
#ifndef SR_ENGINE_ENGINE_H
#define SR_ENGINE_ENGINE_H

#include "base/status.h"
#include "engine/arena.h"
#include "engine/rect.h"
#include "engine/store.h"

typedef struct {
    sr_device device;
    sr_workspace *workspace;
    sr_source source;
    superres_listener listener;
    sr_mosaic mosaic;

    /* The plan cuts `block` into what lasts as long as the burst, the store and the scratch. */
    sr_block block;
    size_t device_bytes;
    char *lasting;
    sr_store store;
    char *scratch;
    size_t scratch_bytes;
    uint64_t scratch_claims; /* what was left in the scratch memory holds until this changes */

    sr_block findings; /* what pass 1 keeps on the host */
    sr_block outgoing; /* bands of the output, on the host */
    size_t band_limit; /* bytes that they may take */
} sr_engine;

/* Work for the device that the host need not wait for, and that may claim the scratch memory. */
typedef struct {
    superres_status (*queue)(void *user, superres_error *error); /* NULL once that is done */
    void *user;
} sr_errand;

superres_status sr_do_errand(sr_errand *errand, superres_error *error);

/* Readies an engine that is all zero, and that must not move afterwards. It has no memory until it
 * is planned, and must be closed even if this fails. `listener` may be NULL. */
superres_status sr_engine_open(sr_engine *engine, sr_backend *backend, sr_workspace *workspace,
                               sr_source source, const superres_listener *listener,
                               superres_error *error);
void sr_engine_close(sr_engine *engine);

static inline const sr_frame *sr_frame_of(const sr_engine *engine, int index)
{
    return engine->source.get(engine->source.owner, index).frame;
}

/* All of the scratch memory, whatever was in it. */
static inline sr_arena sr_claim_scratch(sr_engine *engine)
{
    engine->scratch_claims++;
    return (sr_arena){.memory = engine->scratch};
}

/* Host memory that is quick to read back into, and lasts as long as the engine; once for each.
 * NULL when there is none. */
char *sr_borrow_findings(sr_engine *engine, size_t bytes);

/* Makes `outgoing` hold at least `bytes`. */
superres_status sr_borrow_outgoing(sr_engine *engine, size_t bytes, superres_error *error);

/* Memory that pass 1 reads back into and works in, until the scratch memory is claimed again. It
 * comes out of `arena` on the CPU; beside a GPU it is `outgoing`, which is pinned and idle. */
superres_status sr_take_host_room(sr_engine *engine, sr_arena *arena, size_t bytes, char **room,
                                  superres_error *error);

#endif
