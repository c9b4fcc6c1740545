/* What the window wants of the worker. The newest orders replace all earlier ones. */
#ifndef SR_VIEWER_ORDERS_H
#define SR_VIEWER_ORDERS_H

#include "viewer/state/edit.h"
#include "viewer/state/geometry.h"

/* The layers come first, in the order of their buttons. */
typedef enum {
    SR_SUBJECT_NONE,
    SR_SUBJECT_FLOW,
    SR_SUBJECT_MASK,
    SR_SUBJECT_SAMPLES,
    SR_SUBJECT_STEERING,
    SR_SUBJECT_CLIPPING,
    SR_SUBJECT_MERGE,
    SR_SUBJECT_BEFORE,    /* the best that can be made of the reference alone */
    SR_SUBJECT_REFERENCE, /* only demosaiced: it stands in for pictures that have not arrived */
    SR_SUBJECT_FRAME,
    SR_SUBJECT_ALIGNED_FRAME
} sr_subject_kind;

/* Something that can be shown, the size of the picture. */
typedef struct {
    sr_subject_kind kind;
    int frame; /* 0 for the kinds that belong to no frame */
} sr_subject;

typedef struct {
    sr_subject subject;
    sr_box region;
} sr_wish;

enum { SR_MAX_WISHES = 4 };

typedef struct {
    unsigned roll;    /* the number of the roll that these orders are about */
    unsigned attempt; /* changes when work that stopped is to be tried again */
    sr_edit edit;
    sr_wish wishes[SR_MAX_WISHES]; /* the most urgent first */
    int wish_count;
    sr_box seen;    /* the part of the picture on screen */
    sr_box bounds;  /* the part that could come on screen */
    double density; /* display pixels for each unit of the picture */
    bool paused;    /* only colour and tone are to be kept up */
} sr_orders;

static inline bool sr_subject_equal(sr_subject a, sr_subject b)
{
    return a.kind == b.kind && a.frame == b.frame;
}

static inline bool sr_subject_is_layer(sr_subject subject)
{
    return subject.kind < SR_SUBJECT_MERGE;
}

bool sr_orders_equal(const sr_orders *a, const sr_orders *b);

/* The region wished for of this subject; empty if there is none. */
sr_box sr_orders_region(const sr_orders *orders, sr_subject subject);

#endif
