/* The thread that finds a card's shots and groups them, as batch does. */
#ifndef SR_VIEWER_WORK_CARD_SCAN_H
#define SR_VIEWER_WORK_CARD_SCAN_H

#include "viewer/work/mailbox.h"
#include <stdatomic.h>

typedef struct {
    sr_options options;
    char *folder;
    sr_mailbox *mailbox;
    sr_card card; /* lends its shots to everyone else */
    sr_os_thread *thread;
    atomic_bool is_cancelled;
    _Atomic double progress_at; /* ms */
} sr_card_scanner;

/* `scanner` starts all zero. False if there is no memory or thread. */
bool sr_card_scanner_start(sr_card_scanner *scanner, const sr_options *options, const char *folder,
                           sr_mailbox *mailbox);

/* Cancels it, waits for it, and frees the shots. */
void sr_card_scanner_end(sr_card_scanner *scanner);

#endif
