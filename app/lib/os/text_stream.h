/* A stream whose text is wanted as a string, in place of open_memstream and fmemopen. */
#ifndef SR_OS_TEXT_STREAM_H
#define SR_OS_TEXT_STREAM_H

#include <stdio.h>

typedef struct {
    FILE *stream;
    char *bytes;
    size_t length;
} sr_text_stream;

/* NULL on failure, and then there is nothing to close. `text` must stay where it is. */
FILE *sr_text_open(sr_text_stream *text);

/* Gives what was written, to be freed; NULL on failure. */
char *sr_text_close(sr_text_stream *text);

/* The same into a buffer, as far as it fits; empty on failure. */
void sr_text_close_into(sr_text_stream *text, char *buffer, size_t size);

#endif
