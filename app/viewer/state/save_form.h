/* Where and how a result, or those of a card, are to be saved. */
#ifndef SR_VIEWER_SAVE_FORM_H
#define SR_VIEWER_SAVE_FORM_H

#include <superres/save.h>

#include "viewer/state/news.h"
#include "viewer/state/text_field.h"

/* What stands for --force in messages. */
#define SR_HOW_TO_REPLACE "set Replace to Yes"

typedef enum { SR_FILE_TIFF, SR_FILE_PNG, SR_FILE_JPEG, SR_FILE_DNG } sr_file_format;

typedef struct {
    sr_text_field name, folder;
    sr_text_field results;         /* the folder for those of a card */
    sr_file_format format;         /* unless the ending of the name says otherwise */
    superres_save_options options; /* as chosen, whether or not the format has them */
    char offered[SR_PATH_BYTES];   /* the name, without its ending, that superres chose */
    char failure[SR_MESSAGE_BYTES];
} sr_save_form;

typedef struct {
    char path[SR_PATH_BYTES];
    superres_save_options options;
} sr_save_target;

/* `output` may be NULL, for the working folder and no name yet. */
void sr_save_form_start(sr_save_form *form, const char *output,
                        const superres_save_options *options);

/* Offers a name for the result of the burst that is called so. Cameras repeat their names, so it is
 * one that no picture in the folder has. */
void sr_save_form_name_result(sr_save_form *form, const char *burst);

/* Offers a folder for those of the card that is called so. */
void sr_save_form_name_results(sr_save_form *form, const char *card);

sr_file_format sr_save_form_format(const sr_save_form *form);
void sr_save_form_set_format(sr_save_form *form, sr_file_format format);

/* Without the dot. */
const char *sr_save_form_ending(const sr_save_form *form);

/* The whole path, always with an ending, and those options that its format has. The name that was
 * offered replaces nothing unasked, in whatever folder. */
sr_save_target sr_save_form_target(const sr_save_form *form);

/* Shows why saving failed, in the words of the form. */
void sr_save_form_refuse(sr_save_form *form, const char *reason);

#endif
