/* What the survey read of each frame, on the host. */
#ifndef SR_ANALYSIS_PROBES_H
#define SR_ANALYSIS_PROBES_H

#include "analysis/findings.h"

typedef struct {
    const sr_survey_cell *cells; /* [frame][cell] */
    float balance[3];            /* there is no reference yet, so it is the mean white balance */
    int count;                   /* of a frame's probes */
    float (*limits)[3];          /* [frame]: the sample from which each colour is clipped */
} sr_probes;

static inline const sr_light_probe *sr_probe_of(const sr_probes *probes, int frame, int n)
{
    return &probes->cells[((size_t)frame * probes->count + n) / SR_PROBES].probes[n % SR_PROBES];
}

static inline bool sr_probe_clips(const sr_light_probe *probe, const float limits[3])
{
    return (float)probe->highest[0] >= limits[0] || (float)probe->highest[1] >= limits[1] ||
           (float)probe->highest[2] >= limits[2];
}

/* Clipped samples lie this near each other, in counts. */
static inline int sr_clip_tolerance(const superres_frame_info *info)
{
    return (int)(0.0008f * (info->white - info->black));
}

#endif
