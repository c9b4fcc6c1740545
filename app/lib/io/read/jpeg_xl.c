/* The JPEG XL tiles of DNG 1.7, through libjxl. */
#include <jxl/decode.h>
#include <math.h>
#include <stdlib.h>

#include "io/read/jpeg_xl.h"

typedef struct {
    JxlBasicInfo info;
    void *pixels; /* floats for a wide raster, else 16 bits */
} tile;

static superres_status provide_room(JxlDecoder *decoder, const sr_raster_block *block,
                                    tile *decoded, superres_error *error)
{
    const JxlPixelFormat format = {.num_channels = (uint32_t)block->raster->block_planes,
                                   .data_type = sr_raster_is_wide(block->raster) ? JXL_TYPE_FLOAT
                                                                                 : JXL_TYPE_UINT16};
    size_t size;
    if (decoded->pixels || JxlDecoderImageOutBufferSize(decoder, &format, &size) != JXL_DEC_SUCCESS)
        return sr_damaged(error, "a JPEG XL tile is not one plain image");
    decoded->pixels = malloc(size);
    if (!decoded->pixels ||
        JxlDecoderSetImageOutBuffer(decoder, &format, decoded->pixels, size) != JXL_DEC_SUCCESS)
        return sr_no_memory(error);
    return SUPERRES_OK;
}

static superres_status run(JxlDecoder *decoder, const sr_raster_block *block, tile *decoded,
                           superres_error *error)
{
    JxlDecoderSubscribeEvents(decoder, JXL_DEC_BASIC_INFO | JXL_DEC_FULL_IMAGE);
    JxlDecoderSetKeepOrientation(decoder, JXL_TRUE);
    JxlDecoderSetInput(decoder, block->bytes, block->size);
    while (true) {
        const JxlDecoderStatus event = JxlDecoderProcessInput(decoder);
        if (event == JXL_DEC_BASIC_INFO) {
            JxlDecoderGetBasicInfo(decoder, &decoded->info);
            SR_TRY(sr_block_check_size(block, decoded->info.xsize, decoded->info.ysize,
                                       (int)decoded->info.num_color_channels, error));
        } else if (event == JXL_DEC_NEED_IMAGE_OUT_BUFFER) {
            SR_TRY(provide_room(decoder, block, decoded, error));
        } else if (event == JXL_DEC_FULL_IMAGE && decoded->pixels) {
            return SUPERRES_OK;
        } else {
            return sr_damaged(error, "JPEG XL data is corrupt or ends early");
        }
    }
}

/* libjxl stretches whole numbers of any depth to fill 16 bits. Adobe's software takes them so, and
 * states levels to match; other writers state the levels of the file's own depth. */
static float largest_number(const sr_raster_block *block, const tile *decoded)
{
    const sr_raster *raster = block->raster;
    const sr_levels *levels = block->levels;
    if (raster->is_float)
        return 1;
    const float of_depth = ldexpf(1, raster->bits) - 1;
    const float stated = levels->table ? (float)(levels->table_size - 1) : levels->white[0];
    const bool stretched = stated > of_depth || (int)decoded->info.bits_per_sample > raster->bits;
    return stretched && raster->bits < 16 ? UINT16_MAX : of_depth;
}

static superres_status deliver(const sr_raster_block *block, const tile *decoded,
                               superres_error *error)
{
    const sr_raster *raster = block->raster;
    const float largest = largest_number(block, decoded);
    const size_t count = (size_t)decoded->info.xsize * (size_t)raster->block_planes;
    for (int row = 0; row < block->rows; row++) {
        const size_t start = (size_t)row * count;
        if (sr_raster_is_wide(raster))
            for (size_t i = 0; i < count; i++)
                block->wide_row[i] = ((const float *)decoded->pixels)[start + i] * largest;
        else
            for (size_t i = 0; i < count; i++)
                block->narrow_row[i] =
                    (uint16_t)((((const uint16_t *)decoded->pixels)[start + i] * (uint32_t)largest +
                                UINT16_MAX / 2) /
                               UINT16_MAX);
        SR_TRY(sr_block_deliver(block, row, error));
    }
    return SUPERRES_OK;
}

superres_status sr_decode_jpeg_xl(sr_raster_block *block, superres_error *error)
{
    JxlDecoder *decoder = JxlDecoderCreate(NULL);
    if (!decoder)
        return sr_no_memory(error);
    tile decoded = {0};
    superres_status status = run(decoder, block, &decoded, error);
    JxlDecoderDestroy(decoder);
    if (status == SUPERRES_OK)
        status = deliver(block, &decoded, error);
    free(decoded.pixels);
    return status;
}
