#include "card/job.h"

#include "card/names.h"
#include "card/record.h"
#include "card/shot.h"
#include "common/console.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Free names after which no earlier result is looked for. */
enum { LONGEST_GAP = 8 };

/* Whether a picture such as IMG_0041-2.dng has the better right to a numbered name. */
static bool is_name_of_shot(const sr_card *card, const sr_shot *first, int number)
{
    char tail[16];
    const size_t stem = sr_shot_stem_length(first);
    const size_t length = (size_t)snprintf(tail, sizeof tail, "-%d", number);
    for (const sr_shot *shot = card->shots; shot < card->shots + card->shot_count; shot++)
        if (sr_shot_stem_length(shot) == stem + length &&
            strncasecmp(shot->relative, first->relative, stem) == 0 &&
            strncmp(shot->relative + stem, tail, length) == 0)
            return true;
    return false;
}

/* A result that lost its record may be another card's. What is no untouched result is left to the
 * guards of saving, which refuse it. */
static bool is_taken(const char *path, sr_standing standing, const sr_options *options)
{
    if (standing != SR_RESULT_UNRECORDED)
        return standing == SR_RESULT_OF_OTHERS;
    return !options->save.force && superres_save_check(NULL, path, NULL, NULL) == SUPERRES_OK;
}

/* The name that this burst's result already has, or else the first that is free. */
static char *choose_name(const sr_card *card, const sr_job *job, const sr_options *options)
{
    const sr_shot *first = job->group.shots[0];
    int chosen = 0;
    for (int number = 1, gap = 0; gap < LONGEST_GAP || !chosen; number++) {
        char *path = sr_result_path(options, first, number);
        if (!path)
            return NULL;
        const sr_standing standing = sr_record_check(path, job->record);
        if (standing >= SR_RESULT_DUE)
            return path;
        if (!chosen && !is_taken(path, standing, options) &&
            (number == 1 || !is_name_of_shot(card, first, number)))
            chosen = number;
        gap = standing == SR_RESULT_ABSENT ? gap + 1 : 0;
        free(path);
    }
    return sr_result_path(options, first, chosen);
}

/* --reference holds for the one burst that the file is in. */
static const char *reference_in(const sr_group *group, const char *reference)
{
    char *file = reference ? sr_file_of_frame(reference) : NULL;
    sr_file_identity wanted, frame;
    const bool exists = file && sr_file_identify(file, &wanted);
    free(file);
    for (int32_t i = 0; exists && i < group->count; i++)
        if (sr_file_identify(group->shots[i]->path, &frame) && sr_is_same_file(&frame, &wanted))
            return group->shots[i]->frame_count > 1 ? reference : group->shots[i]->path;
    return NULL;
}

static bool copy_group(const sr_group *group, sr_job *job)
{
    const sr_shot **shots = calloc((size_t)group->count, sizeof(const sr_shot *));
    const char **paths = calloc((size_t)group->count, sizeof *paths);
    job->group = *group;
    job->group.shots = shots;
    job->options.paths = paths;
    job->options.path_count = group->count;
    for (int32_t i = 0; i < group->count && shots && paths; i++) {
        shots[i] = group->shots[i];
        paths[i] = shots[i]->path;
    }
    return shots && paths;
}

superres_status sr_plan_job(const sr_card *card, const sr_group *group, const sr_options *options,
                            const superres_listener *listener, sr_job *job, superres_error *error)
{
    *job = (sr_job){.options = *options};
    job->options.output = NULL;
    job->options.reference = reference_in(group, options->reference);
    if (copy_group(group, job))
        job->record = sr_record_of(&job->options, group);
    if (job->record)
        job->options.output = choose_name(card, job, options);
    if (!job->options.output)
        return sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory for the list of bursts");

    const sr_standing standing = sr_record_check(job->options.output, job->record);
    const bool is_kept = standing == SR_RESULT_ALTERED && !options->save.force;
    if (is_kept)
        sr_tell_listener(listener, SUPERRES_WARNING,
                         "%s has changed since it was merged, and is left alone; --force redoes it",
                         job->options.output);
    if (is_kept || standing == SR_RESULT_CURRENT)
        job->outcome = SR_SKIPPED;
    return SUPERRES_OK;
}

char *sr_file_of_frame(const char *name)
{
    const char *mark = strrchr(name, '#');
    return mark && !sr_path_exists(name) ? strndup(name, (size_t)(mark - name)) : strdup(name);
}

void sr_job_free(sr_job *job)
{
    free((void *)job->group.shots);
    free((void *)job->options.paths);
    free((void *)job->options.output);
    json_decref(job->record);
}
