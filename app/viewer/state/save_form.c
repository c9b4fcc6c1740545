#include "viewer/state/save_form.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "viewer/state/geometry.h"

/* The first ending of each format is the one that is offered. */
static const struct {
    const char *ending;
    sr_file_format format;
} endings[] = {{".tiff", SR_FILE_TIFF}, {".png", SR_FILE_PNG},  {".jpg", SR_FILE_JPEG},
               {".dng", SR_FILE_DNG},   {".tif", SR_FILE_TIFF}, {".jpeg", SR_FILE_JPEG}};

sr_file_format sr_save_form_format(const sr_save_form *form)
{
    const char *ending = strrchr(form->path.text, '.');
    for (int i = 0; ending && i < SR_COUNT(endings); i++)
        if (strcasecmp(ending, endings[i].ending) == 0)
            return endings[i].format;
    return SR_FILE_UNKNOWN;
}

void sr_save_form_set_format(sr_save_form *form, sr_file_format format)
{
    sr_text_field *path = &form->path;
    char *ending = strrchr(path->text, '.');
    if (ending && sr_save_form_format(form) != SR_FILE_UNKNOWN)
        *ending = '\0';
    path->caret = strlen(path->text);
    path->selected = false;
    sr_text_field_type(path, endings[format].ending);
}

sr_save_target sr_save_form_target(const sr_save_form *form)
{
    sr_save_target target = {.options = form->options};
    const char *path = form->path.text, *home = getenv("HOME");
    const bool expands =
        home && strncmp(path, "~/", 2) == 0 &&
        snprintf(target.path, sizeof target.path, "%s%s", home, path + 1) < (int)sizeof target.path;
    if (!expands)
        memcpy(target.path, path, sizeof target.path);

    const sr_file_format format = sr_save_form_format(form);
    superres_save_options *options = &target.options;
    options->size = sizeof *options;
    if (format != SR_FILE_TIFF && (format != SR_FILE_PNG || options->depth == 32))
        options->depth = 0;
    if (format != SR_FILE_TIFF)
        options->compress = false;
    if (format != SR_FILE_JPEG)
        options->jpeg_quality = 0;
    return target;
}
