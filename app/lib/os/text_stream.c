#include "os/text_stream.h"

#include <stdlib.h>

void sr_text_close_into(sr_text_stream *text, char *buffer, size_t size)
{
    char *whole = sr_text_close(text);
    snprintf(buffer, size, "%s", whole ? whole : "");
    free(whole);
}
