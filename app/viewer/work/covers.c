#include "viewer/work/covers.h"

#include <string.h>

/* -1 if it is not among them. */
static int place_of(const sr_cover *covers, int count, const sr_cover *cover)
{
    while (--count >= 0 &&
           (covers[count].shot != cover->shot || covers[count].brightest != cover->brightest))
        continue;
    return count;
}

const sr_plate *sr_covers_find(const sr_covers *covers, sr_cover wanted)
{
    const int place = place_of(covers->kept, SR_KEPT_COVERS, &wanted);
    return place < 0 ? NULL : &covers->kept[place].plate;
}

/* In place of the shot's last, or else of the oldest that is out of sight. */
static void keep(sr_covers *covers, const sr_cover *cover)
{
    int place = place_of(covers->kept, SR_KEPT_COVERS, cover);
    while (place < 0) {
        covers->next_to_go = (covers->next_to_go + 1) % SR_KEPT_COVERS;
        if (place_of(covers->wanted, covers->wanted_count, &covers->kept[covers->next_to_go]) < 0)
            place = covers->next_to_go;
    }
    sr_plate_clear(&covers->kept[place].plate);
    covers->kept[place] = *cover;
}

static bool is_lacking(const sr_covers *covers, const sr_cover *wanted)
{
    const int place = place_of(covers->kept, SR_KEPT_COVERS, wanted);
    return place < 0 || covers->kept[place].moment != wanted->moment ||
           sr_edit_change(&(sr_edit){.settings = covers->kept[place].settings},
                          &(sr_edit){.settings = wanted->settings});
}

/* Waits for a cover that is lacking; false when it is time to stop. */
static bool await_wish(sr_covers *covers, sr_cover *cover)
{
    for (; !covers->servant.wants_stop; sr_servant_wait(&covers->servant))
        for (int i = 0; i < covers->wanted_count; i++)
            if (is_lacking(covers, &covers->wanted[i])) {
                *cover = covers->wanted[i];
                return true;
            }
    return false;
}

static void serve(void *user)
{
    sr_covers *covers = user;
    const superres_context_options cpu = {.size = sizeof cpu, .backend = SUPERRES_BACKEND_CPU};
    superres_context *context = NULL;
    superres_context_create(&cpu, &context, NULL);
    sr_lock(&covers->servant.lock);
    for (sr_cover cover; await_wish(covers, &cover);) {
        sr_unlock(&covers->servant.lock);
        sr_cover_make(context, &cover);
        sr_lock(&covers->servant.lock);
        keep(covers, &cover);
        covers->servant.wake(covers->servant.user);
    }
    sr_unlock(&covers->servant.lock);
    superres_context_destroy(context);
}

bool sr_covers_start(sr_covers *covers, void (*wake)(void *user), void *user)
{
    *covers = (sr_covers){.servant = {.wake = wake, .user = user}};
    covers->servant.thread = sr_thread_start(serve, covers);
    return covers->servant.thread != NULL;
}

void sr_covers_stop(sr_covers *covers)
{
    sr_servant_stop(&covers->servant);
    for (int i = 0; i < SR_KEPT_COVERS; i++)
        sr_plate_clear(&covers->kept[i].plate);
}

void sr_covers_want(sr_covers *covers, const sr_cover *wanted, int count)
{
    sr_lock(&covers->servant.lock);
    memcpy(covers->wanted, wanted, (size_t)count * sizeof *wanted);
    covers->wanted_count = count;
    sr_servant_call(&covers->servant);
    sr_unlock(&covers->servant.lock);
}
