#include "viewer/state/controls.h"

#include <stdio.h>

#include "viewer/state/curve.h"

enum { DEFAULT_JPEG_QUALITY = 95, DAYLIGHT_KELVIN = 5500 };

double sr_control_most(const sr_state *state, sr_control control)
{
    return control == SR_CONTROL_MOMENT ? state->roll.clip.seconds
                                        : sr_control_spec_of(control)->most;
}

sr_page sr_control_page(const sr_state *state, sr_control control)
{
    if (control >= SR_CONTROL_FRAMES)
        return sr_state_page(state);
    if (control >= SR_CONTROL_RATIO)
        return SR_PAGE_CROP;
    return control >= SR_CONTROL_MODE ? SR_PAGE_MERGE : SR_PAGE_ADJUST;
}

int sr_control_option_count(const sr_state *state, sr_control control)
{
    int count = 0;
    while (sr_control_spec_of(control)->options[count])
        count++;
    const bool lacks_float =
        control == SR_CONTROL_DEPTH && sr_save_form_format(&state->form) == SR_FILE_PNG;
    const bool lacks_crop = control == SR_CONTROL_PAGE && state->shows_card;
    return count - (lacks_float || lacks_crop);
}

bool sr_control_applies(const sr_state *state, sr_control control)
{
    const sr_file_format format = sr_save_form_format(&state->form);
    switch (control) {
    case SR_CONTROL_CURVE:
    case SR_CONTROL_RATIO:
    case SR_CONTROL_ROTATE:
    case SR_CONTROL_NAME:
    case SR_CONTROL_FOLDER:
        return !state->shows_card;
    case SR_CONTROL_FRAMES:
    case SR_CONTROL_MOMENT:
        return state->roll.clip.seconds > 0;
    case SR_CONTROL_RESULTS:
        return state->shows_card;
    case SR_CONTROL_COLOR:
        return format != SR_FILE_DNG;
    case SR_CONTROL_DEPTH:
        return format == SR_FILE_TIFF || format == SR_FILE_PNG;
    case SR_CONTROL_COMPRESS:
        return format == SR_FILE_TIFF || format == SR_FILE_DNG;
    case SR_CONTROL_JPEG_QUALITY:
        return format == SR_FILE_JPEG;
    default:
        return true;
    }
}

sr_text_field *sr_control_field(const sr_state *state, sr_control control)
{
    const sr_text_field *const fields[SR_CONTROL_COUNT] = {
        [SR_CONTROL_NAME] = &state->form.name,
        [SR_CONTROL_FOLDER] = &state->form.folder,
        [SR_CONTROL_RESULTS] = &state->form.results,
        [SR_CONTROL_LOCATION] = &state->browser.location,
        [SR_CONTROL_PRESET] = &state->presets.name};
    return (sr_text_field *)fields[control];
}

/* The settings that are just the value of their slider; NULL for any other control. */
static float *plain_setting(superres_settings *settings, sr_control control)
{
    float *const fields[SR_CONTROL_COUNT] = {[SR_CONTROL_DENOISE] = &settings->denoise,
                                             [SR_CONTROL_SHARPEN] = &settings->sharpen,
                                             [SR_CONTROL_EXPOSURE] = &settings->exposure,
                                             [SR_CONTROL_HIGHLIGHTS] = &settings->highlights,
                                             [SR_CONTROL_SHADOWS] = &settings->shadows,
                                             [SR_CONTROL_CONTRAST] = &settings->contrast,
                                             [SR_CONTROL_BLACKS] = &settings->blacks,
                                             [SR_CONTROL_SATURATION] = &settings->saturation};
    return fields[control];
}

static sr_white white_of(const sr_state *state)
{
    const superres_settings *settings = &state->edit.settings;
    if (settings->balance == SUPERRES_BALANCE_KELVIN)
        return (sr_white){settings->kelvin, settings->tint};
    if (!state->has_alignment || state->shows_card)
        return (sr_white){DAYLIGHT_KELVIN, 0};
    const bool is_judged =
        settings->balance == SUPERRES_BALANCE_AUTO && state->tones.white.kelvin > 0;
    const sr_white white = is_judged ? state->tones.white : state->alignment.shot;
    return (sr_white){roundf(white.kelvin), roundf(white.tint) + 0.0F};
}

static double form_value(const sr_save_form *form, sr_control control)
{
    const superres_save_options *options = &form->options;
    switch (control) {
    case SR_CONTROL_FORMAT:
        return sr_save_form_format(form);
    case SR_CONTROL_DEPTH: {
        const int depth = sr_save_form_target(form).options.depth;
        return depth ? log2(depth / 8.0) : 1;
    }
    case SR_CONTROL_COMPRESS:
        return options->compress;
    case SR_CONTROL_JPEG_QUALITY:
        return options->jpeg_quality ? options->jpeg_quality : DEFAULT_JPEG_QUALITY;
    case SR_CONTROL_METADATA:
        return options->strip;
    case SR_CONTROL_REPLACE:
        return options->force;
    default:
        return 0;
    }
}

static double moment_of(const sr_state *state)
{
    const int reference = sr_state_reference(state);
    if (state->edit.clip.use_moment || !sr_state_frame_count(state))
        return state->edit.clip.moment;
    return state->roll.frames[reference >= 0 ? reference : sr_state_frame_count(state) / 2].moment;
}

double sr_control_value(const sr_state *state, sr_control control)
{
    const superres_settings *settings = &state->edit.settings;
    switch (control) {
    case SR_CONTROL_COMPARE:
        return state->compare;
    case SR_CONTROL_LAYER:
        return state->layer;
    case SR_CONTROL_PAGE:
        return sr_state_page(state);
    case SR_CONTROL_RATIO:
        return state->ratio;
    case SR_CONTROL_SCALE:
        return settings->scale;
    case SR_CONTROL_QUALITY:
        return settings->quality;
    case SR_CONTROL_MODE:
        return settings->mode;
    case SR_CONTROL_SHARPEN:
        return sr_edit_sharpening(&state->edit);
    case SR_CONTROL_BRIGHTNESS:
        return settings->auto_exposure || settings->look;
    case SR_CONTROL_LENS:
        return settings->lens ? settings->lens == SUPERRES_LENS_AUTO : settings->look;
    case SR_CONTROL_ROTATE:
        return settings->rotate;
    case SR_CONTROL_FRAMES:
        return state->edit.clip.frames ? state->edit.clip.frames : sr_state_frame_count(state);
    case SR_CONTROL_MOMENT:
        return moment_of(state);
    case SR_CONTROL_BALANCE:
        return settings->balance;
    case SR_CONTROL_KELVIN:
        return white_of(state).kelvin;
    case SR_CONTROL_TINT:
        return white_of(state).tint;
    case SR_CONTROL_TONE:
        return settings->tone;
    case SR_CONTROL_COLOR:
        return settings->color;
    default: {
        superres_settings copy = *settings;
        const float *plain = plain_setting(&copy, control);
        return plain ? *plain : form_value(&state->form, control);
    }
    }
}

static void set_in_form(sr_save_form *form, sr_control control, int value)
{
    switch (control) {
    case SR_CONTROL_FORMAT:
        sr_save_form_set_format(form, (sr_file_format)value);
        break;
    case SR_CONTROL_DEPTH:
        form->options.depth = 8 << value;
        break;
    case SR_CONTROL_COMPRESS:
        form->options.compress = value;
        break;
    case SR_CONTROL_JPEG_QUALITY:
        form->options.jpeg_quality = value;
        break;
    case SR_CONTROL_METADATA:
        form->options.strip = value;
        break;
    case SR_CONTROL_REPLACE:
        form->options.force = value;
        break;
    default:
        break;
    }
}

/* A custom balance starts from the one on show. */
static void set_balance(sr_state *state, superres_balance balance)
{
    const sr_white white = white_of(state);
    state->edit.settings.kelvin = white.kelvin;
    state->edit.settings.tint = white.tint;
    state->edit.settings.balance = balance;
}

/* The reference has neither flow nor mask to speak of, so another frame is selected for those. */
static void set_layer(sr_state *state, sr_subject_kind layer)
{
    state->layer = layer;
    if ((layer == SR_SUBJECT_FLOW || layer == SR_SUBJECT_MASK) && !state->shows_frame &&
        state->frame == sr_state_reference(state))
        state->frame = sr_state_next_frame(state);
}

void sr_control_set(sr_state *state, sr_control control, double value)
{
    superres_settings *settings = &state->edit.settings;
    const int option = (int)value;
    switch (control) {
    case SR_CONTROL_COMPARE:
        state->compare = (sr_compare)option;
        break;
    case SR_CONTROL_LAYER:
        set_layer(state, (sr_subject_kind)option);
        break;
    case SR_CONTROL_PAGE:
        sr_state_show_page(state, (sr_page)option);
        break;
    case SR_CONTROL_RATIO:
        state->ratio = option;
        sr_state_shape_crop(state);
        break;
    case SR_CONTROL_SCALE:
        settings->scale = value;
        break;
    case SR_CONTROL_QUALITY:
        settings->quality = (superres_quality)option;
        break;
    case SR_CONTROL_MODE:
        settings->mode = (superres_mode)option;
        break;
    case SR_CONTROL_BRIGHTNESS:
        settings->auto_exposure = option;
        settings->look = option ? settings->look : SUPERRES_LOOK_SHOT;
        break;
    case SR_CONTROL_LENS:
        settings->lens = option ? SUPERRES_LENS_AUTO : SUPERRES_LENS_OFF;
        break;
    case SR_CONTROL_FRAMES:
        state->edit.clip.frames = option;
        break;
    case SR_CONTROL_MOMENT:
        state->edit.clip.use_moment = true;
        state->edit.clip.moment = round(1000 * value) / 1000;
        settings->reference = SUPERRES_AUTO;
        break;
    case SR_CONTROL_ROTATE:
        settings->rotate = round(100 * value) / 100 + 0.0; /* which keeps the command short */
        break;
    case SR_CONTROL_BALANCE:
        set_balance(state, (superres_balance)option);
        break;
    case SR_CONTROL_KELVIN:
        set_balance(state, SUPERRES_BALANCE_KELVIN);
        settings->kelvin = (float)value;
        break;
    case SR_CONTROL_TINT:
        set_balance(state, SUPERRES_BALANCE_KELVIN);
        settings->tint = (float)value;
        break;
    case SR_CONTROL_TONE:
        if (option == SUPERRES_TONE_CURVE)
            sr_curve_begin(settings, &state->tones);
        settings->tone = (superres_tone)option;
        break;
    case SR_CONTROL_COLOR:
        settings->color = (superres_color)option;
        break;
    default:
        if (plain_setting(settings, control))
            *plain_setting(settings, control) = (float)value;
        else
            set_in_form(&state->form, control, option);
    }
}

static void set_slider(sr_state *state, sr_control control, double value)
{
    const sr_control_spec *spec = sr_control_spec_of(control);
    const double snapped = round(value / spec->step) * spec->step + 0.0; /* never -0 */
    sr_control_set(state, control,
                   sr_within(snapped, spec->least, sr_control_most(state, control)));
}

void sr_control_step(sr_state *state, sr_control control, int steps)
{
    const double value = sr_control_value(state, control);
    const int options = sr_control_option_count(state, control);
    if (options)
        sr_control_set(state, control, sr_within(value + steps, 0, options - 1));
    else if (sr_control_is_slider(control))
        set_slider(state, control, value + steps * sr_control_spec_of(control)->key_step);
}

void sr_control_reset(sr_state *state, sr_control control)
{
    superres_settings usual, *settings = &state->edit.settings;
    superres_settings_init(&usual, sizeof usual);
    switch (control) {
    case SR_CONTROL_SCALE:
        settings->scale = usual.scale;
        break;
    case SR_CONTROL_QUALITY:
        settings->quality = usual.quality;
        break;
    case SR_CONTROL_MOMENT:
        state->edit.clip.use_moment = false;
        break;
    case SR_CONTROL_LENS:
        settings->lens = usual.lens;
        break;
    case SR_CONTROL_KELVIN:
    case SR_CONTROL_TINT:
        settings->balance = usual.balance;
        break;
    case SR_CONTROL_JPEG_QUALITY:
        state->form.options.jpeg_quality = 0;
        break;
    default:
        sr_control_set(state, control,
                       plain_setting(&usual, control) ? *plain_setting(&usual, control) : 0);
    }
}

static double tapered(sr_taper taper, double value)
{
    if (taper == SR_TAPER_SQUARE)
        return copysign(sqrt(fabs(value)), value);
    return taper == SR_TAPER_RECIPROCAL ? 1 / value : value;
}

double sr_control_position(const sr_state *state, sr_control control)
{
    const sr_control_spec *spec = sr_control_spec_of(control);
    const double start = tapered(spec->taper, spec->least),
                 end = tapered(spec->taper, sr_control_most(state, control));
    const double at = tapered(spec->taper, sr_control_value(state, control));
    return sr_within((at - start) / (end - start), 0, 1);
}

void sr_control_slide(sr_state *state, sr_control control, double position)
{
    const sr_control_spec *spec = sr_control_spec_of(control);
    const double start = tapered(spec->taper, spec->least),
                 end = tapered(spec->taper, sr_control_most(state, control));
    const double at = start + sr_within(position, 0, 1) * (end - start);
    set_slider(state, control,
               spec->taper == SR_TAPER_SQUARE ? at * fabs(at) : tapered(spec->taper, at));
}

void sr_control_describe(const sr_state *state, sr_control control, char *text, size_t size)
{
    const sr_control_spec *spec = sr_control_spec_of(control);
    const double value = sr_control_value(state, control);
    if ((control == SR_CONTROL_KELVIN || control == SR_CONTROL_TINT) &&
        state->edit.settings.balance != SUPERRES_BALANCE_KELVIN && state->shows_card)
        snprintf(text, size, "–"); /* not known until the burst is open */
    else
        snprintf(text, size, "%s%.*f%s", spec->least < 0 && value > 0 ? "+" : "", spec->decimals,
                 value, spec->unit);
}
