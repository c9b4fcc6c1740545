#include "viewer/state/typing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "viewer/state/controls.h"

sr_text_field *sr_control_caret(sr_state *state)
{
    return state->is_typing ? &state->typed : sr_control_field(state, state->focus);
}

void sr_control_begin_typing(sr_state *state)
{
    char text[32];
    snprintf(text, sizeof text, "%.*f", sr_control_spec_of(state->focus)->decimals,
             sr_control_value(state, state->focus));
    sr_text_field_set(&state->typed, text);
    state->typed.selected = state->is_typing = true;
}

/* With a decimal comma or a typeset minus too, and the slider's unit or none. */
static bool read_number(char *text, const char *unit, double *number)
{
    text += strspn(text, " ");
    if (strncmp(text, "−", strlen("−")) == 0)
        *(text += strlen("−") - 1) = '-';
    char *comma = strchr(text, ','), *end;
    if (comma)
        *comma = '.';
    *number = strtod(text, &end);
    const char *rest = end + strspn(end, " ");
    return end > text && isfinite(*number) &&
           (!*rest || strcasecmp(rest, unit + strspn(unit, " ")) == 0);
}

void sr_control_end_typing(sr_state *state, bool is_accepted)
{
    const sr_control control = state->focus;
    const sr_control_spec *spec = sr_control_spec_of(control);
    const bool counts = state->is_typing && is_accepted && !state->typed.selected;
    const double places = pow(10, spec->decimals);
    double number;
    state->is_typing = false;
    if (counts && read_number(state->typed.text, spec->unit, &number))
        sr_control_set(
            state, control,
            round(sr_within(number, spec->least, sr_control_most(state, control)) * places) /
                    places +
                0.0);
    else if (counts)
        snprintf(state->note, sizeof state->note, "%s takes a number from %g to %g", spec->label,
                 spec->least, sr_control_most(state, control));
}
