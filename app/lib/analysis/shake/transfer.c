#include "analysis/shake/transfer.h"

#include <math.h>
#include <stdlib.h>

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

void sr_window_waves(int side, float *waves)
{
    float cosines[SR_PERIOD];
    for (int n = 0; n < side; n++)
        cosines[n] = cosf((float)(2 * M_PI) * (float)n / (float)side);
    for (int pixel = 0; pixel < side; pixel++)
        for (int wave = 0; wave < side; wave++) {
            const int phase = (pixel - side / 2) * (wave / 2) - wave % 2 * side / 4;
            waves[pixel * side + wave] = (1 - cosines[pixel]) * cosines[phase & (side - 1)];
        }
}

/* Over its mean, which evens out the frames' brightness. */
void sr_read_crop(const sr_zone_crops *zone, const float *sums, sr_noise noise, sr_crop *crop)
{
    const int side = zone->side, top = zone->waves.top, columns = top + 1;
    const float *tallies = sums + sr_wave_rows(top) * side;
    float mean = 0, variance = 1e-20f;
    crop->unclipped = 0;
    for (int x = 0; x < side; x++) {
        const float window = 1 - zone->waves.cosines[x * (SR_PERIOD / side)][1];
        mean += window * tallies[SR_LEVELS * side + x] / (float)(side * side);
        crop->unclipped += window * tallies[SR_UNCLIPPED * side + x] / (float)(side * side);
        variance += sr_square(window) * (noise.scale * tallies[SR_NOISY_LIGHT * side + x] +
                                         noise.offset * tallies[SR_NOISY * side + x]);
    }
    const float gain = 1 / sr_max(mean, sqrtf(sr_variance(noise, mean)));
    crop->noise = variance * gain * gain;
    for (int v = -top, n = 0; v <= top; v++, n += columns) {
        const float *by_cosine = sums + 2 * abs(v) * side, *by_sine = by_cosine + side;
        const float sign = v < 0 ? -1.0f : 1.0f;
        for (int u = 0; u < columns; u++) {
            crop->spectrum.re[n + u] = gain * (by_cosine[2 * u] - sign * by_sine[2 * u + 1]);
            crop->spectrum.im[n + u] = -gain * (by_cosine[2 * u + 1] + sign * by_sine[2 * u]);
        }
        /* The window spreads the mean over the lowest waves, half of it to each side. */
        for (int u = 0; u < 2 && abs(v) < 2; u++)
            crop->spectrum.re[n + u] -= gain * sums[0] / (float)(1 << (u + abs(v)));
    }
}

static float slope_energy(const sr_zone_crops *zone, const sr_spectrum *spectrum)
{
    float sum = 1e-9f;
#pragma omp simd reduction(+ : sum)
    for (int n = 0; n < zone->waves.count; n++)
        sum += zone->band[n] * sr_power(spectrum, n);
    return sum;
}

static void project_on_scenes(const sr_zone_crops *zone, sr_frame_crops *frame, sr_projection *p)
{
    sr_begin_projection(p, zone->waves.count);
    for (int c = 0; c < zone->crop_count; c++)
        sr_add_projection(p, frame->crops[c].weight, &frame->crops[c].spectrum, &zone->scenes[c]);
    sr_end_projection(p, &frame->transfer);
}

/* Fits the frame's transfer to the scenes. A crop in which something moved then loses weight. */
static void fit_transfer(void *user, int index)
{
    sr_zone_crops *zone = user;
    sr_frame_crops *frame = &zone->frames[index];
    const sr_spectrum *t = &frame->transfer;
    sr_projection projection;
    project_on_scenes(zone, frame, &projection);
    for (int c = 0; c < zone->crop_count; c++) {
        const sr_spectrum *seen = &frame->crops[c].spectrum, *scene = &zone->scenes[c];
        float misfit = 1e-9f;
#pragma omp simd reduction(+ : misfit)
        for (int n = 0; n < zone->waves.count; n++)
            misfit += zone->band[n] * (sr_misfit_of_product(seen, t, scene, n) +
                                       SR_SHAKE_TEXTURE_FLOOR * sr_power(scene, n));
        frame->crops[c].weight = 1 / misfit;
    }
}

static void fit_scene(void *user, int c)
{
    sr_zone_crops *zone = user;
    sr_projection p;
    sr_begin_projection(&p, zone->waves.count);
    for (const sr_frame_crops *f = zone->frames; f < zone->frames + zone->frame_count; f++)
        sr_add_projection(&p, f->crops[c].weight, &f->crops[c].spectrum, &f->transfer);
    sr_end_projection(&p, &zone->scenes[c]);
}

/* The last fit, with the frame's power and noise in the same measure. */
static void finish_transfer(void *user, int index)
{
    sr_zone_crops *zone = user;
    sr_frame_crops *frame = &zone->frames[index];
    const int count = zone->waves.count;
    sr_projection p;
    project_on_scenes(zone, frame, &p);
    float power[SR_MOST_FREQUENCIES] = {0}, noise = 0;
    for (const sr_crop *crop = frame->crops; crop < frame->crops + zone->crop_count; crop++) {
        for (int n = 0; n < count; n++)
            power[n] += crop->weight * sr_power(&crop->spectrum, n);
        noise += crop->weight * crop->noise;
    }
    for (int n = 0; n < count; n++) {
        frame->power[n] = power[n] / (p.norm[n] + 1e-20f);
        frame->noise_power[n] = noise / (p.norm[n] + 1e-20f);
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
    float signals[SR_MOST_FREQUENCIES] = {0}, misfits[SR_MOST_FREQUENCIES] = {0},
          noises[SR_MOST_FREQUENCIES] = {0};
    for (const sr_frame_crops *f = zone->frames; f < zone->frames + zone->frame_count; f++)
        for (int n = 0; n < zone->waves.count; n++) {
            signals[n] += f->trust * sr_power(&f->transfer, n);
            misfits[n] += f->trust * sr_max(f->power[n] - sr_power(&f->transfer, n), 0);
            noises[n] += f->trust * f->noise_power[n];
        }
    for (int n = 0; n < zone->waves.count; n++) {
        const float signal = signals[n] + 1e-20f, misfit = misfits[n] + 1e-20f,
                    noise = noises[n] + 1e-20f;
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
    const int count = zone->waves.count;
    const float unrest = zone->unrest;
    sr_spectrum all = {0};
    for (const sr_frame_crops *f = zone->frames; f < end; f++)
        for (int n = 0; n < count; n++) {
            all.re[n] += f->transfer.re[n];
            all.im[n] += f->transfer.im[n];
        }
    for (sr_frame_crops *f = zone->frames; f < end; f++)
        for (int n = 0; n < count; n++) {
            const float clean = f->power[n] - f->noise_power[n];
            const float boost = sqrtf(sr_clamp(clean / (sr_power(&f->transfer, n) + 1e-20f), 1,
                                               sr_square(SR_SHAKE_BOOST)));
            const float size =
                sqrtf(sr_max(clean, f->power[n] / 4)) / sqrtf(sr_power(&all, n) + 1e-20f);
            f->transfer.re[n] = sr_mix(boost * f->transfer.re[n], size * all.re[n], unrest);
            f->transfer.im[n] = sr_mix(boost * f->transfer.im[n], size * all.im[n], unrest);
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
