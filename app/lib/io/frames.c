/* What concerns both the list of frames and its calibration, which is built on such lists. */
#include "io/frames.h"

#include "io/calibrate/calibration.h"
#include "io/read/list.h"
#include "os/memory.h"

void superres_frames_destroy(superres_frames *frames)
{
    if (frames)
        sr_calibration_free(frames->calibration);
    sr_frames_free(frames);
}

superres_status superres_frames_check(const superres_frames *frames, superres_error *error)
{
    SR_TRY(sr_check_burst(frames, error));
    return frames->calibration ? sr_check_calibration(frames, error) : SUPERRES_OK;
}

superres_status superres_frames_decode(superres_frames *frames, uint64_t memory_limit,
                                       bool skip_bad, superres_error *error)
{
    if (!frames)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "frames must be given");
    const uint64_t budget = sr_host_budget(memory_limit);
    const bool calibrates = frames->calibration && frames->count > 0;
    if (calibrates) {
        SR_TRY(superres_frames_check(frames, error));
        SR_TRY(sr_stack_calibration(frames, budget, error));
    }
    const uint64_t masters = sr_calibration_bytes(frames->calibration);
    const uint64_t kept = budget / 3 > masters ? budget / 3 - masters : 0;
    SR_TRY(sr_decode_within(frames, budget, kept, skip_bad, error));
    return calibrates ? sr_adopt_calibration(frames, error) : SUPERRES_OK;
}

const char *sr_frames_input_at(const superres_frames *frames, const char *path)
{
    const char *name = superres_frames_name(frames, superres_frames_find(frames, path));
    for (int kind = 0; frames->calibration && kind < SR_CALIBRATION_KINDS && !name; kind++) {
        const superres_frames *list = frames->calibration->lists[kind];
        name = superres_frames_name(list, superres_frames_find(list, path));
    }
    return name;
}

static sr_source_frame get_frame(const void *owner, int index)
{
    const sr_entry *entry = &((const superres_frames *)owner)->entries[index];
    return (sr_source_frame){&entry->header.frame, entry->name,
                             entry->is_calibrated ? NULL : entry->samples, entry->stride};
}

static superres_status read_frame(const void *owner, int index, superres_rect region,
                                  uint16_t *samples, size_t stride, superres_error *error)
{
    SR_TRY(superres_frames_read(owner, index, &region, samples, stride, error));
    return sr_apply_calibration(owner, index, region, samples, stride, error);
}

sr_source sr_frames_source(const superres_frames *frames)
{
    const uint64_t held = sr_frames_held_bytes(frames) + sr_calibration_bytes(frames->calibration);
    return (sr_source){frames, frames->count, held, get_frame, read_frame};
}
