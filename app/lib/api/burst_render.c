/* A burst's pictures. */
#include <math.h>

#include "api/burst.h"
#include "api/burst_state.h"
#include "color/transform.h"
#include "pipeline/finish.h"
#include "render/recolor.h"
#include "render/render.h"

static superres_status check_image(const superres_image *image, superres_error *error)
{
    if (!image)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "an image must be given");
    const size_t pixel = superres_pixel_size(image->format);
    const size_t channel = image->format == SUPERRES_RGBA8 ? 1 : pixel / 3;
    if (pixel && image->pixels && image->width > 0 && image->height > 0 &&
        image->stride >= pixel * image->width &&
        ((uintptr_t)image->pixels | image->stride) % channel == 0)
        return SUPERRES_OK;
    return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                   "an image needs a known format, a size, and aligned rows that hold its width; "
                   "this one is %d x %d in format %d with a stride of %zu",
                   image->width, image->height, (int)image->format, image->stride);
}

superres_status sr_burst_scene(superres_burst *burst, sr_scene *scene, superres_error *error)
{
    return sr_drain(&burst->merge.engine.device,
                    sr_merge_scene(&burst->merge, SR_FIND_BURST, scene, error), error);
}

static superres_status render(superres_burst *burst, sr_painting *painting, int32_t x, int32_t y,
                              const superres_image *image, superres_error *error)
{
    SR_TRY(check_image(image, error));
    painting->format = image->format;
    SR_TRY(sr_burst_geometry(burst, true, &painting->geometry, error));
    const int width = painting->geometry.width, height = painting->geometry.height;
    if (x < 0 || y < 0 || image->width > width - x || image->height > height - y)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                       "%d x %d pixels at %d,%d reach outside the picture of %d x %d", image->width,
                       image->height, x, y, width, height);
    sr_pass pass;
    superres_status status = sr_merge_prepare(&burst->merge, painting, &pass, error);
    if (status == SUPERRES_OK)
        status = sr_render_image(&pass, painting, x, y, image, error);
    return sr_drain(&burst->merge.engine.device, status, error);
}

static superres_status stream(superres_burst *burst, bool upright, sr_painting *painting,
                              superres_band_sink sink, void *user, superres_error *error)
{
    if (!sink || superres_pixel_size(painting->format) == 0)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "streaming needs a sink and a known format");
    SR_TRY(sr_burst_geometry(burst, upright, &painting->geometry, error));
    sr_pass pass;
    superres_status status = sr_merge_prepare(&burst->merge, painting, &pass, error);
    if (status == SUPERRES_OK)
        status = sr_render_bands(&pass, painting, sink, user, error);
    return sr_drain(&burst->merge.engine.device, status, error);
}

superres_status superres_burst_render(superres_burst *burst, int32_t x, int32_t y,
                                      const superres_image *image, superres_error *error)
{
    return render(burst, &(sr_painting){.subject = SR_PAINT_MERGE}, x, y, image, error);
}

superres_status superres_burst_stream(superres_burst *burst, superres_format format,
                                      superres_band_sink sink, void *user, superres_error *error)
{
    sr_painting painting = {.format = format};
    return stream(burst, true, &painting, sink, user, error);
}

superres_status sr_burst_stream_raw(superres_burst *burst, float gain, superres_band_sink sink,
                                    void *user, superres_error *error)
{
    sr_painting painting = {.color = {.gain = gain, .is_camera = true}, .format = SUPERRES_RGB16};
    return stream(burst, false, &painting, sink, user, error);
}

superres_status superres_burst_render_frame(superres_burst *burst, int32_t index, bool aligned,
                                            int32_t x, int32_t y, const superres_image *image,
                                            superres_error *error)
{
    SR_TRY(sr_check_frame_index(burst, index, error));
    sr_painting painting = {.subject = aligned ? SR_PAINT_ALIGNED_FRAME : SR_PAINT_FRAME,
                            .frame = index};
    return render(burst, &painting, x, y, image, error);
}

superres_status superres_burst_inspect(superres_burst *burst, superres_layer layer, int32_t frame,
                                       int32_t x, int32_t y, const superres_image *image,
                                       superres_error *error)
{
    if ((unsigned)layer > SUPERRES_LAYER_CLIPPING || !image || image->format != SUPERRES_RGB_FLOAT)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                       "inspecting needs a known layer and an image of floats");
    if (layer == SUPERRES_LAYER_FLOW || layer == SUPERRES_LAYER_MASK)
        SR_TRY(sr_check_frame_index(burst, frame, error));
    sr_painting painting = {.subject = SR_PAINT_LAYER,
                            .frame = frame,
                            .layer = layer,
                            .color = {.gain = 1, .is_camera = true}};
    return render(burst, &painting, x, y, image, error);
}

superres_status superres_burst_develop_region(superres_burst *burst, const superres_image *camera,
                                              double x, double y, double step,
                                              const superres_image *image, superres_error *error)
{
    if (!(step >= 0 && isfinite(x + y + step)))
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                       "a region needs a corner and a step of 0 or more, not %g,%g and %g", x, y,
                       step);
    SR_TRY(check_image(camera, error));
    SR_TRY(check_image(image, error));
    if (camera->format != SUPERRES_RGB_FLOAT || camera->width != image->width ||
        camera->height != image->height)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                       "developing needs floats of the same size as the image");
    sr_merge *merge = &burst->merge;
    sr_painting painting = {0};
    SR_TRY(sr_burst_geometry(burst, true, &painting.geometry, error));
    superres_status status = sr_merge_color(merge, SR_FIND_REFERENCE, step > 0, &painting, error);
    sr_place_on_sensor(&painting.geometry, &merge->engine.mosaic, x, y, step,
                       &painting.tone.placement);
    if (status == SUPERRES_OK)
        status = sr_recolor(&merge->engine, &painting.color, painting.tone, camera, image, error);
    return sr_drain(&merge->engine.device, status, error);
}

superres_status superres_burst_balance_of(superres_burst *burst, const float camera_rgb[3],
                                          float *kelvin, float *tint, superres_error *error)
{
    sr_merge *merge = &burst->merge;
    if (camera_rgb && !(camera_rgb[0] > 0 && camera_rgb[1] > 0 && camera_rgb[2] > 0))
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "that colour is too dark to balance by");
    SR_TRY(
        sr_drain(&merge->engine.device, sr_merge_analyze(merge, SR_FIND_REFERENCE, error), error));
    const sr_frame *frame = sr_frame_of(&merge->engine, merge->analysis.reference);
    float shot[3];
    sr_shot_neutral(frame, shot);
    sr_neutral_to_kelvin(frame, camera_rgb ? camera_rgb : shot, kelvin, tint);
    return SUPERRES_OK;
}

superres_status superres_burst_chosen_color(superres_burst *burst, float *kelvin, float *tint,
                                            float *exposure, superres_error *error)
{
    sr_merge *merge = &burst->merge;
    sr_scene scene = {0};
    SR_TRY(sr_drain(&merge->engine.device, sr_merge_scene(merge, SR_FIND_REFERENCE, &scene, error),
                    error));
    const sr_frame *frame = sr_frame_of(&merge->engine, merge->analysis.reference);
    const sr_color_choice choice = sr_choose_color(frame, &merge->settings, &scene);
    sr_neutral_to_kelvin(frame, choice.neutral, kelvin, tint);
    *exposure = choice.exposure;
    return SUPERRES_OK;
}
