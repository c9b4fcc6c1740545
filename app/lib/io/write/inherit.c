#include "io/write/inherit.h"

static bool has(const sr_capture_tags *capture, sr_note note)
{
    return note == SR_NOTE_POSITION ? capture->has_position : sr_has_note(&capture->notes, note);
}

static void take(sr_capture_tags *to, const sr_capture_tags *from, sr_note note)
{
    sr_copy_note(&to->notes, &from->notes, note);
    to->notes.verdicts[note] = from->notes.verdicts[note];
    if (note != SR_NOTE_POSITION)
        return;
    to->has_position = from->has_position;
    to->has_altitude = from->has_altitude;
    to->latitude = from->latitude;
    to->longitude = from->longitude;
    to->altitude = from->altitude;
}

void sr_inherit_notes(const sr_source *source, sr_capture_tags *result)
{
    sr_notes *notes = &result->notes;
    for (int i = 0; i < source->count; i++) {
        const sr_capture_tags *other = &source->get(source->owner, i).frame->capture;
        if (other->notes.rating > notes->rating)
            notes->rating = other->notes.rating;
        for (sr_note note = 0; note < SR_NOTE_COUNT; note++) {
            const sr_verdict theirs = other->notes.verdicts[note], ours = notes->verdicts[note];
            if (theirs > ours || (theirs == ours && !has(result, note) && has(other, note)))
                take(result, other, note);
        }
    }
}
