#include "viewer/work/layer_colours.h"

static uint8_t to_byte(float value)
{
    return (uint8_t)(value >= 1 ? 255 : value > 0 ? 255 * value + 0.5F : 0);
}

static void put(uint8_t *rgba, float red, float green, float blue, float opacity)
{
    rgba[0] = to_byte(red * opacity);
    rgba[1] = to_byte(green * opacity);
    rgba[2] = to_byte(blue * opacity);
    rgba[3] = to_byte(opacity);
}

/* The samples of each colour that a sensor pixel gets if every frame counts in full. */
static void full_samples(const sr_studio *studio, float full[3])
{
    superres_frame_info info = {.size = sizeof info};
    superres_frames_describe(studio->frames, 0, &info, NULL);
    int frames = 0;
    for (int i = 0; i < studio->gallery->frame_count; i++)
        frames += sr_edit_frame_is_on(&studio->orders.edit, i);

    const int cells = info.pattern_width * info.pattern_height;
    for (int c = 0; c < 3; c++) {
        int own = 0;
        for (int i = 0; i < cells; i++)
            own += info.pattern[i] == c;
        full[c] = own ? (float)(frames * own) / (float)cells : (float)frames;
    }
}

void sr_colour_layer(const sr_studio *studio, sr_subject_kind layer, const float *values,
                     uint8_t *rgba, size_t pixels)
{
    const float grey = 0.7F; /* of a full count of samples, which leaves room for more */
    float full[3];
    full_samples(studio, full);
    for (const float *v = values; v < values + 3 * pixels; v += 3, rgba += 4)
        if (layer == SR_SUBJECT_MASK) {
            put(rgba, 1, 0.1F, 0.15F, 0.85F * (1 - v[0]));
        } else if (layer == SR_SUBJECT_SAMPLES) {
            put(rgba, grey * v[0] / full[0], grey * v[1] / full[1], grey * v[2] / full[2], 1);
        } else if (layer == SR_SUBJECT_CLIPPING) {
            const float all = fminf(v[0], fminf(v[1], v[2])), any = fmaxf(v[0], fmaxf(v[1], v[2]));
            put(rgba, 1, all < any / 2 ? 0.75F : 0, 0, 2 * any > 1 ? 1 : 2 * any);
        } else {
            put(rgba, 0, 0, 0, 0.25F);
        }
}
