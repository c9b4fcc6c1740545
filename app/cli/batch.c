/* superres batch DIR -o OUTDIR */
#include "cli/batch/record.h"
#include "cli/batch/run.h"
#include "cli/commands.h"
#include "cli/report.h"
#include "common/console.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { SUMMARY_VERSION = 1 };

static const char *const outcome_names[SR_OUTCOMES] = {"pending", "merged", "skipped", "failed"};

typedef struct {
    const sr_options *options;
    sr_card card;
    sr_job *jobs;
    int32_t job_count;
} batch_plan;

/* Results lie in the same subfolders as their frames, so equal names cannot collide. */
static char *name_result(const sr_options *options, const sr_shot *first)
{
    const char *folder = options->output ? options->output : "";
    const char *slash = *folder && folder[strlen(folder) - 1] != '/' ? "/" : "";
    const size_t dropped = first->shares_stem ? 0 : strlen(sr_shot_ending(first));
    char *path = NULL;
    const int length =
        asprintf(&path, "%s%s%.*s.%s", folder, slash, (int)(strlen(first->relative) - dropped),
                 first->relative, sr_batch_formats[options->batch.format]);
    return length < 0 ? NULL : path;
}

/* --reference holds for the one burst that the file is in. */
static const char *reference_in(const sr_group *group, const char *reference)
{
    struct stat wanted, frame;
    if (!reference || stat(reference, &wanted) != 0)
        return NULL;
    for (int32_t i = 0; i < group->count; i++)
        if (stat(group->paths[i], &frame) == 0 && frame.st_dev == wanted.st_dev &&
            frame.st_ino == wanted.st_ino)
            return group->paths[i];
    return NULL;
}

static bool plan_job(const sr_options *options, const sr_group *group, sr_job *job)
{
    *job = (sr_job){group, name_result(options, group->first), *options, .report = json_object()};
    job->options.paths = group->paths;
    job->options.path_count = group->count;
    job->options.output = job->output;
    job->options.reference = reference_in(group, options->reference);
    job->recipe = sr_recipe_of(&job->options);
    if (!job->output || !job->recipe || !job->report)
        return false;
    const sr_standing standing = sr_record_check(job->output, job->recipe);
    if (standing == SR_RESULT_ALTERED && !options->save.force)
        sr_say(SR_WARNING,
               "%s has changed since it was merged, and is left alone; --force redoes it",
               job->output);
    if (standing == SR_RESULT_CURRENT || (standing == SR_RESULT_ALTERED && !options->save.force))
        job->outcome = SR_SKIPPED;
    return true;
}

static superres_status check_usage(const sr_options *options, superres_error *error)
{
    if (!options->output && !options->batch.dry_run)
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT,
                         "name the folder for the results, as in -o merged");
    char example[16];
    snprintf(example, sizeof example, "result.%s", sr_batch_formats[options->batch.format]);
    if (superres_save_check(NULL, example, &options->save, error) == SUPERRES_ERROR_ARGUMENT)
        return SUPERRES_ERROR_ARGUMENT;
    struct stat reference;
    if (options->reference && stat(options->reference, &reference) != 0)
        return sr_refuse(error, SUPERRES_ERROR_INPUT, "cannot read %s: %s", options->reference,
                         strerror(errno));
    return SUPERRES_OK;
}

static superres_status make_plan(batch_plan *plan, superres_error *error)
{
    const sr_options *options = plan->options;
    sr_card *card = &plan->card;
    superres_status status = check_usage(options, error);
    if (status == SUPERRES_OK)
        status = sr_card_scan(card, options->paths[0], options->output, error);
    if (status == SUPERRES_OK && !options->batch.dry_run)
        status = sr_make_folders(options->output, strlen(options->output), error);
    if (status == SUPERRES_OK && !options->batch.dry_run)
        status = sr_check_report_path(options, NULL, error);
    if (status == SUPERRES_OK)
        status = sr_card_group(card, options->batch.shard, options->context.memory_limit, error);
    if (status != SUPERRES_OK)
        return status;

    plan->jobs = calloc((size_t)card->group_count + 1, sizeof *plan->jobs);
    bool planned = plan->jobs != NULL;
    for (int32_t i = 0; i < card->group_count && planned; i++)
        if (card->groups[i].count > 1)
            planned = plan_job(options, &card->groups[i], &plan->jobs[plan->job_count++]);
    if (!planned)
        return sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory for the list of bursts");
    return SUPERRES_OK;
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
        if (group->first->problem)
            continue;
        if (group->count == 1) {
            print_line("Single shot: ", group->first->path);
            print_line("  why: ", group->reason);
            continue;
        }
        printf("Burst of %d frames%s", group->count, job->outcome == SR_SKIPPED ? ", done" : "");
        print_line(": ", job++->output);
        print_line("  why: ", group->reason);
        for (int32_t frame = 0; frame < group->count; frame++)
            print_line("  ", group->paths[frame]);
    }
    fflush(stdout);
}

static void tell_leftovers(const batch_plan *plan)
{
    for (int32_t i = 0; i < plan->card.group_count; i++) {
        const sr_group *group = &plan->card.groups[i];
        if (group->first->problem)
            sr_say(plan->options->skip_bad ? SR_WARNING : SR_ERROR, "%s", group->first->problem);
        else if (group->count == 1 && !plan->options->batch.dry_run)
            sr_say(SR_NOTE, "Single shot, left alone: %s", group->first->path);
    }
}

static json_t *job_json(const sr_job *job)
{
    json_t *files = json_array();
    for (int32_t i = 0; i < job->group->count; i++)
        json_array_append_new(files, sr_json_text(job->group->paths[i]));
    json_t *entry = json_pack("{so ss so so}", "output", sr_json_text(job->output), "status",
                              outcome_names[job->outcome], "files", files, "reason",
                              sr_json_text(job->group->reason));
    json_object_update(entry, job->report);
    return entry;
}

static json_t *summarise(const batch_plan *plan, double seconds)
{
    json_t *bursts = json_array(), *singles = json_array(), *unreadable = json_array();
    int counts[SR_OUTCOMES] = {0};
    for (int32_t i = 0; i < plan->job_count; i++) {
        counts[plan->jobs[i].outcome]++;
        json_array_append_new(bursts, job_json(&plan->jobs[i]));
    }
    for (int32_t i = 0; i < plan->card.group_count; i++) {
        const sr_group *group = &plan->card.groups[i];
        const char *problem = group->first->problem;
        if (group->count == 1)
            json_array_append_new(problem ? unreadable : singles,
                                  json_pack("{so so}", "file", sr_json_text(group->first->path),
                                            problem ? "error" : "reason",
                                            sr_json_text(problem ? problem : group->reason)));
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
        sr_json_save(summary, options->report, &error) != SUPERRES_OK)
        exit_status = sr_report_failure(&error);
    if (options->json && sr_json_print(json_incref(summary)) != SR_EXIT_DONE)
        exit_status = SR_EXIT_MACHINE;
    json_decref(summary);
    return exit_status;
}

static int carry_out(const batch_plan *plan, double began)
{
    const sr_options *options = plan->options;
    if (options->batch.dry_run && !options->json)
        print_groups(plan);
    tell_leftovers(plan);
    superres_error error;
    int stopped = SR_EXIT_DONE;
    if (!options->batch.dry_run &&
        sr_run_jobs(options, plan->jobs, plan->job_count, &error) != SUPERRES_OK)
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
    for (int32_t i = 0; i < plan.job_count; i++) {
        free(plan.jobs[i].output);
        json_decref(plan.jobs[i].recipe);
        json_decref(plan.jobs[i].report);
    }
    free(plan.jobs);
    sr_card_free(&plan.card);
    return exit_status;
}
