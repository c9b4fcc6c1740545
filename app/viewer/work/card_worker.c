#include "viewer/work/card_worker.h"

#include <stdlib.h>

sr_card_worker *sr_card_worker_start(const sr_options *options, const char *folder,
                                     void (*wake)(void *user), void *user)
{
    sr_card_worker *worker = calloc(1, sizeof *worker);
    if (!worker)
        return NULL;
    sr_mailbox_open(&worker->mailbox, wake, user);
    if (sr_covers_start(&worker->covers, wake, user) &&
        sr_card_scanner_start(&worker->scanner, options, folder, &worker->mailbox))
        return worker;
    sr_card_worker_stop(worker);
    return NULL;
}

void sr_card_worker_order(sr_card_worker *worker, const sr_state *state, const sr_layout *layout)
{
    sr_cover wanted[SR_MOST_WANTED_COVERS];
    int count = 0;
    for (sr_widget_kind kind = SR_WIDGET_GROUP; kind <= SR_WIDGET_SHOT; kind++)
        for (int i = 0; i < layout->widget_count && count < SR_MOST_WANTED_COVERS; i++)
            if (layout->widgets[i].kind == kind)
                wanted[count++] = sr_cover_of(state, &layout->widgets[i]);
    sr_covers_want(&worker->covers, wanted, count);
}

void sr_card_worker_merge(sr_card_worker *worker, const sr_state *state)
{
    sr_card_merger_end(worker->merger);
    worker->merger = sr_card_merger_start(state, &worker->scanner.options, worker->scanner.folder,
                                          &worker->mailbox);
    if (worker->merger)
        return;
    sr_mailbox_post_text(&worker->mailbox, SR_NEWS_REFUSED,
                         "too little memory for the list of bursts");
    sr_mailbox_post_text(&worker->mailbox, SR_NEWS_JOBS_ENDED, "");
}

void sr_card_worker_cancel(sr_card_worker *worker, const sr_state *state)
{
    if (state->jobs.total && worker->merger)
        sr_card_merger_cancel(worker->merger);
    else
        worker->scanner.is_cancelled = true;
}

void sr_card_worker_stop(sr_card_worker *worker)
{
    if (!worker)
        return;
    worker->scanner.is_cancelled = true;
    sr_card_merger_end(worker->merger);
    sr_covers_stop(&worker->covers);
    sr_card_scanner_end(&worker->scanner);
    sr_mailbox_close(&worker->mailbox);
    free(worker);
}
