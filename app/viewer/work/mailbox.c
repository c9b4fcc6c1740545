#include "viewer/work/mailbox.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/clock.h"
#include "viewer/state/hear.h"

void sr_mailbox_open(sr_mailbox *mailbox, void (*wake)(void *user), void *user)
{
    *mailbox = (sr_mailbox){.wake = wake, .user = user};
}

static sr_news *collect(sr_mailbox *mailbox)
{
    sr_lock(&mailbox->lock);
    sr_news *all = mailbox->oldest;
    mailbox->oldest = mailbox->newest = NULL;
    sr_unlock(&mailbox->lock);
    return all;
}

void sr_mailbox_deliver(sr_mailbox *mailbox, sr_state *state)
{
    for (sr_news *news = collect(mailbox), *next; news; news = next) {
        next = news->next;
        if (state)
            sr_state_hear(state, news);
        sr_news_clear(news);
        free(news);
    }
}

void sr_mailbox_close(sr_mailbox *mailbox)
{
    sr_mailbox_deliver(mailbox, NULL);
    sr_listing_free(&mailbox->requests.to_open);
}

sr_requests *sr_mailbox_begin(sr_mailbox *mailbox)
{
    sr_lock(&mailbox->lock);
    return &mailbox->requests;
}

void sr_mailbox_send(sr_mailbox *mailbox)
{
    mailbox->requests.serial++;
    sr_condition_wake_all(&mailbox->changed);
    sr_unlock(&mailbox->lock);
}

void sr_mailbox_wait(sr_mailbox *mailbox, unsigned serial, double seconds)
{
    const double deadline = sr_now_ms() + 1000 * seconds;
    sr_lock(&mailbox->lock);
    for (bool has_time = true; mailbox->requests.serial == serial && has_time;)
        if (seconds > 0)
            has_time = sr_condition_wait_until(&mailbox->changed, &mailbox->lock, deadline);
        else
            sr_condition_wait(&mailbox->changed, &mailbox->lock);
    sr_unlock(&mailbox->lock);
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

    sr_lock(&mailbox->lock);
    const bool was_empty = !mailbox->newest;
    *(was_empty ? &mailbox->oldest : &mailbox->newest->next) = copy;
    mailbox->newest = copy;
    sr_unlock(&mailbox->lock);
    if (was_empty)
        mailbox->wake(mailbox->user);
}

void sr_mailbox_post_text(sr_mailbox *mailbox, sr_news_kind kind, const char *text)
{
    sr_news news = {.kind = kind};
    snprintf(news.text, sizeof news.text, "%s", text);
    sr_mailbox_post(mailbox, &news);
}

void sr_mailbox_post_progress(sr_mailbox *mailbox, sr_news_kind kind, const char *activity,
                              double fraction)
{
    sr_news news = {.kind = kind, .progress.fraction = fraction};
    snprintf(news.progress.activity, sizeof news.progress.activity, "%s", activity);
    news.progress.activity[0] = (char)toupper((unsigned char)activity[0]);
    sr_mailbox_post(mailbox, &news);
}

void sr_news_clear(sr_news *news)
{
    sr_roll_clear(&news->roll);
    free(news->reports);
    free((void *)news->group.shots);
}
