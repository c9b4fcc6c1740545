#include "encoders.h"

#include <jxl/encode.h>

void encode_jpeg_xl(buffer *out, const float *pixels, int width, int height, int planes, int bits,
                    bool is_float)
{
    JxlEncoder *encoder = JxlEncoderCreate(NULL);
    JxlBasicInfo info;
    JxlEncoderInitBasicInfo(&info);
    info.xsize = (uint32_t)width;
    info.ysize = (uint32_t)height;
    info.num_color_channels = (uint32_t)planes;
    info.bits_per_sample = (uint32_t)bits;
    info.exponent_bits_per_sample = is_float ? 5 : 0;
    info.uses_original_profile = JXL_TRUE;
    JxlColorEncoding color;
    JxlColorEncodingSetToLinearSRGB(&color, planes == 1);
    assert_int_equal(JxlEncoderSetBasicInfo(encoder, &info), JXL_ENC_SUCCESS);
    assert_int_equal(JxlEncoderSetColorEncoding(encoder, &color), JXL_ENC_SUCCESS);
    JxlEncoderFrameSettings *settings = JxlEncoderFrameSettingsCreate(encoder, NULL);
    JxlEncoderSetFrameLossless(settings, JXL_TRUE);
    JxlEncoderFrameSettingsSetOption(settings, JXL_ENC_FRAME_SETTING_EFFORT, 2);
    const JxlPixelFormat format = {.num_channels = (uint32_t)planes, .data_type = JXL_TYPE_FLOAT};
    assert_int_equal(JxlEncoderAddImageFrame(settings, &format, pixels,
                                             sizeof *pixels * width * height * planes),
                     JXL_ENC_SUCCESS);
    JxlEncoderCloseInput(encoder);
    JxlEncoderStatus status;
    do {
        uint8_t chunk[4096], *next = chunk;
        size_t room = sizeof chunk;
        status = JxlEncoderProcessOutput(encoder, &next, &room);
        put_bytes(out, chunk, sizeof chunk - room);
    } while (status == JXL_ENC_NEED_MORE_OUTPUT);
    assert_int_equal(status, JXL_ENC_SUCCESS);
    JxlEncoderDestroy(encoder);
}
