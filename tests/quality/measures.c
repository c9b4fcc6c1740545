#include "trial.h"

superres_rect inside(picture image)
{
    return (superres_rect){BORDER, BORDER, (int)(image.width / image.scale) - 2 * BORDER,
                           (int)(image.height / image.scale) - 2 * BORDER};
}

typedef struct {
    double mean, largest;
} summary;

/* Sums up what `measure` says of each value of the area and its counterpart. */
static summary survey(picture image, picture right, superres_rect area, int only_channel,
                      double (*measure)(const float *pixel, const float *counterpart, int channel))
{
    const int left = (int)(area.x * image.scale), end = (int)((area.x + area.width) * image.scale);
    const int top = (int)(area.y * image.scale),
              bottom = (int)((area.y + area.height) * image.scale);
    assert_true(image.width == right.width && image.height == right.height);
    assert_true(left >= 0 && left < end && end <= image.width);
    assert_true(top >= 0 && top < bottom && bottom <= image.height);
    double sum = 0, count = 0, largest = -INFINITY;
    for (int y = top; y < bottom; y++)
        for (int x = left; x < end; x++)
            for (int c = 0; c < 3; c++) {
                if (only_channel >= 0 && c != only_channel)
                    continue;
                const double value = isfinite(at(image, x, y)[c])
                                         ? measure(at(image, x, y), at(right, x, y), c)
                                         : INFINITY;
                sum += value;
                count++;
                largest = fmax(largest, value);
            }
    return (summary){sum / count, largest};
}

static double coded_error(const float *pixel, const float *counterpart, int channel)
{
    const double error = sim_encode_srgb(pixel[channel]) - sim_encode_srgb(counterpart[channel]);
    return error * error;
}

static double linear_error(const float *pixel, const float *counterpart, int channel)
{
    const double error = pixel[channel] - counterpart[channel];
    return error * error;
}

static double own_value(const float *pixel, const float *counterpart, int channel)
{
    (void)counterpart;
    return pixel[channel];
}

static double step_to_next_color(const float *pixel, const float *counterpart, int channel)
{
    return fabsf(sim_encode_srgb(pixel[channel]) - sim_encode_srgb(counterpart[(channel + 1) % 3]));
}

double psnr_in(picture image, picture right, superres_rect area)
{
    return -10 * log10(survey(image, right, area, -1, coded_error).mean);
}

double score(trial *test)
{
    const picture right = truth(test, NULL);
    return psnr_in(merged(test), right, inside(right));
}

double gain_over_one_frame(trial *test)
{
    const picture right = truth(test, NULL);
    return psnr_in(merged(test), right, inside(right)) -
           psnr_in(one_frame(test), right, inside(right));
}

double worst_area_gain(trial *test, int side, int step)
{
    const picture image = merged(test), single = one_frame(test), right = truth(test, NULL);
    const superres_rect all = inside(right);
    double worst = INFINITY;
    for (int y = all.y; y + side <= all.y + all.height; y += step)
        for (int x = all.x; x + side <= all.x + all.width; x += step) {
            const superres_rect area = {x, y, side, side};
            worst = fmin(worst, psnr_in(image, right, area) - psnr_in(single, right, area));
        }
    return worst;
}

void expect_merged(trial *test, double least_score, double least_gain)
{
    expect_at_least(score(test), least_score);
    expect_at_least(gain_over_one_frame(test), least_gain);
}

double mean_in(picture image, int channel, superres_rect area)
{
    return survey(image, image, area, channel, own_value).mean;
}

double deviation_in(picture image, picture right, superres_rect area)
{
    return sqrt(survey(image, right, area, -1, linear_error).mean);
}

double largest_difference(picture image, picture right, superres_rect area)
{
    return sqrt(survey(image, right, area, -1, linear_error).largest);
}

double worst_tint(picture image, superres_rect area)
{
    return survey(image, image, area, -1, step_to_next_color).largest;
}

static double flow_error_of(trial *test, int index)
{
    const picture flow = layer(test, SUPERRES_LAYER_FLOW, index);
    const sim_sensor *sensor = &test->recipe.sensor;
    double sum = 0, count = 0;
    for (int row = 0; row < flow.height; row += 7)
        for (int column = 0; column < flow.width; column += 7) {
            const double x = (column + 0.5) / flow.scale, y = (row + 0.5) / flow.scale;
            double right[2];
            sim_true_flow(test->shot, index, x, y, right);
            if (fmin(x, x + right[0]) < BORDER || fmax(x, x + right[0]) > sensor->width - BORDER ||
                fmin(y, y + right[1]) < BORDER || fmax(y, y + right[1]) > sensor->height - BORDER)
                continue;
            const float *found = at(flow, column, row);
            sum += pow(found[0] - right[0], 2) + pow(found[1] - right[1], 2);
            count++;
        }
    return isfinite(sum) && count > 0 ? sqrt(sum / count) : INFINITY;
}

double flow_error(trial *test)
{
    double worst = 0;
    for (int i = 1; i < test->recipe.frame_count; i++)
        worst = fmax(worst, flow_error_of(test, i));
    return worst;
}

double least_share(trial *test)
{
    double least = 1;
    for (int i = 0; i < test->recipe.frame_count; i++)
        if (i != report(test).reference)
            least = fmin(least, frame_report(test, i).share);
    return least;
}
