#include "render/recolor.h"

#include "render/develop.h"

superres_status sr_recolor(sr_engine *engine, const sr_color_transform *color, sr_tone_map tone,
                           const superres_image *camera, const superres_image *image,
                           superres_error *error)
{
    sr_device *device = &engine->device;
    sr_develop_args args = {.from = camera->pixels,
                            .step_x = 3,
                            .step_y = (int32_t)(camera->stride / sizeof(float)),
                            .step_color = 1,
                            .format = (int32_t)image->format,
                            .to = image->pixels,
                            .to_stride = (int64_t)image->stride,
                            .tone = tone};
    sr_set_develop_color(&args, color, (const float[3]){1, 1, 1});
    const size_t in_row = sizeof(float) * 3 * image->width;
    const size_t out_row = superres_pixel_size(image->format) * image->width;
    const double traffic = (double)(in_row + out_row) / image->width;
    sr_enter_stage(device, SR_STAGE_DEVELOP);
    if (device->backend->is_host) {
        sr_launch(device, SR_KERNEL_develop, &args, sr_extent(image->width, image->height, 1),
                  traffic);
        return SUPERRES_OK;
    }

    const size_t fitting = engine->scratch_bytes / (in_row + out_row);
    const int step = fitting < (size_t)image->height ? (int)fitting : image->height;
    if (step == 0)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "a row of %d pixels does not fit on the GPU",
                       image->width);
    args.from = (const float *)sr_claim_scratch(engine).memory;
    args.step_y = 3 * image->width;
    args.to = engine->scratch + step * in_row;
    args.to_stride = (int64_t)out_row;
    for (int y = 0; y < image->height; y += step) {
        const int rows = sr_imin(step, image->height - y);
        sr_upload(device, SR_QUEUE_COMPUTE,
                  &(sr_transfer){engine->scratch, (char *)camera->pixels + y * camera->stride,
                                 in_row, camera->stride, in_row, rows});
        args.tone.placement.u[0] = tone.placement.u[0] + (float)y * tone.placement.u[2];
        args.tone.placement.v[0] = tone.placement.v[0] + (float)y * tone.placement.v[2];
        sr_launch(device, SR_KERNEL_develop, &args, sr_extent(image->width, rows, 1), traffic);
        sr_download(device, SR_QUEUE_COMPUTE,
                    &(sr_transfer){(char *)image->pixels + y * image->stride, args.to,
                                   image->stride, out_row, out_row, rows});
    }
    return SUPERRES_OK;
}
