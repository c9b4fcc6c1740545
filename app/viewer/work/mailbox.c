#include "viewer/work/mailbox.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void sr_mailbox_open(sr_mailbox *mailbox, void (*wake)(void *user), void *user)
{
    *mailbox = (sr_mailbox){.lock = PTHREAD_MUTEX_INITIALIZER,
                            .changed = PTHREAD_COND_INITIALIZER,
                            .wake = wake,
                            .user = user};
}

void sr_mailbox_close(sr_mailbox *mailbox)
{
    for (sr_news *news = sr_mailbox_collect(mailbox), *next; news; news = next) {
        next = news->next;
        sr_news_clear(news);
        free(news);
    }
    sr_path_list_clear(&mailbox->requests.to_open);
}

sr_requests *sr_mailbox_begin(sr_mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    return &mailbox->requests;
}

void sr_mailbox_send(sr_mailbox *mailbox)
{
    mailbox->requests.serial++;
    pthread_cond_signal(&mailbox->changed);
    pthread_mutex_unlock(&mailbox->lock);
}

void sr_mailbox_wait(sr_mailbox *mailbox, unsigned serial, double seconds)
{
    struct timespec until;
    timespec_get(&until, TIME_UTC);
    const long nanoseconds = until.tv_nsec + (long)(seconds * 1e9);
    until.tv_sec += nanoseconds / 1000000000;
    until.tv_nsec = nanoseconds % 1000000000;

    pthread_mutex_lock(&mailbox->lock);
    int timed_out = 0;
    while (mailbox->requests.serial == serial && !timed_out)
        timed_out = seconds > 0 ? pthread_cond_timedwait(&mailbox->changed, &mailbox->lock, &until)
                                : pthread_cond_wait(&mailbox->changed, &mailbox->lock);
    pthread_mutex_unlock(&mailbox->lock);
}

void sr_mailbox_post(sr_mailbox *mailbox, sr_news *news)
{
    sr_news *copy = malloc(sizeof *copy);
    if (!copy) {
        sr_news_clear(news);
        return;
    }
    *copy = *news;
    copy->next = NULL;

    pthread_mutex_lock(&mailbox->lock);
    const bool was_empty = !mailbox->newest;
    *(was_empty ? &mailbox->oldest : &mailbox->newest->next) = copy;
    mailbox->newest = copy;
    pthread_mutex_unlock(&mailbox->lock);
    if (was_empty)
        mailbox->wake(mailbox->user);
}

void sr_mailbox_post_text(sr_mailbox *mailbox, sr_news_kind kind, const char *text)
{
    sr_news news = {.kind = kind};
    snprintf(news.text, sizeof news.text, "%s", text);
    sr_mailbox_post(mailbox, &news);
}

sr_news *sr_mailbox_collect(sr_mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    sr_news *all = mailbox->oldest;
    mailbox->oldest = mailbox->newest = NULL;
    pthread_mutex_unlock(&mailbox->lock);
    return all;
}

void sr_news_clear(sr_news *news)
{
    sr_roll_clear(&news->roll);
    free(news->reports);
    news->reports = NULL;
}
