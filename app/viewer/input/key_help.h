/* The list of keys that ? shows. */
#ifndef SR_VIEWER_INPUT_KEY_HELP_H
#define SR_VIEWER_INPUT_KEY_HELP_H

/* A line of the list of keys; one without keys is a heading. */
typedef struct {
    const char *keys, *meaning;
} sr_key_help;

enum { SR_KEY_HELP_LINES = 54 };

/* Two columns of equal length. */
extern const sr_key_help sr_key_help_lines[SR_KEY_HELP_LINES];

#endif
