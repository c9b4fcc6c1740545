/* A folder of JSON documents, written by a thread of its own so that the window never waits for the
 * disk. A document that is not on disk yet, or cannot get there, is held in memory. */
#ifndef SR_VIEWER_KEEP_STORE_H
#define SR_VIEWER_KEEP_STORE_H

#include "common/json.h"
#include "viewer/servant.h"

/* All zero, it works in memory alone. */
typedef struct {
    char *folder;
    sr_servant servant;
    json_t *held, *due;     /* documents by name: those in memory, and those to be written */
    superres_error failure; /* the first */
} sr_store;

/* `folder` is made when it is first needed. `wake` is called on the thread after a failure. */
void sr_store_open(sr_store *store, const char *folder, void (*wake)(void *user), void *user);

/* Waits until all is written. */
void sr_store_close(sr_store *store);

/* A reference to a document, which must not be changed; NULL if there is none that can be read. */
json_t *sr_store_get(sr_store *store, const char *name);

/* Takes over `content`, the document's members, and adds its version. A file that is damaged or of
 * a later version is never replaced. */
void sr_store_put(sr_store *store, const char *name, json_t *content);

/* Whether all that was put outlasts the program, as far as is known. `why` may be NULL. */
bool sr_store_is_sound(sr_store *store, superres_error *why);

#endif
