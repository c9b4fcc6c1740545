/* The sliders and choices: one table says what each is, and where its value lives. */
#ifndef SR_VIEWER_CONTROLS_H
#define SR_VIEWER_CONTROLS_H

#include "viewer/state/state.h"

enum { SR_MAX_OPTIONS = 7 };

/* How a slider's value grows along its track. */
typedef enum { SR_TAPER_EVEN, SR_TAPER_SQUARE, SR_TAPER_RECIPROCAL } sr_taper;

typedef struct {
    const char *label;
    const char *hint;
    const char *options[SR_MAX_OPTIONS + 1]; /* of a choice, whose value is an index; else none */
    bool is_list;                            /* its options stand under each other */
    double least, most;
    double step;     /* values are multiples of this */
    double key_step; /* of an arrow key */
    sr_taper taper;
    int decimals;
    const char *unit;
} sr_control_spec;

const sr_control_spec *sr_control_spec_of(sr_control control);

/* Where it is in sight. */
sr_page sr_control_page(const sr_state *state, sr_control control);

static inline bool sr_control_is_slider(sr_control control)
{
    return sr_control_spec_of(control)->step > 0;
}

/* 0 for a slider. */
int sr_control_option_count(const sr_state *state, sr_control control);

/* Whether the control applies to the burst or card in view, and to the format being saved. */
bool sr_control_applies(const sr_state *state, sr_control control);

/* NULL unless the control is text. As with strchr, it may be changed if the state may. */
sr_text_field *sr_control_field(const sr_state *state, sr_control control);

/* The upper end of a slider. */
double sr_control_most(const sr_state *state, sr_control control);

double sr_control_value(const sr_state *state, sr_control control);
void sr_control_set(sr_state *state, sr_control control, double value);
void sr_control_step(sr_state *state, sr_control control, int steps);
void sr_control_reset(sr_state *state, sr_control control);

/* A slider's place on its track, from 0 to 1. */
double sr_control_position(const sr_state *state, sr_control control);
void sr_control_slide(sr_state *state, sr_control control, double position);

void sr_control_describe(const sr_state *state, sr_control control, char *text, size_t size);

#endif
