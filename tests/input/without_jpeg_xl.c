/* For a build without libjxl, which must refuse such a file by name. The case is then skipped. */
#include "encoders.h"

#include "io/read/jpeg_xl.h"

void encode_jpeg_xl(buffer *out, const float *pixels, int width, int height, int planes, int bits,
                    bool is_float)
{
    (void)out, (void)pixels, (void)width, (void)height, (void)planes, (void)bits, (void)is_float;
    superres_error error;
    assert_int_equal(sr_decode_jpeg_xl(NULL, &error), SUPERRES_ERROR_UNSUPPORTED);
    assert_contains(error.message, "JPEG XL");
    skip();
}
