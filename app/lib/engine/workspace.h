/* Blocks of memory that a context keeps between bursts, because allocating and pinning are slow. */
#ifndef SR_ENGINE_WORKSPACE_H
#define SR_ENGINE_WORKSPACE_H

#include "backend/backend.h"

typedef enum {
    SR_BLOCK_DEVICE,
    SR_BLOCK_UPLOAD,   /* pinned */
    SR_BLOCK_DOWNLOAD, /* pinned */
    SR_BLOCK_FINDINGS, /* pinned */
    SR_BLOCK_KINDS
} sr_block_kind;

typedef struct {
    char *memory;
    size_t bytes;
} sr_block;

typedef struct {
    sr_block idle[SR_BLOCK_KINDS];
} sr_workspace;

/* A block of at least `bytes`, which is the caller's until it is returned; empty on failure. */
sr_block sr_workspace_borrow(sr_workspace *workspace, sr_backend *backend, sr_block_kind kind,
                             size_t bytes);

/* Empties `block`, which may be empty already. No queued work may still use it. */
void sr_workspace_return(sr_workspace *workspace, sr_backend *backend, sr_block_kind kind,
                         sr_block *block);

void sr_workspace_release(sr_workspace *workspace, sr_backend *backend);

#endif
