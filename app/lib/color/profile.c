#include "color/profile.h"

#include <lcms2.h>
#include <string.h>

#include "base/status.h"
#include "color/camera.h"

static cmsToneCurve *decoding_curve(sr_transfer_curve transfer)
{
    const double gamma = 1.0 / transfer.exponent, scale = transfer.scale;
    if (transfer.slope == 1)
        return cmsBuildGamma(NULL, gamma);
    const double parameters[] = {gamma, 1 / scale, (scale - 1) / scale, 1.0 / transfer.slope,
                                 transfer.threshold * transfer.slope};
    return cmsBuildParametricToneCurve(NULL, 4, parameters);
}

static cmsCIExyY with_unit_luminance(sr_chromaticity color)
{
    return (cmsCIExyY){color.x, color.y, 1};
}

static cmsHPROFILE create_profile(const sr_color_space *space)
{
    const cmsCIExyY white = with_unit_luminance(space->white);
    const cmsCIExyYTRIPLE primaries = {with_unit_luminance(space->primaries[0]),
                                       with_unit_luminance(space->primaries[1]),
                                       with_unit_luminance(space->primaries[2])};
    cmsToneCurve *curve = decoding_curve(space->transfer);
    if (!curve)
        return NULL;
    cmsToneCurve *const curves[] = {curve, curve, curve};
    cmsHPROFILE profile = cmsCreateRGBProfile(&white, &primaries, curves);
    cmsFreeToneCurve(curve);
    return profile;
}

static bool set_name(cmsHPROFILE profile, const char *name)
{
    cmsMLU *text = cmsMLUalloc(NULL, 1);
    const bool done = text && cmsMLUsetASCII(text, "en", "US", name) &&
                      cmsWriteTag(profile, cmsSigProfileDescriptionTag, text);
    cmsMLUfree(text);
    return done;
}

static bool set_camera_colorants(cmsHPROFILE profile, const sr_frame *frame)
{
    static const cmsTagSignature tags[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                           cmsSigBlueColorantTag};
    const sr_vec3 neutral = sr_neutral_as_shot(frame);
    const sr_mat3 to_xyz = sr_balanced_to_d50(&frame->color, neutral);
    cmsSetDeviceClass(profile, cmsSigInputClass);
    bool done = cmsWriteTag(profile, cmsSigChromaticityTag, NULL) &&
                cmsWriteTag(profile, cmsSigChromaticAdaptationTag, NULL);
    for (int i = 0; i < 3 && done; i++) {
        const cmsCIEXYZ colorant = {to_xyz.m[i] / neutral.v[i], to_xyz.m[3 + i] / neutral.v[i],
                                    to_xyz.m[6 + i] / neutral.v[i]};
        done = cmsWriteTag(profile, tags[i], &colorant);
    }
    return done;
}

/* Little CMS stamps the present time, which would make equal pictures unequal files. */
static void fix_creation_date(sr_profile *profile)
{
    static const uint8_t new_year[] = {2026 >> 8, 2026 & 0xff, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0};
    memcpy(profile->bytes + offsetof(cmsICCHeader, date), new_year, sizeof new_year);
}

superres_status sr_make_profile(superres_color color, const sr_frame *frame, sr_profile *profile,
                                superres_error *error)
{
    const sr_color_space *space = sr_space_of(color);
    *profile = (sr_profile){.name = space->name};
    cmsHPROFILE handle = create_profile(space);
    const bool done = handle && set_name(handle, space->name) &&
                      (color != SUPERRES_COLOR_CAMERA || set_camera_colorants(handle, frame)) &&
                      cmsSaveProfileToMem(handle, NULL, &profile->size) &&
                      profile->size <= sizeof profile->bytes &&
                      cmsSaveProfileToMem(handle, profile->bytes, &profile->size);
    if (handle)
        cmsCloseProfile(handle);
    if (!done)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "out of memory for the colour profile");
    fix_creation_date(profile);
    return SUPERRES_OK;
}
