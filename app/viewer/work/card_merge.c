#include "viewer/work/card_merge.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "card/run.h"
#include "common/console.h"

/* One burst as the user left it. */
typedef struct {
    const sr_shot *first; /* of the whole group, on or not */
    sr_group group;       /* the frames that are on; the list is owned */
    char *reference;      /* owned */
    sr_listing left_out;  /* frames within files */
    sr_edit edit;
    double told;      /* the fraction last posted */
    char advice[512]; /* the first that there is */
} order;

struct sr_card_merger {
    sr_options options;
    char results[SR_PATH_BYTES];
    const char *folder;
    sr_card card; /* only its shots */
    sr_mailbox *mailbox;
    order *orders;
    sr_job *jobs; /* one for each order */
    int count;
    sr_os_thread *thread;
    atomic_bool is_cancelled;
};

static bool goes_on(void *user, const char *activity, double fraction)
{
    (void)activity;
    (void)fraction;
    return !((sr_card_merger *)user)->is_cancelled;
}

static void hear_message(void *user, superres_severity severity, const char *text)
{
    if (severity == SUPERRES_WARNING)
        sr_mailbox_post_text(((sr_card_merger *)user)->mailbox, SR_NEWS_WARNING, text);
}

static void hear_advance(void *user, const sr_job *job, const char *activity, double fraction)
{
    sr_card_merger *merger = user;
    order *burst = &merger->orders[job - merger->jobs];
    /* Only the merging itself moves the bar, which would else begin anew with each activity. */
    fraction = strcmp(activity, "merging") == 0 ? fraction : fmax(burst->told, 0);
    if (fraction < burst->told + 0.02)
        return;
    burst->told = fraction;
    sr_mailbox_post(
        merger->mailbox,
        &(sr_news){.kind = SR_NEWS_JOB, .job = {burst->first, SR_FATE_MERGING, fraction, ""}});
}

static superres_status keep_advice(void *user, const sr_job *job, const superres_context *context,
                                   const superres_frames *frames, superres_burst *burst,
                                   superres_error *error)
{
    (void)context;
    sr_card_merger *merger = user;
    superres_report report = {.size = sizeof report};
    superres_status status = superres_burst_report(burst, &report, error);
    order *merged = &merger->orders[job - merger->jobs];
    snprintf(merged->advice, sizeof merged->advice, "%s", report.advice);
    for (int i = 0; i < superres_frames_count(frames) && status == SUPERRES_OK && !*merged->advice;
         i++) {
        superres_frame_worth worth = {.size = sizeof worth};
        status = superres_burst_frame_worth(burst, i, &worth, error);
        if (*worth.advice)
            snprintf(merged->advice, sizeof merged->advice, "%.200s: %s",
                     sr_path_name(superres_frames_name(frames, i)), worth.advice);
    }
    return status;
}

static void tell_outcome(void *user, const sr_job *job)
{
    sr_card_merger *merger = user;
    const order *burst = &merger->orders[job - merger->jobs];
    sr_news news = {.kind = SR_NEWS_JOB, .job.first = burst->first};
    char *message = news.job.message;
    if (job->outcome == SR_FAILED) {
        news.job.fate = SR_FATE_FAILED;
        snprintf(message, SR_MESSAGE_BYTES, "%s", job->error.message);
    } else if (job->why_kept) {
        news.job.fate = SR_FATE_FAILED;
        snprintf(message, SR_MESSAGE_BYTES,
                 "%s %s, and is left alone; " SR_HOW_TO_REPLACE " to redo it", job->options.output,
                 job->why_kept);
    } else if (job->outcome == SR_SKIPPED) {
        news.job.fate = SR_FATE_SKIPPED;
        snprintf(message, SR_MESSAGE_BYTES, "Left as it is: %s", job->options.output);
    } else {
        news.job.fate = *burst->advice ? SR_FATE_ADVISED : SR_FATE_MERGED;
        snprintf(message, SR_MESSAGE_BYTES, "%s%sSaved %s", burst->advice,
                 *burst->advice ? "\n" : "", job->options.output);
    }
    sr_mailbox_post(merger->mailbox, &news);
}

static void merge(void *user)
{
    sr_card_merger *merger = user;
    const sr_run_listener listener = {.base = {merger, goes_on, hear_message},
                                      .advanced = hear_advance,
                                      .merged = keep_advice,
                                      .finished = tell_outcome};
    superres_error error;
    superres_status status = sr_check_results_folder(merger->folder, merger->results, &error);
    if (status == SUPERRES_OK)
        status = sr_make_folder(merger->results, &error);
    for (int i = 0; i < merger->count && status == SUPERRES_OK; i++) {
        const order *burst = &merger->orders[i];
        sr_options options = merger->options;
        options.reference = burst->reference;
        sr_edit_into_options(&burst->edit, &options);
        options.clip = burst->edit.clip;
        options.left_out = (const char *const *)burst->left_out.paths;
        options.left_out_count = burst->left_out.count;
        options.settings.color = merger->options.settings.color;
        status = merger->is_cancelled ? SUPERRES_CANCELLED
                                      : sr_plan_job(&merger->card, &burst->group, &options,
                                                    SR_BY_VIEWER, &merger->jobs[i], &error);
        if (status == SUPERRES_OK && merger->jobs[i].outcome != SR_PENDING)
            tell_outcome(merger, &merger->jobs[i]);
    }
    if (status == SUPERRES_OK)
        status =
            sr_run_jobs(&merger->options.context, merger->jobs, merger->count, &listener, &error);
    if (status != SUPERRES_OK && status != SUPERRES_CANCELLED)
        sr_mailbox_post_text(merger->mailbox, SR_NEWS_REFUSED, error.message);
    sr_mailbox_post_text(merger->mailbox, SR_NEWS_JOBS_ENDED, "");
}

/* To be freed; NULL unless `name` is that of a frame within the shot's file. */
static char *frame_within(const sr_shot *shot, const json_t *name)
{
    const char *mark = json_is_string(name) ? strrchr(json_string_value(name), '#') : NULL;
    json_t *own = sr_json_text(shot->name);
    const size_t length = json_string_length(own);
    char *path = NULL;
    if (mark && own && mark == json_string_value(name) + length &&
        strncmp(json_string_value(name), json_string_value(own), length) == 0 &&
        asprintf(&path, "%s%s", shot->path, mark) < 0)
        path = NULL;
    json_decref(own);
    return path;
}

static void take_frames_within(const sr_shot *shot, const json_t *step, order *burst)
{
    const json_t *off = json_object_get(step, "off");
    for (size_t i = 0; i < json_array_size(off); i++)
        sr_listing_add(&burst->left_out, frame_within(shot, json_array_get(off, i)));
    if (!burst->reference)
        burst->reference = frame_within(shot, json_object_get(step, "reference"));
}

static bool take_order(const sr_overview *overview, const sr_group *group, order *burst)
{
    const sr_shot_note *kept = sr_overview_note(overview, group->shots[0]);
    *burst = (order){.first = group->shots[0],
                     .edit = {.settings = kept->settings, .clip = kept->clip},
                     .told = -1};
    memcpy((void *)burst->edit.calibration, (const void *)kept->calibration,
           sizeof kept->calibration);
    burst->group.shots = (const sr_shot **)calloc((size_t)group->count, sizeof(const sr_shot *));
    for (int i = 0; burst->group.shots && i < group->count; i++) {
        const sr_shot_note *note = sr_overview_note(overview, group->shots[i]);
        if (note->is_off)
            continue;
        burst->group.shots[burst->group.count++] = group->shots[i];
        if (note->is_reference && !burst->reference)
            burst->reference = strdup(group->shots[i]->path);
        take_frames_within(group->shots[i], kept->step, burst);
    }
    return burst->group.shots != NULL;
}

static void take_options(sr_card_merger *merger, const sr_state *state)
{
    sr_options *options = &merger->options;
    sr_full_path(state->form.results.text, merger->results);
    options->output = merger->results;
    options->settings.color = state->edit.settings.color;
    options->save = sr_save_form_target(&state->form).options;
    options->batch.format = 0;
    while (strcmp(sr_batch_formats[options->batch.format], sr_save_form_ending(&state->form)) != 0)
        options->batch.format++;
}

sr_card_merger *sr_card_merger_start(const sr_state *state, const sr_options *launched,
                                     const char *card, sr_mailbox *mailbox)
{
    const sr_overview *overview = &state->overview;
    sr_card_merger *merger = malloc(sizeof *merger);
    if (!merger)
        return NULL;
    *merger = (sr_card_merger){
        .options = *launched,
        .folder = card,
        .mailbox = mailbox,
        .card = {.shots = overview->card.shots, .shot_count = overview->card.shot_count},
        .orders = calloc((size_t)state->jobs.total, sizeof(order)),
        .jobs = calloc((size_t)state->jobs.total, sizeof(sr_job))};
    take_options(merger, state);
    bool is_ready = merger->orders && merger->jobs;
    for (int item = 0; item < overview->list.count && is_ready; item++)
        if (sr_overview_may_merge(overview, item, state->merges_chosen))
            is_ready = take_order(overview, sr_overview_group(overview, item),
                                  &merger->orders[merger->count++]);
    if (is_ready && (merger->thread = sr_thread_start(merge, merger)))
        return merger;
    sr_card_merger_end(merger);
    return NULL;
}

void sr_card_merger_cancel(sr_card_merger *merger)
{
    merger->is_cancelled = true;
}

void sr_card_merger_end(sr_card_merger *merger)
{
    if (!merger)
        return;
    sr_card_merger_cancel(merger);
    if (merger->thread)
        sr_thread_join(merger->thread);
    for (int i = 0; i < merger->count; i++) {
        free((void *)merger->orders[i].group.shots);
        free(merger->orders[i].reference);
        sr_listing_free(&merger->orders[i].left_out);
        sr_job_free(&merger->jobs[i]);
    }
    free(merger->orders);
    free(merger->jobs);
    free(merger);
}
