/* One line of UTF-8 that is being typed. */
#ifndef SR_VIEWER_TEXT_FIELD_H
#define SR_VIEWER_TEXT_FIELD_H

#include <stdbool.h>
#include <stddef.h>

#include "viewer/state/paths.h"

typedef struct {
    char text[SR_PATH_BYTES];
    size_t caret;  /* in bytes */
    bool selected; /* all of it, so that typing replaces it */
} sr_text_field;

void sr_text_field_set(sr_text_field *field, const char *text);

/* Inserts up to the first control character; nothing if that does not fit. */
void sr_text_field_type(sr_text_field *field, const char *text);

/* By characters; negative counts go backwards. */
void sr_text_field_move(sr_text_field *field, int count);
void sr_text_field_erase(sr_text_field *field, int count);

#endif
