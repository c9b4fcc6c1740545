/* All that the window shows and remembers, as plain data. Input and news change it; layout, drawing
 * and the worker's orders are derived from it. */
#ifndef SR_VIEWER_STATE_H
#define SR_VIEWER_STATE_H

#include "viewer/state/browser.h"
#include "viewer/state/news.h"
#include "viewer/state/orders.h"
#include "viewer/state/save_form.h"
#include "viewer/state/viewport.h"

typedef enum { SR_COMPARE_OFF, SR_COMPARE_SPLIT, SR_COMPARE_SIDE_BY_SIDE } sr_compare;

/* What a click on the picture does. */
typedef enum { SR_TOOL_PAN, SR_TOOL_GREY, SR_TOOL_CROP } sr_tool;

/* Of the panel. That for the crop shows as long as its tool is in use. */
typedef enum { SR_PAGE_ADJUST, SR_PAGE_MERGE, SR_PAGE_CROP } sr_page;

typedef enum {
    SR_DIALOG_NONE,
    SR_DIALOG_KEYS,
    SR_DIALOG_COMMAND,
    SR_DIALOG_ADVICE,
    SR_DIALOG_INSPECT, /* a menu; a click beside it closes it and those above */
    SR_DIALOG_PRESETS,
    SR_DIALOG_SAVE,
    SR_DIALOG_MERGE, /* bursts of the card */
    SR_DIALOG_BROWSE,
    SR_DIALOG_UNSAVED
} sr_dialog;

/* Whatever holds a value. Within the panel and the save dialog, in the order that Tab visits. */
typedef enum {
    SR_CONTROL_NONE,
    SR_CONTROL_COMPARE,
    SR_CONTROL_LAYER,
    SR_CONTROL_PAGE,

    SR_CONTROL_BRIGHTNESS,
    SR_CONTROL_EXPOSURE,
    SR_CONTROL_CONTRAST,
    SR_CONTROL_HIGHLIGHTS,
    SR_CONTROL_SHADOWS,
    SR_CONTROL_BLACKS,
    SR_CONTROL_BALANCE,
    SR_CONTROL_KELVIN,
    SR_CONTROL_TINT,
    SR_CONTROL_SATURATION,
    SR_CONTROL_TONE,
    SR_CONTROL_CURVE,

    SR_CONTROL_MODE,
    SR_CONTROL_SCALE,
    SR_CONTROL_QUALITY,
    SR_CONTROL_DENOISE,
    SR_CONTROL_SHARPEN,
    SR_CONTROL_LENS,

    SR_CONTROL_RATIO,
    SR_CONTROL_ROTATE,

    SR_CONTROL_FRAMES, /* these two are a clip's, and under the picture */
    SR_CONTROL_MOMENT,

    SR_CONTROL_NAME,
    SR_CONTROL_FOLDER,
    SR_CONTROL_RESULTS,
    SR_CONTROL_FORMAT,
    SR_CONTROL_COLOR,
    SR_CONTROL_DEPTH,
    SR_CONTROL_COMPRESS,
    SR_CONTROL_JPEG_QUALITY,
    SR_CONTROL_METADATA,
    SR_CONTROL_REPLACE,

    SR_CONTROL_LOCATION,
    SR_CONTROL_PRESET,

    /* As in superres_calibration. Only the browser gives them a value. */
    SR_CONTROL_DARK,
    SR_CONTROL_FLAT,
    SR_CONTROL_BIAS,
    SR_CONTROL_COUNT
} sr_control;

typedef enum {
    SR_DRAG_NONE,
    SR_DRAG_PAN,
    SR_DRAG_SPLIT,
    SR_DRAG_SCROLL,
    SR_DRAG_CROP,   /* this and the later ones change the edit */
    SR_DRAG_SLIDER, /* the one in focus */
    SR_DRAG_CURVE
} sr_drag_kind;

typedef struct {
    sr_drag_kind kind;
    sr_box box;     /* a track, the curve's plot, or the crop when the drag began */
    sr_point start; /* on screen */
    sr_point from;  /* the same in the picture */
    unsigned edges; /* of the crop */
} sr_drag;

/* What only the window's owner can do. It takes each request as soon as it is made. */
typedef enum {
    SR_REQUEST_NONE,
    SR_REQUEST_QUIT,
    SR_REQUEST_OPEN,       /* `to_open` */
    SR_REQUEST_OPEN_BURST, /* the same, of the card, which stays open */
    SR_REQUEST_CLOSE_BURST,
    SR_REQUEST_MERGE_CARD,
    SR_REQUEST_STOP_CARD,
    SR_REQUEST_FULL_SCREEN,
    SR_REQUEST_SAVE,
    SR_REQUEST_CANCEL_SAVE,
    SR_REQUEST_EDITOR, /* for `editor_file` */
    SR_REQUEST_GREY,   /* the white balance of what is under the pointer */
    SR_REQUEST_COMMAND,
    SR_REQUEST_PASTE
} sr_request;

typedef struct {
    char text[SR_MESSAGE_BYTES]; /* empty when there is none */
    bool is_error;
} sr_banner;

typedef struct {
    json_t *copied;   /* owned; NULL until something is */
    sr_listing names; /* as they were when the dialog opened */
    sr_list list;
    sr_text_field name; /* of a new one */
} sr_presets;

typedef struct {
    sr_roll roll; /* of no frames until one is open */
    sr_alignment alignment;
    bool has_alignment;
    sr_tones tones;
    sr_device_news device;

    sr_overview overview; /* of no shots unless a folder is open */
    bool shows_card;      /* and then no burst is open */
    bool is_guessed;      /* the folder was opened as one burst before its groups were known */
    sr_activity scan_progress;
    bool merges_chosen; /* or all */
    struct {
        int total, done, merged, failed; /* all zero while none is under way */
        double under_way;                /* in bursts */
    } jobs;

    sr_edit edit;
    sr_edit committed; /* as the history has it */
    sr_edit saved;     /* as opened or last saved */
    sr_edit saving;    /* as being written */
    sr_catalog catalog;
    sr_history history;     /* of the burst that is open, or of the card's subject */
    json_t *frame_names;    /* of the roll, as in step.h; owned */
    json_t *asked_of_first; /* by the command line; owned, and NULL once a burst has opened */
    sr_presets presets;

    sr_box window;
    sr_viewport viewport;
    bool panels_hidden;
    sr_compare compare;
    double split; /* share of the canvas left of the divider */
    bool flipped; /* the key for "before" is held */
    sr_subject_kind layer;
    int frame; /* selected in the filmstrip */
    bool shows_frame, aligns_frame, playing;
    int first_in_strip, strip_length; /* the frames that the filmstrip has room for */

    sr_tool tool;
    sr_page page;
    int ratio;            /* of the crop: an option of its control */
    bool ratio_is_turned; /* against the picture */
    sr_control focus;
    bool is_typing; /* a value for the slider in focus */
    sr_text_field typed;
    int curve_point;
    sr_point pointer;
    sr_drag drag;

    sr_dialog dialog;
    sr_save_form form;
    sr_browser browser;
    sr_control browsing_for; /* NONE: for something to open */
    sr_listing to_open;
    char *command;             /* owned */
    sr_text_field editor_file; /* empty unless the save under way is for the editor */
    sr_request request;
    sr_request leaving; /* QUIT or OPEN, while it waits for an answer or a save */

    sr_activity progress;
    bool paused, is_saving;
    unsigned attempt;
    char note[SR_MESSAGE_BYTES];
    sr_banner banner;
} sr_state;

void sr_state_start(sr_state *state, const superres_settings *settings);
void sr_state_clear(sr_state *state);

/* Has the edit name these frames for calibration, and takes the paths over. */
void sr_state_calibrate(sr_state *state, superres_calibration kind, sr_listing *paths);

/* Ends a change of the edit: it becomes a step to undo and comes into view, and work that had
 * stopped goes on. */
void sr_state_commit(sr_state *state);

void sr_state_resume(sr_state *state);
void sr_state_show_merge(sr_state *state);

/* Requests QUIT or OPEN, once no save is under way and no edit would be lost unasked. */
void sr_state_leave(sr_state *state, sr_request how);

void sr_state_open_dialog(sr_state *state, sr_dialog dialog);

sr_page sr_state_page(const sr_state *state);
void sr_state_show_page(sr_state *state, sr_page page);

/* Width over height that the crop is held to; 0 if it is free. */
double sr_state_ratio(const sr_state *state);

/* Gives the crop that shape. */
void sr_state_shape_crop(sr_state *state);

/* Of the save that is asked for. */
sr_save_target sr_state_save_target(const sr_state *state);

/* The one that keys and the wheel act on; NULL if there is none. As with strchr, it may be changed
 * if the state may. */
sr_list *sr_state_list(const sr_state *state);

void sr_state_note(sr_state *state, const char *text);
void sr_state_show_banner(sr_state *state, const char *text, bool is_error);

/* The work that the status bar shows: the burst's, else the card's. */
sr_activity sr_state_activity(const sr_state *state);

/* The frames of the filmstrip: the burst's, or those of the card's group at the cursor. */
int sr_state_strip_count(const sr_state *state);
void sr_state_reveal_in_strip(sr_state *state, int frame);

int sr_state_frame_count(const sr_state *state);
/* Pieces of advice: the burst's own, and one for each frame that gave next to nothing. */
int sr_state_advice_count(const sr_state *state);

/* Whether the frames of a clip are still being chosen. */
bool sr_state_awaits_stretch(const sr_state *state);

int sr_state_frames_on(const sr_state *state);

/* The reference of the present edit; SUPERRES_AUTO while that is still being chosen. */
int sr_state_reference(const sr_state *state);

/* The frame that playing shows next. */
int sr_state_next_frame(const sr_state *state);

sr_box sr_state_whole(const sr_state *state);
sr_box sr_state_crop(const sr_state *state);

/* The merge or the frame that is looked at, and the layer over it. */
sr_subject sr_state_subject(const sr_state *state);
sr_subject sr_state_layer(const sr_state *state);

#endif
