#include "engine/workspace.h"

static void release_block(sr_backend *backend, sr_block_kind kind, sr_block *block)
{
    if (block->memory && kind == SR_BLOCK_DEVICE)
        backend->ops->release(backend, block->memory);
    else if (block->memory)
        backend->ops->release_pinned(backend, block->memory);
    *block = (sr_block){0};
}

sr_block sr_workspace_borrow(sr_workspace *workspace, sr_backend *backend, sr_block_kind kind,
                             size_t bytes)
{
    sr_block block = workspace->idle[kind];
    workspace->idle[kind] = (sr_block){0};
    if (block.bytes >= bytes)
        return block;
    release_block(backend, kind, &block);
    block.memory = kind == SR_BLOCK_DEVICE ? backend->ops->allocate(backend, bytes)
                                           : backend->ops->allocate_pinned(backend, bytes);
    block.bytes = block.memory ? bytes : 0;
    return block;
}

void sr_workspace_return(sr_workspace *workspace, sr_backend *backend, sr_block_kind kind,
                         sr_block *block)
{
    if (!block->memory)
        return;
    release_block(backend, kind, &workspace->idle[kind]);
    workspace->idle[kind] = *block;
    *block = (sr_block){0};
}

void sr_workspace_release(sr_workspace *workspace, sr_backend *backend)
{
    for (int kind = 0; kind < SR_BLOCK_KINDS; kind++)
        release_block(backend, (sr_block_kind)kind, &workspace->idle[kind]);
}
