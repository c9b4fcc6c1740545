#include "viewer/work/worker.h"

#include <stdlib.h>
#include <string.h>

#include "viewer/work/schedule.h"

struct sr_worker {
    sr_options options;
    sr_mailbox mailbox;
    sr_gallery gallery;
    sr_os_thread *thread;
};

static void serve(void *user)
{
    sr_worker *worker = user;
    sr_schedule_run(&worker->options, &worker->mailbox, &worker->gallery);
}

sr_worker *sr_worker_start(const sr_options *options, void (*wake)(void *user), void *user)
{
    sr_worker *worker = malloc(sizeof *worker);
    if (!worker)
        return NULL;
    worker->options = *options;
    worker->gallery = (sr_gallery){0};
    sr_mailbox_open(&worker->mailbox, wake, user);
    worker->thread = sr_thread_start(serve, worker);
    if (worker->thread)
        return worker;
    free(worker);
    return NULL;
}

void sr_worker_stop(sr_worker *worker)
{
    sr_mailbox_begin(&worker->mailbox)->wants_stop = true;
    sr_mailbox_send(&worker->mailbox);
    sr_thread_join(worker->thread);
    sr_mailbox_close(&worker->mailbox);
    free(worker);
}

sr_gallery *sr_worker_gallery(sr_worker *worker)
{
    return &worker->gallery;
}

void sr_worker_order(sr_worker *worker, const sr_orders *orders)
{
    /* Only the caller's thread writes them, so it may read them without the lock. */
    if (sr_orders_equal(&worker->mailbox.requests.orders, orders))
        return;
    sr_mailbox_begin(&worker->mailbox)->orders = *orders;
    sr_mailbox_send(&worker->mailbox);
}

bool sr_worker_is_settled(sr_worker *worker)
{
    sr_lock(&worker->mailbox.lock);
    const bool is_settled = worker->mailbox.settled_serial == worker->mailbox.requests.serial;
    sr_unlock(&worker->mailbox.lock);
    return is_settled;
}

void sr_worker_open(sr_worker *worker, sr_listing *paths)
{
    sr_requests *requests = sr_mailbox_begin(&worker->mailbox);
    sr_listing_free(&requests->to_open);
    requests->to_open = *paths;
    *paths = (sr_listing){0};
    sr_mailbox_send(&worker->mailbox);
}

void sr_worker_close(sr_worker *worker)
{
    sr_requests *requests = sr_mailbox_begin(&worker->mailbox);
    sr_listing_free(&requests->to_open);
    requests->wants_close = true;
    sr_mailbox_send(&worker->mailbox);
}

void sr_worker_save(sr_worker *worker, const sr_save_target *target)
{
    sr_requests *requests = sr_mailbox_begin(&worker->mailbox);
    requests->wants_save = true;
    requests->save_cancelled = false;
    requests->save_orders = requests->orders;
    requests->target = *target;
    sr_mailbox_send(&worker->mailbox);
}

void sr_worker_cancel_save(sr_worker *worker)
{
    sr_mailbox_begin(&worker->mailbox)->save_cancelled = true;
    sr_mailbox_send(&worker->mailbox);
}

void sr_worker_find_grey(sr_worker *worker, const float camera_rgb[3])
{
    sr_requests *requests = sr_mailbox_begin(&worker->mailbox);
    requests->wants_grey = true;
    memcpy(requests->grey, camera_rgb, sizeof requests->grey);
    sr_mailbox_send(&worker->mailbox);
}

void sr_worker_deliver(sr_worker *worker, sr_state *state)
{
    sr_mailbox_deliver(&worker->mailbox, state);
}
