#include "viewer/state/save_form.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "viewer/state/geometry.h"

/* The first ending of each format is the one that is offered. */
static const struct {
    const char *ending;
    sr_file_format format;
} endings[] = {{".tiff", SR_FILE_TIFF}, {".png", SR_FILE_PNG},  {".jpg", SR_FILE_JPEG},
               {".dng", SR_FILE_DNG},   {".tif", SR_FILE_TIFF}, {".jpeg", SR_FILE_JPEG}};

/* Its index; -1 if the name has none of these. */
static int ending_of(const sr_save_form *form)
{
    const char *ending = strrchr(form->name.text, '.');
    for (int i = 0; ending && i < SR_COUNT(endings); i++)
        if (strcasecmp(ending, endings[i].ending) == 0)
            return i;
    return -1;
}

void sr_save_form_start(sr_save_form *form, const char *output,
                        const superres_save_options *options)
{
    output = output ? output : "";
    const char *name = sr_path_name(output);
    char given[SR_PATH_BYTES], folder[SR_PATH_BYTES];
    snprintf(given, sizeof given, "%.*s", (int)(name - output), output);
    sr_full_path(given, folder);
    *form = (sr_save_form){.options = *options};
    sr_text_field_set(&form->folder, folder);
    sr_text_field_set(&form->name, name);
    form->format = sr_save_form_format(form);
}

/* In any format, so that the name stays free when another is chosen. */
static bool is_taken(const sr_save_form *form, const char *stem)
{
    char folder[SR_PATH_BYTES], name[SR_PATH_BYTES + 8], path[SR_PATH_BYTES];
    sr_full_path(form->folder.text, folder);
    for (int i = 0; i < SR_COUNT(endings); i++) {
        snprintf(name, sizeof name, "%s%s", stem, endings[i].ending);
        sr_resolve_path(folder, name, path);
        if (sr_path_exists(path))
            return true;
    }
    return false;
}

void sr_save_form_name_result(sr_save_form *form, const char *burst)
{
    const sr_file_format format = sr_save_form_format(form);
    snprintf(form->offered, sizeof form->offered, "%s-merged", burst);
    for (int number = 2; is_taken(form, form->offered); number++)
        snprintf(form->offered, sizeof form->offered, "%s-merged-%d", burst, number);
    sr_text_field_set(&form->name, form->offered);
    sr_save_form_set_format(form, format);
}

void sr_save_form_name_results(sr_save_form *form, const char *card)
{
    char path[SR_PATH_BYTES];
    sr_resolve_path(form->folder.text, card, path);
    sr_text_field_set(&form->results, path);
    sr_text_field_type(&form->results, "-merged");
}

sr_file_format sr_save_form_format(const sr_save_form *form)
{
    const int index = ending_of(form);
    return index < 0 ? form->format : endings[index].format;
}

void sr_save_form_set_format(sr_save_form *form, sr_file_format format)
{
    sr_text_field *name = &form->name;
    const int old = ending_of(form);
    name->caret = strlen(name->text) - (old < 0 ? 0 : strlen(endings[old].ending));
    name->text[name->caret] = '\0';
    name->selected = false;
    if (name->caret)
        sr_text_field_type(name, endings[format].ending);
    form->format = format;
}

const char *sr_save_form_ending(const sr_save_form *form)
{
    return endings[sr_save_form_format(form)].ending + 1;
}

sr_save_target sr_save_form_target(const sr_save_form *form)
{
    sr_save_target target = {.options = form->options};
    char folder[SR_PATH_BYTES], name[SR_PATH_BYTES + 8];
    snprintf(name, sizeof name, "%s%s", form->name.text,
             ending_of(form) < 0 ? endings[form->format].ending : "");
    sr_full_path(form->folder.text, folder);
    sr_resolve_path(folder, name, target.path);

    const sr_file_format format = sr_save_form_format(form);
    superres_save_options *options = &target.options;
    options->size = sizeof *options;
    const size_t stem_length = (size_t)(strrchr(name, '.') - name);
    if (stem_length == strlen(form->offered) && strncmp(name, form->offered, stem_length) == 0)
        options->replaces = SUPERRES_REPLACE_NOTHING;
    if (format != SR_FILE_TIFF && (format != SR_FILE_PNG || options->depth == 32))
        options->depth = 0;
    if (format != SR_FILE_TIFF && format != SR_FILE_DNG)
        options->compress = false;
    if (format != SR_FILE_JPEG)
        options->jpeg_quality = 0;
    return target;
}

void sr_save_form_refuse(sr_save_form *form, const char *reason)
{
    static const char remedy[] = "use --force";
    const size_t length = strlen(reason), tail = strlen(remedy);
    const bool has_remedy = length >= tail && strcmp(reason + length - tail, remedy) == 0;
    snprintf(form->failure, sizeof form->failure, "%.*s%s", (int)(length - (has_remedy ? tail : 0)),
             reason, has_remedy ? SR_HOW_TO_REPLACE : "");
}
