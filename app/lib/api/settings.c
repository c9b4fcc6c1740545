#include "api/settings.h"

#include <string.h>

#include "base/status.h"

static const superres_settings defaults = {.size = sizeof defaults,
                                           .reference = SUPERRES_AUTO,
                                           .quality = SUPERRES_QUALITY_NORMAL,
                                           .denoise = 1,
                                           .sharpen = SUPERRES_AUTO,
                                           .scale = 2,
                                           .kelvin = 5500,
                                           .saturation = 1};

void superres_settings_init(superres_settings *settings, size_t size)
{
    memset(settings, 0, size);
    settings->size = (uint32_t)size;
    sr_copy_sized(settings, &defaults);
}

superres_settings sr_whole_settings(const superres_settings *given)
{
    superres_settings settings = defaults;
    if (given)
        sr_copy_sized(&settings, given);
    return settings;
}

static superres_status check_range(const char *name, double value, double least, double most,
                                   superres_error *error)
{
    if (value >= least && value <= most)
        return SUPERRES_OK;
    return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "%s is %g, but must be from %g to %g", name,
                   value, least, most);
}

static superres_status check_curve(const superres_settings *s, superres_error *error)
{
    SR_TRY(check_range("the number of curve points", s->curve_points, 1, SUPERRES_MAX_CURVE_POINTS,
                       error));
    for (int n = 0; n < s->curve_points; n++) {
        SR_TRY(check_range("a curve point's input", s->curve[n].input, 0, 1, error));
        SR_TRY(check_range("a curve point's output", s->curve[n].output, 0, 1, error));
        if (n > 0 && s->curve[n].input <= s->curve[n - 1].input)
            return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                           "the curve's inputs must rise, but %g follows %g", s->curve[n].input,
                           s->curve[n - 1].input);
    }
    return SUPERRES_OK;
}

superres_status superres_settings_check(const superres_settings *settings, superres_error *error)
{
    const superres_settings s = sr_whole_settings(settings);
    const bool kelvin = s.balance == SUPERRES_BALANCE_KELVIN, cropped = s.crop.width != 0;
    const struct {
        bool applies;
        const char *name;
        double value, least, most;
    } ranges[] = {
        {true, "reference", s.reference, SUPERRES_AUTO, INT32_MAX},
        {true, "quality", s.quality, 0, SUPERRES_QUALITY_BEST},
        {true, "mode", s.mode, 0, SUPERRES_MODE_MAX},
        {true, "denoise", s.denoise, 0, 16},
        {s.sharpen != SUPERRES_AUTO, "sharpen", s.sharpen, 0, 4},
        {true, "scale", s.scale, 1, 4},
        {cropped, "the crop's x", s.crop.x, 0, INT32_MAX},
        {cropped, "the crop's y", s.crop.y, 0, INT32_MAX},
        {cropped, "the crop's width", s.crop.width, 1, INT32_MAX},
        {cropped, "the crop's height", s.crop.height, 1, INT32_MAX},
        {true, "color", s.color, 0, SUPERRES_COLOR_CAMERA},
        {true, "balance", s.balance, 0, SUPERRES_BALANCE_KELVIN},
        {kelvin, "kelvin", s.kelvin, 2000, 50000},
        {kelvin, "tint", s.tint, -150, 150},
        {true, "exposure", s.exposure, -16, 16},
        {true, "tone", s.tone, 0, SUPERRES_TONE_CURVE},
        {true, "highlights", s.highlights, -1, 1},
        {true, "shadows", s.shadows, -1, 1},
        {true, "saturation", s.saturation, 0, 2},
        {true, "contrast", s.contrast, -1, 1},
        {true, "blacks", s.blacks, -1, 1},
        {true, "look", s.look, 0, SUPERRES_LOOK_AUTO},
        {true, "lens", s.lens, 0, SUPERRES_LENS_OFF},
        {true, "rotate", s.rotate, -45, 45},
    };
    for (size_t n = 0; n < sizeof ranges / sizeof *ranges; n++)
        if (ranges[n].applies)
            SR_TRY(check_range(ranges[n].name, ranges[n].value, ranges[n].least, ranges[n].most,
                               error));
    return s.tone == SUPERRES_TONE_CURVE ? check_curve(&s, error) : SUPERRES_OK;
}
