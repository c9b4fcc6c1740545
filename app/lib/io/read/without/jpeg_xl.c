/* In place of ../jpeg_xl.c, for a build without libjxl. */
#include "io/read/jpeg_xl.h"

superres_status sr_decode_jpeg_xl(sr_raster_block *block, superres_error *error)
{
    (void)block;
    return sr_fail(
        error, SUPERRES_ERROR_UNSUPPORTED,
        "it is compressed with JPEG XL, which this build of superres cannot read; save "
        "it with Adobe DNG Converter for Camera Raw 14 or earlier, without lossy compression");
}
