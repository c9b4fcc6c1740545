#include "viewer/work/card_scan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/clock.h"

enum { PROGRESS_INTERVAL_MS = 100 };

static bool hear_progress(void *user, const char *activity, double fraction)
{
    sr_card_scanner *scanner = user;
    if (sr_now_ms() - scanner->progress_at > PROGRESS_INTERVAL_MS) {
        scanner->progress_at = sr_now_ms();
        sr_mailbox_post_progress(scanner->mailbox, SR_NEWS_SCAN_PROGRESS, activity, fraction);
    }
    return !scanner->is_cancelled;
}

static void hear_group(void *user, const sr_group *group)
{
    const sr_card_scanner *scanner = user;
    const size_t bytes = (size_t)group->count * sizeof(const sr_shot *);
    sr_news news = {.kind = SR_NEWS_GROUP, .group = *group};
    news.group.shots = (const sr_shot **)malloc(bytes);
    if (!news.group.shots)
        return;
    memcpy((void *)news.group.shots, (const void *)group->shots, bytes);
    sr_mailbox_post(scanner->mailbox, &news);
}

static bool seems_one_burst(const sr_card *card)
{
    enum { MOST_FRAMES = 100, LONGEST_PAUSE = 2 }; /* seconds */
    const sr_shot *first = card->shots;
    const int count = card->shot_count;
    for (const sr_shot *shot = first; shot < first + count; shot++) {
        const superres_frame_info *info = &shot->info,
                                  *before = shot > first ? &shot[-1].info : info;
        if (shot->problem || shot->is_clip || shot->name != shot->relative ||
            info->width != before->width || info->height != before->height ||
            strcmp(info->camera, before->camera) != 0 ||
            fabs(info->capture_time - before->capture_time) >
                LONGEST_PAUSE + 2 * before->exposure_time)
            return false;
    }
    return count <= MOST_FRAMES;
}

static void tell_shots(sr_card_scanner *scanner)
{
    const sr_card *card = &scanner->card;
    sr_news news = {.kind = SR_NEWS_SCANNED,
                    .scan = {card->shots, card->shot_count, seems_one_burst(card), ""}};
    char folder[SR_PATH_BYTES];
    sr_full_path(scanner->folder, folder);
    snprintf(news.scan.name, sizeof news.scan.name, "%.255s",
             *sr_path_name(folder) ? sr_path_name(folder) : "card");
    sr_mailbox_post(scanner->mailbox, &news);
}

static void scan(void *user)
{
    sr_card_scanner *scanner = user;
    const sr_card_listener listener = {.base = {scanner, hear_progress, NULL}, .found = hear_group};
    superres_error error;
    superres_status status = sr_card_scan(&scanner->card, &scanner->options, &listener, &error);
    if (status == SUPERRES_OK) {
        tell_shots(scanner);
        status = sr_card_group(&scanner->card, &scanner->options, &listener, &error);
    }
    if (status != SUPERRES_OK && status != SUPERRES_CANCELLED)
        sr_mailbox_post_text(scanner->mailbox, SR_NEWS_REFUSED, error.message);
    sr_mailbox_post_text(scanner->mailbox, SR_NEWS_GROUPED, "");
}

bool sr_card_scanner_start(sr_card_scanner *scanner, const sr_options *options, const char *folder,
                           sr_mailbox *mailbox)
{
    scanner->folder = strdup(folder);
    scanner->mailbox = mailbox;
    scanner->options = *options;
    scanner->options.paths = (const char *const *)&scanner->folder;
    scanner->options.path_count = 1;
    scanner->options.output = NULL;
    scanner->options.batch.lists_clips = true;
    scanner->thread = scanner->folder ? sr_thread_start(scan, scanner) : NULL;
    return scanner->thread != NULL;
}

void sr_card_scanner_end(sr_card_scanner *scanner)
{
    scanner->is_cancelled = true;
    if (scanner->thread)
        sr_thread_join(scanner->thread);
    sr_card_free(&scanner->card);
    free(scanner->folder);
}
