#include "bench/scoring.h"

#include "bench/crops.h"
#include "bench/metrics.h"
#include "bench/picture.h"
#include "common/console.h"

#include <math.h>
#include <stdlib.h>

enum {
    TRUTH_BORDER = 8,        /* sensor pixels at each side that are not scored */
    MAX_LEFT_OUT_SIDE = 2048 /* sensor pixels; of larger frames the centre is scored */
};

bench_scores bench_no_scores(void)
{
    bench_scores scores = {.scale = NAN, .automatic_psnr = NAN, .left_out_frame = -1};
    for (int i = 0; i < BENCH_METHOD_COUNT; i++)
        scores.psnr[i] = scores.ssim[i] = scores.line_pairs[i] = scores.left_out.edges[i] =
            scores.left_out.flat[i] = NAN;
    return scores;
}

static void white_balance(const bench_dataset *dataset, float brightening, float gains[3])
{
    const float *neutral = dataset->infos->neutral;
    const bool known = neutral[0] > 0 && neutral[1] > 0 && neutral[2] > 0;
    for (int c = 0; c < 3; c++)
        gains[c] = brightening * (known ? neutral[SUPERRES_GREEN] / neutral[c] : 1);
}

/* Some data sets take 8-bit values as linear light. Such a truth is as bright as the camera's
 * values, where one coded as sRGB is far brighter. */
static bool truth_is_linear(const superres_image *truth, const superres_image *camera)
{
    const double shown = bench_mean_green(truth), linear = bench_mean_green(camera);
    return fabs(shown - linear) < 0.02 * linear && linear < 0.8;
}

static superres_status score_against_truth(const bench_dataset *dataset, superres_burst *burst,
                                           bench_renders *renders, bench_scores *scores,
                                           superres_error *error)
{
    const superres_image *truth = &dataset->truth;
    const superres_rect whole = {0, 0, truth->width, truth->height};
    const superres_status status =
        bench_render_all(burst, dataset->frame_count, whole, renders, error);
    if (status != SUPERRES_OK)
        return status;
    float gains[3];
    white_balance(dataset, 1, gains);
    const bool srgb = !truth_is_linear(truth, &renders->images[BENCH_ONE_FRAME]);
    for (int i = 0; i < BENCH_METHOD_COUNT; i++) {
        const superres_image *image = &renders->images[i];
        if (dataset->has_star)
            scores->line_pairs[i] = round(dataset->infos->height *
                                          bench_star_resolution(image, gains, scores->scale,
                                                                dataset->star_x, dataset->star_y));
        bench_to_display(image, gains, srgb);
        const bench_likeness likeness =
            bench_compare(image, truth, (int)lround(TRUTH_BORDER * scores->scale));
        scores->psnr[i] = likeness.psnr;
        scores->ssim[i] = likeness.ssim;
    }
    return SUPERRES_OK;
}

/* Against the truth as that reference saw it. */
static superres_status score_automatic(const bench_dataset *dataset, superres_burst *burst,
                                       bench_scores *scores, superres_error *error)
{
    superres_settings settings = {.size = sizeof settings};
    superres_burst_settings(burst, &settings);
    settings.reference = SUPERRES_AUTO;
    superres_report report = {.size = sizeof report};
    superres_image merged = {0}, truth = {0};
    const int width = dataset->truth.width, height = dataset->truth.height;
    superres_status status = superres_burst_configure(burst, &settings, error);
    if (status == SUPERRES_OK)
        status = superres_burst_report(burst, &report, error);
    if (status == SUPERRES_OK)
        status = bench_new_image(width, height, SUPERRES_RGB_FLOAT, &merged, error);
    if (status == SUPERRES_OK)
        status = bench_new_image(width, height, SUPERRES_RGB8, &truth, error);
    if (status == SUPERRES_OK)
        status = superres_burst_render(burst, 0, 0, &merged, error);
    if (status == SUPERRES_OK) {
        float gains[3];
        white_balance(dataset, 1, gains);
        bench_to_display(&merged, gains, true);
        sim_truth_at(dataset->camera, report.reference, report.reference, &truth);
        scores->automatic_psnr =
            bench_compare(&merged, &truth, (int)lround(TRUTH_BORDER * scores->scale)).psnr;
    }
    free(merged.pixels);
    free(truth.pixels);
    return status;
}

/* The frame that agrees best with the reference, so that motion in the scene has the least say.
 * Gives -1 if there is none. The reference is fixed meanwhile, or it might change with the frames.
 */
static superres_status leave_one_out(superres_burst *burst, int frame_count, int *chosen,
                                     superres_error *error)
{
    superres_report report = {.size = sizeof report};
    superres_status status = superres_burst_report(burst, &report, error);
    float best = 0;
    for (int i = 0; i < frame_count && status == SUPERRES_OK; i++) {
        superres_frame_report frame = {.size = sizeof frame};
        status = superres_burst_frame_report(burst, i, &frame, error);
        if (i != report.reference && frame.use == SUPERRES_FRAME_USED && frame.share > best) {
            best = frame.share;
            *chosen = i;
        }
    }
    if (status != SUPERRES_OK || *chosen < 0)
        return status;
    superres_settings settings = {.size = sizeof settings};
    superres_burst_settings(burst, &settings);
    settings.reference = report.reference;
    status = superres_burst_configure(burst, &settings, error);
    return status == SUPERRES_OK ? superres_burst_enable_frame(burst, *chosen, false, error)
                                 : status;
}

static superres_status predict_left_out(const bench_dataset *dataset, superres_burst *burst,
                                        const bench_renders *renders, superres_rect region,
                                        bench_scores *scores, superres_error *error)
{
    const int index = scores->left_out_frame;
    bench_held_frame frame = {.info = &dataset->infos[index],
                              .samples = bench_frame(dataset, dataset->samples, index)};
    superres_frame_report report = {.size = sizeof report};
    superres_status status = superres_burst_frame_report(burst, index, &report, error);
    frame.exposure = report.exposure;
    if (status == SUPERRES_OK)
        status =
            bench_new_image(region.width, region.height, SUPERRES_RGB_FLOAT, &frame.flow, error);
    if (status == SUPERRES_OK)
        status = superres_burst_inspect(burst, SUPERRES_LAYER_FLOW, index, region.x, region.y,
                                        &frame.flow, error);
    if (status == SUPERRES_OK)
        status = bench_predict_frame(&frame, renders, region, &scores->left_out, error);
    free(frame.flow.pixels);
    return status;
}

static superres_rect central_region(const superres_frame_info *info)
{
    const int width = info->width < MAX_LEFT_OUT_SIDE ? info->width : MAX_LEFT_OUT_SIDE;
    const int height = info->height < MAX_LEFT_OUT_SIDE ? info->height : MAX_LEFT_OUT_SIDE;
    const int scale = BENCH_LEFT_OUT_SCALE;
    return (superres_rect){scale * ((info->width - width) / 2),
                           scale * ((info->height - height) / 2), scale * width, scale * height};
}

static superres_status score_without_truth(const bench_dataset *dataset, superres_burst *burst,
                                           bench_renders *renders, bench_scores *scores,
                                           superres_error *error)
{
    const superres_rect region = central_region(dataset->infos);
    superres_status status =
        leave_one_out(burst, dataset->frame_count, &scores->left_out_frame, error);
    if (status == SUPERRES_OK)
        status = bench_render_all(burst, dataset->frame_count, region, renders, error);
    if (status == SUPERRES_OK && scores->left_out_frame >= 0)
        status = predict_left_out(dataset, burst, renders, region, scores, error);
    if (status != SUPERRES_OK)
        return status;
    /* For the crops, a dark burst is brought up to where it can be seen. */
    const double dark = 0.03, visible = 0.1, level = bench_mean_green(&renders->images[BENCH_MEAN]);
    float gains[3];
    white_balance(dataset, level > 0 && level < dark ? (float)(visible / level) : 1, gains);
    for (int i = 0; i < BENCH_METHOD_COUNT; i++)
        bench_to_display(&renders->images[i], gains, true);
    return SUPERRES_OK;
}

superres_status bench_score(const bench_dataset *dataset, superres_context *context,
                            const superres_settings *settings, bench_scores *scores,
                            superres_image *crops, superres_error *error)
{
    const bool has_truth = dataset->truth.pixels;
    superres_settings camera = *settings;
    camera.color = SUPERRES_COLOR_CAMERA;
    camera.reference = has_truth ? 0 : SUPERRES_AUTO;
    camera.scale = has_truth ? dataset->truth_scale : BENCH_LEFT_OUT_SCALE;
    *scores = bench_no_scores();
    scores->scale = camera.scale;

    bench_merge merge;
    bench_renders renders = {0};
    superres_status status =
        bench_open_merge(dataset, dataset->samples, context, &camera, &merge, error);
    if (status == SUPERRES_OK && has_truth)
        status = score_against_truth(dataset, merge.burst, &renders, scores, error);
    else if (status == SUPERRES_OK)
        status = score_without_truth(dataset, merge.burst, &renders, scores, error);
    if (status == SUPERRES_OK && dataset->camera)
        status = score_automatic(dataset, merge.burst, scores, error);
    bench_close_merge(&merge);
    if (status == SUPERRES_OK && crops)
        status = bench_draw_crops(&renders, &dataset->truth, crops, error);
    bench_release_renders(&renders);
    return status;
}
