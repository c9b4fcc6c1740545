#include "io/read/sidecar.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/read/exif.h"
#include "io/read/xmp.h"

enum { MOST_BYTES = 256 << 20 }; /* an editor's masks can take many megabytes */

/* "48,12.5N", "48,12,30N" or "-48.208". `sides` is the letter of the positive side, then the other.
 */
static double parse_degrees(const char *text, const char sides[2])
{
    const bool has_minus = *text == '-';
    double degrees = fabs(sr_take_decimal(&text));
    for (int parts = 60; *text == ',' && parts <= 3600; parts *= 60) {
        text++;
        degrees += sr_take_decimal(&text) / parts;
    }
    text += strspn(text, " ");
    const int side = toupper((unsigned char)*text);
    text += side == sides[0] || side == sides[1];
    if (text[strspn(text, " \t\r\n")])
        return NAN;
    return has_minus || side == sides[1] ? -degrees : degrees;
}

static void take_position(const sr_xmp *xmp, sr_capture_tags *capture)
{
    const char *fraction = xmp->altitude;
    double altitude = sr_take_decimal(&fraction);
    if (*fraction++ == '/')
        altitude /= sr_take_decimal(&fraction);
    sr_set_position(capture, parse_degrees(xmp->latitude, "NS"),
                    parse_degrees(xmp->longitude, "EW"),
                    *xmp->is_below_sea == '1' ? -altitude : altitude);
    capture->notes.verdicts[SR_NOTE_POSITION] =
        capture->has_position ? SR_SIDECAR_SETS : SR_SIDECAR_FORBIDS;
}

static void load(const char *path, uint64_t size, sr_xmp *xmp)
{
    char *packet = size <= MOST_BYTES ? malloc((size_t)size + 1) : NULL;
    superres_error cause = {.message = "it is too large"};
    sr_file file;
    const bool is_open = packet && sr_file_open(path, &file, &cause) == SUPERRES_OK;
    if (is_open && sr_file_read(&file, 0, packet, (size_t)size, &cause) == SUPERRES_OK)
        sr_parse_xmp(packet, (size_t)size, xmp);
    else
        snprintf(xmp->fault, sizeof xmp->fault, "%.100s", cause.message);
    if (is_open)
        sr_file_close(&file);
    free(packet);
}

/* One that cannot be read may have removed what is private, so it counts as having done so. */
static void read_sidecar(const char *path, uint64_t size, sr_xmp *xmp, sr_header *header)
{
    *xmp = (sr_xmp){0};
    load(path, size, xmp);
    if (!*xmp->fault)
        return;
    sr_add_caveat(header,
                  "its sidecar %.100s cannot be read (%s); until that is mended, the caption, "
                  "keywords, title and position that it may have removed are left out",
                  sr_path_name(path), xmp->fault);
    *xmp = (sr_xmp){.stated = 1 << SR_NOTE_CAPTION | 1 << SR_NOTE_KEYWORDS | 1 << SR_NOTE_TITLE |
                              1 << SR_NOTE_POSITION};
}

static sr_verdict verdict_on(const sr_notes *own, const sr_xmp *said, sr_note note)
{
    const bool is_same = sr_is_same_note(own, &said->notes, note);
    if (sr_has_note(&said->notes, note))
        return is_same ? SR_SIDECAR_CONFIRMS : SR_SIDECAR_SETS;
    if (said->stated & 1U << note)
        return is_same ? SR_SIDECAR_EMPTY : SR_SIDECAR_REMOVES;
    return said->is_whole && !is_same ? SR_SIDECAR_REMOVES : SR_SIDECAR_SILENT;
}

/* Each editor keeps a sidecar of its own, so one's stale copy must not undo what another removed.
 */
static void obey(const sr_xmp *said, const sr_capture_tags *own, sr_capture_tags *capture)
{
    sr_notes *notes = &capture->notes;
    for (sr_note note = 0; note < SR_NOTE_POSITION; note++) {
        const sr_verdict verdict = verdict_on(&own->notes, said, note);
        if (verdict != SR_SIDECAR_SILENT && verdict >= notes->verdicts[note]) {
            notes->verdicts[note] = verdict;
            sr_copy_note(notes, &said->notes, note);
        }
    }
    if (notes->verdicts[SR_NOTE_POSITION] != SR_SIDECAR_FORBIDS &&
        (said->stated & 1 << SR_NOTE_POSITION || (said->is_whole && own->has_position)))
        take_position(said, capture);
}

static bool has_senseless_position(const sr_xmp *xmp)
{
    return (*xmp->latitude || *xmp->longitude) &&
           !(fabs(parse_degrees(xmp->latitude, "NS")) <= 90 &&
             fabs(parse_degrees(xmp->longitude, "EW")) <= 180);
}

void sr_read_sidecars(const char *path, sr_header *header)
{
    sr_capture_tags *capture = &header->frame.capture;
    const sr_capture_tags own = *capture;
    bool is_rated = false;
    for (int i = 0; i < SR_SIDECAR_NAMES; i++) {
        char *sidecar = sr_sidecar_path(path, i);
        sr_file_identity identity;
        if (sidecar && sr_file_identify(sidecar, &identity)) {
            sr_xmp said;
            read_sidecar(sidecar, identity.size, &said, header);
            if (has_senseless_position(&said))
                sr_add_caveat(
                    header,
                    "the position in its sidecar %.100s is none (%s and %s), and is left out",
                    sr_path_name(sidecar), said.latitude, said.longitude);
            obey(&said, &own, capture);
            if ((said.states_rating || said.is_whole) &&
                (!is_rated || said.notes.rating > capture->notes.rating)) {
                capture->notes.rating = said.notes.rating;
                is_rated = true;
            }
        }
        free(sidecar);
    }
}
