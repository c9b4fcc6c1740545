/* Decodes the frames that need it, into memory as far as the budget goes and then into the spill.
 */
#include <stdlib.h>

#include "io/read/list.h"
#include "io/read/video/player.h"
#include "os/memory.h"
#include "os/parallel.h"

/* A frame that is being decoded has one or two files open. */
enum { MAX_FRAMES_AT_ONCE = 16 };
/* Frames of a clip that are sooner decoded for nothing than skipped by a new start. */
enum { LONGEST_GAP = 128 };

typedef struct {
    int index;
    bool follows; /* the one before, in the same clip */
    bool spills;
    uint64_t spill_offset;
    superres_error failure; /* of a frame that is skipped */
} pending_frame;

typedef struct {
    superres_frames *frames;
    pending_frame *pending;
    int count, lanes;
    bool skip_bad;
    sr_watch watch;
} decode_job;

/* `player` is NULL but for a frame of a clip. */
static superres_status decode_frame(decode_job *job, int index, sr_player *player,
                                    superres_error *error)
{
    SR_TRY(sr_watch_poll(&job->watch, error));
    pending_frame *pending = &job->pending[index];
    sr_entry *entry = &job->frames->entries[pending->index];
    const size_t bytes = sr_frame_bytes(&entry->header.frame.info);
    const size_t stride = sr_row_samples(&entry->header.frame.info) * sizeof(uint16_t);

    uint16_t *samples = sr_large_alloc(bytes);
    superres_status status =
        player && samples
            ? sr_blame(entry->name,
                       sr_player_read(player, entry->header.frame_index, samples, error), error)
            : sr_entry_decode(entry, &entry->header, samples, &job->watch, error);
    if (status == SUPERRES_OK && pending->spills) {
        status = sr_spill_write(&job->frames->spill, pending->spill_offset, samples, bytes, error);
        if (status == SUPERRES_OK)
            entry->spilled = (sr_stored_rows){pending->spill_offset, stride, false};
    } else if (status == SUPERRES_OK) {
        entry->samples = entry->decoded = samples;
        entry->stride = stride;
    }
    if (samples && samples != entry->decoded)
        sr_large_free(samples);
    atomic_fetch_add(&job->watch.done, 1);
    if (!job->skip_bad || !sr_is_fault_of_file(status))
        return status;
    pending->failure = *error;
    return SUPERRES_OK;
}

static superres_status play_from(decode_job *job, int first, superres_error *error)
{
    int last = first;
    while (job->pending[last + 1].follows)
        last++;
    const sr_entry *entry = &job->frames->entries[job->pending[first].index];
    const int end = job->frames->entries[job->pending[last].index].header.frame_index;
    sr_file unchanged;
    sr_player player = {0};
    superres_status status = sr_entry_open(entry, &unchanged, error);
    sr_file_close(&unchanged);
    if (status == SUPERRES_OK)
        status = sr_player_start(&player, entry->header.clip, entry->header.frame_index, end,
                                 &job->watch, error);
    sr_blame(entry->name, status, error);
    for (int i = first; i <= last && status == SUPERRES_OK; i++)
        status = decode_frame(job, i, &player, error);
    sr_player_stop(&player);
    return status;
}

static superres_status decode_pending(void *user, int index, superres_error *error)
{
    decode_job *job = user;
    if (!job->frames->entries[job->pending[index].index].header.clip)
        return decode_frame(job, index, NULL, error);
    return job->pending[index].follows ? SUPERRES_OK : play_from(job, index, error);
}

static bool follows_in_clip(const sr_header *earlier, const sr_header *later)
{
    const int step = later->frame_index - earlier->frame_index;
    return later->clip && later->clip == earlier->clip && step > 0 && step <= LONGEST_GAP;
}

/* Half of the budget may be taken for a while, on top of what is kept. */
static superres_status plan(decode_job *job, uint64_t budget, uint64_t kept, superres_error *error)
{
    superres_frames *frames = job->frames;
    uint64_t held = sr_frames_held_bytes(frames), most_per_lane = 1;
    for (int i = 0; i < frames->count; i++) {
        const sr_entry *entry = &frames->entries[i];
        if (entry->samples || entry->header.plain.stride || entry->spilled.stride)
            continue;
        const uint64_t bytes = sr_frame_bytes(&entry->header.frame.info);
        pending_frame *pending = &job->pending[job->count++];
        pending->index = i;
        pending->follows =
            job->count > 1 &&
            follows_in_clip(&frames->entries[pending[-1].index].header, &entry->header);
        pending->spills = held + bytes > kept;
        pending->spill_offset = frames->spill_bytes;
        *(pending->spills ? &frames->spill_bytes : &held) += bytes;
        if (pending->spills && frames->spill.descriptor < 0)
            SR_TRY(sr_spill_create(&frames->spill, error));
        const uint64_t passing = entry->header.scratch_bytes + (pending->spills ? bytes : 0);
        most_per_lane = passing > most_per_lane ? passing : most_per_lane;
    }
    const uint64_t lanes = budget / 2 / most_per_lane;
    job->lanes = lanes > MAX_FRAMES_AT_ONCE ? MAX_FRAMES_AT_ONCE : lanes > 0 ? (int)lanes : 1;
    return SUPERRES_OK;
}

static void drop_skipped(const decode_job *job)
{
    for (int i = 0, dropped = 0; i < job->count; i++) {
        if (job->pending[i].failure.status != SUPERRES_OK) {
            sr_tell_skipped(job->frames, &job->pending[i].failure);
            sr_frames_remove(job->frames, job->pending[i].index - dropped++);
        }
    }
}

superres_status sr_decode_within(superres_frames *frames, uint64_t budget, uint64_t kept,
                                 bool skip_bad, superres_error *error)
{
    decode_job job = {.frames = frames, .skip_bad = skip_bad};
    job.pending = calloc((size_t)frames->count + 1, sizeof *job.pending);
    if (!job.pending)
        return sr_no_memory(error);
    superres_status status = plan(&job, budget, kept, error);
    if (status == SUPERRES_OK && job.count > 0) {
        sr_watch_start(&job.watch, &frames->listener, job.count);
        /* The pool may take every frame, and only this thread may ask the listener. */
        status = sr_watch_poll(&job.watch, error);
        if (status == SUPERRES_OK)
            status = sr_parallel_try(job.count, job.lanes, decode_pending, &job, error);
        drop_skipped(&job);
        if (status == SUPERRES_OK)
            status = sr_progress(&frames->listener, "decoding", 1, error);
    }
    free(job.pending);
    return status;
}

void sr_frames_drop_spill(superres_frames *frames)
{
    sr_file_close(&frames->spill);
    frames->spill_bytes = 0;
    for (int i = 0; i < frames->count; i++)
        frames->entries[i].spilled = (sr_stored_rows){0};
}
