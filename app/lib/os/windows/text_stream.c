/* The C library has no streams in memory. A temporary file that is gone so soon stays in the cache.
 */
#include "os/text_stream.h"

#include <stdlib.h>

#include "os/native.h"

FILE *sr_text_open(sr_text_stream *text)
{
    const char *folder;
    const int descriptor = sr_native_create_spill(&folder);
    *text = (sr_text_stream){.stream = descriptor < 0 ? NULL : _fdopen(descriptor, "w+b")};
    if (descriptor >= 0 && !text->stream)
        sr_native_close(descriptor);
    return text->stream;
}

char *sr_text_close(sr_text_stream *text)
{
    const long length =
        fflush(text->stream) == 0 && !ferror(text->stream) ? ftell(text->stream) : -1;
    char *bytes = length < 0 ? NULL : calloc((size_t)length + 1, 1);
    rewind(text->stream);
    if (bytes && fread(bytes, 1, (size_t)length, text->stream) != (size_t)length) {
        free(bytes);
        bytes = NULL;
    }
    fclose(text->stream);
    return bytes;
}
