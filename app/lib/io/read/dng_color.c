#include "io/read/dng_color.h"

#include <math.h>
#include <stdlib.h>

#include "io/read/tags.h"

enum { LIGHT_AS_XY = 0, LIGHT_AS_SPECTRUM = 1 };

static double take_rational(sr_cursor *from)
{
    const double top = sr_take_u32(from), bottom = sr_take_u32(from);
    return bottom > 0 ? top / bottom : 0;
}

/* The CIE 1931 observer, as Wyman, Sloan and Shirley (2013) fit it with lopsided Gaussians. */
static void add_light(double nanometres, double power, double xyz[3])
{
    static const struct {
        int component;
        double height, peak, below, above;
    } lobes[] = {{0, 1.056, 599.8, 37.9, 31.0},  {0, 0.362, 442.0, 16.0, 26.7},
                 {0, -0.065, 501.1, 20.4, 26.2}, {1, 0.821, 568.8, 46.9, 40.5},
                 {1, 0.286, 530.9, 16.3, 31.1},  {2, 1.217, 437.0, 11.8, 36.0},
                 {2, 0.681, 459.0, 26.0, 13.8}};
    for (size_t i = 0; i < sizeof lobes / sizeof *lobes; i++) {
        const double offset = nanometres - lobes[i].peak;
        const double distance = offset / (offset < 0 ? lobes[i].below : lobes[i].above);
        xyz[lobes[i].component] += power * lobes[i].height * exp(-distance * distance / 2);
    }
}

/* The spectrum is straight between its samples, and level beyond them. */
static void sum_spectrum(sr_cursor *from, double xyz[3])
{
    enum { SHORTEST = 360, LONGEST = 830, RATIONAL_BYTES = 8 };
    const uint32_t count = sr_take_u32(from);
    const double first = take_rational(from), spacing = take_rational(from);
    if (count < 2 || count > from->left / RATIONAL_BYTES || spacing <= 0)
        return;
    for (int nanometres = SHORTEST; nanometres <= LONGEST; nanometres++) {
        const double place = fmin(fmax((nanometres - first) / spacing, 0), count - 1);
        const double index = fmin(floor(place), count - 2);
        sr_cursor pair = *from;
        sr_take(&pair, (uint64_t)index * RATIONAL_BYTES);
        const double before = take_rational(&pair), after = take_rational(&pair);
        add_light(nanometres, before + (after - before) * (place - index), xyz);
    }
}

/* IlluminantData. Leaves `xy` alone unless it makes sense. */
static void read_light(const sr_directory *first, int tag, float xy[2])
{
    size_t size;
    uint8_t *bytes = sr_tag_bytes(first, tag, &size);
    sr_cursor data = {.at = bytes, .left = size, .little_endian = first->tiff->little_endian};
    double xyz[3] = {0};
    const int form = sr_take_u16(&data);
    if (form == LIGHT_AS_SPECTRUM) {
        sum_spectrum(&data, xyz);
    } else if (form == LIGHT_AS_XY) {
        xyz[0] = take_rational(&data);
        xyz[1] = take_rational(&data);
        xyz[2] = 1 - xyz[0] - xyz[1];
    }
    for (int i = 0; i < 2 && xyz[0] > 0 && xyz[1] > 0 && xyz[2] > 0; i++)
        xy[i] = (float)(xyz[i] / (xyz[0] + xyz[1] + xyz[2]));
    free(bytes);
}

void sr_read_dng_color(const sr_directory *first, sr_frame *frame)
{
    sr_color_tags *color = &frame->color;
    color->baseline_exposure = (float)(sr_tag_number(first, SR_TAG_BASELINE_EXPOSURE, 0) +
                                       sr_tag_number(first, SR_TAG_BASELINE_EXPOSURE_OFFSET, 0));
    color->already_toned = sr_tag_int(first, SR_TAG_COLORIMETRIC_REFERENCE, 0) != 0;
    sr_tag_floats(first, SR_TAG_ANALOG_BALANCE, color->analog_balance, 3);
    sr_tag_floats(first, SR_TAG_AS_SHOT_NEUTRAL, frame->info.neutral, 3);
    sr_tag_floats(first, SR_TAG_AS_SHOT_WHITE_XY, color->white_xy, 2);
    sr_tag_text(first, SR_TAG_CAMERA_CALIBRATION_SIGNATURE, color->camera_signature,
                sizeof color->camera_signature);
    sr_tag_text(first, SR_TAG_PROFILE_CALIBRATION_SIGNATURE, color->profile_signature,
                sizeof color->profile_signature);
    /* The second illuminant's tags follow the first's. */
    for (int i = 0; i < 2; i++) {
        sr_illuminant_tags *tags = &color->illuminants[color->illuminant_count];
        if (!sr_tag_floats(first, SR_TAG_COLOR_MATRIX_1 + i, tags->xyz_to_camera, 9))
            continue;
        color->illuminant_count++;
        tags->illuminant = sr_tag_int(first, SR_TAG_CALIBRATION_ILLUMINANT_1 + i, 0);
        if (tags->illuminant == SR_LIGHT_OTHER)
            read_light(first, SR_TAG_ILLUMINANT_DATA_1 + i, tags->light_xy);
        sr_tag_floats(first, SR_TAG_FORWARD_MATRIX_1 + i, tags->forward, 9);
        sr_tag_floats(first, SR_TAG_CAMERA_CALIBRATION_1 + i, tags->calibration, 9);
    }
}
