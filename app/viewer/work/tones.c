#include "viewer/work/tones.h"

#include <string.h>

enum { GRID = 160, RAMP_STEPS = 1024, STEPS_A_STOP = 32, STOPS_OVER_WHITE = 10 };

/* Develops the first values of the studio into its colours. */
static superres_status develop_row(sr_studio *studio, const superres_settings *settings, int pixels)
{
    const size_t bytes = sizeof(float) * 3 * pixels;
    const superres_image camera = {studio->values.memory, bytes, pixels, 1, SUPERRES_RGB_FLOAT};
    const superres_image shown = {studio->colours.memory, bytes, pixels, 1, SUPERRES_RGB_FLOAT};
    SR_PASS_ON(sr_studio_configure(studio, settings));
    return superres_burst_develop_region(studio->burst, &camera, 0, 0, 0, &shown, &studio->error);
}

/* Samples the overview, so that the histogram is the same at any zoom. */
static superres_status count_colours(sr_studio *studio, sr_tones *tones)
{
    const sr_box bounds = studio->orders.bounds;
    const double density = sr_gallery_overview_density(studio->gallery);
    const double step = fmax(bounds.width, bounds.height) / GRID;
    const int columns = (int)sr_within(bounds.width / step, 1, GRID),
              rows = (int)sr_within(bounds.height / step, 1, GRID);
    float *values = studio->values.memory;
    bool is_there[GRID * GRID];
    int count = 0;
    for (int y = 0, i = 0; y < rows; y++)
        for (int x = 0; x < columns; x++, i++) {
            const sr_point at = {bounds.x + (x + 0.5) * step, bounds.y + (y + 0.5) * step};
            sr_sample sample = {0};
            count += is_there[i] = sr_gallery_sample(
                studio->gallery, (sr_subject){SR_SUBJECT_MERGE, 0}, at, density, &sample);
            memcpy(values + 3 * i, sample.values, sizeof sample.values);
        }
    if (!count)
        return SUPERRES_OK;

    superres_settings settings = sr_studio_screen_settings(studio);
    settings.scale = 1;
    const superres_image camera = {values, sizeof(float) * 3 * columns, columns, rows,
                                   SUPERRES_RGB_FLOAT};
    superres_image screen = camera;
    const float *shown = screen.pixels = studio->colours.memory;
    SR_PASS_ON(sr_studio_configure(studio, &settings));
    SR_PASS_ON(superres_burst_develop_region(studio->burst, &camera, bounds.x, bounds.y, step,
                                             &screen, &studio->error));
    for (int i = 0; i < 3 * columns * rows; i++) {
        const int bin = (int)sr_within(shown[i] * SR_HISTOGRAM_BINS, 0, SR_HISTOGRAM_BINS - 1);
        if (is_there[i / 3])
            tones->counts[i % 3][bin] += 1.0F / (float)count;
    }
    return SUPERRES_OK;
}

/* Develops a grey ramp with a straight curve and with the one in use, and plots one on the other.
 */
static superres_status trace_response(sr_studio *studio, sr_tones *tones)
{
    superres_frame_info info = {.size = sizeof info};
    SR_PASS_ON(superres_frames_describe(studio->frames, 0, &info, &studio->error));
    float *ramp = studio->values.memory;
    for (int i = 0; i < 3 * RAMP_STEPS; i++) {
        const int step = i / 3;
        const float grey = info.neutral[1] > 0 ? info.neutral[i % 3] / info.neutral[1] : 1;
        ramp[i] =
            step ? grey * exp2f((float)(step - RAMP_STEPS) / STEPS_A_STOP + STOPS_OVER_WHITE) : 0;
    }

    superres_settings toned = sr_studio_screen_settings(studio);
    toned.balance = SUPERRES_BALANCE_SHOT;
    toned.highlights = toned.shadows = toned.contrast = toned.blacks = 0;
    superres_settings plain = toned;
    plain.tone = SUPERRES_TONE_CURVE;
    plain.curve_points = 2;
    plain.curve[0] = (superres_curve_point){0, 0};
    plain.curve[1] = (superres_curve_point){1, 1};

    const float *shown = studio->colours.memory;
    float inputs[RAMP_STEPS];
    SR_PASS_ON(develop_row(studio, &plain, RAMP_STEPS));
    for (int i = 0; i < RAMP_STEPS; i++)
        inputs[i] = shown[3 * i + 1];
    SR_PASS_ON(develop_row(studio, &toned, RAMP_STEPS));

    for (int point = 0, i = 1; point < SR_RESPONSE_POINTS; point++) {
        const float input = (float)point / (SR_RESPONSE_POINTS - 1);
        while (i < RAMP_STEPS - 1 && inputs[i] < input - 1e-4F)
            i++;
        const float below = shown[3 * i - 2], above = shown[3 * i + 1];
        const double share = sr_within((input - inputs[i - 1]) / (inputs[i] - inputs[i - 1]), 0, 1);
        tones->response[point] = (float)sr_within(below + share * (above - below), 0, 1);
    }
    return SUPERRES_OK;
}

superres_status sr_measure_tones(sr_studio *studio, sr_tones *tones)
{
    const size_t bytes = sizeof(float) * 3 * GRID * GRID;
    SR_PASS_ON(sr_studio_reserve(studio, &studio->values, bytes));
    SR_PASS_ON(sr_studio_reserve(studio, &studio->colours, bytes));
    *tones = (sr_tones){0};
    const superres_settings settings = sr_studio_screen_settings(studio);
    SR_PASS_ON(sr_studio_configure(studio, &settings));
    SR_PASS_ON(superres_burst_chosen_color(studio->burst, &tones->white.kelvin, &tones->white.tint,
                                           &(float){0}, &studio->error));
    SR_PASS_ON(count_colours(studio, tones));
    return trace_response(studio, tones);
}
