/* What merge and batch tell of a burst. */
#ifndef SR_CLI_REPORT_H
#define SR_CLI_REPORT_H

#include "common/json.h"
#include "common/options.h"

enum { SR_REPORT_VERSION = 1 };

/* Fails with ARGUMENT or OUTPUT unless --report, if given, may be written. `frames` may be NULL. */
superres_status sr_check_report_path(const sr_options *options, const superres_frames *frames,
                                     superres_error *error);

/* Adds the fields of a report to the object `report`; those of each frame, which cost another pass
 * over the burst, only if the options ask for a report. Fails as superres_burst_report does. */
superres_status sr_describe_burst(const sr_options *options, const superres_context *context,
                                  const superres_frames *frames, superres_burst *burst,
                                  json_t *report, superres_error *error);

/* Says why --backend auto took the CPU, if it did. */
void sr_tell_fallback(const superres_context *context);

/* Prints, from a report, each stage's time for -v, any advice, and the closing line. */
void sr_tell_outcome(const json_t *report, const char *output, double seconds);

#endif
