/* How long each quality solves, and with which coefficients. */
#ifndef SR_RENDER_SCHEDULE_H
#define SR_RENDER_SCHEDULE_H

#include <stdbool.h>
#include <superres/settings.h>

enum { SR_MOST_SWEEPS = 36 };

/* The bound keeps eigenvalues under 1; rounding and the roots' curvature add a little. */
#define SR_HIGHEST_EIGENVALUE 1.05f

/* Each round fits the prior anew and then sweeps. Stopping early smooths as a prior does, so every
 * schedule has strengths of its own. */
typedef struct {
    int rounds, sweeps;
    float strength, yielding, chroma;
    float steps[SR_MOST_SWEEPS], momenta[SR_MOST_SWEEPS]; /* they run on through the rounds */
} sr_schedule;

/* `noise` is the merged variance of mid-grey, in units of that in fair light. */
sr_schedule sr_schedule_for(superres_quality quality, int frames, float noise, bool restless);

#endif
