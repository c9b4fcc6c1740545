/* What the stages of pass 2 work with. They estimate nothing that holds beyond their region. */
#ifndef SR_RENDER_PASS_H
#define SR_RENDER_PASS_H

#include "analysis/findings.h"
#include <superres/settings.h>

/* The settings that the solved picture follows. */
typedef struct {
    superres_quality quality;
    superres_mode mode;
    float denoise;
    bool rehearses; /* as in rehearsal.h */
} sr_method;

typedef struct {
    sr_engine *engine;
    const sr_analysis *analysis;
    sr_method method;
    double done; /* the share of the render before the region in hand */
} sr_pass;

/* Lets the listener cancel within a region. */
static inline superres_status sr_poll(const sr_pass *pass, superres_error *error)
{
    return sr_progress(&pass->engine->listener, "merging", pass->done, error);
}

#endif
