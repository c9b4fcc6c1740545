/* What the photographer has added to a frame, and what a burst's result makes of that. */
#ifndef SR_BASE_NOTES_H
#define SR_BASE_NOTES_H

#include <stdbool.h>
#include <stddef.h>

/* The parts that are set, removed and handed on as a whole. */
typedef enum {
    SR_NOTE_CAPTION,
    SR_NOTE_KEYWORDS, /* with their hierarchy */
    SR_NOTE_TITLE,
    SR_NOTE_LABEL,
    SR_NOTE_CREATORS,
    SR_NOTE_RIGHTS,
    SR_NOTE_POSITION, /* which lies in sr_capture_tags; all before it are text */
    SR_NOTE_COUNT
} sr_note;

/* What a frame's sidecars did to a note, by rising weight against the other frames. */
typedef enum {
    SR_SIDECAR_SILENT,
    SR_SIDECAR_EMPTY, /* as the file's own note is */
    SR_SIDECAR_CONFIRMS,
    SR_SIDECAR_REMOVES,
    SR_SIDECAR_SETS,
    SR_SIDECAR_FORBIDS /* a position, once removed, comes from no other frame */
} sr_verdict;

/* Lists have a line for each item. The sizes let all of it fit one segment of a JPEG as XMP. */
typedef struct {
    int rating;                                          /* 1 to 5 stars; -1 for rejected */
    char caption[2048], keywords[2048], hierarchy[2048]; /* the last as "Places|Kent|Dover" */
    char title[256], label[64], creators[256], rights[256];
    bool is_undistorted, is_unvignetted; /* a lens profile has been applied to the pixels */
    sr_verdict verdicts[SR_NOTE_COUNT];
} sr_notes;

/* These take the notes that are text. */
bool sr_has_note(const sr_notes *notes, sr_note note);
bool sr_is_same_note(const sr_notes *a, const sr_notes *b, sr_note note);
void sr_copy_note(sr_notes *to, const sr_notes *from, sr_note note);

#endif
