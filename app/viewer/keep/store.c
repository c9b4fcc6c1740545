#include "viewer/keep/store.h"

#include <stdlib.h>
#include <string.h>

#include "common/console.h"
#include "os/folder.h"
#include "os/path.h"

enum { VERSION = 1 };

static json_t *read_document(const char *path)
{
    json_t *document = path ? sr_json_load(path, NULL) : NULL;
    if (json_integer_value(json_object_get(document, "version")) == VERSION)
        return document;
    json_decref(document);
    return NULL;
}

static superres_status write_document(const char *path, json_t *document, superres_error *error)
{
    json_t *earlier = read_document(path);
    const bool is_foreign = !earlier && sr_path_exists(path);
    json_decref(earlier);
    if (is_foreign)
        return sr_refuse(error, SUPERRES_ERROR_OUTPUT,
                         "%s is damaged or of a later superres; remove it to start anew", path);
    char *folder = sr_path_folder(path);
    const superres_status status = folder ? sr_make_folder(folder, error) : SUPERRES_OK;
    free(folder);
    const superres_save_options options = {.size = sizeof options, .force = true};
    return status == SUPERRES_OK ? sr_json_save(document, path, &options, error) : status;
}

/* Lets go of the lock meanwhile. */
static void write_next(sr_store *store)
{
    void *next = json_object_iter(store->due);
    json_t *name = json_string(json_object_iter_key(next));
    json_t *document = json_incref(json_object_iter_value(next));
    json_object_del(store->due, json_object_iter_key(next));
    sr_unlock(&store->servant.lock);

    const char *key = name ? json_string_value(name) : "";
    char *path = name ? sr_path_join(store->folder, key) : NULL;
    superres_error error = {SUPERRES_ERROR_MEMORY, "there is too little memory"};
    json_t *copy = json_copy(document); /* saving adds to it */
    const bool is_written = path && copy && write_document(path, copy, &error) == SUPERRES_OK;
    json_decref(copy);
    free(path);

    sr_lock(&store->servant.lock);
    if (is_written && json_object_get(store->held, key) == document)
        json_object_del(store->held, key);
    if (!is_written && !store->failure.status) {
        store->failure = error;
        store->servant.wake(store->servant.user);
    }
    json_decref(document);
    json_decref(name);
}

static void serve(void *user)
{
    sr_store *store = user;
    sr_lock(&store->servant.lock);
    while (json_object_size(store->due) || !store->servant.wants_stop)
        if (json_object_size(store->due))
            write_next(store);
        else
            sr_servant_wait(&store->servant);
    sr_unlock(&store->servant.lock);
}

void sr_store_open(sr_store *store, const char *folder, void (*wake)(void *user), void *user)
{
    *store = (sr_store){
        .folder = strdup(folder), .due = json_object(), .servant = {.wake = wake, .user = user}};
    if (store->folder && store->due)
        store->servant.thread = sr_thread_start(serve, store);
}

void sr_store_close(sr_store *store)
{
    sr_servant_stop(&store->servant);
    json_decref(store->held);
    json_decref(store->due);
    free(store->folder);
    *store = (sr_store){0};
}

json_t *sr_store_get(sr_store *store, const char *name)
{
    sr_lock(&store->servant.lock);
    json_t *document = json_incref(json_object_get(store->held, name));
    sr_unlock(&store->servant.lock);
    if (document || !store->folder)
        return document;
    char *path = sr_path_join(store->folder, name);
    document = read_document(path);
    free(path);
    return document;
}

void sr_store_put(sr_store *store, const char *name, json_t *content)
{
    json_t *document = sr_json_document(VERSION);
    const bool is_whole = json_object_update_new(document, content) == 0;
    sr_lock(&store->servant.lock);
    if (!store->held)
        store->held = json_object();
    if (is_whole) {
        json_object_set(store->held, name, document);
        json_object_set(store->due, name, document);
    }
    json_decref(document);
    sr_servant_call(&store->servant);
    sr_unlock(&store->servant.lock);
}

bool sr_store_is_sound(sr_store *store, superres_error *why)
{
    sr_lock(&store->servant.lock);
    const bool is_sound = store->servant.thread && !store->failure.status;
    if (why)
        *why = store->failure;
    sr_unlock(&store->servant.lock);
    return is_sound;
}
