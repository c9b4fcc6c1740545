#ifndef SR_BASE_STATISTICS_H
#define SR_BASE_STATISTICS_H

/* The value that `share` of the `count` values lie below. Reorders them. */
float sr_quantile(float *values, int count, float share);

#endif
