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
static void transform_crop(const sr_zone_crops *zone, sr_crop *crop, sr_noise noise)
{
    const int side = zone->side, pitch = SR_PERIOD / side;
    float window[SR_PERIOD], columns[SR_PERIOD] = {0}, sum = 0;
    for (int n = 0; n < side; n++)
        window[n] = 1 - zone->waves.cosines[n * pitch][1];
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            columns[x] += window[y] * crop->pixels[y * side + x];
    for (int x = 0; x < side; x++)
        sum += window[x] * columns[x];
    const float mean = sum / (float)(side * side), variance = sr_variance(noise, mean);
    const float gain = 1 / sr_max(mean, sqrtf(variance));
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            crop->pixels[y * side + x] =
                (crop->pixels[y * side + x] - mean) * gain * window[y] * window[x];
    sr_spectrum spectrum;
    sr_to_spectrum(&zone->waves, (sr_square_grid){crop->pixels, side, pitch}, &spectrum);
    crop->spectrum = spectrum;
    crop->noise = variance * sr_square(gain * 1.5f * (float)side);
}

static void transform_frame(void *user, int n)
{
    sr_zone_crops *zone = user;
    for (int c = 0; c < zone->crop_count; c++)
        transform_crop(zone, &zone->frames[n].crops[c], zone->frames[n].noise);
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
            signal += sr_power(&f->transfer, n);
            misfit += sr_max(f->power[n] - sr_power(&f->transfer, n), 0);
            noise += f->noise_power[n];
        }
        const float sure = sr_max(1 - chance * misfit / signal, 0);
        zone->precision[n] = zone->band[n] > 0 ? sure * frames * crops / misfit : 0;
        area += zone->band[n] > 0 ? sure : 0;
        if (zone->band[n] > sr_square(0.08f) && zone->band[n] < sr_square(0.2f)) {
            excess += (misfit / unfitted - noise) / (signal + misfit);
            whole += sr_max(1 - noise / (signal + misfit), 0.1f);
            over_noise += misfit / unfitted / noise;
            count++;
        }
    }
    zone->bandwidth = sqrtf(2 * area / (float)M_PI) / (float)zone->side;
    zone->unrest = sr_max(excess / whole, 0);
    zone->misfit_over_noise = over_noise / count;
}

/* What is misaligned loses its likeness to the scene as if it were blurred, but keeps its power.
 * So a transfer takes its size from that; and the more unrest there is, the more it takes the phase
 * of all frames together, as that of a short, even streak would. */
static void follow_power(sr_zone_crops *zone)
{
    const float lean =
        zone->side == SR_PERIOD ? 0 : sr_ramp(zone->unrest, SR_UNREST_FROM, SR_UNREST_SURE);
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
            f->transfer.re[n] = sr_mix(boost * f->transfer.re[n], size * unit * re, lean);
            f->transfer.im[n] = sr_mix(boost * f->transfer.im[n], size * unit * im, lean);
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

void sr_measure_transfers(sr_zone_crops *zone)
{
    sr_parallel_for(zone->frame_count, transform_frame, zone);
    for (int c = 0; c < zone->crop_count; c++) {
        zone->scenes[c] = zone->frames[0].crops[c].spectrum;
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
