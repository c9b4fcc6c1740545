/* Failing with a message, and talking to the caller's listener. */
#ifndef SR_BASE_STATUS_H
#define SR_BASE_STATUS_H

#include <superres/types.h>

#define SR_PRINTF(format_index)                                                                    \
    __attribute__((format(__printf__, format_index, (format_index) + 1)))

/* Returns from the calling function unless `call` gives SUPERRES_OK. */
#define SR_TRY(call)                                                                               \
    do {                                                                                           \
        const superres_status tried_ = (call);                                                     \
        if (tried_ != SUPERRES_OK)                                                                 \
            return tried_;                                                                         \
    } while (0)

/* Describes a failure in `error`, which may be NULL, and is `status`. A macro, so that analysers
 * see the value. Control characters are escaped, so names need no care. */
#define sr_fail(error, status, ...) (sr_describe_failure(error, status, __VA_ARGS__), status)
void sr_describe_failure(superres_error *error, superres_status status, const char *format, ...)
    SR_PRINTF(3);

/* Adds a line to the message of a failure. */
void sr_add_line(superres_error *error, const char *format, ...) SR_PRINTF(2);

/* The bytes of a message's first line, which is the cause. */
int sr_cause_length(const superres_error *error);

void sr_tell(const superres_listener *listener, superres_severity severity, const char *format, ...)
    SR_PRINTF(3);

/* Gives SUPERRES_CANCELLED if the listener asks for that. */
superres_status sr_progress(const superres_listener *listener, const char *activity,
                            double fraction, superres_error *error);

/* Copies between two versions of a struct that begins with its size: the fields that both have.
 * `to` keeps its own size. */
void sr_copy_sized(void *to, const void *from);

#endif
