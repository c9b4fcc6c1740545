/* Each turn reads the requests anew and takes one step, the most urgent: opening, preparing the
 * burst, saving, developing what is on screen, rendering what is on screen, and at last, once the
 * user rests, what may come on screen. */
#include "viewer/work/schedule.h"

#include <stdio.h>
#include <string.h>

#include "common/console.h"
#include "viewer/work/develop.h"
#include "viewer/work/render.h"
#include "viewer/work/tones.h"
#include "viewer/work/weigh.h"

/* In seconds. Without the grace, a slider that keeps moving would cancel even the quickest work. */
static const double rest_time = 0.4, grace_time = 0.08, progress_interval = 0.05;

/* What is under way, which says what makes it pointless. From WEIGHING on each is one call, whose
 * progress the library reports. */
typedef enum { BRIEF, ON_SCREEN, OFF_SCREEN, WEIGHING, CHOOSING, DECODING, ALIGNING, SAVING } task;

typedef struct {
    sr_studio studio;
    sr_mailbox *mailbox;
    sr_requests requests; /* as they were when the turn began */
    double changed_at;
    bool has_rested; /* the requests have stood for a while */

    task task;
    sr_box task_region;
    double began_at, progress_at;
    bool worked;    /* in this turn */
    bool is_halted; /* by a failure, until another attempt is ordered */
    bool tones_are_stale;
} schedule;

static const sr_subject merge = {SR_SUBJECT_MERGE, 0}, lone = {SR_SUBJECT_BEFORE, 0},
                        reference = {SR_SUBJECT_REFERENCE, 0};

static void post_progress(schedule *s, const char *activity, double fraction)
{
    sr_mailbox_post_progress(s->mailbox, SR_NEWS_PROGRESS, activity, fraction);
    s->progress_at = sr_wall_seconds();
}

/* Switching frames does not: the burst keeps its alignment then, unless that is cancelled. */
static bool needs_other_alignment(const sr_edit *under_way, sr_edit wanted)
{
    memcpy(wanted.switched_off, under_way->switched_off, sizeof wanted.switched_off);
    return sr_edit_change(under_way, &wanted) >= SR_CHANGE_ALIGNMENT;
}

static bool is_overtaken(const schedule *s, const sr_requests *now)
{
    if (now->wants_stop || (s->requests.wants_save && now->save_cancelled))
        return true;
    if (s->task == BRIEF || s->requests.wants_save || now->serial == s->requests.serial)
        return false;
    if (s->task == OFF_SCREEN || s->task == WEIGHING || now->orders.paused || now->to_open.count ||
        now->wants_close)
        return true;
    if (s->studio.clip.seconds > 0 &&
        !sr_edit_has_stretch(&now->orders.edit, sr_edit_stretch(&s->studio.orders.edit)))
        return true;
    const sr_change change = sr_edit_change(&s->studio.orders.edit, &now->orders.edit);
    if (s->task != ON_SCREEN)
        return s->task == ALIGNING &&
               needs_other_alignment(&s->studio.orders.edit, now->orders.edit);
    return sr_wall_seconds() - s->began_at > grace_time &&
           (change >= SR_CHANGE_LOOK || now->wants_save || now->wants_grey ||
            sr_box_is_empty(sr_box_overlap(s->task_region, now->orders.seen)));
}

static bool hear_progress(void *user, const char *activity, double fraction)
{
    schedule *s = user;
    if (s->task >= WEIGHING && sr_wall_seconds() - s->progress_at > progress_interval)
        post_progress(s, s->task == SAVING ? "Saving" : activity, fraction);
    sr_lock(&s->mailbox->lock);
    const bool goes_on = !is_overtaken(s, &s->mailbox->requests);
    sr_unlock(&s->mailbox->lock);
    return goes_on;
}

static void hear_message(void *user, superres_severity severity, const char *text)
{
    const schedule *s = user;
    if (s->task == CHOOSING && severity == SUPERRES_NOTE) /* the time line says it */
        return;
    sr_mailbox_post_text(s->mailbox, severity == SUPERRES_NOTE ? SR_NEWS_NOTE : SR_NEWS_WARNING,
                         text);
}

static void begin(schedule *s, task kind, const char *activity, double fraction)
{
    s->task = kind;
    s->began_at = sr_wall_seconds();
    s->worked = true;
    post_progress(s, activity, fraction);
}

/* A save holds the studio to the edit that it was asked for, whatever the user does meanwhile. */
static void read_requests(schedule *s)
{
    const unsigned serial = s->requests.serial;
    sr_lock(&s->mailbox->lock);
    s->requests = s->mailbox->requests;
    /* Closing and opening wait in the mailbox for a save, and else are taken out of it. */
    sr_requests *spent = s->requests.wants_save ? &s->requests : &s->mailbox->requests;
    spent->to_open = (sr_listing){0};
    spent->wants_close = false;
    sr_unlock(&s->mailbox->lock);
    if (s->requests.serial != serial)
        s->changed_at = sr_wall_seconds();

    const sr_orders *before = &s->studio.orders;
    const sr_orders *orders =
        s->requests.wants_save ? &s->requests.save_orders : &s->requests.orders;
    s->is_halted &= orders->attempt == before->attempt && !s->requests.wants_save;
    s->tones_are_stale |= !sr_box_equal(orders->bounds, before->bounds) ||
                          sr_edit_change(&orders->edit, &before->edit) >= SR_CHANGE_LOOK;
    sr_studio_follow(&s->studio, orders);
}

static void end_save(schedule *s, sr_news_kind outcome, const char *text)
{
    sr_requests *requests = sr_mailbox_begin(s->mailbox);
    requests->wants_save = false;
    sr_mailbox_send(s->mailbox);
    sr_mailbox_post_text(s->mailbox, outcome, text);
}

static void open_paths(schedule *s)
{
    sr_news news = {.kind = SR_NEWS_OPENED};
    begin(s, BRIEF, "Opening", 0);
    if (sr_studio_open(&s->studio, &s->requests.to_open, &news.roll) != SUPERRES_OK) {
        sr_mailbox_post_text(s->mailbox, SR_NEWS_REFUSED, s->studio.error.message);
        return;
    }
    s->is_halted = false;
    sr_mailbox_post(s->mailbox, &news);
}

static superres_status take_stretch(schedule *s)
{
    sr_news news = {.kind = SR_NEWS_OPENED};
    begin(s, CHOOSING, "Choosing frames", 0);
    SR_PASS_ON(sr_studio_take_stretch(&s->studio, &news.roll));
    sr_mailbox_post(s->mailbox, &news);
    return SUPERRES_OK;
}

static superres_status start_device(schedule *s)
{
    const superres_context_info *device = &s->studio.device;
    begin(s, BRIEF, "Starting", 0);
    SR_PASS_ON(sr_studio_start_device(&s->studio));
    sr_news news = {.kind = SR_NEWS_DEVICE,
                    .device.kind = device->backend == SUPERRES_BACKEND_CPU ? "CPU" : "GPU"};
    snprintf(news.device.account, sizeof news.device.account, "The work is done by: %s.%s%.1500s",
             device->device_name,
             device->fallback_reason[0] ? " A graphics card would be quicker, and give the "
                                          "same picture, but none can be used: "
                                        : "",
             device->fallback_reason);
    sr_mailbox_post(s->mailbox, &news);
    return SUPERRES_OK;
}

static superres_status measure(schedule *s)
{
    sr_news news = {.kind = SR_NEWS_SHAPE};
    SR_PASS_ON(sr_studio_measure(&s->studio, &news.shape));
    sr_mailbox_post(s->mailbox, &news);
    return SUPERRES_OK;
}

static superres_status decode(schedule *s)
{
    sr_news news = {.kind = SR_NEWS_OPENED};
    begin(s, DECODING, "Decoding", 0);
    SR_PASS_ON(sr_studio_decode(&s->studio, &news.roll));
    if (news.roll.number)
        sr_mailbox_post(s->mailbox, &news);
    return SUPERRES_OK;
}

/* The thumbnails come first, while the lone frame can still develop them without alignment. */
static superres_status load(schedule *s)
{
    sr_studio *studio = &s->studio;
    const sr_gallery *gallery = studio->gallery;
    for (int i = 0; i < gallery->frame_count; i++)
        if (!gallery->thumbnails[i].values) {
            begin(s, BRIEF, "Making thumbnails", (double)i / gallery->frame_count);
            return sr_studio_make_thumbnail(studio, i);
        }
    if (studio->burst)
        SR_PASS_ON(sr_develop_thumbnails(studio, &s->worked));
    begin(s, DECODING, "Loading", 0);
    return sr_studio_load(studio);
}

static superres_status align(schedule *s)
{
    sr_news news = {.kind = SR_NEWS_ALIGNED};
    begin(s, ALIGNING, "Aligning", 0);
    SR_PASS_ON(sr_studio_align(&s->studio, &news.alignment));
    sr_mailbox_post(s->mailbox, &news);
    s->tones_are_stale = true;
    return measure(s);
}

static superres_status weigh(schedule *s)
{
    sr_news news = {.kind = SR_NEWS_WEIGHED};
    begin(s, WEIGHING, "Weighing", 0);
    const superres_status status = sr_weigh_roll(&s->studio, &news.reports);
    if (status == SUPERRES_OK)
        sr_mailbox_post(s->mailbox, &news);
    else
        sr_news_clear(&news);
    return status;
}

static superres_status save(schedule *s)
{
    sr_studio *studio = &s->studio;
    const sr_save_target *target = &s->requests.target;
    begin(s, SAVING, "Saving", 0);
    const superres_settings settings = sr_studio_settings(studio);
    SR_PASS_ON(sr_studio_configure(studio, &settings));
    SR_PASS_ON(superres_burst_save(studio->burst, target->path, &target->options, &studio->error));
    end_save(s, SR_NEWS_SAVED, target->path);
    return SUPERRES_OK;
}

static void find_grey(schedule *s)
{
    sr_studio *studio = &s->studio;
    sr_news news = {.kind = SR_NEWS_GREY};
    sr_mailbox_begin(s->mailbox)->wants_grey = false;
    sr_mailbox_send(s->mailbox);
    if (superres_burst_balance_of(studio->burst, s->requests.grey, &news.white.kelvin,
                                  &news.white.tint, &studio->error) == SUPERRES_OK)
        sr_mailbox_post(s->mailbox, &news);
    else
        sr_mailbox_post_text(s->mailbox, SR_NEWS_REFUSED, studio->error.message);
}

static const char *activity_for(sr_subject subject, bool urgent)
{
    if (sr_subject_is_layer(subject))
        return "Drawing the layer";
    if (subject.kind == SR_SUBJECT_BEFORE)
        return "Refining \"before\"";
    if (subject.kind != SR_SUBJECT_MERGE)
        return "";
    return urgent ? "Merging" : "Merging the rest";
}

static superres_status render(schedule *s, sr_wish wish, double density, bool urgent)
{
    sr_block block;
    if (s->studio.orders.paused || !sr_render_plan(&s->studio, wish, density, urgent, &block))
        return SUPERRES_OK;
    const sr_span span = block.span;
    s->task_region =
        sr_box_between((sr_point){span.left * SR_TILE_SIDE, span.top * SR_TILE_SIDE},
                       (sr_point){span.right * SR_TILE_SIDE, span.bottom * SR_TILE_SIDE});
    begin(s, urgent ? ON_SCREEN : OFF_SCREEN, activity_for(wish.subject, urgent), block.done);
    s->tones_are_stale |=
        wish.subject.kind == SR_SUBJECT_MERGE || s->studio.stage == SR_STUDIO_PREVIEWING;
    return sr_render_block(&s->studio, &block);
}

static superres_status develop_screen(schedule *s)
{
    sr_studio *studio = &s->studio;
    bool changed = false;
    for (int i = 0; i < studio->orders.wish_count; i++)
        SR_PASS_ON(
            sr_develop_wish(studio, studio->orders.wishes[i], studio->orders.density, &changed));
    if (changed || s->tones_are_stale) {
        sr_news news = {.kind = SR_NEWS_TONES};
        SR_PASS_ON(sr_measure_tones(studio, &news.tones));
        sr_mailbox_post(s->mailbox, &news);
        s->tones_are_stale = false;
        s->worked = true;
    }
    return SUPERRES_OK;
}

/* Keeps the filmstrip, the flip and the overview ready. "Before" costs more than the merge, so it
 * is made ahead only for an enlarged view. */
static superres_status work_off_screen(schedule *s)
{
    sr_studio *studio = &s->studio;
    const sr_orders *orders = &studio->orders;
    const double overview = sr_gallery_overview_density(studio->gallery);
    const struct {
        sr_wish wish;
        double density;
    } chores[] = {
        {{reference, orders->seen}, orders->density},
        {{merge, orders->seen}, orders->density},
        {{merge, orders->bounds}, overview},
        {{reference, orders->bounds}, overview},
        {{lone, orders->density > 1 && !studio->lone_is_unfit ? orders->seen : (sr_box){0}},
         orders->density}};
    SR_PASS_ON(sr_develop_thumbnails(studio, &s->worked));
    for (int i = 0; i < SR_COUNT(chores) && !s->worked; i++)
        SR_PASS_ON(sr_develop_wish(studio, chores[i].wish, chores[i].density, &s->worked));
    if (!s->worked && !orders->paused && studio->clip.seconds > 0 &&
        studio->gallery->glimpse_count < SR_GLIMPSES) {
        begin(s, BRIEF, "Looking through the clip",
              (double)studio->gallery->glimpse_count / SR_GLIMPSES);
        sr_studio_make_glimpse(studio);
    }
    if (!s->worked && !orders->paused && studio->stage < SR_STUDIO_WEIGHED)
        return weigh(s);
    for (int i = 0; i < SR_COUNT(chores) && !s->worked; i++)
        SR_PASS_ON(render(s, chores[i].wish, chores[i].density, false));
    return SUPERRES_OK;
}

static superres_status fill_gallery(schedule *s)
{
    const sr_orders *orders = &s->studio.orders;
    SR_PASS_ON(develop_screen(s));
    if (!s->worked) /* the quick stand-in comes first */
        SR_PASS_ON(
            render(s, (sr_wish){reference, sr_orders_region(orders, lone)}, orders->density, true));
    for (int i = 0; i < orders->wish_count && !s->worked; i++)
        SR_PASS_ON(render(s, orders->wishes[i], orders->density, true));
    if (s->worked)
        return SUPERRES_OK;

    sr_lock(&s->mailbox->lock);
    s->mailbox->settled_serial = s->requests.serial;
    sr_unlock(&s->mailbox->lock);
    return s->has_rested ? work_off_screen(s) : SUPERRES_OK;
}

/* The first picture: one frame, wherever the screen looks. */
static superres_status preview(schedule *s)
{
    const sr_orders *orders = &s->studio.orders;
    if (s->studio.burst) {
        SR_PASS_ON(render(s, (sr_wish){reference, orders->seen}, orders->density, true));
        if (!s->worked)
            SR_PASS_ON(develop_screen(s));
    }
    return s->worked || (orders->paused && !s->requests.wants_save) ? SUPERRES_OK : decode(s);
}

static superres_status advance(schedule *s)
{
    sr_studio *studio = &s->studio;
    const sr_requests *requests = &s->requests;
    if (requests->wants_save && studio->orders.roll != studio->roll)
        return sr_refuse(&studio->error, SUPERRES_ERROR_INPUT,
                         "the frames have changed meanwhile; look, and save again");
    if (!studio->stage || studio->orders.roll != studio->roll || s->is_halted)
        return SUPERRES_OK;
    if (!studio->context)
        return start_device(s);

    const bool may_prepare = !studio->orders.paused || requests->wants_save;
    if (sr_studio_needs_stretch(studio))
        return may_prepare ? take_stretch(s) : SUPERRES_OK;
    if (may_prepare && !sr_studio_is_calibrated(studio)) {
        begin(s, BRIEF, "Opening", 0);
        return sr_studio_calibrate(studio);
    }
    switch (studio->stage) {
    case SR_STUDIO_EMPTY:
    case SR_STUDIO_OPENED:
        begin(s, BRIEF, "Decoding", 0);
        sr_studio_preview(studio);
        return studio->burst ? measure(s) : SUPERRES_OK;
    case SR_STUDIO_PREVIEWING:
        return preview(s);
    case SR_STUDIO_DECODED:
        return may_prepare ? load(s) : SUPERRES_OK;
    case SR_STUDIO_UNALIGNED:
        return may_prepare ? align(s) : SUPERRES_OK;
    case SR_STUDIO_ALIGNED:
    case SR_STUDIO_WEIGHED:
        break;
    }
    if (requests->wants_save)
        return save(s);
    if (requests->wants_grey)
        find_grey(s);
    return fill_gallery(s);
}

static void handle_failure(schedule *s, superres_status status)
{
    const char *message = status == SUPERRES_CANCELLED ? "" : s->studio.error.message;
    s->worked = true;
    if (s->requests.wants_save) {
        end_save(s, SR_NEWS_SAVE_FAILED, message);
    } else if (status != SUPERRES_CANCELLED) {
        sr_mailbox_post_text(s->mailbox, SR_NEWS_STOPPED, message);
        s->is_halted = true;
    }
    if (status == SUPERRES_ERROR_DEVICE)
        sr_studio_release_device(&s->studio);
}

void sr_schedule_run(const sr_options *options, sr_mailbox *mailbox, sr_gallery *gallery)
{
    schedule s = {.mailbox = mailbox, .studio = {.options = *options, .gallery = gallery}};
    s.studio.listener = (superres_listener){&s, hear_progress, hear_message};

    for (read_requests(&s); !s.requests.wants_stop; read_requests(&s)) {
        const bool was_working = s.worked;
        const double rest = s.changed_at + rest_time - sr_wall_seconds();
        s.has_rested = rest <= 0;
        s.worked = false;
        s.task = BRIEF;
        superres_status status = SUPERRES_OK;
        if (s.requests.wants_close)
            sr_studio_close(&s.studio);
        if (s.requests.to_open.count)
            open_paths(&s);
        else
            status = advance(&s);
        if (status != SUPERRES_OK)
            handle_failure(&s, status);
        if (s.worked)
            continue;
        if (was_working)
            post_progress(&s, "", 0);
        sr_mailbox_wait(mailbox, s.requests.serial, rest);
    }
    sr_listing_free(&s.requests.to_open);
    sr_studio_close(&s.studio);
}
