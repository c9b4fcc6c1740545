#include "os/text_stream.h"

#include <stdlib.h>

FILE *sr_text_open(sr_text_stream *text)
{
    *text = (sr_text_stream){0};
    text->stream = open_memstream(&text->bytes, &text->length);
    return text->stream;
}

char *sr_text_close(sr_text_stream *text)
{
    if (fclose(text->stream) == 0)
        return text->bytes;
    free(text->bytes);
    return NULL;
}
