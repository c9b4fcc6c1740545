#include "io/calibrate/calibration.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/calibrate/dark_share.h"
#include "io/calibrate/flat.h"
#include "io/read/list.h"

enum { MOST_BAND_BYTES = 32 << 20 };

/* Settings within this ratio are the same, as 30 s and 32 s are. */
static const float SAME_SETTING = 1.1F;

/* A dark or a bias that is brighter, in shares of white, has seen light. */
static const float BRIGHTEST_DARK = 0.1F;

static const char *const kind_names[] = {"dark frame", "flat frame", "bias frame"};

superres_status superres_frames_add_calibration(superres_frames *frames, superres_calibration kind,
                                                const char *path, superres_error *error)
{
    if (!frames || (unsigned)kind >= SR_CALIBRATION_KINDS)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                       "frames and a kind of calibration must be given");
    if (frames->calibration && frames->calibration->is_stacked)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                       "the calibration frames have been stacked; add them all before decoding");
    if (frames->calibration && frames->calibration->lists[kind])
        return superres_frames_add_path(frames->calibration->lists[kind], path, false, error);
    superres_frames *list;
    SR_TRY(superres_frames_create(&frames->listener, &list, error));
    superres_status status = superres_frames_add_path(list, path, false, error);
    if (status == SUPERRES_OK && !frames->calibration &&
        !(frames->calibration = calloc(1, sizeof *frames->calibration)))
        status = sr_no_memory(error);
    if (status == SUPERRES_OK)
        frames->calibration->lists[kind] = list;
    else
        sr_frames_free(list);
    return status;
}

superres_status sr_check_calibration(const superres_frames *frames, superres_error *error)
{
    for (int kind = 0; kind < SR_CALIBRATION_KINDS; kind++) {
        const superres_frames *list = frames->calibration->lists[kind];
        for (int i = 0; i < superres_frames_count(list); i++) {
            const sr_entry *entry = &list->entries[i];
            SR_TRY(sr_check_alike(entry, kind_names[kind], &frames->entries[0], error));
            if (superres_frames_find(frames, entry->name) >= 0)
                return sr_fail(
                    error, SUPERRES_ERROR_INPUT,
                    "%s is both a %s and a frame of the burst; keep them in separate folders",
                    entry->name, kind_names[kind]);
        }
    }
    return SUPERRES_OK;
}

typedef struct {
    superres_calibration kind;
    size_t offset; /* of a float in superres_frame_info */
    const char *name, *unit;
} setting;

static float setting_of(const sr_entry *entry, const setting *which)
{
    float value;
    memcpy(&value, (const char *)&entry->header.frame.info + which->offset, sizeof value);
    return value;
}

static void warn_of_first_mismatch(const superres_frames *frames, const setting *which)
{
    const superres_frames *list = frames->calibration->lists[which->kind];
    for (int i = 0; i < superres_frames_count(list); i++)
        for (int k = 0; k < frames->count; k++) {
            const float own = setting_of(&list->entries[i], which),
                        wanted = setting_of(&frames->entries[k], which);
            if (own > 0 && wanted > 0 && fmaxf(own / wanted, wanted / own) > SAME_SETTING) {
                sr_tell(&frames->listener, SUPERRES_WARNING,
                        "the %s %s has an %s of %g%s, where %s has %g%s; it may correct too much "
                        "or too little",
                        kind_names[which->kind], list->entries[i].name, which->name, own,
                        which->unit, frames->entries[k].name, wanted, which->unit);
                return;
            }
        }
}

static void warn_of_mismatches(const superres_frames *frames)
{
    static const setting settings[] = {
        {SUPERRES_DARK, offsetof(superres_frame_info, exposure_time), "exposure", " s"},
        {SUPERRES_DARK, offsetof(superres_frame_info, iso), "ISO", ""},
        {SUPERRES_BIAS, offsetof(superres_frame_info, iso), "ISO", ""},
        {SUPERRES_FLAT, offsetof(superres_frame_info, f_number), "f-number", ""}};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        warn_of_first_mismatch(frames, &settings[i]);
}

static superres_status stack_list(sr_calibration *calibration, superres_calibration kind,
                                  uint64_t budget, superres_error *error)
{
    superres_frames *list = calibration->lists[kind];
    SR_TRY(sr_decode_within(list, budget, 0, false, error));
    sr_codes_per_white *scales = calloc((size_t)list->count, sizeof *scales);
    if (!scales)
        return sr_no_memory(error);
    const bool is_flat = kind == SUPERRES_FLAT;
    superres_status status = SUPERRES_OK;
    for (int i = 0; i < list->count && status == SUPERRES_OK; i++) {
        scales[i] = (sr_codes_per_white){{SR_LEVEL_ONE, SR_LEVEL_ONE, SR_LEVEL_ONE}};
        if (is_flat)
            status = sr_measure_flat(list, i, calibration->bias_level, &scales[i], error);
    }
    const sr_master none = {0};
    const sr_stacking stacking = {.frames = list,
                                  .bias = is_flat ? &calibration->masters[SUPERRES_BIAS] : &none,
                                  .scales = scales,
                                  .zero = is_flat ? 0 : SR_LEVEL_ZERO,
                                  .band_bytes =
                                      budget / 8 < MOST_BAND_BYTES ? budget / 8 : MOST_BAND_BYTES};
    if (status == SUPERRES_OK)
        status = sr_stack_frames(&stacking, &calibration->masters[kind], error);
    free(scales);
    sr_frames_drop_spill(list);
    return status;
}

static float mean_level(const sr_master *master)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < master->count; i++)
        sum += master->codes[i];
    return (float)(((double)sum / (double)master->count - SR_LEVEL_ZERO) / SR_LEVEL_ONE);
}

static superres_status make_master(sr_calibration *calibration, superres_calibration kind,
                                   uint64_t budget, superres_error *error)
{
    const superres_frames *list = calibration->lists[kind];
    sr_master *master = &calibration->masters[kind];
    if (!list)
        return SUPERRES_OK;
    SR_TRY(stack_list(calibration, kind, budget, error));
    if (kind == SUPERRES_FLAT) {
        SR_TRY(sr_split_flat(master, &list->entries[0].header.frame.info, &calibration->shading,
                             error));
    } else {
        const float level = mean_level(master);
        *(kind == SUPERRES_DARK ? &calibration->dark_level : &calibration->bias_level) = level;
        if (level > BRIGHTEST_DARK)
            sr_tell(&list->listener, SUPERRES_WARNING,
                    "the %ss, from %s on, are at %.0f%% of white; was the lens covered?",
                    kind_names[kind], list->entries[0].name, 100.0 * level);
    }
    return sr_calibration_bytes(calibration) > budget / 8 ? sr_master_spill(master, error)
                                                          : SUPERRES_OK;
}

static void drop_masters(sr_calibration *calibration)
{
    for (int kind = 0; kind < SR_CALIBRATION_KINDS; kind++)
        sr_master_free(&calibration->masters[kind]);
    free(calibration->shading.gains);
    calibration->shading.gains = NULL;
}

superres_status sr_stack_calibration(superres_frames *frames, uint64_t budget,
                                     superres_error *error)
{
    static const superres_calibration order[] = {SUPERRES_BIAS, SUPERRES_DARK, SUPERRES_FLAT};
    sr_calibration *calibration = frames->calibration;
    if (calibration->is_stacked)
        return SUPERRES_OK;
    warn_of_mismatches(frames);
    superres_status status = SUPERRES_OK;
    for (int i = 0; i < SR_CALIBRATION_KINDS && status == SUPERRES_OK; i++)
        status = make_master(calibration, order[i], budget, error);
    calibration->is_stacked = status == SUPERRES_OK;
    if (!calibration->is_stacked)
        drop_masters(calibration);
    return status;
}

/* The dark current goes, but its shot noise stays, and the master brings some noise of its own. */
static void add_dark_noise(const sr_calibration *calibration, float share,
                           superres_frame_info *info)
{
    const superres_frames *darks = calibration->lists[SUPERRES_DARK];
    const int stacked = superres_frames_count(darks ? darks : calibration->lists[SUPERRES_BIAS]);
    const float current = share * fmaxf(calibration->dark_level - calibration->bias_level, 0);
    for (int c = 0; c < 3 && stacked > 0; c++)
        info->noise_offset[c] =
            (info->noise_offset[c] + info->noise_scale[c] * current) * (1 + 1 / (float)stacked);
}

superres_status sr_adopt_calibration(superres_frames *frames, superres_error *error)
{
    const sr_calibration *calibration = frames->calibration;
    double stated = 0, found = 0;
    for (int i = 0; i < frames->count; i++) {
        sr_entry *entry = &frames->entries[i];
        sr_frame *frame = &entry->header.frame;
        if (entry->is_calibrated)
            continue;
        SR_TRY(sr_measure_dark_share(frames, i, &entry->dark_share, error));
        stated += sr_stated_dark_share(calibration, &frame->info);
        found += entry->dark_share;
        if (calibration->shading.gains)
            SR_TRY(sr_adopt_shading(&calibration->shading, frame, error));
        add_dark_noise(calibration, entry->dark_share, &frame->info);
        entry->is_calibrated = true;
    }
    if (fmax(stated, found) > SAME_SETTING * fmin(stated, found))
        sr_tell(
            &frames->listener, SUPERRES_NOTE,
            "the dark frames hold %.2g times the burst's dark current, as from a %s sensor, and "
            "are scaled to fit",
            stated / found, stated > found ? "warmer" : "colder");
    return SUPERRES_OK;
}

uint64_t sr_calibration_bytes(const sr_calibration *calibration)
{
    uint64_t bytes = 0;
    for (int kind = 0; calibration && kind < SR_CALIBRATION_KINDS; kind++)
        if (calibration->masters[kind].codes)
            bytes += calibration->masters[kind].count * sizeof(uint16_t);
    return bytes;
}

void sr_calibration_free(sr_calibration *calibration)
{
    if (!calibration)
        return;
    drop_masters(calibration);
    for (int kind = 0; kind < SR_CALIBRATION_KINDS; kind++)
        sr_frames_free(calibration->lists[kind]);
    free(calibration);
}
