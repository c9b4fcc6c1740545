/* What each system's folder supplies to the portable files of this one, and to them alone. A call
 * that fails sets errno. */
#ifndef SR_OS_NATIVE_H
#define SR_OS_NATIVE_H

#include "os/folder.h"
#include "os/path.h"

/* Descriptors are the C library's, and negative on failure. */
int sr_native_open(const char *path); /* for reading; never waits, not even for a named pipe */
bool sr_native_close(int descriptor);
bool sr_native_identify(int descriptor, sr_file_identity *identity);

/* See `bytes` of sr_file. */
void *sr_native_map(int descriptor);
void sr_native_unmap(void *bytes);

/* These give the bytes moved, which may be fewer than asked, or -1. */
int64_t sr_native_read(int descriptor, uint64_t offset, void *to, size_t bytes);
int64_t sr_native_write(int descriptor, uint64_t offset, const void *from, size_t bytes);

/* A file on disk that vanishes once closed. Sets `folder` whatever the result. */
int sr_native_create_spill(const char **folder);
/* The environment variable that chooses that folder. */
extern const char sr_spill_variable[];

/* Adds the folder's members, but for hidden ones, in any order. */
bool sr_native_list(const char *folder, sr_listing *listing);
bool sr_native_make_folder(const char *path);

/* A new file that is to take the name `path`, and that is unaffected by a change of the working
 * folder. NULL on failure. */
typedef struct sr_draft sr_draft;
sr_draft *sr_draft_create(const char *path);
int sr_draft_descriptor(const sr_draft *draft);
/* Free bytes on its disk; UINT64_MAX if that is unknown. */
uint64_t sr_draft_room(const sr_draft *draft);
/* Tells that it has this many bytes by now, so that they may start on their way to the disk. */
void sr_draft_grew(sr_draft *draft, uint64_t size);
bool sr_draft_sync(sr_draft *draft);
/* Unless it `replaces`, it fails with EEXIST where the name is taken, and may be called again. */
bool sr_draft_publish(sr_draft *draft, bool replaces);
/* Frees `draft`, and removes the file unless it was published. */
void sr_draft_close(sr_draft *draft);

#endif
