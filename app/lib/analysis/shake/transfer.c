#include "analysis/shake/transfer.h"

#include <math.h>

#include "os/parallel.h"

void sr_choose_band(sr_zone_crops *zone, float top)
{
    const int side = zone->side;
    sr_make_waves(&zone->waves, (int)(top * (float)side));
    for (int n = 0; n < zone->waves.count; n++) {
        const int u = sr_wave_u(&zone->waves, n), v = sr_wave_v(&zone->waves, n);
        const float squared = (float)(u * u + v * v) / (float)(side * side);
        /* The first column mirrors itself, and the window spreads the mean over the lowest waves.
         */
        const bool used = squared <= top * top && u * u + v * v > 2 && (u > 0 || v > 0);
        zone->band[n] = used ? squared : 0;
    }
}

/* Under a Hann window, and over its mean, which evens out the frames' brightness. */
void sr_transform_crop(const sr_zone_crops *zone, float *pixels, sr_noise noise, float ceiling,
                       sr_crop *crop)
{
    const int side = zone->side, pitch = SR_PERIOD / side;
    float window[SR_PERIOD], levels[SR_PERIOD] = {0}, variances[SR_PERIOD] = {0},
                             unclipped[SR_PERIOD] = {0};
    for (int n = 0; n < side; n++)
        window[n] = 1 - zone->waves.cosines[n * pitch][1];
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
            const float pixel = pixels[y * side + x];
            levels[x] += window[y] * pixel;
            unclipped[x] += pixel < ceiling ? window[y] : 0;
            variances[x] += pixel < ceiling ? sr_square(window[y]) * sr_variance(noise, pixel) : 0;
        }
    float mean = 0, variance = 1e-20f;
    crop->unclipped = 0;
    for (int x = 0; x < side; x++) {
        mean += window[x] * levels[x] / (float)(side * side);
        crop->unclipped += window[x] * unclipped[x] / (float)(side * side);
        variance += sr_square(window[x]) * variances[x];
    }
    const float gain = 1 / sr_max(mean, sqrtf(sr_variance(noise, mean)));
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            pixels[y * side + x] = (pixels[y * side + x] - mean) * gain * window[y] * window[x];
    sr_to_spectrum(&zone->waves, (sr_square_grid){pixels, side, pitch}, &crop->spectrum);
    crop->noise = variance * gain * gain;
}

static float slope_energy(const sr_zone_crops *zone, const sr_spectrum *spectrum)
{
    float sum = 1e-9f;
    for (int n = 0; n < zone->waves.count; n++)
        sum += zone->band[n] * sr_power(spectrum, n);
    return sum;
}

/* Fits the frame's transfer to the scenes. A crop in which something moved then loses weight. */
static void fit_transfer(void *user, int index)
{
    sr_zone_crops *zone = user;
    sr_frame_crops *frame = &zone->frames[index];
    const int count = zone->waves.count;
    const sr_spectrum *t = &frame->transfer;
    sr_spectrum sum = {0};
    float norm[SR_MOST_FREQUENCIES] = {0};
    for (int c = 0; c < zone->crop_count; c++)
        sr_add_projection(count, frame->crops[c].weight, &frame->crops[c].spectrum,
                          &zone->scenes[c], &sum, norm);
    sr_divide_spectrum(count, &sum, norm, &frame->transfer);
    for (int c = 0; c < zone->crop_count; c++) {
        const sr_spectrum *seen = &frame->crops[c].spectrum, *scene = &zone->scenes[c];
        for (int n = 0; n < count; n++) {
            sum.re[n] = seen->re[n] - (t->re[n] * scene->re[n] - t->im[n] * scene->im[n]);
            sum.im[n] = seen->im[n] - (t->re[n] * scene->im[n] + t->im[n] * scene->re[n]);
        }
        frame->crops[c].weight =
            1 / (slope_energy(zone, &sum) + SR_SHAKE_TEXTURE_FLOOR * slope_energy(zone, scene));
    }
}

static void fit_scene(void *user, int c)
{
    sr_zone_crops *zone = user;
    sr_spectrum sum = {0};
    float norm[SR_MOST_FREQUENCIES] = {0};
    for (const sr_frame_crops *f = zone->frames; f < zone->frames + zone->frame_count; f++)
        sr_add_projection(zone->waves.count, f->crops[c].weight, &f->crops[c].spectrum,
                          &f->transfer, &sum, norm);
    sr_divide_spectrum(zone->waves.count, &sum, norm, &zone->scenes[c]);
}

/* The last fit, with the frame's power and noise in the same measure. */
static void finish_transfer(void *user, int index)
{
    sr_zone_crops *zone = user;
    sr_frame_crops *frame = &zone->frames[index];
    const int count = zone->waves.count;
    sr_spectrum sum = {0};
    float norm[SR_MOST_FREQUENCIES] = {0}, power[SR_MOST_FREQUENCIES] = {0}, noise = 0;
    for (int c = 0; c < zone->crop_count; c++) {
        const sr_crop *crop = &frame->crops[c];
        sr_add_projection(count, crop->weight, &crop->spectrum, &zone->scenes[c], &sum, norm);
        for (int n = 0; n < count; n++)
            power[n] += crop->weight * sr_power(&crop->spectrum, n);
        noise += crop->weight * crop->noise;
    }
    sr_divide_spectrum(count, &sum, norm, &frame->transfer);
    for (int n = 0; n < count; n++) {
        frame->power[n] = power[n] / (norm[n] + 1e-20f);
        frame->noise_power[n] = noise / (norm[n] + 1e-20f);
    }
}

/* Sets the precision, and the measures of misfit over the middle frequencies. */
static void judge_misfit(sr_zone_crops *zone)
{
    /* Noise alone passes for as much signal as this, over the misfit. */
    const float frames = (float)zone->frame_count, crops = (float)zone->crop_count;
    const float chance = 1.5f * sr_square(sqrtf(frames) + sqrtf(crops)) / (frames * crops);
    const float unfitted = (1 - 1 / frames) * (1 - 1 / crops);
    float excess = 0, whole = 1e-20f, over_noise = 0, area = 0, count = 1e-20f;
    for (int n = 0; n < zone->waves.count; n++) {
        float signal = 1e-20f, misfit = 1e-20f, noise = 1e-20f;
        for (const sr_frame_crops *f = zone->frames; f < zone->frames + zone->frame_count; f++) {
            signal += f->trust * sr_power(&f->transfer, n);
            misfit += f->trust * sr_max(f->power[n] - sr_power(&f->transfer, n), 0);
            noise += f->trust * f->noise_power[n];
        }
        const float sure = sr_max(1 - chance * misfit / signal, 0);
        zone->precision[n] = zone->band[n] > 0 ? sure * frames * crops / misfit : 0;
        area += zone->band[n] > 0 ? sure : 0;
        if (sr_is_middle_band(zone, n)) {
            /* The noise is not known well enough to call a little more of it unrest. */
            excess += (misfit / unfitted - 1.5f * noise) / (signal + misfit);
            whole += sr_max(1 - noise / (signal + misfit), 0.1f);
            over_noise += misfit / unfitted / noise;
            count++;
        }
    }
    zone->bandwidth = sqrtf(2 * area / (float)M_PI) / (float)zone->side;
    zone->unrest = sr_ramp(excess / whole, SR_UNREST, 2 * SR_UNREST);
    zone->misfit_over_noise = over_noise / count;
}

/* What is misaligned loses its likeness to the scene as if it were blurred, but keeps its power.
 * So a transfer takes its size from that; and the more unrest there is, the more it takes the phase
 * of all frames together, as that of an even streak would. */
static void follow_power(sr_zone_crops *zone)
{
    sr_frame_crops *const end = zone->frames + zone->frame_count;
    for (int n = 0; n < zone->waves.count; n++) {
        float re = 0, im = 0;
        for (const sr_frame_crops *f = zone->frames; f < end; f++) {
            re += f->transfer.re[n];
            im += f->transfer.im[n];
        }
        const float unit = 1 / sqrtf(re * re + im * im + 1e-20f);
        for (sr_frame_crops *f = zone->frames; f < end; f++) {
            const float clean = f->power[n] - f->noise_power[n];
            const float boost = sqrtf(sr_clamp(clean / (sr_power(&f->transfer, n) + 1e-20f), 1,
                                               sr_square(SR_SHAKE_BOOST)));
            const float size = sqrtf(sr_max(clean, f->power[n] / 4));
            f->transfer.re[n] = sr_mix(boost * f->transfer.re[n], size * unit * re, zone->unrest);
            f->transfer.im[n] = sr_mix(boost * f->transfer.im[n], size * unit * im, zone->unrest);
        }
    }
}

/* The share of the band over which the crops' slopes are spread. Edges and periodic patterns fill
 * only lines and points of it. */
static float breadth_of_texture(const sr_zone_crops *zone)
{
    float gains[SR_MOST_CROPS], sum = 0, squares = 1e-20f, count = 1e-20f;
    for (int c = 0; c < zone->crop_count; c++)
        gains[c] = 1 / slope_energy(zone, &zone->scenes[c]);
    for (int n = 0; n < zone->waves.count; n++) {
        float slopes = 0;
        for (int c = 0; c < zone->crop_count; c++)
            slopes += gains[c] * zone->band[n] * sr_power(&zone->scenes[c], n);
        sum += sqrtf(slopes);
        squares += slopes;
        count += zone->band[n] > 0 ? 1.0f : 0.0f;
    }
    return sum * sum / (squares * count);
}

/* Sets each frame's `trust`, and returns the first that has about the most. */
static const sr_frame_crops *rate_frames(sr_zone_crops *zone)
{
    sr_frame_crops *const end = zone->frames + zone->frame_count;
    float band = 0, most = 0;
    for (int n = 0; n < zone->waves.count; n++)
        band += zone->band[n];
    for (sr_frame_crops *f = zone->frames; f < end; f++)
        f->trust = 0;
    for (int c = 0; c < zone->crop_count; c++) {
        const float texture = slope_energy(zone, &zone->frames[0].crops[c].spectrum);
        for (sr_frame_crops *f = zone->frames; f < end; f++) {
            f->trust += 1 / (band * f->crops[c].noise / texture + SR_SHAKE_TEXTURE_FLOOR);
            most = sr_max(most, f->trust);
        }
    }
    const sr_frame_crops *cleanest = zone->frames;
    for (sr_frame_crops *f = zone->frames; f < end; f++) {
        f->trust /= most;
        cleanest = f->trust > 2 * cleanest->trust ? f : cleanest;
    }
    return cleanest;
}

void sr_measure_transfers(sr_zone_crops *zone)
{
    /* The noise of the frame that the scenes start from would pass for detail that others lack. */
    const sr_frame_crops *cleanest = rate_frames(zone);
    for (int c = 0; c < zone->crop_count; c++) {
        zone->scenes[c] = cleanest->crops[c].spectrum;
        const float weight = 1 / slope_energy(zone, &zone->scenes[c]);
        for (int n = 0; n < zone->frame_count; n++)
            zone->frames[n].crops[c].weight = weight;
    }
    for (int round = 0; round < 2; round++) {
        sr_parallel_for(zone->frame_count, fit_transfer, zone);
        sr_parallel_for(zone->crop_count, fit_scene, zone);
    }
    sr_parallel_for(zone->frame_count, finish_transfer, zone);
    zone->breadth = breadth_of_texture(zone);
    judge_misfit(zone);
    follow_power(zone);
}
