#include "engine/engine.h"

#include <stdlib.h>

#include "engine/pattern.h"

superres_status sr_engine_open(sr_engine *engine, sr_backend *backend, sr_workspace *workspace,
                               sr_source source, const superres_listener *listener,
                               superres_error *error)
{
    engine->device.backend = backend;
    engine->device.stage = SR_STAGE_NONE;
    engine->workspace = workspace;
    engine->source = source;
    if (listener)
        engine->listener = *listener;
    engine->mosaic = sr_mosaic_of(&sr_frame_of(engine, 0)->info);
    engine->store = (sr_store){.device = &engine->device,
                               .workspace = workspace,
                               .source = &engine->source,
                               .mosaic = &engine->mosaic,
                               .loaded = calloc(source.count, sizeof(bool)),
                               .levels = calloc(source.count, sizeof(sr_levels))};
    if (!engine->store.loaded || !engine->store.levels)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory for a burst of %d frames",
                       source.count);
    return SUPERRES_OK;
}

void sr_engine_close(sr_engine *engine)
{
    sr_backend *backend = engine->device.backend;
    sr_workspace_return(engine->workspace, backend, SR_BLOCK_DEVICE, &engine->block);
    sr_workspace_return(engine->workspace, backend, SR_BLOCK_UPLOAD, &engine->store.ring);
    sr_workspace_return(engine->workspace, backend, SR_BLOCK_DOWNLOAD, &engine->outgoing);
    sr_workspace_return(engine->workspace, backend, SR_BLOCK_FINDINGS, &engine->findings);
    free(engine->store.loaded);
    free(engine->store.levels);
}

superres_status sr_do_errand(sr_errand *errand, superres_error *error)
{
    const sr_errand due = *errand;
    errand->queue = NULL;
    return due.queue ? due.queue(due.user, error) : SUPERRES_OK;
}

char *sr_borrow_findings(sr_engine *engine, size_t bytes)
{
    engine->findings =
        sr_workspace_borrow(engine->workspace, engine->device.backend, SR_BLOCK_FINDINGS, bytes);
    return engine->findings.memory;
}

superres_status sr_borrow_outgoing(sr_engine *engine, size_t bytes, superres_error *error)
{
    if (engine->outgoing.bytes >= bytes)
        return SUPERRES_OK;
    sr_backend *backend = engine->device.backend;
    sr_workspace_return(engine->workspace, backend, SR_BLOCK_DOWNLOAD, &engine->outgoing);
    engine->outgoing = sr_workspace_borrow(engine->workspace, backend, SR_BLOCK_DOWNLOAD, bytes);
    if (!engine->outgoing.memory)
        return sr_fail(error, SUPERRES_ERROR_MEMORY,
                       "no host memory for %zu MB of results; plan for less with --memory",
                       bytes >> 20);
    return SUPERRES_OK;
}

superres_status sr_take_host_room(sr_engine *engine, sr_arena *arena, size_t bytes, char **room,
                                  superres_error *error)
{
    const bool is_host = engine->device.backend->is_host;
    SR_TRY(sr_borrow_outgoing(engine, is_host ? 0 : bytes, error));
    *room = is_host ? sr_arena_take(arena, bytes) : engine->outgoing.memory;
    return SUPERRES_OK;
}
