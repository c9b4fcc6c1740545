#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_SIZE = sizeof(((superres_error *)NULL)->message) };

__attribute__((format(__printf__, 3, 0))) static void
format_escaped(char *out, size_t size, const char *format, va_list args)
{
    char text[MESSAGE_SIZE];
    vsnprintf(text, sizeof text, format, args);
    size_t used = 0;
    for (const char *at = text; *at && used + sizeof "\\x00" <= size; at++) {
        const unsigned char byte = (unsigned char)*at;
        if (byte < 0x20 || byte == 0x7f)
            used += (size_t)snprintf(out + used, size - used, "\\x%02x", byte);
        else
            out[used++] = *at;
    }
    out[used] = '\0';
}

void sr_describe_failure(superres_error *error, superres_status status, const char *format, ...)
{
    if (!error)
        return;
    error->status = status;
    va_list args;
    va_start(args, format);
    format_escaped(error->message, sizeof error->message, format, args);
    va_end(args);
}

void sr_add_line(superres_error *error, const char *format, ...)
{
    if (!error)
        return;
    size_t used = strlen(error->message);
    if (used + 2 >= sizeof error->message)
        return;
    error->message[used++] = '\n';
    va_list args;
    va_start(args, format);
    format_escaped(error->message + used, sizeof error->message - used, format, args);
    va_end(args);
}

int sr_cause_length(const superres_error *error)
{
    return (int)strcspn(error->message, "\n");
}

void sr_tell(const superres_listener *listener, superres_severity severity, const char *format, ...)
{
    if (!listener || !listener->message)
        return;
    char text[MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    format_escaped(text, sizeof text, format, args);
    va_end(args);
    listener->message(listener->user, severity, text);
}

superres_status sr_progress(const superres_listener *listener, const char *activity,
                            double fraction, superres_error *error)
{
    if (listener && listener->progress && !listener->progress(listener->user, activity, fraction))
        return sr_fail(error, SUPERRES_CANCELLED, "cancelled while %s", activity);
    return SUPERRES_OK;
}

void sr_copy_sized(void *to, const void *from)
{
    const uint32_t to_size = *(const uint32_t *)to, from_size = *(const uint32_t *)from;
    const size_t shared = to_size < from_size ? to_size : from_size, head = sizeof(uint32_t);
    if (shared > head)
        memcpy((char *)to + head, (const char *)from + head, shared - head);
}
