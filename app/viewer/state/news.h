/* What the worker tells the window. Pixels travel through the gallery instead. */
#ifndef SR_VIEWER_NEWS_H
#define SR_VIEWER_NEWS_H

#include "viewer/state/edit.h"
#include "viewer/state/overview.h"
#include "viewer/state/roll.h"

enum { SR_HISTOGRAM_BINS = 128, SR_RESPONSE_POINTS = 65, SR_MESSAGE_BYTES = 2048 };

typedef struct {
    float kelvin, tint;
} sr_white;

typedef struct {
    float counts[3][SR_HISTOGRAM_BINS]; /* shares of the picture, by colour */
    float response[SR_RESPONSE_POINTS]; /* the tone curve in use, at even steps of its input */
    sr_white white;                     /* that the settings come to */
} sr_tones;

typedef struct {
    char activity[64]; /* empty when there is none */
    double fraction;
} sr_activity;

typedef struct {
    const char *kind; /* "CPU" or "GPU"; NULL until one has started */
    char account[SR_MESSAGE_BYTES];
} sr_device_news;

typedef struct {
    sr_edit edit; /* that it holds for */
    int reference;
    sr_white shot;
    char advice[256]; /* as in superres_report */
} sr_alignment;

typedef struct {
    sr_shot *shots; /* borrowed until the card is closed */
    int count;
    bool seems_one_burst; /* by their headers */
    char name[256];
} sr_scan;

typedef struct {
    const sr_shot *first; /* of the group */
    sr_fate fate;
    double fraction;
    char message[SR_MESSAGE_BYTES];
} sr_job_news;

typedef enum {
    SR_NEWS_OPENED,      /* roll */
    SR_NEWS_SHAPE,       /* shape */
    SR_NEWS_DEVICE,      /* device */
    SR_NEWS_PROGRESS,    /* progress; the gallery may have changed too */
    SR_NEWS_ALIGNED,     /* alignment */
    SR_NEWS_WEIGHED,     /* reports */
    SR_NEWS_TONES,       /* tones */
    SR_NEWS_GREY,        /* white: what makes the sample grey */
    SR_NEWS_SAVED,       /* text: the path */
    SR_NEWS_SAVE_FAILED, /* text; empty if it was cancelled */
    SR_NEWS_NOTE,        /* text */
    SR_NEWS_WARNING,     /* text */
    SR_NEWS_REFUSED,     /* text: why a request came to nothing */
    SR_NEWS_STOPPED,     /* text: why the merge cannot go on */

    /* Of a card */
    SR_NEWS_SCAN_PROGRESS, /* progress */
    SR_NEWS_SCANNED,       /* scan */
    SR_NEWS_GROUP,         /* group */
    SR_NEWS_GROUPED,       /* no more will come */
    SR_NEWS_JOB,           /* job */
    SR_NEWS_JOBS_ENDED
} sr_news_kind;

typedef struct sr_news {
    sr_news_kind kind;
    union {
        char text[SR_MESSAGE_BYTES];
        sr_shape shape;
        sr_device_news device;
        sr_activity progress;
        sr_alignment alignment;
        sr_tones tones;
        sr_white white;
        sr_scan scan;
        sr_job_news job;
    };
    sr_roll roll;         /* owned */
    sr_weighing *reports; /* owned; one for each frame */
    sr_group group;       /* its list of shots is owned */
    struct sr_news *next;
} sr_news;

#endif
