#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "io/read/lossless_jpeg.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { RUN = 61 };
    uint8_t *stream = malloc(size + SR_LOSSLESS_JPEG_PADDING);
    if (!stream)
        abort();
    memcpy(stream, data, size);
    sr_is_lossless_jpeg(data, size);
    sr_lossless_jpeg *decoder;
    uint16_t samples[RUN];
    superres_status status = sr_lossless_jpeg_open(stream, size, &decoder, NULL);
    for (size_t done = 0; status == SUPERRES_OK; done += RUN) {
        if (done > 8 * size) /* each sample takes a bit at least */
            abort();
        status = sr_lossless_jpeg_read(decoder, samples, RUN, NULL);
    }
    sr_lossless_jpeg_close(decoder);
    free(stream);
    return 0;
}
