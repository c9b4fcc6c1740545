#include "io/read/sidecar.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/read/directory.h"
#include "io/read/xmp.h"

enum { MOST_BYTES = 256 << 20 }; /* an editor's masks can take many megabytes */

/* As strtod without sign and exponent, whatever the host program's locale. NaN without digits. */
static double take_decimal(const char **text)
{
    const char *start = *text;
    double value = 0, divisor = 1;
    for (bool has_point = false; isdigit((unsigned char)**text) || (**text == '.' && !has_point);
         ++*text) {
        if (**text == '.') {
            has_point = true;
        } else {
            value = 10 * value + (**text - '0');
            divisor *= has_point ? 10 : 1;
        }
    }
    return *text > start ? value / divisor : NAN;
}

/* "48,12.5N", "48,12,30N" or "-48.208". `sides` is the letter of the positive side, then the other.
 */
static double parse_degrees(const char *text, const char sides[2])
{
    const bool has_minus = *text == '-';
    text += has_minus || *text == '+';
    double degrees = take_decimal(&text);
    for (int parts = 60; *text == ',' && parts <= 3600; parts *= 60) {
        text++;
        degrees += take_decimal(&text) / parts;
    }
    text += strspn(text, " ");
    const int side = toupper((unsigned char)*text);
    text += side == sides[0] || side == sides[1];
    if (text[strspn(text, " \t\r\n")])
        return NAN;
    return has_minus || side == sides[1] ? -degrees : degrees;
}

/* False, and no position, for one that is stated but makes no sense. */
static bool take_position(const sr_xmp *xmp, sr_capture_tags *capture)
{
    const char *fraction = xmp->altitude;
    double altitude = take_decimal(&fraction);
    if (*fraction++ == '/')
        altitude /= take_decimal(&fraction);
    const double latitude = parse_degrees(xmp->latitude, "NS");
    const double longitude = parse_degrees(xmp->longitude, "EW");
    capture->has_position = fabs(latitude) <= 90 && fabs(longitude) <= 180;
    capture->has_altitude = capture->has_position && altitude < 1e6;
    capture->latitude = capture->has_position ? latitude : 0;
    capture->longitude = capture->has_position ? longitude : 0;
    capture->altitude = !capture->has_altitude      ? 0
                        : *xmp->is_below_sea == '1' ? -altitude
                                                    : altitude;
    return capture->has_position || (!*xmp->latitude && !*xmp->longitude);
}

/* False if there is none, or an empty one. */
static bool load(const char *path, sr_xmp *xmp)
{
    *xmp = (sr_xmp){0};
    sr_file_identity identity;
    if (!sr_file_identify(path, &identity) || identity.size == 0)
        return false;
    char *packet = identity.size <= MOST_BYTES ? malloc((size_t)identity.size) : NULL;
    superres_error cause = {.message = "it is too large"};
    sr_file file;
    const bool is_open = packet && sr_file_open(path, &file, &cause) == SUPERRES_OK;
    if (is_open && sr_file_read(&file, 0, packet, (size_t)identity.size, &cause) == SUPERRES_OK)
        sr_parse_xmp(packet, (size_t)identity.size, xmp);
    else
        snprintf(xmp->fault, sizeof xmp->fault, "%.100s", cause.message);
    if (is_open)
        sr_file_close(&file);
    free(packet);
    return true;
}

/* Adds one sidecar to `said`, and its position to the header. One that cannot be read may have
 * removed what is private, so it counts as having done so. */
static void add_sidecar(const char *path, sr_xmp *said, sr_header *header)
{
    sr_xmp xmp;
    if (!load(path, &xmp))
        return;
    if (*xmp.fault) {
        sr_add_caveat(header,
                      "its sidecar %.100s cannot be read (%s); until that is mended, the caption, "
                      "keywords, title and position that it may have removed are left out",
                      sr_path_name(path), xmp.fault);
        said->stated |= 1 << SR_NOTE_CAPTION | 1 << SR_NOTE_KEYWORDS | 1 << SR_NOTE_TITLE |
                        1 << SR_NOTE_POSITION;
        return;
    }
    for (sr_note note = 0; note < SR_NOTE_POSITION; note++)
        if (xmp.stated & 1U << note)
            sr_copy_note(&said->notes, &xmp.notes, note);
    if (xmp.states_rating)
        said->notes.rating = xmp.notes.rating;
    if (xmp.stated & 1 << SR_NOTE_POSITION) {
        sr_capture_tags *capture = &header->frame.capture;
        if (!take_position(&xmp, capture))
            sr_add_caveat(header,
                          "the position in its sidecar %.100s is none (%s and %s), and is left out",
                          sr_path_name(path), xmp.latitude, xmp.longitude);
        capture->notes.verdicts[SR_NOTE_POSITION] =
            capture->has_position ? SR_SIDECAR_SETS : SR_SIDECAR_FORBIDS;
    }
    said->stated |= xmp.stated;
    said->states_rating |= xmp.states_rating;
    said->is_whole |= xmp.is_whole;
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

static void obey(const sr_xmp *said, sr_capture_tags *capture)
{
    sr_notes *notes = &capture->notes;
    for (sr_note note = 0; note < SR_NOTE_POSITION; note++) {
        notes->verdicts[note] = verdict_on(notes, said, note);
        if (notes->verdicts[note] != SR_SIDECAR_SILENT)
            sr_copy_note(notes, &said->notes, note);
    }
    if (said->states_rating || said->is_whole)
        notes->rating = said->notes.rating;
    if (notes->verdicts[SR_NOTE_POSITION] == SR_SIDECAR_SILENT &&
        (said->stated & 1 << SR_NOTE_POSITION || (said->is_whole && capture->has_position))) {
        capture->has_position = capture->has_altitude = false;
        notes->verdicts[SR_NOTE_POSITION] = SR_SIDECAR_FORBIDS;
    }
}

void sr_read_sidecars(const char *path, sr_header *header)
{
    sr_xmp said = {0};
    for (int i = 0; i < SR_SIDECAR_NAMES; i++) {
        char *sidecar = sr_sidecar_path(path, i);
        if (sidecar)
            add_sidecar(sidecar, &said, header);
        free(sidecar);
    }
    obey(&said, &header->frame.capture);
}
