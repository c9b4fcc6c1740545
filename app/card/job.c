#include "card/job.h"

#include "card/names.h"
#include "card/shot.h"
#include "common/console.h"
#include "os/folder.h"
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

/* Whether the job would write under a name that stands so, or be done with it. */
static bool is_open_to(const sr_job *job, sr_standing standing)
{
    const bool needs_force = standing == SR_FILE_UNRECORDED || standing == SR_RESULT_EARLIER;
    return needs_force ? job->is_forced : standing != SR_NAME_TAKEN;
}

/* The name to which the burst has the best right, or else the first that is open to it. */
static char *choose_name(const sr_job *job, sr_finding *best)
{
    const sr_shot *first = job->group.shots[0];
    sr_options options = job->options;
    options.output = job->folder;
    int chosen = 0;
    for (int number = 1, gap = 0;
         !chosen || (gap < LONGEST_GAP && best->standing != SR_RESULT_CURRENT); number++) {
        char *path = sr_result_path(&options, first, number);
        if (!path)
            return NULL;
        const sr_finding found = sr_record_check(path, job->recipe);
        free(path);
        const bool is_better =
            found.standing >= SR_RESULT_EARLIER
                ? !chosen || found.standing > best->standing
                : !chosen && (number == 1 || !is_name_of_shot(job->card, first, number));
        if (is_better && is_open_to(job, found.standing)) {
            chosen = number;
            *best = found;
        }
        gap = found.standing == SR_NAME_FREE ? gap + 1 : 0;
    }
    return sr_result_path(&options, first, chosen);
}

static bool is_vacant(sr_standing standing)
{
    return standing == SR_NAME_FREE || standing == SR_RESULT_MISSING;
}

static void skip_if_done(sr_job *job, const sr_finding *found)
{
    if (found->standing == SR_RESULT_CURRENT ||
        (found->standing == SR_RESULT_KEPT && !job->is_forced)) {
        job->outcome = SR_SKIPPED;
        job->why_kept = found->why_kept;
    }
}

static superres_status take_name(sr_job *job, superres_error *error)
{
    char *name = choose_name(job, &job->found);
    if (!name)
        return sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory for the list of bursts");
    free((void *)job->options.output);
    job->options.output = name;
    job->options.save.replaces = job->found.replaces;
    job->options.save.force = job->is_forced && !is_vacant(job->found.standing);
    json_decref(job->stamp);
    job->stamp = is_vacant(job->found.standing) ? NULL : sr_stamp_of(name);
    skip_if_done(job, &job->found);
    return SUPERRES_OK;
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
                            sr_maker maker, sr_job *job, superres_error *error)
{
    *job = (sr_job){.options = *options,
                    .card = card,
                    .folder = options->output,
                    .is_forced = options->save.force,
                    .maker = maker};
    job->options.output = NULL;
    job->options.clip.films = group->shots[0]->is_film;
    if (!group->shots[0]->is_clip)
        job->options.clip = (superres_clip_options){.size = sizeof options->clip};
    job->options.reference = reference_in(group, options->reference);
    if (copy_group(group, job))
        job->recipe = sr_recipe_of(&job->options, group);
    return job->recipe
               ? take_name(job, error)
               : sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory for the list of bursts");
}

static superres_status make_folder_for(const char *output, superres_error *error)
{
    char *folder = sr_path_folder(output);
    const superres_status status =
        folder ? sr_make_folder(folder, error)
               : sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory for %s", output);
    free(folder);
    return status;
}

static bool has_changed_since_named(const sr_job *job)
{
    json_t *stamp = sr_stamp_of(job->options.output);
    const bool has_changed = (stamp || job->stamp) && !json_equal(stamp, job->stamp);
    json_decref(stamp);
    return has_changed;
}

superres_status sr_job_claim(sr_job *job, superres_error *error)
{
    enum { MOST_LOST_RACES = 100 };
    if (job->stamp && !has_changed_since_named(job))
        return SUPERRES_OK;
    superres_status status = make_folder_for(job->options.output, error);
    for (int lost = 0; status == SUPERRES_OK; lost++) {
        status = take_name(job, error);
        if (status != SUPERRES_OK || !is_vacant(job->found.standing) || job->found.is_under_way)
            break; /* the last is a claim for this very burst */
        const char *output = job->options.output;
        if (job->found.has_record)
            sr_record_remove(output);
        status = sr_record_write(output, job->recipe, (sr_voucher){.maker = job->maker}, error);
        job->has_claim = status == SUPERRES_OK;
        if (job->has_claim || lost == MOST_LOST_RACES || !sr_record_exists(output))
            break;
        status = SUPERRES_OK;
    }
    return status;
}

/* The record vouches for the result before that takes its name, so a kill costs one merge at most.
 */
static superres_status announce(const sr_job *job, superres_pending_file *file, sr_voucher *voucher,
                                superres_error *error)
{
    if (job->found.standing == SR_RESULT_DUE) {
        voucher->replaces = job->found.replaces;
        if (job->found.maker == SR_BY_VIEWER)
            voucher->maker = SR_BY_VIEWER; /* only its tags are renewed */
    }
    const superres_status status = superres_pending_file_digest(file, &voucher->digest, error);
    return status == SUPERRES_OK
               ? sr_record_write(job->options.output, job->recipe, *voucher, error)
               : status;
}

superres_status sr_job_commit(sr_job *job, superres_pending_file *file, superres_error *error)
{
    const char *output = job->options.output;
    superres_status status = SUPERRES_OK;
    if (has_changed_since_named(job) && sr_path_exists(output)) {
        const sr_finding found = sr_record_check(output, job->recipe);
        skip_if_done(job, &found);
        if (job->outcome == SR_PENDING)
            status = sr_refuse(
                error, SUPERRES_ERROR_OUTPUT,
                "will not replace %s: another program has just written it; run this one again",
                output);
    }
    sr_voucher voucher = {.maker = job->maker};
    if (status == SUPERRES_OK && job->outcome == SR_PENDING)
        status = announce(job, file, &voucher, error);
    if (status != SUPERRES_OK || job->outcome != SR_PENDING) {
        superres_pending_file_discard(file);
        return status;
    }
    status = superres_pending_file_commit(file, error);
    if (status != SUPERRES_OK)
        return status;
    job->outcome = SR_MERGED;
    const sr_voucher done = {.maker = voucher.maker, .digest = voucher.digest, .is_done = true};
    return sr_record_write(output, job->recipe, done, error);
}

void sr_job_release(sr_job *job)
{
    if (job->has_claim && !sr_path_exists(job->options.output))
        sr_record_remove(job->options.output);
    job->has_claim = false;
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
    json_decref(job->recipe);
    json_decref(job->stamp);
}
