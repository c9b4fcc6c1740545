#include "viewer/draw/dialogs.h"

#include <stdlib.h>

#include "os/text_stream.h"
#include "viewer/input/key_help.h"

static void draw_keys(const sr_painter *painter, sr_box box)
{
    enum { LINES = SR_KEY_HELP_LINES / 2, KEYS_WIDTH = 130 };
    for (int i = 0; i < SR_KEY_HELP_LINES; i++) {
        const sr_key_help *help = &sr_key_help_lines[i];
        const int column = i / LINES, line = i % LINES;
        sr_box row = {box.x + column * box.width / 2, box.y + line * box.height / LINES,
                      box.width / 2, box.height / LINES};
        if (help->keys)
            sr_paint_text(painter, sr_cut_left(&row, KEYS_WIDTH),
                          (sr_style){SR_FONT_BODY, SR_INK_FOCUS, SR_LEFT}, help->keys);
        sr_paint_text(painter, row,
                      (sr_style){help->keys ? SR_FONT_BODY : SR_FONT_BOLD, SR_INK_TEXT, SR_LEFT},
                      help->meaning);
    }
}

/* A failure takes the place of the remark. */
static void draw_remark(const sr_painter *painter, sr_box box, const char *failure,
                        const char *remark)
{
    sr_paint_paragraph(painter, box,
                       (sr_style){SR_FONT_BODY, *failure ? SR_INK_ALERT : SR_INK_QUIET, SR_LEFT},
                       *failure ? failure : remark);
}

static void draw_target(const sr_painter *painter, sr_box box, const sr_save_form *form)
{
    const sr_save_target target = sr_save_form_target(form);
    char remark[SR_PATH_BYTES + 16];
    snprintf(remark, sizeof remark, "Saves %s", target.path);
    draw_remark(painter, box, form->failure,
                *sr_path_name(form->name.text) ? remark : "Type a name.");
}

static void draw_merge_remark(const sr_painter *painter, sr_box box, const sr_state *state)
{
    const int count = sr_overview_merge_count(&state->overview, state->merges_chosen);
    char remark[256];
    snprintf(
        remark, sizeof remark,
        "Merges %d %s, each with its own settings, crop and frames. A picture is named after its "
        "first frame, and what is already done is skipped.",
        count, count == 1 ? "burst" : "bursts");
    draw_remark(painter, box, "", remark);
}

static void draw_advice(const sr_painter *painter, sr_box box, const sr_state *state)
{
    sr_text_stream text;
    FILE *stream = sr_text_open(&text);
    if (!stream)
        return;
    if (state->alignment.advice[0])
        fprintf(stream, "%s\n\n", state->alignment.advice);
    for (int i = 0; i < sr_state_frame_count(state); i++)
        if (state->roll.frames[i].found.worth.reason > SUPERRES_REASON_SWITCHED_OFF)
            fprintf(stream, "Frame %d, %s: %s\n\n", i + 1, sr_path_name(state->roll.files.paths[i]),
                    state->roll.frames[i].found.worth.advice);
    char *advice = sr_text_close(&text);
    sr_paint_paragraph(painter, box, (sr_style){SR_FONT_BODY, SR_INK_TEXT, SR_LEFT},
                       advice ? advice : "");
    free(advice);
}

void sr_draw_dialog(const sr_painter *painter, const sr_view *view)
{
    const sr_state *state = view->state;
    const sr_box box = view->layout->dialog, text = view->layout->dialog_text;
    if (state->dialog != SR_DIALOG_INSPECT)
        sr_paint_box(painter, state->window, 0x00000080U);
    sr_paint_rounded(painter, box, 8, SR_INK_PANEL);
    sr_paint_outline(painter, box, 8, 1, SR_INK_TRACK);
    switch (state->dialog) {
    case SR_DIALOG_NONE:
    case SR_DIALOG_INSPECT:
        break;
    case SR_DIALOG_PRESETS:
        sr_paint_rounded(painter, text, SR_CORNER_RADIUS, SR_INK_WELL);
        if (!state->presets.list.count)
            sr_paint_text(painter, text, (sr_style){SR_FONT_BODY, SR_INK_QUIET, SR_CENTRE},
                          "None yet. Type a name to keep the present settings.");
        break;
    case SR_DIALOG_KEYS:
        draw_keys(painter, text);
        break;
    case SR_DIALOG_COMMAND:
        sr_paint_rounded(painter, text, SR_CORNER_RADIUS, SR_INK_WELL);
        sr_paint_paragraph(painter, sr_box_inset(text, 10, 8),
                           (sr_style){SR_FONT_CODE, SR_INK_TEXT, SR_LEFT},
                           state->command ? state->command : "");
        break;
    case SR_DIALOG_ADVICE:
        draw_advice(painter, text, state);
        break;
    case SR_DIALOG_SAVE:
        draw_target(painter, text, &state->form);
        break;
    case SR_DIALOG_MERGE:
        draw_merge_remark(painter, text, state);
        break;
    case SR_DIALOG_BROWSE:
        sr_paint_rounded(painter, view->layout->dialog_list, SR_CORNER_RADIUS, SR_INK_WELL);
        draw_remark(
            painter, text, state->browser.failure,
            state->browser.wants_folder
                ? "A double click goes into a folder."
                : "A double click goes into a folder. Ctrl and Shift choose several frames.");
        break;
    case SR_DIALOG_UNSAVED:
        sr_paint_paragraph(
            painter, text, (sr_style){SR_FONT_BODY, SR_INK_QUIET, SR_LEFT},
            "Its edits cannot be kept for another time, and it is not saved with them.");
        break;
    }
}
