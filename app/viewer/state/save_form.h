/* Where and how the result is to be saved. The ending of the path gives the format. */
#ifndef SR_VIEWER_SAVE_FORM_H
#define SR_VIEWER_SAVE_FORM_H

#include <superres/save.h>

#include "viewer/state/news.h"
#include "viewer/state/text_field.h"

typedef enum {
    SR_FILE_TIFF,
    SR_FILE_PNG,
    SR_FILE_JPEG,
    SR_FILE_DNG,
    SR_FILE_UNKNOWN
} sr_file_format;

typedef struct {
    sr_text_field path;
    superres_save_options options; /* as chosen, whether or not the format has them */
    char failure[SR_MESSAGE_BYTES];
} sr_save_form;

typedef struct {
    char path[SR_PATH_BYTES];
    superres_save_options options;
} sr_save_target;

sr_file_format sr_save_form_format(const sr_save_form *form);
void sr_save_form_set_format(sr_save_form *form, sr_file_format format);

/* The path with a leading ~ expanded, and those options that its format has. */
sr_save_target sr_save_form_target(const sr_save_form *form);

#endif
