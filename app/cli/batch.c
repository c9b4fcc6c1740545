/* superres batch DIR -o OUTDIR */
#include "card/run.h"
#include "cli/commands.h"
#include "cli/report.h"
#include "common/console.h"
#include "os/folder.h"
#include "os/path.h"
#include "os/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { SUMMARY_VERSION = 1 };

static const char *const outcome_names[SR_OUTCOMES] = {"pending", "merged", "skipped", "failed"};

typedef struct {
    const sr_options *options;
    sr_card card;
    sr_job *jobs;
    int32_t job_count;
    json_t *reports; /* one for each job */
} batch_plan;

static bool is_unreadable(const sr_group *group)
{
    return group->shots[0]->problem != NULL;
}

static bool is_merged(const batch_plan *plan, const sr_group *group)
{
    return sr_group_frames(group) >= plan->options->batch.min_frames;
}

static superres_status check_exists(const char *name, superres_error *error)
{
    char *file = sr_file_of_frame(name);
    const superres_status status =
        !file || sr_path_exists(file) ? SUPERRES_OK
                                      : sr_refuse(error, SUPERRES_ERROR_INPUT, "cannot read %s: %s",
                                                  name, sr_error_text(errno));
    free(file);
    return status;
}

static superres_status check_usage(const sr_options *options, superres_error *error)
{
    if (!options->output && !options->batch.dry_run)
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT,
                         "name the folder for the results, as in -o merged");
    const char *suffix = options->batch.suffix;
    if (suffix && (strpbrk(suffix, "/\\") || strlen(suffix) > SR_LONGEST_SUFFIX))
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT,
                         "--suffix takes up to %d bytes without a slash, not '%s'",
                         SR_LONGEST_SUFFIX, suffix);
    char example[16];
    snprintf(example, sizeof example, "result.%s", sr_batch_formats[options->batch.format]);
    if (superres_save_check(NULL, example, &options->save, error) == SUPERRES_ERROR_ARGUMENT)
        return SUPERRES_ERROR_ARGUMENT;
    superres_status status =
        options->reference ? check_exists(options->reference, error) : SUPERRES_OK;
    for (superres_calibration kind = SUPERRES_DARK; kind <= SUPERRES_BIAS; kind++)
        for (int32_t i = 0; i < options->calibration[kind].count && status == SUPERRES_OK; i++)
            status = check_exists(options->calibration[kind].paths[i], error);
    return status;
}

static void tell_why_kept(const sr_job *job)
{
    if (job->why_kept)
        sr_say(SR_WARNING, "%s %s, and is left alone; --force redoes it", job->options.output,
               job->why_kept);
}

static superres_status plan_jobs(batch_plan *plan, superres_error *error)
{
    const sr_options *options = plan->options;
    const sr_card *card = &plan->card;
    plan->jobs = calloc((size_t)card->group_count + 1, sizeof *plan->jobs);
    plan->reports = json_array();
    if (!plan->jobs)
        return sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory for the list of bursts");
    bool has_reference = false;
    for (const sr_group *group = card->groups; group < card->groups + card->group_count; group++) {
        if (!is_merged(plan, group))
            continue;
        sr_job *job = &plan->jobs[plan->job_count++];
        json_array_append_new(plan->reports, json_object());
        if (sr_plan_job(card, group, options, SR_BY_BATCH, job, error) != SUPERRES_OK)
            return error->status;
        tell_why_kept(job);
        has_reference |= job->options.reference != NULL;
    }
    if (options->reference && !has_reference)
        sr_say(SR_WARNING, "--reference %s is in no burst%s, and has no effect", options->reference,
               options->batch.shard.count > 1 ? " of this shard" : "");
    return SUPERRES_OK;
}

static superres_status make_plan(batch_plan *plan, superres_error *error)
{
    const sr_options *options = plan->options;
    sr_card *card = &plan->card;
    const sr_card_listener listener = {.base = sr_console_listener};
    superres_status status = check_usage(options, error);
    if (status == SUPERRES_OK)
        status = sr_card_scan(card, options, &listener, error);
    if (status == SUPERRES_OK && !options->batch.dry_run)
        status = sr_make_folder(options->output, error);
    if (status == SUPERRES_OK && !options->batch.dry_run)
        status = sr_check_report_path(options, NULL, error);
    if (status == SUPERRES_OK)
        status = sr_card_group(card, options, &listener, error);
    return status == SUPERRES_OK ? plan_jobs(plan, error) : status;
}

static json_t *report_of(const batch_plan *plan, const sr_job *job)
{
    return json_array_get(plan->reports, (size_t)(job - plan->jobs));
}

static superres_status take_report(void *user, const sr_job *job, const superres_context *context,
                                   const superres_frames *frames, superres_burst *burst,
                                   superres_error *error)
{
    return sr_describe_burst(&job->options, context, frames, burst, report_of(user, job), error);
}

static void tell_finished(void *user, const sr_job *job)
{
    if (job->outcome == SR_MERGED) {
        sr_tell_outcome(report_of(user, job), job->options.output, job->seconds);
    } else if (job->outcome == SR_SKIPPED) {
        json_object_clear(report_of(user, job));
        tell_why_kept(job);
    } else {
        sr_say(SR_ERROR, "the burst of %s failed:", job->options.paths[0]);
        sr_report_failure(&job->error);
    }
}

static void print_line(const char *label, const char *text)
{
    fputs(label, stdout);
    sr_write_text(stdout, text);
    putchar('\n');
}

static void print_groups(const batch_plan *plan)
{
    sr_clear_progress();
    const sr_job *job = plan->jobs;
    for (int32_t i = 0; i < plan->card.group_count; i++) {
        const sr_group *group = &plan->card.groups[i];
        if (is_unreadable(group))
            continue;
        const int32_t frames = sr_group_frames(group);
        if (is_merged(plan, group)) {
            printf("Burst of %d frames%s", frames, job->outcome == SR_SKIPPED ? ", done" : "");
            print_line(": ", job++->options.output);
        } else if (frames > 1) {
            printf("Burst of %d frames, fewer than --min-frames\n", frames);
        } else {
            print_line("Single shot: ", group->shots[0]->path);
        }
        print_line("  why: ", group->reason);
        for (int32_t shot = 0; shot < group->count && frames > 1; shot++)
            print_line("  ", group->shots[shot]->path);
    }
    fflush(stdout);
}

static void tell_leftovers(const batch_plan *plan)
{
    for (int32_t i = 0; i < plan->card.group_count; i++) {
        const sr_group *group = &plan->card.groups[i];
        const sr_shot *first = group->shots[0];
        const int32_t frames = sr_group_frames(group);
        if (is_unreadable(group))
            sr_say(plan->options->skip_bad ? SR_WARNING : SR_ERROR, "%s", first->problem);
        else if (is_merged(plan, group) || plan->options->batch.dry_run)
            continue;
        else if (frames == 1)
            sr_say(SR_NOTE, "Single shot, left alone: %s", first->path);
        else
            sr_say(SR_NOTE, "Only %d frames, left alone: %s", frames, first->path);
    }
}

static json_t *job_json(const batch_plan *plan, const sr_job *job)
{
    json_t *files = json_array();
    for (int32_t i = 0; i < job->options.path_count; i++)
        json_array_append_new(files, sr_json_text(job->options.paths[i]));
    json_t *entry = json_pack("{so ss so so}", "output", sr_json_text(job->options.output),
                              "status", outcome_names[job->outcome], "files", files, "reason",
                              sr_json_text(job->group.reason));
    json_object_update(entry, report_of(plan, job));
    if (job->outcome == SR_FAILED)
        json_object_set_new(entry, "error", sr_json_text(job->error.message));
    return entry;
}

static void list_singles(const sr_group *group, json_t *singles)
{
    const int32_t frames = sr_group_frames(group);
    char too_short[64];
    snprintf(too_short, sizeof too_short, "in a burst of %d frames, fewer than --min-frames",
             frames);
    for (int32_t i = 0; i < group->count; i++)
        if (!group->shots[i]->problem)
            json_array_append_new(
                singles, json_pack("{so so}", "file", sr_json_text(group->shots[i]->path), "reason",
                                   sr_json_text(frames > 1 ? too_short : group->reason)));
}

static json_t *summarise(const batch_plan *plan, double seconds)
{
    json_t *bursts = json_array(), *singles = json_array(), *unreadable = json_array();
    int counts[SR_OUTCOMES] = {0};
    for (int32_t i = 0; i < plan->job_count; i++) {
        counts[plan->jobs[i].outcome]++;
        json_array_append_new(bursts, job_json(plan, &plan->jobs[i]));
    }
    for (int32_t i = 0; i < plan->card.group_count; i++) {
        const sr_group *group = &plan->card.groups[i];
        const sr_shot *first = group->shots[0];
        if (is_unreadable(group))
            json_array_append_new(unreadable,
                                  json_pack("{so so}", "file", sr_json_text(first->path), "error",
                                            sr_json_text(first->problem)));
        else if (!is_merged(plan, group))
            list_singles(group, singles);
    }
    json_t *summary = sr_json_document(SUMMARY_VERSION);
    for (int outcome = 0; outcome < SR_OUTCOMES; outcome++)
        json_object_set_new(summary, outcome_names[outcome], json_integer(counts[outcome]));
    json_object_update_new(summary, json_pack("{sf so so so}", "seconds", seconds, "bursts", bursts,
                                              "singles", singles, "unreadable", unreadable));
    return summary;
}

static int count_in(const json_t *summary, const char *key)
{
    const json_t *value = json_object_get(summary, key);
    return json_is_array(value) ? (int)json_array_size(value) : (int)json_integer_value(value);
}

/* Prints the summary and gives the exit status. */
static int conclude(const batch_plan *plan, double seconds)
{
    const sr_options *options = plan->options;
    json_t *summary = summarise(plan, seconds);
    const int failed = count_in(summary, "failed"), unreadable = count_in(summary, "unreadable");
    int exit_status = failed || (unreadable && !options->skip_bad) ? SR_EXIT_FAILED : SR_EXIT_DONE;
    sr_say(SR_NOTE,
           "Bursts: %d merged, %d skipped as done, %d failed, %d to do. Single shots: %d. "
           "Unreadable: %d. %.2f s",
           count_in(summary, "merged"), count_in(summary, "skipped"), failed,
           count_in(summary, "pending"), count_in(summary, "singles"), unreadable, seconds);
    superres_error error;
    if (options->report && !options->batch.dry_run &&
        sr_json_save(summary, options->report, &options->save, &error) != SUPERRES_OK)
        exit_status = sr_report_failure(&error);
    if (options->json && sr_json_print(json_incref(summary)) != SR_EXIT_DONE)
        exit_status = SR_EXIT_MACHINE;
    json_decref(summary);
    return exit_status;
}

static int carry_out(batch_plan *plan, double began)
{
    const sr_options *options = plan->options;
    if (options->batch.dry_run && options->report)
        sr_say(SR_WARNING, "--report has no effect in a dry run; --json prints the summary");
    if (options->batch.dry_run && !options->json)
        print_groups(plan);
    tell_leftovers(plan);
    superres_error error;
    int stopped = SR_EXIT_DONE;
    const sr_run_listener listener = {
        .base = {plan, sr_console_listener.progress, sr_console_listener.message},
        .merged = take_report,
        .finished = tell_finished,
    };
    sr_catch_signals();
    if (!options->batch.dry_run && sr_run_jobs(&options->context, plan->jobs, plan->job_count,
                                               &listener, &error) != SUPERRES_OK)
        stopped = sr_report_failure(&error);
    const int concluded = conclude(plan, sr_wall_seconds() - began);
    return stopped != SR_EXIT_DONE ? stopped : concluded;
}

int sr_batch_command(const sr_options *options)
{
    const double began = sr_wall_seconds();
    batch_plan plan = {.options = options};
    superres_error error;
    const int exit_status = make_plan(&plan, &error) == SUPERRES_OK ? carry_out(&plan, began)
                                                                    : sr_report_failure(&error);
    for (int32_t i = 0; i < plan.job_count; i++)
        sr_job_free(&plan.jobs[i]);
    json_decref(plan.reports);
    free(plan.jobs);
    sr_card_free(&plan.card);
    return exit_status;
}
