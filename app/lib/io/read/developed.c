#include "io/read/developed.h"

#include <lcms2.h>
#include <stdlib.h>
#include <string.h>

#include "color/matrix.h"
#include "io/read/cursor.h"
#include "io/read/hdr.h"
#include "io/read/tags.h"
#include "os/parallel.h"

enum { LEVELS = 1 << 16, ROWS_PER_TASK = 16 };

static const double SRGB_CHROMATICITIES[8] = {0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06};
static const double PROPHOTO_CHROMATICITIES[8] = {0.3457, 0.3585, 0.7347, 0.2653,
                                                  0.1596, 0.8404, 0.0366, 0.0001};

/* A gamma of 0 stands for the curve of sRGB. NULL on failure. */
static cmsHPROFILE make_profile(const double xy[8], double gamma)
{
    static const double srgb_curve[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    const cmsCIExyY white = {xy[0], xy[1], 1};
    const cmsCIExyYTRIPLE primaries = {{xy[2], xy[3], 1}, {xy[4], xy[5], 1}, {xy[6], xy[7], 1}};
    cmsToneCurve *curve =
        gamma > 0 ? cmsBuildGamma(NULL, gamma) : cmsBuildParametricToneCurve(NULL, 4, srgb_curve);
    if (!curve)
        return NULL;
    cmsHPROFILE profile =
        cmsCreateRGBProfile(&white, &primaries, (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    return profile;
}

/* Either three curves with the primaries of `profile`, which keep each channel's clipping where it
 * is, or for a profile of tables a transform into linear ProPhoto. */
typedef struct {
    cmsHPROFILE profile;
    const cmsToneCurve *curves[3];
    cmsHTRANSFORM transform;
    sr_mat3 to_xyz; /* D50 */
} meaning;

static void forget(meaning *found)
{
    if (found->transform)
        cmsDeleteTransform(found->transform);
    if (found->profile)
        cmsCloseProfile(found->profile);
    *found = (meaning){0};
}

static bool read_curves_and_primaries(meaning *found)
{
    static const cmsTagSignature curve_tags[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag,
                                                 cmsSigBlueTRCTag};
    static const cmsTagSignature primary_tags[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                                   cmsSigBlueColorantTag};
    for (int c = 0; c < 3; c++) {
        const cmsCIEXYZ *primary = cmsReadTag(found->profile, primary_tags[c]);
        found->curves[c] = cmsReadTag(found->profile, curve_tags[c]);
        if (!primary || !found->curves[c])
            return false;
        found->to_xyz.m[c] = primary->X;
        found->to_xyz.m[3 + c] = primary->Y;
        found->to_xyz.m[6 + c] = primary->Z;
    }
    return true;
}

static bool interpret(meaning *found, int channels)
{
    if (!found->profile)
        return false;
    if (cmsGetColorSpace(found->profile) == cmsSigGrayData) {
        found->curves[0] = cmsReadTag(found->profile, cmsSigGrayTRCTag);
        return channels == 1 && found->curves[0];
    }
    if (read_curves_and_primaries(found))
        return true;
    cmsHPROFILE tables = found->profile;
    found->profile = channels == 3 ? make_profile(PROPHOTO_CHROMATICITIES, 1) : NULL;
    if (found->profile)
        found->transform = cmsCreateTransform(tables, TYPE_RGB_16, found->profile, TYPE_RGB_16,
                                              INTENT_RELATIVE_COLORIMETRIC,
                                              cmsFLAGS_NOCACHE | cmsFLAGS_NOOPTIMIZE);
    cmsCloseProfile(tables);
    return found->transform && read_curves_and_primaries(found);
}

/* Falls back on sRGB, and then sets `replaced`. False only for lack of memory. */
static bool understand(const sr_color_claim *claim, int channels, meaning *found, bool *replaced)
{
    const double *xy = claim->chromaticities[0] > 0 ? claim->chromaticities : SRGB_CHROMATICITIES;
    *found = (meaning){
        .profile = claim->icc ? cmsOpenProfileFromMem(claim->icc, (cmsUInt32Number)claim->icc_size)
                              : make_profile(xy, claim->gamma)};
    *replaced = !interpret(found, channels);
    if (!*replaced)
        return true;
    forget(found);
    found->profile = make_profile(SRGB_CHROMATICITIES, 0);
    return interpret(found, channels);
}

superres_status sr_describe_developed(const sr_color_claim *claim, sr_header *header,
                                      superres_error *error)
{
    sr_frame *frame = &header->frame;
    meaning found;
    bool replaced;
    const bool understood = understand(claim, frame->info.channels, &found, &replaced);
    const sr_mat3 to_xyz = found.to_xyz;
    forget(&found);
    if (!understood)
        return sr_no_memory(error);
    if (replaced)
        sr_add_caveat(header, "unusable colour profile, so sRGB is assumed");
    frame->info.white = LEVELS - 1;
    frame->color.already_toned = true;
    for (int c = 0; c < 3; c++)
        frame->info.neutral[c] = 1;
    const bool is_srgb = replaced || (!claim->icc && claim->chromaticities[0] <= 0);
    if (frame->info.channels == 3 && !is_srgb) {
        sr_illuminant_tags *tags = &frame->color.illuminants[0];
        frame->color.illuminant_count = 1;
        tags->illuminant = SR_LIGHT_D50;
        sr_mat3_to_floats(to_xyz, tags->forward);
        sr_mat3_to_floats(sr_mat3_inverse(to_xyz), tags->xyz_to_camera);
    }
    return SUPERRES_OK;
}

struct sr_light {
    meaning found;
    bool is_hdr;
    union {
        uint16_t tables[3][LEVELS];
        sr_hdr hdr;
    };
};

typedef struct {
    const superres_frame_info *info;
    uint16_t *samples;
    const sr_light *light;
    sr_watch *watch;
} linear_job;

static superres_status convert_rows(void *user, int index, superres_error *error)
{
    const linear_job *job = user;
    const int first = index * ROWS_PER_TASK, left = job->info->height - first;
    const size_t pixels = (size_t)job->info->width * (left < ROWS_PER_TASK ? left : ROWS_PER_TASK);
    const size_t channels = (size_t)job->info->channels;
    uint16_t *samples = job->samples + first * sr_row_samples(job->info);
    if (job->light->is_hdr)
        sr_hdr_convert(&job->light->hdr, samples, pixels, channels);
    else if (job->light->found.transform)
        cmsDoTransform(job->light->found.transform, samples, samples, (cmsUInt32Number)pixels);
    else
        for (size_t c = 0; c < channels; c++)
            for (size_t i = c; i < pixels * channels; i += channels)
                samples[i] = job->light->tables[c][samples[i]];
    return sr_watch_poll(job->watch, error);
}

static void fill_table(const cmsToneCurve *curve, uint16_t table[LEVELS])
{
    for (int i = 0; i < LEVELS; i++) {
        const float light = cmsEvalToneCurveFloat(curve, (float)i / (LEVELS - 1));
        table[i] = (uint16_t)sr_clamped(light * (LEVELS - 1) + 0.5, 0, LEVELS - 1);
    }
    table[LEVELS - 1] = LEVELS - 1;
}

sr_light *sr_light_create(const sr_color_claim *claim, int channels)
{
    sr_light *light = malloc(sizeof *light);
    bool replaced;
    if (!light || !understand(claim, channels, &light->found, &replaced)) {
        sr_light_free(light);
        return NULL;
    }
    light->is_hdr = claim->curve != SR_CURVE_PLAIN;
    if (light->is_hdr)
        sr_hdr_prepare(&light->hdr, claim->curve);
    for (int c = 0; c < channels && !light->found.transform && !light->is_hdr; c++)
        fill_table(light->found.curves[c], light->tables[c]);
    return light;
}

superres_status sr_light_apply(const sr_light *light, const superres_frame_info *info,
                               uint16_t *samples, sr_watch *watch, superres_error *error)
{
    linear_job job = {info, samples, light, watch};
    return sr_parallel_try((info->height + ROWS_PER_TASK - 1) / ROWS_PER_TASK, sr_thread_count(),
                           convert_rows, &job, error);
}

void sr_light_free(sr_light *light)
{
    if (light)
        forget(&light->found);
    free(light);
}

superres_status sr_make_linear(const sr_color_claim *claim, const superres_frame_info *info,
                               uint16_t *samples, sr_watch *watch, superres_error *error)
{
    sr_light *light = sr_light_create(claim, info->channels);
    const superres_status status =
        light ? sr_light_apply(light, info, samples, watch, error) : sr_no_memory(error);
    sr_light_free(light);
    return status;
}
